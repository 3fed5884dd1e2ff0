"""Looking into a Keras model, and making other views of it that share its weights."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import layers, ops

from zoo.layers import DigitScores, LinkedConv2D, RadialBasis, Subsampling, Tensor
from zoo.mnist import DIGITS, SIDE
from zoo.runs import LayerFacts

_TRAINING_ONLY = (
    layers.Dropout,
    layers.GaussianDropout,
    layers.GaussianNoise,
    layers.AlphaDropout,
)


def walk(model: keras.Model) -> Iterator[keras.Layer]:
    """The layers that compute, with nested models opened up."""
    for layer in model.layers:
        if isinstance(layer, keras.Model):
            yield from walk(layer)
        elif not isinstance(layer, layers.InputLayer):
            yield layer


def describe(model: keras.Model) -> list[LayerFacts]:
    return [
        LayerFacts(
            name=layer.name,
            kind=type(layer).__name__,
            shape=list(layer.output.shape[1:]),
            parameters=sum(math.prod(weight.shape) for weight in layer.trainable_weights),
            multiply_adds=_multiply_adds(layer),
        )
        for layer in walk(model)
    ]


def _multiply_adds(layer: keras.Layer) -> int:
    """One for each use of a weight that multiplies. Biases and activations are not counted."""
    if isinstance(layer, Subsampling):
        weights = [layer.coefficient]
    elif isinstance(layer, RadialBasis):
        weights = [layer.centres]
    elif isinstance(layer, layers.SeparableConv2D):
        weights = [layer.depthwise_kernel, layer.pointwise_kernel]
    elif isinstance(layer, layers.Dense | layers.Conv2D | layers.DepthwiseConv2D | LinkedConv2D):
        weights = [layer.kernel]
    else:
        return 0
    return math.prod(layer.output.shape[1:-1]) * sum(math.prod(w.shape) for w in weights)


def up_to_logits(model: keras.Model) -> keras.Model | None:
    """The model without its last softmax, and with any logits for what is not one digit."""
    image, made = calls(model)
    last = made[-1].layer
    bare = getattr(last, "activation", None) is keras.activations.softmax and not last.weights
    if not (bare or isinstance(last, layers.Softmax)):
        return None
    return keras.Model(image, made[-2 if _has_not_a_digit(made) else -1].inputs[0])


def for_inference(model: keras.Model) -> keras.Model:
    """The model without dropout or noise, and with its input named "image"."""

    def call(layer: keras.Layer, *args: Any, **kwargs: Any) -> Tensor:
        return args[0] if isinstance(layer, _TRAINING_ONLY) else layer(*args, **kwargs)

    return rewired(model, call)


def rewired(model: keras.Model, call: Any) -> keras.Model:
    """A model made by applying `call(layer, *inputs)` to each layer in turn."""
    x = image = keras.Input(model.input_shape[1:], name="image")
    if isinstance(model, keras.Sequential):
        for layer in model.layers:
            x = call(layer, x)
        return keras.Model(image, x, name=model.name)
    return keras.models.clone_model(
        model, image, clone_function=lambda layer: layer, call_function=call
    )


def with_not_a_digit(model: keras.Model) -> keras.Model:
    """The model with a further column for the chance of each class that is not one digit."""
    image, made = calls(model)
    if not _has_not_a_digit(made):
        return model
    chance = ops.softmax(made[-2].inputs[0])[:, DIGITS:]
    return keras.Model(image, ops.concatenate([made[-1].output, chance], axis=1), name=model.name)


def _has_not_a_digit(made: list["Call"]) -> bool:
    return len(made) > 1 and isinstance(made[-2].layer, DigitScores)


class Call(NamedTuple):
    layer: keras.Operation
    inputs: list[Tensor]
    output: Tensor


def calls(model: keras.Model) -> tuple[Tensor, list[Call]]:
    """A fresh input, and each operation that the model applies from there, in order."""
    made: list[Call] = []

    def call(layer: keras.Operation, *args: Any, **kwargs: Any) -> Tensor:
        given = keras.tree.flatten((args, kwargs))
        inputs = [value for value in given if isinstance(value, keras.KerasTensor)]
        made.append(Call(layer, inputs, layer(*args, **kwargs)))
        return made[-1].output

    return rewired(model, call).inputs[0], made


def layer_outputs(model: keras.Model) -> keras.Model:
    """A model that gives each layer's output under the key "POSITION_NAME"."""
    image, made = calls(model)
    outputs = {
        f"{position:03}_{layer.name}": output
        for position, (layer, _, output) in enumerate(made)
        if isinstance(layer, keras.Layer)
        and isinstance(output, keras.KerasTensor)
        and not isinstance(layer, layers.Flatten | DigitScores)  # They only move values about.
    }
    return keras.Model(image, outputs)


def first_filters(model: keras.Model, most: int = 32) -> np.ndarray | None:
    """The weights of the first layer that has any, as pictures, if it looks at the image itself."""
    kernels = (layer.kernel for layer in walk(model) if hasattr(layer, "kernel"))
    kernel = np.array(next(kernels, []))
    if kernel.ndim == 2 and len(kernel) == SIDE * SIDE:
        kernel = kernel.reshape(SIDE, SIDE, 1, -1)
    return np.moveaxis(kernel[:, :, 0, :most], 2, 0) if kernel.ndim == 4 else None
