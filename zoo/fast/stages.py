"""The one kind of operation that the kernel runs, and what it means in float."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from zoo.mnist import Floats

Shape = tuple[int, int, int]  # Height, width, channels.


class Curve(IntEnum):
    NONE = 0
    RELU = 1
    TANH = 2


@dataclass
class Step:
    """`curve(x * gain + bias)`. The gain and the bias broadcast over the maps."""

    gain: Floats = field(default_factory=lambda: np.ones((), "f"))
    bias: Floats = field(default_factory=lambda: np.zeros((), "f"))
    curve: Curve = Curve.NONE

    def __call__(self, x: Floats) -> Floats:
        x = x * self.gain + self.bias
        if self.curve == Curve.TANH:
            return np.tanh(x)
        return np.maximum(x, 0) if self.curve == Curve.RELU else x

    def then(self, gain: Floats, bias: Floats) -> None:
        self.gain, self.bias = self.gain * gain, self.bias * gain + bias


@dataclass
class Mix:
    """Each output is the maximum, or a weighted sum, of a few inputs: pooling and resizing."""

    sources: np.ndarray  # (*output shape, taps), flat indices into the input.
    weights: Floats | None = None  # The same shape; None for the maximum.

    @classmethod
    def none(cls, shape: Shape) -> "Mix":
        return cls(np.arange(np.prod(shape)).reshape(*shape, 1))

    def __call__(self, x: Floats) -> Floats:
        taps = x.reshape(len(x), -1)[:, self.sources]
        return taps.max(-1) if self.weights is None else (taps * self.weights).sum(-1)


@dataclass
class Stage:
    """Convolve, `before`, `mix`, `after`, `last`, pad. The first stage has no convolution."""

    mix: Mix
    kernel: Floats | None = None  # (height, width, channels in, channels out), unpadded.
    strides: tuple[int, int] = (1, 1)
    reads: Shape = (0, 0, 0)  # How the convolution sees the previous stage's output.
    before: Step | None = None
    after: Step = field(default_factory=Step)
    last: Step = field(default_factory=Step)  # Never has a curve.
    padding: tuple[tuple[int, int], tuple[int, int]] = ((0, 0), (0, 0))
    pad_value: float = 0.0

    @property
    def unpadded_shape(self) -> Shape:
        height, width, channels, _ = self.mix.sources.shape
        return height, width, channels

    @property
    def shape(self) -> Shape:
        height, width, channels = self.unpadded_shape
        return height + sum(self.padding[0]), width + sum(self.padding[1]), channels

    @property
    def convolved_shape(self) -> Shape:
        assert self.kernel is not None
        height, width = (
            (self.reads[axis] - self.kernel.shape[axis]) // self.strides[axis] + 1
            for axis in (0, 1)
        )
        return height, width, self.kernel.shape[3]

    def patches(self, x: Floats) -> Floats:
        """What each position of the kernel sees: `(N, height, width, *kernel's first three)`."""
        assert self.kernel is not None
        windows = sliding_window_view(x.reshape(-1, *self.reads), self.kernel.shape[:2], (1, 2))
        return windows[:, :: self.strides[0], :: self.strides[1]].transpose(0, 1, 2, 4, 5, 3)

    def __call__(self, x: Floats) -> Floats:
        if self.kernel is not None:
            x = np.tensordot(self.patches(x), self.kernel, 3)
        if self.before:
            x = self.before(x)
        x = self.last(self.after(self.mix(x))).astype("f")
        return np.pad(x, ((0, 0), *self.padding, (0, 0)), constant_values=self.pad_value)


def run(stages: list[Stage], images: Floats) -> Floats:
    for stage in stages:
        images = stage(images)
    return images
