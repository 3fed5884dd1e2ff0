import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import zoo
from bench import children
from tests.helpers import ink
from zoo import mnist, runtimes

IMAGES = mnist.test_set().images


@pytest.mark.parametrize("runtime", runtimes.RUNTIMES)
def test_every_runtime_agrees_for_any_count_and_from_any_thread(runtime):
    classifier = zoo.Classifier(runtime=runtime)
    expected = zoo.Classifier().probabilities(IMAGES[:700])
    counts = [0, 1, 2, 65, 700, 1, 33]
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda count: classifier.probabilities(IMAGES[:count]), counts))
    exact = runtimes.find(runtime).precision == "float32"
    for count, found in zip(counts, answers, strict=True):
        assert found.shape == (count, 10)
        assert np.abs(found - expected[:count]).sum() <= count * (1e-4 if exact else 0.02)
    assert classifier.read(ink("4*2")).text == "4?2"


def test_arrays_may_be_strided_floats_or_with_a_channel():
    classifier = zoo.Classifier("lenet1", "fast")
    expected = classifier.probabilities(IMAGES[:20:2].copy())
    for images in (IMAGES[:20:2], IMAGES[:20:2] / 255, IMAGES[:20:2, ..., None].astype(int)):
        np.testing.assert_array_equal(classifier.probabilities(images), expected)


@pytest.mark.parametrize(
    ("images", "message"),
    [(IMAGES[0], r"\(N, 28, 28\), not \(28, 28\)"), (IMAGES[:2].astype("f"), "ambiguous")],
)
def test_an_unclear_array_is_refused(images, message):
    with pytest.raises(zoo.UsageError, match=message):
        zoo.Classifier("softmax").probabilities(images)


def test_a_million_images_take_little_more_memory_than_their_answers():
    classifier = zoo.Classifier("lenet1", "fast")
    expected = classifier.probabilities(IMAGES[:1])
    tracemalloc.start()
    found = classifier.probabilities(np.broadcast_to(IMAGES[0], (1_000_000, 28, 28)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * found.nbytes
    assert (found == expected).all()


def test_a_missing_runtime_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(zoo.UsageError, match=r'pip install "\.\[openvino\]"'):
        zoo.Classifier(runtime="openvino")


ELSEWHERE = {
    "after a fork": "multiprocessing.get_context('fork').Process(target=score).start()",
    "after the main thread": "threading.Timer(0.3, score).start()",
}


@pytest.mark.parametrize("runtime", ["litert", "fast"])
@pytest.mark.parametrize("start", ELSEWHERE.values(), ids=ELSEWHERE)
def test_a_classifier_in_use_goes_on_working(runtime, start):
    program = f"""
import multiprocessing, threading, zoo
classifier, images = zoo.Classifier("deep_mnist_valid", "{runtime}"), zoo.mnist.test_set().images
def score():
    singly = [classifier.probabilities(image[None]).argmax() for image in images[:600]]
    print(singly == list(classifier.probabilities(images[:600]).argmax(1)), flush=True)
score()
{start}
"""
    command = [sys.executable, "-c", program]
    printed = subprocess.check_output(command, env=children.environment(), text=True, timeout=120)
    assert printed.split() == ["True", "True"]
