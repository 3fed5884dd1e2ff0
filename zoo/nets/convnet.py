"""One builder for the tutorial nets and today's LeNets, which differ only in numbers."""

from typing import Annotated, Any, Literal

import keras
from annotated_types import Ge
from keras import layers

from zoo.mnist import DIGITS
from zoo.nets import parts
from zoo.recipe import Count, Positive, Share


def convnet(
    filters: parts.Widths = (6, 16),
    units: parts.Widths = (120, 84),
    kernel: Count = 5,
    padding: parts.Padding = "same",
    pooling: parts.Pooling = "max",
    activation: parts.Activation = "relu",
    activate_convolutions: bool = True,
    dropout: Share = 0.0,
    init: parts.Init = "glorot",
    init_deviation: Positive = 0.1,
    bias: float = 0.0,
    bias_init: Literal["constant", "normal"] = "constant",
    border: Annotated[int, Ge(0)] = 0,
    input_scale: Positive = 1.0,
) -> keras.Model:
    """Convolutions, pooled after the first and the last, then dense layers and dropout.

    `bias` is the starting value of the biases, or their deviation if `bias_init` is "normal".
    """

    def start() -> dict[str, Any]:
        constant = bias_init == "constant"
        return {
            "kernel_initializer": parts.initializer(init, init_deviation),
            "bias_initializer": (
                keras.initializers.Constant(bias) if constant else parts.initializer("normal", bias)
            ),
        }

    x = image = parts.image_input()
    if input_scale != 1:
        x = layers.Rescaling(input_scale, name="rescale")(x)
    if border:
        x = layers.ZeroPadding2D(border, name="pad")(x)
    for number, width in enumerate(filters, 1):
        x = layers.Conv2D(
            width,
            kernel,
            padding=padding,
            activation=activation if activate_convolutions else None,
            name=f"conv{number}",
            **start(),
        )(x)
        if number in (1, len(filters)):
            x = parts.pool(pooling, f"pool{number}")(x)
    x = layers.Flatten(name="flatten")(x)
    for number, width in enumerate(units, 1):
        x = layers.Dense(width, activation, name=f"dense{number}", **start())(x)
    if dropout:
        x = layers.Dropout(dropout, name="dropout")(x)
    return parts.finish(image, layers.Dense(DIGITS, name="logits", **start())(x))
