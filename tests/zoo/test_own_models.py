"""A user's `.keras` file, wherever a name works."""

import keras
import numpy as np
import pytest
from keras import layers

import zoo
from zoo import mnist

IMAGES = mnist.test_set().images[:50]


def saved(folder, *stack, shape=(28, 28, 1), **input_options):
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input(shape, **input_options), layers.Flatten(), *stack])
    model.save(folder / "my model.keras")
    return model, folder / "my model.keras"


@pytest.mark.parametrize("activation", ["softmax", None, "log_softmax", "sigmoid"])
def test_whatever_it_ends_in_comes_out_as_probabilities(tmp_path, activation):
    model, path = saved(tmp_path, layers.Dropout(0.5), layers.Dense(10, activation))
    raw = model(mnist.as_input(IMAGES)).numpy()
    raw = raw if activation in ("softmax", "sigmoid") else np.exp(raw)
    expected = raw / raw.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(zoo.Classifier(path).probabilities(IMAGES), expected, atol=1e-5)


def test_a_fixed_batch_size_is_freed(tmp_path):
    _, path = saved(tmp_path, layers.Dense(10, "softmax"), batch_size=8)
    assert zoo.Classifier(path).probabilities(IMAGES).shape == (50, 10)


@pytest.mark.parametrize(
    ("shape", "units", "told"),
    [((32, 32, 3), 10, "takes (None, 32, 32, 3)"), ((28, 28, 1), 26, "gives (None, 26)")],
)
def test_a_wrong_shape_is_refused_with_both_shapes(tmp_path, command, shape, units, told):
    _, path = saved(tmp_path, layers.Dense(units), shape=shape)
    status, _, err = command("zoo", "show", path)
    assert status == 2
    assert told in err
    assert "must take (None, 28, 28, 1) and give (None, 10)" in err


def test_code_in_a_file_is_not_run(tmp_path):
    _, path = saved(tmp_path, layers.Lambda(lambda x: x + 1), layers.Dense(10))
    with pytest.raises(zoo.ZooError, match="safe mode"):
        zoo.load(path)


def test_a_damaged_file_is_named(tmp_path, command):
    (tmp_path / "cut.keras").write_bytes(b"PK\x03\x04")
    status, _, err = command("zoo", "predict", "any.png", "--model", tmp_path / "cut.keras")
    assert status == 1
    assert "cut.keras" in err
