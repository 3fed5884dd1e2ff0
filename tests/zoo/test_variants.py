"""What must hold for every registered variant."""

import subprocess
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf

import zoo
from bench import children
from zoo import graph, mnist, sources
from zoo.sources import Source

# The published result, or else the variant's aim.
LEAST_ACCURACY = {
    "softmax": 0.91, "lenet5_relu": 0.975, "lenet5_deeper": 0.90, "deep_mnist": 0.991,
    "deep_mnist_short": 0.978, "deep_mnist_valid": 0.988, "lenet_1989": 0.9591, "lenet1": 0.983,
    "lenet4": 0.989, "lenet4_boosted": 0.993, "lenet5": 0.9905, "lenet5_distorted": 0.992,
    "lenet_300_100": 0.9836, "lenet5_textbook": 0.985, "lenet_caffe": 0.9897,
    "keras_convnet": 0.99, "lenet_sketch": 0.993, "lenet_fast": 0.99, "lenet_tiny": 0.994,
    "lenet_max": 0.9975,
}  # fmt: skip
IMAGES, LABELS = mnist.test_set()
every_variant = pytest.mark.parametrize("name", zoo.names())


def count(model):
    return sum(np.prod(weight.shape) for weight in model.trainable_weights)


@every_variant
def test_it_builds_to_its_exact_size_with_a_gradient_for_every_weight(name):
    keras.utils.set_random_seed(0)
    model = zoo.build(name)
    assert count(model) == zoo.variant(name).parameters
    with tf.GradientTape() as tape:
        output = model(mnist.as_input(IMAGES[:16]), training=True)
        scores = graph.up_to_logits(model)(mnist.as_input(IMAGES[:16]))
        loss = keras.losses.sparse_categorical_crossentropy(LABELS[:16], scores, from_logits=True)
    assert output.shape == (16, 10)
    np.testing.assert_allclose(np.sum(output, axis=1), 1, atol=1e-5)
    for gradient in tape.gradient(loss, model.trainable_weights):
        values = tf.convert_to_tensor(gradient).numpy()
        assert np.isfinite(values).all()
        assert values.any()


@every_variant
def test_the_page_file_agrees_with_the_keras_weights(name):
    expected = zoo.load(name)(mnist.as_input(IMAGES[:200]))
    np.testing.assert_allclose(
        zoo.Classifier(name).probabilities(IMAGES[:200]), expected, atol=1e-3
    )


@every_variant
def test_it_reaches_its_mark(name):
    answers = zoo.Classifier(name).probabilities(IMAGES).argmax(axis=1)
    assert np.mean(answers == LABELS) >= LEAST_ACCURACY.get(name, 0.9)


@every_variant
def test_what_ships_is_the_registered_recipe_at_seed_0(name):
    source = Source.find(name)
    assert source.run.follows(zoo.variant(name))
    assert source.run.seed == 0
    assert source.run.checksum == source.checksum
    assert source.run.history[-1]["accuracy"] > source.run.history[0]["accuracy"]
    assert all(file.stat().st_size < 10e6 for file in (sources.SHIPPED / name).iterdir())


def test_our_own_nets_keep_to_their_sizes():
    assert zoo.variant("lenet_tiny").parameters <= 4_000
    assert zoo.variant("lenet_max").parameters <= 750_000


def test_options_change_the_net():
    model = zoo.build(
        "lenet5_relu", pooling="average", activation="tanh", filters=[4, 8], dropout=0.2
    )
    assert isinstance(model.get_layer("pool1"), keras.layers.AveragePooling2D)
    assert model.get_layer("conv2").activation is keras.activations.tanh
    assert model.get_layer("conv2").filters == 8
    assert model.get_layer("dropout").rate == 0.2


def test_the_tutorial_nets_start_as_their_tutorials_do():
    keras.utils.set_random_seed(0)
    kernel, bias = zoo.build("lenet5_relu").get_layer("dense1").get_weights()
    assert 0.39 < np.abs(kernel).max() <= 0.4
    np.testing.assert_allclose(bias, 0.1)
    kernel, bias = zoo.build("lenet5_deeper").get_layer("dense1").get_weights()
    assert kernel.std() == pytest.approx(0.1, rel=0.02)
    assert bias.std() == pytest.approx(1, rel=0.2)
    assert not any(weights.any() for weights in zoo.build("softmax").get_weights())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pooling": "mean"}, "'max' or 'average'"),
        ({"poling": "max"}, "Choose from: filters, units"),
        ({"dropout": 1.5}, "less than 1"),
        ({"padding": "valid", "kernel": 15}, "cannot be built"),
    ],
)
def test_a_wrong_option_is_told_the_right_ones(options, message):
    with pytest.raises(zoo.UsageError, match=message):
        zoo.build("lenet5_relu", **options)


def test_listing_showing_and_reading_do_without_tensorflow():
    program = (
        "import sys, zoo, zoo.description as d, demo.page;"
        "image = zoo.mnist.test_set().images[0];"
        "[(d.describe(name), zoo.Classifier(name).read(image)) for name in zoo.names()];"
        "sys.exit('tensorflow' in sys.modules or 'keras' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], env=children.environment(), check=True)


def test_the_papers_layers_give_the_same_on_jax(tmp_path):
    names = ["lenet_1989", "lenet1", "lenet4_boosted", "lenet5", "lenet_sketch"]
    program = (
        "import sys, numpy, keras, zoo; assert keras.backend.backend() == 'jax';"
        "x = zoo.mnist.as_input(zoo.mnist.test_set().images[:20]);"
        "numpy.save(sys.argv[1], [zoo.load(name).predict_on_batch(x) for name in sys.argv[2:]])"
    )
    # Or JAX spends most of a minute compiling the initialisers, one for each shape.
    environment = children.environment(KERAS_BACKEND="jax", JAX_DISABLE_MOST_OPTIMIZATIONS="1")
    subprocess.run(
        [sys.executable, "-c", program, tmp_path / "jax.npy", *names], env=environment, check=True
    )
    expected = [zoo.load(name)(mnist.as_input(IMAGES[:20])) for name in names]
    np.testing.assert_allclose(np.load(tmp_path / "jax.npy"), expected, atol=1e-4)
