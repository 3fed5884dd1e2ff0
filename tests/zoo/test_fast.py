"""The rewrites are exact in float, and the int8 kernel stays close, on any processor."""

import platform
import subprocess
import sys
import time

import keras
import numpy as np
import pytest
from keras import layers as L

import zoo
from bench import children
from zoo import graph, mnist, runtimes
from zoo.fast import lowering, stages, widening

IMAGES, LABELS = mnist.test_set()
INPUTS = mnist.as_input(IMAGES[:12])

# Nets that no variant resembles, and whether all of each can be rewritten.
OWN_NETS = {
    "strides and uneven kernels": (
        lambda: [
            L.Conv2D(5, (4, 3), 2, "same", activation="relu"),
            L.Conv2D(7, 2, (1, 2), activation="sigmoid"),
        ],
        True,
    ),
    "batch norm with negative gains": (
        lambda: [L.Conv2D(6, 3), L.BatchNormalization(), L.ReLU(), L.MaxPooling2D(3, 2)],
        True,
    ),
    "batch norm after the curve": (
        lambda: [
            L.Conv2D(3, 5, activation="tanh"),
            L.AveragePooling2D(2),
            L.BatchNormalization(),
            L.Conv2D(20, 3, padding="same"),
        ],
        True,
    ),
    "separable and global": (
        lambda: [
            L.Conv2D(4, 3, activation="relu"),
            L.SeparableConv2D(9, 3, depth_multiplier=2, activation="relu"),
            L.GlobalMaxPooling2D(),
        ],
        True,
    ),
    "rescaled, padded, resized": (
        lambda: [
            L.Resizing(20, 18),
            L.Rescaling(2, -1),
            L.ZeroPadding2D(((1, 0), (2, 3))),
            L.Conv2D(2, 3, padding="same"),
        ],
        True,
    ),
    "pooling first": (
        lambda: [
            L.MaxPooling2D(2),
            L.Flatten(),
            L.Dense(37, "relu"),
            L.Dropout(0.5),
            L.BatchNormalization(),
        ],
        True,
    ),
    "large, with maps that fill no vector": (
        lambda: [
            L.Conv2D(21, 5, padding="same", activation="relu"),
            L.Conv2D(37, 3, padding="same", activation="tanh"),
            L.AveragePooling2D(2),
            L.Conv2D(48, 3, activation="relu"),
            L.MaxPooling2D(3, 2),
            L.Flatten(),
            L.Dense(333, "relu"),
        ],
        True,
    ),
    "a curve that is not known": (
        lambda: [
            L.Conv2D(4, 3, activation="relu"),
            L.MaxPooling2D(2),
            L.Conv2D(4, 3, activation="gelu"),
        ],
        False,
    ),
    "unknown from the start": (
        lambda: [L.LayerNormalization(axis=(1, 2)), L.Conv2D(4, 3, dilation_rate=2)],
        False,
    ),
}


def own_net(name):
    keras.utils.set_random_seed(0)
    model = keras.Sequential(
        [keras.Input((28, 28, 1)), *OWN_NETS[name][0](), L.Flatten(), L.Dense(10, "softmax")]
    )
    rng = np.random.default_rng(0)
    for weight in model.weights:
        if weight.name in ("gamma", "beta", "bias", "moving_mean"):
            weight.assign(rng.normal(0, 0.7, weight.shape))
    return model


def in_float(lowered):
    output = sum(stages.run(chain, INPUTS) for chain in lowered.chains)
    if lowered.rest:
        return lowered.rest(output.reshape(-1, *lowered.rest.input_shape[1:]))
    return keras.ops.softmax(output.reshape(len(INPUTS), -1)[:, :10])


@pytest.mark.parametrize("name", zoo.names())
def test_every_variant_is_wholly_rewritten_and_loses_at_most_a_tenth_of_a_point(name):
    model = graph.for_inference(zoo.load(name))
    lowered = lowering.lower(model)
    assert lowered.rest is None
    np.testing.assert_allclose(in_float(lowered), model(INPUTS), atol=1e-4)
    right = {
        runtime: np.sum(zoo.Classifier(name, runtime).probabilities(IMAGES).argmax(1) == LABELS)
        for runtime in ("litert", "fast")
    }
    assert right["fast"] >= right["litert"] - 10


