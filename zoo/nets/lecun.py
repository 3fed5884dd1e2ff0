"""LeCun's nets, under the layer names of their papers."""

from typing import Literal

import keras
from keras import layers

from zoo.layers import (
    FanInUniform,
    LinkedConv2D,
    RadialBasis,
    ScaledTanh,
    Subsampling,
    Tensor,
    UnitBias,
)
from zoo.mnist import DIGITS
from zoo.nets import parts

Squashing = Literal["scaled_tanh", "tanh", "relu", "sigmoid"]
Shrinking = Literal["subsampling", "max", "average"]

# The 1989 wiring was never published. This is Karpathy's guess.
H2_TABLE = [[*range(8)]] * 4 + [[*range(4, 12)]] * 4 + [[*range(4), *range(8, 12)]] * 4

LENET1_TABLE = [
    [0], [0, 1], [0, 1], [1], [0, 1], [0, 1], [2], [2, 3], [2, 3], [3], [2, 3], [2, 3],
]  # fmt: skip

C3_TABLE = [
    [0, 1, 2], [1, 2, 3], [2, 3, 4], [3, 4, 5], [0, 4, 5], [0, 1, 5],
    [0, 1, 2, 3], [1, 2, 3, 4], [2, 3, 4, 5], [0, 3, 4, 5], [0, 1, 4, 5], [0, 1, 2, 5],
    [0, 1, 3, 4], [1, 2, 4, 5], [0, 2, 3, 5], [0, 1, 2, 3, 4, 5],
]  # fmt: skip

