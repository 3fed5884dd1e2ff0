"""The compiled loop that runs any plan. It is compiled once, and cached."""

from typing import Any

import numba
import numpy as np

from zoo.fast import simd
from zoo.fast.plan import GROUP
from zoo.fast.simd import LANES, TILE_ROWS, item, larger, load, smaller, splat, store
from zoo.fast.stages import Curve
from zoo.mnist import DIGITS, SIDE

Array = np.ndarray
_PIXELS = SIDE * SIDE
_RELU, _TANH = int(Curve.RELU), int(Curve.TANH)
_tile, _narrow_tile = simd.tile(TILE_ROWS, 2), simd.tile(TILE_ROWS, 1)
_row, _narrow_row = simd.tile(1, 2), simd.tile(1, 1)

# Nothing here allocates, so references need not be counted.
_part = numba.njit(_nrt=False, forceinline=True, error_model="numpy")


@_part
def _curved(x: Any, curve: int) -> Any:
    if curve == _RELU:
        return larger(x, splat(0.0))
    if curve == _TANH:
        # A Pade approximation, within 0.0014: a sixth of a byte's step.
        x = smaller(larger(x, splat(-3.64)), splat(3.64))
        square = x * x
        above = (square + splat(105.0)) * square + splat(945.0)
        return x * above / ((splat(15.0) * square + splat(420.0)) * square + splat(945.0))
    return x


@_part
def _multiply(
    stage: Any, rows: int, start: int, ints: Array, weights: Array, inputs: Array, sums: Array
) -> None:
    taps, tap_table, stride = stage.taps, stage.tap_table, stage.vectors * LANES
    for vector in range(0, stage.vectors, 2):
        first = stage.weights + vector * taps * 4 * LANES
        narrow = vector + 1 == stage.vectors
        row = 0
        while row < rows:
            table, out = stage.position_table + row, row * stride + vector * LANES
            given = (inputs, start, ints, table, tap_table, taps, weights, first, sums, out, stride)
            if rows - row > 2:  # A tile that is partly idle still beats three single rows.
                _narrow_tile(*given) if narrow else _tile(*given)
                row += TILE_ROWS
            else:
                _narrow_row(*given) if narrow else _row(*given)
                row += 1


@_part
def _curve_sums(stage: Any, rows: int, floats: Array, sums: Array) -> None:
    curve, stride = stage.before_curve, stage.vectors * LANES
    for vector in range(stage.vectors):
        constants = stage.before_table + 2 * LANES * vector
        gain, bias = load(floats, constants), load(floats, constants + LANES)
        for at in range(vector * LANES, rows * stride, stride):
            store(sums, at, _curved(load(sums, at) * gain + bias, curve))


@_part
def _finish(
    stage: Any,
    taps: int,
    image: int,
    start: int,
    ints: Array,
    floats: Array,
    sums: Array,
    activations: Array,
    outputs: Array,
) -> None:
    """Pool one image's sums, apply the curve, and store them as the next stage's bytes."""
    summing, curve, last = stage.mix_sums, stage.after_curve, stage.target < 0
    target = image * stage.target_size + max(stage.target, 0)
    chunk = stage.chunk_table
    for _ in range(stage.chunks):
        constants = item(ints, chunk + 1)
        x = load(sums, start + item(ints, chunk + 2))
        if summing:
            x = x * load(floats, constants + 4 * LANES)
            for tap in range(1, taps):
                weight = load(floats, constants + (4 + tap) * LANES)
                x = x + weight * load(sums, start + item(ints, chunk + 2 + tap))
        else:
            for tap in range(1, taps):
                x = larger(x, load(sums, start + item(ints, chunk + 2 + tap)))
        x = _curved(x * load(floats, constants) + load(floats, constants + LANES), curve)
        x = x * load(floats, constants + 2 * LANES) + load(floats, constants + 3 * LANES)
        at = target + item(ints, chunk)
        if last:
            store(outputs, at, load(outputs, at) + x)
        else:
            simd.store_bytes(activations, at, smaller(larger(x, splat(0.0)), splat(255.0)))
        chunk += 2 + taps


@_part
def _softmax(logits: Array, scores: Array) -> None:
    """Over the digits; and over all, for the not-a-digit column if there is one."""
    top = logits[0]
    for digit in range(1, DIGITS):
        top = max(top, logits[digit])
    total = np.float32(0)
    for digit in range(DIGITS):
        scores[digit] = np.exp(logits[digit] - top)
        total += scores[digit]
    for digit in range(DIGITS):
        scores[digit] /= total
    if len(scores) > DIGITS:
        scores[DIGITS] = 1 / (1 + total * np.exp(top - logits[DIGITS]))


@numba.njit(nogil=True, cache=True, error_model="numpy")
def run(
    images: Array,
    softmax: bool,
    stages: Array,
    ints: Array,
    floats: Array,
    weights: Array,
    activations: Array,
    sums: Array,
    outputs: Array,
    results: Array,
) -> None:
    """Fill `results` from contiguous uint8 `images`. The arguments between are a `Plan`."""
    for first in range(0, len(images), GROUP):
        count = min(GROUP, len(images) - first)
        outputs[:count] = 0
        for stage in stages:
            for image in range(0, count, stage.together):
                together = min(stage.together, count - image)
                if stage.positions:
                    rows, start = (
                        together * stage.positions,
                        stage.source + image * stage.source_size,
                    )
                    _multiply(stage, rows, start, ints, weights, activations, sums)
                    if stage.before_curve:
                        _curve_sums(stage, rows, floats, sums)
                else:
                    for at in range(0, _PIXELS, LANES):
                        store(sums, at, simd.load_bytes(images, (first + image) * _PIXELS + at))
                for member in range(together):
                    start = member * stage.positions * stage.vectors * LANES
                    given = (image + member, start, ints, floats, sums, activations, outputs)
                    # With the usual counts as constants, the compiler unrolls the pooling.
                    if stage.mix_taps == 4:
                        _finish(stage, 4, *given)
                    elif stage.mix_taps == 1:
                        _finish(stage, 1, *given)
                    else:
                        _finish(stage, stage.mix_taps, *given)
        for image in range(count):
            if softmax:
                _softmax(outputs[image], results[first + image])
            else:
                for n in range(results.shape[1]):
                    results[first + image, n] = outputs[image, n]
