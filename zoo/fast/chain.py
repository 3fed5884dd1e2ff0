"""Folding a sequence of operations into as few stages as can hold them. Every rewrite is exact."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from zoo.fast.stages import Curve, Mix, Shape, Stage, Step
from zoo.mnist import SIDE, Floats


class CannotRewriteError(Exception):
    """The operation does not fit a stage, so it and those after it run as they are."""


class Chain:
    def __init__(self) -> None:
        self.stages = [Stage(Mix.none((SIDE, SIDE, 1)))]
        self._mixed = False

    @property
    def shape(self) -> Shape:
        return self._stage.shape

    @property
    def _stage(self) -> Stage:
        return self.stages[-1]

    @property
    def _padded(self) -> bool:
        return self.shape != self._stage.unpadded_shape

    def affine(self, gain: Floats | float = 1.0, bias: Floats | float = 0.0) -> None:
        """Scales and biases fold into the step before them, and cost nothing."""
        stage = self._stage
        gain, bias = (self._over_maps(values) for values in (gain, bias))
        if self._padded:
            if gain.size > 1 or bias.size > 1:
                raise CannotRewriteError
            stage.pad_value = stage.pad_value * gain.item() + bias.item()
        (stage.last if stage.after.curve else stage.after).then(gain, bias)

    def curve(self, curve: Curve) -> None:
        if self._stage.after.curve or self._padded:
            raise CannotRewriteError
        self._stage.after.curve = curve

    def pad(self, padding: tuple[tuple[int, int], tuple[int, int]]) -> None:
        stage = self._stage
        if not np.any(padding):
            return
        if self._padded and stage.pad_value:
            raise CannotRewriteError
        rows, columns = (np.add(stage.padding, padding)).tolist()
        stage.padding, stage.pad_value = (tuple(rows), tuple(columns)), 0.0

    def convolve(
        self, kernel: Floats, strides: tuple[int, int] = (1, 1), reads: Shape | None = None
    ) -> None:
        stage = self._stage
        untouched = not (self._mixed or self._padded or stage.after.curve or reads)
        if stage.kernel is not None and untouched and kernel.shape[:2] == strides == (1, 1):
            # Nothing but scales lies between the two, as in a separable convolution: multiply.
            shape = stage.convolved_shape
            if stage.after.gain.ndim <= 1:
                stage.kernel = stage.kernel * stage.after.gain @ kernel[0, 0]
                bias = np.broadcast_to(stage.after.bias, shape) @ kernel[0, 0]
                stage.after = Step(bias=bias if stage.after.bias.ndim > 1 else bias[0, 0])
                stage.mix = Mix.none(stage.convolved_shape)
                return
        stage = Stage(Mix.none((1, 1, 1)), kernel, strides, reads or self.shape)
        stage.mix = Mix.none(stage.convolved_shape)
        self.stages.append(stage)
        self._mixed = False

    def dense(self, kernel: Floats) -> None:
        self.convolve(kernel[None, None], reads=(1, 1, len(kernel)))

    def pool(self, size: tuple[int, int], strides: tuple[int, int], maximum: bool) -> None:
        places = np.arange(np.prod(self.shape)).reshape(self.shape)
        windows = sliding_window_view(places, size, (0, 1))[:: strides[0], :: strides[1]]
        sources = windows.reshape(*windows.shape[:3], -1)
        weights = None if maximum else np.full(sources.shape, 1 / sources.shape[-1], "f")
        self._mix(Mix(sources, weights))

    def resize(self, rows: Floats, columns: Floats) -> None:
        """`rows @ image @ columns.T`: a convolution along each row, then a mix of the rows."""
        height, width, channels = self.shape
        taps = int(np.count_nonzero(rows, axis=1).max())
        if channels != 1 or taps > 4:
            raise CannotRewriteError
        self.convolve(columns.T[None, None], reads=(height, 1, width))
        nearest = np.argsort(-np.abs(rows), axis=1, kind="stable")[:, :taps]
        sources = nearest[:, None, None] * len(columns) + np.arange(len(columns))[:, None, None]
        weights = np.take_along_axis(rows, nearest, axis=1)[:, None, None]
        self._mix(Mix(sources, np.broadcast_to(weights, sources.shape)))

    def repeat_channels(self, copies: int) -> None:
        """Compute each map several times over, which keeps every vector contiguous."""
        stage = self._stage
        if copies == 1:
            return
        if stage.kernel is None or self._mixed or self._padded:
            raise CannotRewriteError
        stage.kernel = np.repeat(stage.kernel, copies, axis=-1)
        stage.mix = Mix.none(stage.convolved_shape)
        for step in (stage.after, stage.last):
            step.gain, step.bias = (
                np.repeat(values, copies, axis=-1) if values.ndim else values
                for values in (step.gain, step.bias)
            )

    def _mix(self, mix: Mix) -> None:
        stage = self._stage
        steps = (stage.after, stage.last)
        per_unit = any(values.ndim > 1 for step in steps for values in (step.gain, step.bias))
        if self._mixed or self._padded or per_unit:
            raise CannotRewriteError
        if mix.weights is None:
            # A maximum commutes with what rises, so the curve runs on a quarter of the values.
            if np.any(stage.last.gain < 0):
                raise CannotRewriteError
            if np.any(falling := stage.after.gain < 0):
                if stage.kernel is None:
                    raise CannotRewriteError
                stage.kernel = np.where(falling, -stage.kernel, stage.kernel)
                stage.after.gain = np.abs(stage.after.gain)
        elif stage.after.curve:
            # A mean commutes with scales alone, so the curve has to come first.
            if stage.kernel is None:
                raise CannotRewriteError
            stage.before, stage.after, stage.last = stage.after, stage.last, Step()
        stage.mix, self._mixed = mix, True

    def _over_maps(self, values: Floats | float) -> Floats:
        """One value, one for each channel, or one for each unit, even of flattened maps."""
        array = np.asarray(values, "f")
        if array.size == 1:
            return array.reshape(())
        if array.size == self.shape[2]:
            return array.ravel()
        if array.size != np.prod(self.shape):
            raise CannotRewriteError
        return array.reshape(self.shape)
