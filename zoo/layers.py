"""The particulars of LeCun's nets, as Keras layers that run on every backend.

Import this module before `keras.saving.load_model` opens a file that holds them.
"""

import math
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

Tensor = Any
Shape = tuple[Any, ...]

_serializable = keras.saving.register_keras_serializable("lenet_zoo")


@_serializable
class ScaledTanh(keras.Layer):
    """1.7159 tanh(2a / 3), which maps 1 to 1 and -1 to -1."""

    amplitude = 1.7159
    slope = 2 / 3

    def call(self, inputs: Tensor) -> Tensor:
        return self.amplitude * ops.tanh(self.slope * inputs)


@_serializable
class Subsampling(keras.Layer):
    """The sum of each 2x2 block, times a trainable coefficient, plus a bias, for each map.

    Each input map gives `copies` adjacent output maps, with coefficients of their own.
    """

    def __init__(self, copies: int = 1, initializer: Any = "ones", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.copies = copies
        self.initializer = keras.initializers.get(initializer)

    def build(self, input_shape: Shape) -> None:
        maps = (input_shape[-1] * self.copies,)
        self.coefficient = self.add_weight(maps, self.initializer, name="coefficient")
        self.bias = self.add_weight(maps, "zeros", name="bias")

    def call(self, inputs: Tensor) -> Tensor:
        means = ops.average_pool(inputs, 2, 2)
        if self.copies > 1:
            # A 1x1 convolution copies maps many times faster than `repeat`, above all backwards.
            spread = np.repeat(np.eye(inputs.shape[-1]), self.copies, axis=1)[None, None]
            means = ops.conv(means, ops.convert_to_tensor(spread, means.dtype))
        return means * (4 * self.coefficient) + self.bias

    def get_config(self) -> dict[str, Any]:
        initializer = keras.initializers.serialize(self.initializer)
        return {**super().get_config(), "copies": self.copies, "initializer": initializer}


@_serializable
class LinkedConv2D(keras.Layer):
    """An unpadded convolution in which output map `i` reads only the input maps `table[i]`.

    It stores one kernel for each link, in the table's order, so its parameter count is true.
    """

    def __init__(
        self,
        table: Sequence[Sequence[int]],
        kernel_size: int = 5,
        stride: int = 1,
        use_bias: bool = True,
        initializer: Any = "glorot_uniform",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.table = tuple(tuple(sources) for sources in table)
        self.kernel_size = kernel_size
        self.stride = stride
        self.use_bias = use_bias
        self.initializer = keras.initializers.get(initializer)

    def build(self, input_shape: Shape) -> None:
        links = [(source, to) for to, sources in enumerate(self.table) for source in sources]
        # Missing links point one past the last kernel, where `full_kernel` puts zeros.
        self._link_at = np.full((input_shape[-1], len(self.table)), len(links), "int32")
        self._link_at[tuple(zip(*links, strict=True))] = range(len(links))
        shape = (len(links), self.kernel_size, self.kernel_size)
        self.kernel = self.add_weight(shape, self._initial_kernels, name="kernel")
        if self.use_bias:
            self.bias = self.add_weight((len(self.table),), "zeros", name="bias")

    def _initial_kernels(self, shape: Shape, dtype: str | None = None) -> Tensor:
        # One draw for the widest map, scaled to each map's own fan-in.
        widest = max(map(len, self.table))
        size = self.kernel_size
        drawn = self.initializer((size, size, widest, len(self.table)), dtype)
        drawn = ops.transpose(drawn, (3, 2, 0, 1))
        return ops.concatenate(
            [drawn[to, : len(row)] * (widest / len(row)) for to, row in enumerate(self.table)]
        )

    def full_kernel(self) -> Tensor:
        """The kernel of the equal `Conv2D`, with zeros where there is no link."""
        kernels = ops.pad(self.kernel, ((0, 1), (0, 0), (0, 0)))
        return ops.transpose(ops.take(kernels, self._link_at, axis=0), (2, 3, 0, 1))

    def call(self, inputs: Tensor) -> Tensor:
        kernel = self.full_kernel()
        if tuple(inputs.shape[1:3]) == (self.kernel_size, self.kernel_size):
            # The kernel covers its input, and a matrix product is the quicker way to say so.
            size = math.prod(inputs.shape[1:])
            outputs = ops.matmul(ops.reshape(inputs, (-1, size)), ops.reshape(kernel, (size, -1)))
            outputs = ops.reshape(outputs, (-1, 1, 1, len(self.table)))
        else:
            outputs = ops.conv(inputs, kernel, strides=self.stride)
        return outputs + self.bias if self.use_bias else outputs

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "table": [list(sources) for sources in self.table],
            "kernel_size": self.kernel_size,
            "stride": self.stride,
            "use_bias": self.use_bias,
            "initializer": keras.initializers.serialize(self.initializer),
        }


@_serializable
class UnitBias(keras.Layer):
    """A bias for each unit, where a convolution has one for each map."""

    def build(self, input_shape: Shape) -> None:
        self.bias = self.add_weight(input_shape[1:], "zeros", name="bias")

    def call(self, inputs: Tensor) -> Tensor:
        return inputs + self.bias


@_serializable
class RadialBasis(keras.Layer):
    """The negated squared distance to each of some fixed centres: the nearest scores highest."""

    def __init__(self, centres: Sequence[Sequence[float]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._initial = np.array(centres, "float32")

    def build(self, input_shape: Shape) -> None:
        start = keras.initializers.Constant(self._initial)
        self.centres = self.add_weight(self._initial.shape, start, trainable=False, name="centres")

    def call(self, inputs: Tensor) -> Tensor:
        return -ops.sum(ops.square(ops.expand_dims(inputs, 1) - self.centres), axis=-1)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "centres": self._initial.tolist()}


@_serializable
class DigitScores(keras.Layer):
    """The ten digits' logits, less those for what is not one digit, which follow them."""

    def call(self, inputs: Tensor) -> Tensor:
        return inputs[:, :10]


@_serializable
class FanInUniform(keras.Initializer):
    """Uniform in +-2.4 / fan-in, as in LeCun et al. 1998."""

    def __init__(self, fan_in: int | None = None) -> None:
        self.fan_in = fan_in

    def __call__(self, shape: tuple[int, ...], dtype: str | None = None) -> Tensor:
        limit = 2.4 / (self.fan_in or math.prod(shape[:-1]))
        return keras.initializers.RandomUniform(-limit, limit)(shape, dtype)

    def get_config(self) -> dict[str, Any]:
        return {"fan_in": self.fan_in}
