"""Layers of 4 or 6 maps leave most of a vector idle, so compute several positions in one.

A convolution equals a larger, strided one whose channels hold a block of its positions.
"""

import itertools
from dataclasses import replace

import numpy as np

from zoo.fast.stages import Mix, Stage, Step


def widened(stage: Stage, down: int, across: int) -> Stage:
    """The equal stage that computes a block of `down` by `across` positions at each step."""
    assert stage.kernel is not None
    height, width, channels = stage.convolved_shape
    tall, wide, inputs, _ = stage.kernel.shape
    step_y, step_x = stage.strides
    shape = (
        tall + (down - 1) * step_y,
        wide + (across - 1) * step_x,
        inputs,
        down * across,
        channels,
    )
    kernel = np.zeros(shape, "f")
    # Positions that a 2x2 pool will merge lie far apart, and those that it keeps lie together.
    block = sorted(np.ndindex(down, across), key=lambda at: (at[0] % 2, at[1] % 2, at))
    block = block if stage.mix.sources.shape[-1] > 1 else sorted(block)
    places = np.empty((height, width, channels), int)
    moved = np.arange(places.size).reshape(height // down, width // across, len(block), channels)
    for slot, (y, x) in enumerate(block):
        kernel[y * step_y :, x * step_x :][:tall, :wide, :, slot] = stage.kernel
        places[y::down, x::across] = moved[:, :, slot]

    def repeated(values: np.ndarray) -> np.ndarray:
        return np.tile(np.broadcast_to(values, channels), len(block))

    before = stage.before
    return replace(
        stage,
        kernel=kernel.reshape(*shape[:3], -1),
        strides=(step_y * down, step_x * across),
        before=before and Step(repeated(before.gain), repeated(before.bias), before.curve),
        mix=Mix(places.ravel()[stage.mix.sources], stage.mix.weights),
    )


def candidates(stage: Stage) -> list[Stage]:
    """The stage itself first, then each widening that tiles its maps exactly."""
    height, width, channels = stage.convolved_shape
    return [
        widened(stage, down, across)
        for down, across in itertools.product((1, 2), (1, 2, 4, 8, 14))
        if height % down == width % across == 0
        and (down * across == 1 or channels * down * across <= 128)
    ]
