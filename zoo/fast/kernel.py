"""The compiled loop that runs any plan. It is compiled once, and cached."""

from typing import Any

import numba
import numpy as np

from zoo.fast import simd, team
from zoo.fast.plan import GROUP
from zoo.fast.simd import LANES, TILE_ROWS, inlined, item, larger, load, smaller, splat, store
from zoo.fast.stages import Curve
from zoo.mnist import DIGITS, SIDE

Array = np.ndarray
Span = tuple[int, int]
_PIXELS = SIDE * SIDE
_LARGEST_POWER = np.float32(80)  # Of e, with room left in a float32 for a sum.
_RELU, _TANH = int(Curve.RELU), int(Curve.TANH)
_tile, _narrow_tile = simd.tile(TILE_ROWS, 2), simd.tile(TILE_ROWS, 1)
_row, _narrow_row = simd.tile(1, 2), simd.tile(1, 1)
_copy_row = simd.copier(SIDE)
_compiled = numba.njit(nogil=True, cache=True, error_model="numpy", _nrt=False)


@inlined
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


@inlined
def _exp(x: Any) -> Any:
    """For x up to 0: a Taylor series of x / 256, squared eight times."""
    x = larger(x, splat(-80.0)) * splat(1 / 256)
    y = splat(1.0)
    for power in range(6, 0, -1):
        y = y * (x * splat(1 / power)) + splat(1.0)
    for _ in range(8):
        y = y * y
    return y


@inlined
def _span(ints: Array, entry: int) -> Span:
    return item(ints, entry), item(ints, entry + 1)


@inlined
def _list_live_taps(stage: Any, images: int, start: int, inputs: Array, live: Array) -> int:
    """A dense layer's taps, but for those that are zero in every image, as blank paper is."""
    count = 0
    for first in range(0, stage.taps, LANES):
        inked = simd.nonzero_quads(inputs, start + 4 * first, stage.source_size, images)
        for tap in range(first, min(first + LANES, stage.taps)):
            live[2 * count], live[2 * count + 1] = 4 * tap, tap
            count += (inked >> (tap - first)) & 1
    return count


@inlined
def _multiply(
    stage: Any,
    rows: Span,
    vectors: Span,
    start: int,
    ints: Array,
    weights: Array,
    inputs: Array,
    live: Array,
    sums: Array,
) -> None:
    taps, stride = (ints, stage.tap_table, stage.taps), stage.vectors * LANES
    if stage.dense:
        taps = (live, 0, _list_live_taps(stage, rows[1], start, inputs, live))
    for vector in range(vectors[0], vectors[1], 2):
        first = stage.weights + vector * stage.taps * 4 * LANES
        narrow = vector + 1 == stage.vectors
        row, end = rows
        while row < end:
            table, out = stage.position_table + row, row * stride + vector * LANES
            given = (inputs, start, ints, table, *taps, weights, first, sums, out, stride)
            if end - row > 2:  # A tile that is partly idle still beats three single rows.
                _narrow_tile(*given) if narrow else _tile(*given)
                row += TILE_ROWS
            else:
                _narrow_row(*given) if narrow else _row(*given)
                row += 1


@inlined
def _curve_sums(stage: Any, rows: Span, vectors: Span, floats: Array, sums: Array) -> None:
    curve, stride = stage.before_curve, stage.vectors * LANES
    for vector in range(vectors[0], vectors[1]):
        constants = stage.before_table + 2 * LANES * vector
        gain, bias = load(floats, constants), load(floats, constants + LANES)
        for row in range(rows[0], rows[1]):
            at = row * stride + vector * LANES
            store(sums, at, _curved(load(sums, at) * gain + bias, curve))


