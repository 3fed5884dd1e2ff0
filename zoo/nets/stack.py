"""The builder of our own nets: a plain stack of layers, written as a line of words."""

import re

import keras
from keras import layers

from zoo.errors import UsageError
from zoo.mnist import DIGITS
from zoo.nets import parts
from zoo.recipe import Share

_CONVOLUTION = re.compile(
    r"(?P<maps>[1-9]\d*)(?P<kind>[cs])(?P<size>[1-9])(/(?P<stride>[1-9]))?(?P<valid>v)?"
)


def stack(
    plan: str,
    activation: parts.Activation = "relu",
    pooling: parts.Pooling = "max",
    dropout: Share = 0.0,
    init: parts.Init = "glorot",
    not_a_digit: bool = False,
    several: bool = False,
) -> keras.Model:
    """Build the layers that `plan` lists, then dropout and the output layer.

    `32c3` is a 3x3 convolution to 32 maps, `32s3` a separable one, `32c3/2` has stride 2 and
    `32c3v` no padding. `pool` halves the maps, `mean` averages each, and `128` is a dense layer.
    `not_a_digit` adds that class, and with it `several` adds one for digits side by side.
    """
    x = image = parts.image_input()
    for number, word in enumerate(plan.split(), 1):
        start = parts.initializer(init)
        if found := _CONVOLUTION.fullmatch(word):
            size, stride = int(found["size"]), int(found["stride"] or 1)
            padding = "valid" if found["valid"] else "same"
            if found["kind"] == "s":
                x = layers.DepthwiseConv2D(
                    size, stride, padding, use_bias=False, name=f"depthwise{number}"
                )(x)
                size = stride = 1
            x = layers.Conv2D(
                int(found["maps"]),
                size,
                stride,
                padding,
                activation=activation,
                kernel_initializer=start,
                name=f"conv{number}",
            )(x)
        elif word == "pool":
            x = parts.pool(pooling, f"pool{number}")(x)
        elif word == "mean":
            x = layers.GlobalAveragePooling2D(name=f"mean{number}")(x)
        elif word.isdecimal():
            name = f"dense{number}"
            x = layers.Dense(int(word), activation, kernel_initializer=start, name=name)(_flat(x))
        else:
            raise UsageError(
                f"plan cannot hold {word!r}. Its words are like 32c3, 32s3, 32c3/2, 32c3v, pool, "
                "mean and 128."
            )
    x = _flat(x)
    if dropout:
        x = layers.Dropout(dropout, name="dropout")(x)
    classes = DIGITS + not_a_digit + (not_a_digit and several)
    return parts.finish(image, layers.Dense(classes, name="logits")(x))


def _flat(x: keras.KerasTensor) -> keras.KerasTensor:
    return layers.Flatten(name="flatten")(x) if len(x.shape) > 2 else x