@pytest.mark.parametrize("name", OWN_NETS)
def test_a_users_net_is_rewritten_as_far_as_it_can_be(name, tmp_path):
    model = own_net(name)
    lowered = lowering.lower(graph.for_inference(model))
    assert (lowered.rest is None) == OWN_NETS[name][1]
    np.testing.assert_allclose(in_float(lowered), model(INPUTS), atol=1e-4)
    model.save(tmp_path / "own.keras")
    found = zoo.Classifier(tmp_path / "own.keras", "fast").probabilities(IMAGES[:70])
    np.testing.assert_allclose(found, model(mnist.as_input(IMAGES[:70])), atol=0.03)


def test_a_residual_branch_runs_as_it_is(tmp_path):
    image = keras.Input((28, 28, 1))
    stem = L.Conv2D(4, 3, activation="relu")(image)
    both = L.Add()([stem, L.Conv2D(4, 3, padding="same")(stem)])
    model = keras.Model(image, L.Dense(10, "softmax")(L.Flatten()(both)))
    model.save(tmp_path / "own.keras")
    found = zoo.Classifier(tmp_path / "own.keras", "fast").probabilities(IMAGES[:12])
    np.testing.assert_allclose(found, model(INPUTS), atol=0.01)


@pytest.mark.parametrize("name", ["lenet5_relu", "lenet4", "lenet_1989"])
def test_every_widening_equals_the_stage_that_it_widens(name):
    (chain,) = lowering.lower(graph.for_inference(zoo.load(name))).chains
    inputs, widenings = INPUTS, 0
    for stage in chain:
        expected = stage(inputs)
        for wide in widening.candidates(stage)[1:] if stage.kernel is not None else []:
            np.testing.assert_allclose(wide(inputs), expected, atol=1e-4)
            widenings += 1
        inputs = expected
    assert widenings > 4


@pytest.mark.parametrize("name", ["deep_mnist", "large, with maps that fill no vector"])
def test_cores_that_share_an_image_give_the_answer_of_one_and_then_rest(name, tmp_path):
    if name in OWN_NETS:
        own_net(name).save(tmp_path / "own.keras")
        name = tmp_path / "own.keras"
    opener = runtimes.opener(zoo.Source.find(name), "fast")
    expected = opener(500, 1)(IMAGES[:500])
    for threads in (2, 3, 4):
        session = opener(1, threads)
        found = np.concatenate([session(image[None]) for image in IMAGES[:500]])
        np.testing.assert_array_equal(found, expected)
    time.sleep(0.2)
    working = time.process_time()
    time.sleep(0.2)
    assert time.process_time() - working < 0.1


def test_an_image_scores_the_same_whatever_ink_its_neighbours_have():
    classifier = zoo.Classifier("lenet_300_100", "fast")
    images = np.concatenate([IMAGES[:5], np.full((2, 28, 28), [[[0]], [[255]]], np.uint8)])
    alone = np.concatenate([classifier.probabilities(image[None]) for image in images])
    np.testing.assert_array_equal(alone, classifier.probabilities(images))


OLDER = {"portable": ""} | ({"AVX2": "+avx,+avx2,+fma"} if platform.machine() == "x86_64" else {})


@pytest.mark.parametrize("features", OLDER.values(), ids=OLDER)
def test_it_is_right_with_fewer_instructions(features, tmp_path):
    names = ["lenet5_relu", "lenet5"]
    program = (
        "import sys, numpy, zoo; images = zoo.mnist.test_set().images;"
        "found = [zoo.Classifier(name, 'fast').probabilities(images) for name in sys.argv[2:]];"
        "numpy.save(sys.argv[1], found)"
    )
    environment = children.environment(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES=features)
    subprocess.run(
        [sys.executable, "-c", program, tmp_path / "found.npy", *names], env=environment, check=True
    )
    for name, found in zip(names, np.load(tmp_path / "found.npy"), strict=True):
        expected = zoo.Classifier(name).probabilities(IMAGES)
        assert np.abs(found - expected).mean() < 1e-3
        assert np.sum(found.argmax(1) == LABELS) >= np.sum(expected.argmax(1) == LABELS) - 10
