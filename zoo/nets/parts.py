"""What the builders share: the input, the output, and the choices that users can set."""

from typing import Any, Literal

import keras
from keras import layers

from zoo.layers import DigitScores, FanInUniform, Tensor
from zoo.mnist import DIGITS, SIDE
from zoo.recipe import Count

Activation = Literal["relu", "tanh", "sigmoid"]
Pooling = Literal["max", "average"]
Padding = Literal["same", "valid"]
Init = Literal["truncated_normal", "normal", "zeros", "glorot", "he", "caffe", "lecun"]
Widths = tuple[Count, ...]


def image_input() -> Tensor:
    return keras.Input((SIDE, SIDE, 1), name="image")


def finish(image: Tensor, logits: Tensor) -> keras.Model:
    if logits.shape[-1] > DIGITS:
        logits = DigitScores(name="digits")(logits)
    return keras.Model(image, layers.Activation("softmax", name="probabilities")(logits))


def pool(kind: Pooling, name: str) -> keras.Layer:
    return {"max": layers.MaxPooling2D, "average": layers.AveragePooling2D}[kind](2, name=name)


def initializer(init: Init, deviation: float = 0.1) -> Any:
    """A new initializer. One that is shared would give equal layers equal weights."""
    match init:
        case "truncated_normal":
            return keras.initializers.TruncatedNormal(stddev=deviation)
        case "normal":
            return keras.initializers.RandomNormal(stddev=deviation)
        case "zeros":
            return keras.initializers.Zeros()
        case "glorot":
            return keras.initializers.GlorotUniform()
        case "he":
            return keras.initializers.HeNormal()
        case "caffe":  # Uniform in +-sqrt(3 / fan-in).
            return keras.initializers.LecunUniform()
        case "lecun":
            return FanInUniform()