# LeNet-4's wiring is our guess. In C3, twelve maps read one copy of each of C1's four maps, and
# four read three of them: 60 links. In C5, 80 units read five maps and 40 read four: 560 links.
LENET4_C3_TABLE = [
    [2 * source + (to >> source & 1) for source in range(4) if to < 12 or source != to - 12]
    for to in range(16)
]
LENET4_C5_TABLE = [
    sorted((to + link * (1, 3, 5, 7, 2, 6, 9, 11)[to // 16]) % 16 for link in range(5 - to // 80))
    for to in range(120)
]

# The paper shows its 7x12 pictures only in a figure, so these are our own.
_PICTURES = """
..###.. ...##.. .#####. ####### ....##. ####### ...###. ####### .#####. .#####.
.##.##. ..###.. ##...## .....## ...###. ##..... ..##... ##...## ##...## ##...##
##...## .####.. ##...## ....##. ...###. ##..... .##.... .....## ##...## ##...##
##...## ...##.. .....## ...##.. ..####. ##..... ##..... ....##. ##...## ##...##
##...## ...##.. .....## ..####. ..#.##. ######. ##..... ....##. .##.##. ##...##
##...## ...##.. ....##. .....## .##.##. .....## ######. ...##.. ..###.. .######
##...## ...##.. ...##.. .....## .#..##. .....## ###..## ...##.. .##.##. .....##
##...## ...##.. ..##... .....## ##..##. .....## ##...## ..##... ##...## .....##
##...## ...##.. .##.... .....## ####### .....## ##...## ..##... ##...## .....##
##...## ...##.. ##..... ##...## ####### .....## ##...## ..##... ##...## ....##.
.##.##. ...##.. ##..... ##...## ....##. ##..##. ##...## ..##... ##...## ...##..
..###.. .###### ####### .#####. ....##. .####.. .#####. ..##... .#####. .###...
"""
DIGIT_PICTURES = [
    [1.0 if pixel == "#" else -1.0 for pixel in "".join(_PICTURES.split()[digit::DIGITS])]
    for digit in range(DIGITS)
]


def lenet_1989(activation: Squashing = "tanh", init: parts.Init = "glorot") -> keras.Model:
    image = parts.image_input()
    x = layers.Resizing(16, 16, name="resize")(image)
    x = _pad_with_minus_one(layers.Rescaling(2, -1, name="rescale")(x), "H1")  # 20x20
    start = parts.initializer(init)
    x = layers.Conv2D(12, 5, 2, use_bias=False, kernel_initializer=start, name="H1")(x)
    x = _squash(UnitBias(name="H1_bias")(x), activation, "H1")  # 8x8x12
    x = _pad_with_minus_one(x, "H2")
    start = parts.initializer(init)
    x = LinkedConv2D(H2_TABLE, stride=2, use_bias=False, initializer=start, name="H2")(x)
    x = _squash(UnitBias(name="H2_bias")(x), activation, "H2")  # 4x4x12
    x = _squash(_dense(layers.Flatten(name="flatten")(x), 30, init, "H3"), activation, "H3")
    # The outputs' tanh is part of the squared loss: it does not change which digit wins.
    return parts.finish(image, _dense(x, DIGITS, init, "logits"))


def lenet1(
    activation: Squashing = "scaled_tanh",
    pooling: Shrinking = "subsampling",
    init: parts.Init = "lecun",
) -> keras.Model:
    image = parts.image_input()
    # MNIST's digit fills 20 of 28 pixels, so at 22x22 it fills 16.
    x = layers.ZeroPadding2D(3, name="pad")(layers.Resizing(22, 22, name="resize")(image))
    x = layers.Rescaling(2, -1, name="rescale")(x)
    x = _squash(_conv(x, 4, init, "H1"), activation, "H1")  # 24x24x4
    x = _shrink(x, pooling, activation, "H2")  # 12x12x4
    x = _squash(_linked(x, LENET1_TABLE, init, "H3"), activation, "H3")  # 8x8x12
    x = _shrink(x, pooling, activation, "H4")  # 4x4x12
    return parts.finish(image, _dense(layers.Flatten(name="flatten")(x), DIGITS, init, "logits"))


def lenet4(activation: Squashing = "scaled_tanh", init: parts.Init = "lecun") -> keras.Model:
    image = parts.image_input()
    return parts.finish(image, _lenet4_logits(_retina(image), activation, init, ""))


def lenet4_boosted(
    activation: Squashing = "scaled_tanh", init: parts.Init = "lecun"
) -> keras.Model:
    """Three LeNet-4s, summed. Training finds them by the names `net1_logits` to `net3_logits`."""
    image = parts.image_input()
    retina = _retina(image)
    members = [_lenet4_logits(retina, activation, init, f"net{n}_") for n in (1, 2, 3)]
    return parts.finish(image, layers.Add(name="logits")(members))


def lenet5(
    activation: Squashing = "scaled_tanh",
    pooling: Shrinking = "subsampling",
    init: parts.Init = "lecun",
) -> keras.Model:
    image = parts.image_input()
    x = _squash(_conv(_retina(image), 6, init, "C1"), activation, "C1")  # 28x28x6
    x = _shrink(x, pooling, activation, "S2")  # 14x14x6
    x = _squash(_linked(x, C3_TABLE, init, "C3"), activation, "C3")  # 10x10x16
    x = _shrink(x, pooling, activation, "S4")  # 5x5x16
    x = _squash(_conv(x, 120, init, "C5"), activation, "C5")  # 1x1x120
    x = _squash(_dense(layers.Flatten(name="flatten")(x), 84, init, "F6"), activation, "F6")
    return parts.finish(image, RadialBasis(DIGIT_PICTURES, name="logits")(x))


def _lenet4_logits(retina: Tensor, activation: Squashing, init: parts.Init, net: str) -> Tensor:
    x = _squash(_conv(retina, 4, init, f"{net}C1"), activation, f"{net}C1")  # 28x28x4
    x = _shrink(x, "subsampling", activation, f"{net}S2", copies=2)  # 14x14x8
    x = _squash(_linked(x, LENET4_C3_TABLE, init, f"{net}C3"), activation, f"{net}C3")  # 10x10x16
    x = _shrink(x, "subsampling", activation, f"{net}S4")  # 5x5x16
    x = _squash(_linked(x, LENET4_C5_TABLE, init, f"{net}C5"), activation, f"{net}C5")  # 1x1x120
    return _dense(layers.Flatten(name=f"{net}flatten")(x), DIGITS, init, f"{net}logits")


def _retina(image: Tensor) -> Tensor:
    """32x32, with background -0.1 and ink 1.175."""
    return layers.Rescaling(1.275, -0.1, name="rescale")(layers.ZeroPadding2D(2, name="pad")(image))


def _pad_with_minus_one(x: Tensor, name: str) -> Tensor:
    x = layers.Rescaling(1, 1, name=f"{name}_raise")(x)
    x = layers.ZeroPadding2D(2, name=f"{name}_pad")(x)
    return layers.Rescaling(1, -1, name=f"{name}_lower")(x)


def _squash(x: Tensor, activation: Squashing, name: str) -> Tensor:
    if activation == "scaled_tanh":
        return ScaledTanh(name=f"{name}_squash")(x)
    return layers.Activation(activation, name=f"{name}_squash")(x)


def _shrink(
    x: Tensor, kind: Shrinking, activation: Squashing, name: str, copies: int = 1
) -> Tensor:
    if kind != "subsampling":
        return parts.pool(kind, name)(x)
    return _squash(Subsampling(copies, FanInUniform(4), name=name)(x), activation, name)


def _conv(x: Tensor, maps: int, init: parts.Init, name: str) -> Tensor:
    return layers.Conv2D(maps, 5, kernel_initializer=parts.initializer(init), name=name)(x)


def _linked(x: Tensor, table: list[list[int]], init: parts.Init, name: str) -> Tensor:
    return LinkedConv2D(table, initializer=parts.initializer(init), name=name)(x)


def _dense(x: Tensor, units: int, init: parts.Init, name: str) -> Tensor:
    return layers.Dense(units, kernel_initializer=parts.initializer(init), name=name)(x)
