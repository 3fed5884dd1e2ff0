"""`pytest --benchmark-only`: the calls that `bench run` times, at the default settings."""

import io

import numpy as np
import pytest
from PIL import Image

import zoo
from bench import measure, photos, scores, timing
from tests.helpers import ink
from tests.saved_files import encoded
from zoo import mnist, runtimes

BATCH = 1024
ROWS = [(name, runtime) for name, each in measure.grid([], [], False).items() for runtime in each]


@pytest.fixture(scope="module", params=ROWS, ids="-".join)
def contestant(request):
    name, runtime = request.param
    if reason := runtimes.missing(runtime):
        pytest.skip(reason)
    classifier = zoo.Classifier(name, runtime)
    accuracy = scores.score(classifier.probabilities(mnist.test_set().images))["accuracy"]
    return classifier, {"model": name, "runtime": runtime, "accuracy": accuracy}


def measured(benchmark, contestant, measure_name, count):
    classifier, facts = contestant
    # Variants compare within one runtime. The other runtimes compare with each other.
    shared = facts["runtime"] in ("keras", runtimes.DEFAULT)
    benchmark.group = f"{measure_name}, {facts['runtime'] if shared else 'other runtimes'}"
    benchmark.extra_info.update(facts, images=count)
    call = timing.workload(classifier.probabilities, count)
    call()
    assert benchmark(call).shape == (count, 10)


def test_latency(benchmark, contestant):
    measured(benchmark, contestant, "one image", 1)


def test_throughput(benchmark, contestant):
    measured(benchmark, contestant, f"{BATCH} images", BATCH)


def twelve_megapixels():
    scene = photos.photo(mnist.test_set().images[0], "shadow", np.random.default_rng(0))
    large = np.asarray(Image.fromarray(scene).resize((4000, 3000)))
    grain = np.random.default_rng(0).integers(-6, 7, (3000, 4000, 1))
    return encoded((large + grain).clip(0, 255).astype(np.uint8), "JPEG", quality=92)


PICTURES = {
    "mnist": (lambda: encoded(mnist.test_set().images[0]), "7"),
    "sketch": (lambda: encoded(~ink("3", height=300, pen=12)), "3"),
    "number": (lambda: encoded(~ink("40213")), "40213"),
    "12-megapixel-jpeg": (twelve_megapixels, "7"),
}


@pytest.mark.parametrize("kind", PICTURES, ids="lenet_sketch-{}".format)
@pytest.mark.benchmark(group="reading a file")
def test_reading(benchmark, kind):
    make, text = PICTURES[kind]
    reader, content = zoo.Classifier("lenet_sketch"), make()
    assert benchmark(lambda: reader.read(io.BytesIO(content))).text == text
