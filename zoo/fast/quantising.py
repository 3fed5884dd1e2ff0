"""Choosing int8 scales for a chain of stages, from what the calibration images do in it."""

from dataclasses import dataclass, replace

import numpy as np

from zoo.fast.stages import Stage, Step
from zoo.mnist import Floats

_HEADROOM = 1.1  # Unseen images go a little beyond the calibration images.


def quantised(stages: list[Stage], images: Floats, largest_weight: int) -> list[Stage]:
    """Stages with whole-number kernels that pass on values from 0 to 255, and take pixels so.

    Rounding those values is left to the kernel. The last stage gives the chain's true output.
    """
    result: list[Stage] = []
    grid = _Grid(np.array(1 / 255, "f"), 0, 0.0)
    for stage in stages:
        outputs = np.concatenate([stage(part) for part in np.array_split(images, 10)])
        if stage.kernel is None:
            changed = replace(stage, after=_fed(stage.after, grid.scale, np.zeros((), "f")))
        else:
            changed = _with_whole_kernel(stage, images, grid, largest_weight)
        if stage is not stages[-1]:
            grid = _Grid.fitting(outputs, stage, exact=stage.kernel is None)
            last = replace(stage.last)
            last.then(np.reciprocal(grid.scale), grid.zero - grid.anchor / grid.scale)
            changed = replace(changed, last=last, pad_value=grid.zero)
        result.append(changed)
        images = outputs
    return result


@dataclass
class _Grid:
    """The byte `q` stands for `(q - zero) * scale + anchor`, so that padding is exact."""

    scale: Floats  # For each channel.
    zero: int
    anchor: float

    @classmethod
    def fitting(cls, outputs: Floats, stage: Stage, exact: bool) -> "_Grid":
        anchor = stage.pad_value if stage.shape != stage.unpadded_shape else float(outputs.min())
        below = (anchor - outputs.min(axis=(0, 1, 2))).clip(0)
        above = (outputs.max(axis=(0, 1, 2)) - anchor).clip(0)
        if stage.after.curve.name == "RELU" and not exact:
            above *= _HEADROOM
        span = max(below.max() + above.max(), 1e-12)
        zero = round(255 * below.max() / span)
        needed = np.maximum(below / max(zero, 1), above / max(255 - zero, 1))
        # A quiet channel gets finer steps, but keeps room: the sample may not have stirred it.
        widest = max(needed.max(), 1e-12)
        return cls(np.sqrt(needed.clip(widest / 16) * widest).astype("f"), zero, anchor)


def _with_whole_kernel(stage: Stage, inputs: Floats, grid: _Grid, largest_weight: int) -> Stage:
    assert stage.kernel is not None
    scales = np.broadcast_to(grid.scale, inputs.shape[1:]).reshape(stage.reads)[0, 0]
    scaled = stage.kernel * scales[:, None]
    per_channel = stage.mix.sources.shape[2] == scaled.shape[3]  # Not so for a resize.
    step = np.abs(scaled).max(axis=(0, 1, 2) if per_channel else None).clip(1e-30) / largest_weight
    whole = np.rint(scaled / step)
    # With the mean input the rounded kernel gives what the true one gave, so rounding adds no bias.
    mean = stage.patches(inputs.mean(axis=0)).mean(axis=(0, 1, 2))
    mean_bytes = (mean - grid.anchor) / scales + grid.zero
    offset = np.tensordot(mean, stage.kernel, 3) - step * np.tensordot(mean_bytes, whole, 3)
    if stage.before:
        return replace(stage, kernel=whole, before=_fed(stage.before, step, offset))
    offset = offset if per_channel else offset[:, None]
    return replace(stage, kernel=whole, after=_fed(stage.after, step, offset))


def _fed(step: Step, gain: Floats, bias: Floats) -> Step:
    """The step, for inputs that still have to be scaled."""
    return Step(step.gain * gain, step.bias + step.gain * bias, step.curve)
