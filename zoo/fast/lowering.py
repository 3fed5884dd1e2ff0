"""From a Keras model to chains of stages, as far as its layers can be rewritten."""

import copy
from dataclasses import dataclass

import keras
import numpy as np
from keras import layers, ops

from zoo import graph
from zoo.fast.chain import CannotRewriteError, Chain
from zoo.fast.stages import Curve, Stage
from zoo.layers import (
    DigitScores,
    LinkedConv2D,
    RadialBasis,
    ScaledTanh,
    Subsampling,
    Tensor,
    UnitBias,
)
from zoo.mnist import Floats

_SOFTMAX_ENDINGS: tuple[list[type], ...] = (
    [],
    [layers.Activation],
    [layers.Softmax],
    [DigitScores, layers.Activation],
)


@dataclass
class Lowered:
    chains: list[list[Stage]]  # Their outputs are summed.
    rest: keras.Model | None  # What remains to run as it is; None if only the softmax does.


def lower(model: keras.Model) -> Lowered:
    """Rewrite the layers in order, up to the softmax or to the first that does not fit."""
    image, calls = graph.calls(model)
    chains = {id(image): Chain()}
    prefix = image  # The last rewritten tensor that is all that the later layers need.
    for number, (layer, inputs, output) in enumerate(calls):
        later = calls[number + 1 :]
        last = [type(call.layer) for call in later] in _SOFTMAX_ENDINGS and (
            type(calls[-1].layer) is layers.Softmax or _activation(calls[-1].layer) == "softmax"
        )
        if not all(id(tensor) in chains for tensor in inputs):
            break
        chain, *others = (copy.deepcopy(chains[id(tensor)]) for tensor in inputs)
        if type(layer) is layers.Add and last:
            return Lowered([branch.stages for branch in (chain, *others)], None)
        try:
            _apply(layer, chain, inputs[0].shape, before_softmax=last)
        except CannotRewriteError:
            break
        if last:
            return Lowered([chain.stages], None)
        chains[id(output)] = chain
        needed = {id(tensor) for call in later for tensor in call.inputs}
        if needed & chains.keys() == {id(output)}:
            prefix = output
    rest = graph.with_not_a_digit(keras.Model(prefix, calls[-1].output))
    return Lowered([chains[id(prefix)].stages], rest)


def _apply(layer: keras.Layer, chain: Chain, shape: tuple[int, ...], before_softmax: bool) -> None:
    # Exact types: a subclass may compute anything.
    kind = type(layer)
    if getattr(layer, "data_format", "channels_last") != "channels_last":
        raise CannotRewriteError
    if kind in (layers.Conv2D, layers.DepthwiseConv2D, layers.SeparableConv2D):
        _convolution(layer, chain)
    elif kind is LinkedConv2D:
        chain.convolve(_array(layer.full_kernel()), (layer.stride, layer.stride))
    elif kind is layers.Dense and len(shape) == 2:
        chain.dense(_array(layer.kernel))
    elif kind is RadialBasis and before_softmax:
        # -|x - c|^2 = 2 x.c - |c|^2 - |x|^2, and a softmax ignores the last term.
        centres = _array(layer.centres)
        chain.dense(2 * centres.T)
        chain.affine(bias=-(centres**2).sum(axis=1))
    elif kind in (layers.MaxPooling2D, layers.AveragePooling2D):
        size, strides = layer.pool_size, layer.strides
        if layer.padding == "same" and np.any(_same_padding(chain, size, strides)):
            raise CannotRewriteError
        chain.pool(size, strides, maximum=kind is layers.MaxPooling2D)
    elif kind in (layers.GlobalMaxPooling2D, layers.GlobalAveragePooling2D):
        chain.pool(chain.shape[:2], (1, 1), maximum=kind is layers.GlobalMaxPooling2D)
    elif kind is Subsampling:
        chain.repeat_channels(layer.copies)
        chain.pool((2, 2), (2, 2), maximum=False)
        chain.affine(4 * _array(layer.coefficient), _array(layer.bias))
    elif kind is layers.ZeroPadding2D:
        chain.pad(layer.padding)
    elif kind is layers.Resizing and _is_plain_resize(layer):
        chain.resize(*(_resizing_matrix(layer, chain, axis) for axis in (0, 1)))
    else:
        _pointwise(layer, chain, shape)
    if getattr(layer, "use_bias", False):
        chain.affine(bias=_array(layer.bias))
    if (name := _activation(layer)) != "softmax" or not before_softmax:
        _activate(name, chain)