@inlined
def _finish(
    stage: Any,
    taps: int,
    chunks: Span,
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
    chunk = stage.chunk_table + chunks[0] * (2 + taps)
    for _ in range(chunks[1] - chunks[0]):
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


@inlined
def _softmax(count: int, outputs: Array, results: Array) -> None:
    """Over the digits; and over all, for any further columns."""
    columns, size = results.shape[1], outputs.shape[1]
    for image in range(count):
        top = outputs[image, 0]
        for digit in range(1, DIGITS):
            top = max(top, outputs[image, digit])
        for other in range(DIGITS, columns):
            results[image, other] = np.exp(min(outputs[image, other] - top, _LARGEST_POWER))
        for at in range(image * size, image * size + DIGITS, LANES):
            store(outputs, at, _exp(smaller(load(outputs, at) + splat(-top), splat(0.0))))
    for image in range(count):
        total = np.float32(0)
        for digit in range(DIGITS):
            total += outputs[image, digit]
        for digit in range(DIGITS):
            results[image, digit] = outputs[image, digit] / total
        for other in range(DIGITS, columns):
            total += results[image, other]
        for other in range(DIGITS, columns):
            results[image, other] /= total


@_compiled
def _work(
    stage: Any,
    part: int,
    parts: int,
    images: Array,
    ints: Array,
    floats: Array,
    weights: Array,
    activations: Array,
    live: Array,
    sums: Array,
    outputs: Array,
) -> None:
    """Take a group of images through one stage, or do one of `parts` of it for one image."""
    entry = stage.part_table + 6 * (parts * (parts - 1) // 2 + part)
    chunks, positions, vectors = _span(ints, entry), _span(ints, entry + 2), _span(ints, entry + 4)
    for image in range(0, len(images), stage.together):
        together = min(stage.together, len(images) - image)
        if stage.copy_stride:
            target = stage.target + image * stage.target_size + item(ints, stage.chunk_table)
            for row in range(SIDE):
                source = image * _PIXELS + row * SIDE
                _copy_row(activations, target + row * stage.copy_stride, images, source)
            continue
        if not stage.positions:
            for at in range(0, _PIXELS, LANES):
                store(sums, at, simd.load_bytes(images, image * _PIXELS + at))
        else:
            rows = positions[0], positions[1] + (together - 1) * stage.positions
            start = stage.source + image * stage.source_size
            _multiply(stage, rows, vectors, start, ints, weights, activations, live, sums)
            if stage.before_curve:
                _curve_sums(stage, rows, vectors, floats, sums)
        for member in range(together):
            start = member * stage.positions * stage.vectors * LANES
            given = (chunks, image + member, start, ints, floats, sums, activations, outputs)
            # With the usual counts as constants, the compiler unrolls the pooling.
            if stage.mix_taps == 4:
                _finish(stage, 4, *given)
            elif stage.mix_taps == 1:
                _finish(stage, 1, *given)
            else:
                _finish(stage, stage.mix_taps, *given)


@_compiled
def run(
    images: Array,
    results: Array,
    softmax: bool,
    board: Array,
    stages: Array,
    ints: Array,
    floats: Array,
    weights: Array,
    activations: Array,
    live: Array,
    sums: Array,
    outputs: Array,
) -> bool:
    """Fill `results` from contiguous uint8 `images`, by the `Plan` that ends the arguments.

    Returns whether a helper's share was left to the caller.
    """
    # Taken as *arrays, these would slow each call from Python.
    arrays = (ints, floats, weights, activations, live, sums, outputs)
    missed = False
    for first in range(0, len(images), GROUP):
        group = images[first : first + GROUP]
        for image in range(len(group)):
            for n in range(outputs.shape[1]):
                outputs[image, n] = 0
        for number, stage in enumerate(stages):
            parts = team.size(board) if stage.shared and len(group) == 1 else 1
            if parts > 1:
                team.offer(board, number)
            for part in range(parts):
                if part == 0 or team.taken_back(board, part, number):
                    _work(stage, part, parts, group, *arrays)
                    missed |= part > 0
        if softmax:
            _softmax(len(group), outputs, results[first:])
        else:
            for image in range(len(group)):
                for n in range(results.shape[1]):
                    results[first + image, n] = outputs[image, n]
    return missed


@_compiled
def assist(board: Array, helper: int, one_image: Array, stages: Array, *arrays: Array) -> None:
    """Do a part of each stage that `run` offers, given the plan with its own `live` and `sums`."""
    while True:
        job = team.next_job(board, helper)
        if job < 0:
            return
        _work(stages[job], helper, team.size(board), one_image, *arrays)