def _pointwise(layer: keras.Layer, chain: Chain, shape: tuple[int, ...]) -> None:
    kind = type(layer)
    if kind is layers.Rescaling:
        chain.affine(layer.scale, layer.offset)
    elif kind is UnitBias:
        chain.affine(bias=_array(layer.bias))
    elif kind is layers.BatchNormalization and layer.axis in (-1, len(shape) - 1):
        gain = (_array(layer.moving_variance) + layer.epsilon) ** -0.5
        gain *= _array(layer.gamma) if layer.scale else 1
        shift = _array(layer.beta) if layer.center else 0
        chain.affine(gain, shift - gain * _array(layer.moving_mean))
    elif kind is ScaledTanh:
        chain.affine(layer.slope)
        chain.curve(Curve.TANH)
        chain.affine(layer.amplitude)
    elif kind is layers.ReLU and not (layer.max_value or layer.negative_slope or layer.threshold):
        chain.curve(Curve.RELU)
    elif kind not in (layers.Flatten, layers.Activation, layers.Identity):
        raise CannotRewriteError


def _activation(layer: keras.Layer) -> str:
    function = getattr(layer, "activation", keras.activations.linear)
    known = ("linear", "relu", "tanh", "sigmoid", "softmax")
    return next((name for name in known if function is keras.activations.get(name)), "other")


def _activate(name: str, chain: Chain) -> None:
    if name == "sigmoid":
        chain.affine(0.5)
        chain.curve(Curve.TANH)
        chain.affine(0.5, 0.5)
    elif name in ("relu", "tanh"):
        chain.curve(Curve[name.upper()])
    elif name != "linear":
        raise CannotRewriteError


def _convolution(layer: keras.Layer, chain: Chain) -> None:
    if layer.dilation_rate != (1, 1) or getattr(layer, "groups", 1) != 1:
        raise CannotRewriteError
    separable = type(layer) is layers.SeparableConv2D
    kernel = _array(layer.depthwise_kernel if separable else layer.kernel)
    if type(layer) is not layers.Conv2D:
        # As a full kernel that is mostly zeros. The 1x1 convolution that follows then folds in.
        height, width, channels, _ = kernel.shape
        kernel = np.einsum("hwcm,cd->hwcdm", kernel, np.eye(channels, dtype="f"))
        kernel = kernel.reshape(height, width, channels, -1)
    if layer.padding == "same":
        chain.pad(_same_padding(chain, kernel.shape[:2], layer.strides))
    chain.convolve(kernel, tuple(layer.strides))
    if separable:
        chain.convolve(_array(layer.pointwise_kernel))


def _same_padding(
    chain: Chain, size: tuple[int, ...], strides: tuple[int, ...]
) -> tuple[tuple[int, int], tuple[int, int]]:
    rows, columns = (
        max(0, size[axis] - (chain.shape[axis] % strides[axis] or strides[axis])) for axis in (0, 1)
    )
    return (rows // 2, rows - rows // 2), (columns // 2, columns - columns // 2)


def _is_plain_resize(layer: keras.Layer) -> bool:
    return not (layer.crop_to_aspect_ratio or layer.pad_to_aspect_ratio)


def _resizing_matrix(layer: keras.Layer, chain: Chain, axis: int) -> Floats:
    """Resizing is linear, so its matrix is what it does to each single row or column."""
    height, width, _ = chain.shape
    lines = np.eye(chain.shape[axis], dtype="f")
    lines = lines[:, :, None] if axis == 0 else lines[:, None, :]
    resized = _array(layer(np.broadcast_to(lines, (len(lines), height, width))[..., None]))
    return (resized[:, :, 0, 0] if axis == 0 else resized[:, 0, :, 0]).T


def _array(tensor: Tensor) -> Floats:
    return np.array(ops.convert_to_numpy(tensor), "f")
