"""Laying quantised stages out for the kernel: packed weights, and tables of addresses."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from zoo.fast import widening
from zoo.fast.plan import GROUP, LARGEST_TEAM, STAGE, Plan
from zoo.fast.simd import LANES, TILE_ROWS
from zoo.fast.stages import Curve, Mix, Stage
from zoo.mnist import SIDE

# In `_cost`'s instructions. Less work than this does not repay the talk between cores.
_SHARED_MODEL, _SHARED_STAGE = 60_000, 6_000


@dataclass
class _Pool:
    """An array that grows, each part starting on a cache line."""

    dtype: type
    parts: list[np.ndarray] = field(default_factory=list)
    size: int = 0

    def add(self, values: np.ndarray) -> int:
        start = self.size
        flat: np.ndarray = np.ravel(values).astype(self.dtype)
        # A vector may be read or written from the last item on.
        self.parts.append(np.pad(flat, (0, 64 + -len(flat) % 64)))
        self.size += len(self.parts[-1])
        return start

    def array(self) -> np.ndarray:
        return np.concatenate([np.zeros(0, self.dtype), *self.parts])


def plan(chains: list[list[Stage]]) -> Plan:
    ints, floats, weights, activations = map(_Pool, (np.int32, np.float32, np.int8, np.uint8))
    records = []
    sums_size = SIDE * SIDE
    for chain in chains:
        source, source_size = 0, 0
        for stage in chain:
            last = stage is chain[-1]
            record = {"source": source, "source_size": source_size, "together": 1}
            if stage.kernel is not None:
                stage = min(widening.candidates(stage), key=_cost)
                record["cost"] = _cost(stage)
                record |= _product(stage, source_size, ints, floats, weights)
                rows = record["together"] * record["positions"] + TILE_ROWS
                sums_size = max(sums_size, rows * record["vectors"] * LANES)
            elif not last and _keeps_bytes(stage):
                record["copy_stride"] = stage.shape[1]
            record |= _finish(stage, last, ints, floats)
            # A chunk's spare lanes write padding beyond it, which must not reach the next image.
            source_size = math.prod(stage.shape) + LANES
            source = -1 if last else activations.add(np.full(GROUP * source_size, stage.pad_value))
            records.append(record | {"target": source, "target_size": source_size})
    costs = np.array([record.get("cost", 0) for record in records])
    stages = np.array([tuple(r.get(name, 0) for name in STAGE.names or ()) for r in records], STAGE)
    # A few positions make too few tiles to share out, where a dense layer's vectors do not.
    divisible = (stages["positions"] == 1) | (stages["positions"] > 2 * TILE_ROWS)
    stages["shared"] = divisible & (costs >= _SHARED_STAGE) & (costs.sum() >= _SHARED_MODEL)
    return Plan(
        stages,
        ints.array(),
        floats.array(),
        weights.array(),
        activations.array(),
        live=np.zeros(2 * stages["taps"].max(), np.int32),
        sums=np.zeros(sums_size + LANES, "f"),
        outputs=np.zeros((GROUP, source_size), "f"),
    )


def _keeps_bytes(stage: Stage) -> bool:
    """Whether a first stage passes every pixel on as it is, padding aside."""
    if not np.array_equal(stage.mix.sources, Mix.none((SIDE, SIDE, 1)).sources):
        return False
    levels = np.arange(256, dtype="f").reshape(-1, 1, 1, 1)
    return bool(np.all(np.abs(stage.last(stage.after(levels)) - levels) < 0.49))


def _dimensions(stage: Stage) -> tuple[int, int, int]:
    """Positions, taps of four bytes, and vectors of channels."""
    assert stage.kernel is not None
    height, width, channels = stage.convolved_shape
    tall, wide, inputs, _ = stage.kernel.shape
    return height * width, tall * -(-wide * inputs // 4), -(-channels // LANES)


def _cost(stage: Stage) -> int:
    """Roughly, vector instructions for one image."""
    positions, taps, vectors = _dimensions(stage)
    per_vector = taps + 2 + (12 if stage.before else 0)
    per_chunk = (
        10 + 2 * stage.mix.sources.shape[-1] + (10 if stage.after.curve == Curve.TANH else 0)
    )
    # A vector with no partner uses each input that it loads once, and waits for the loads.
    unpaired = vectors % 2 * taps // 3
    return positions * (vectors * per_vector + unpaired) + len(_chunk_starts(stage)) * per_chunk


def _product(stage: Stage, size: int, ints: _Pool, floats: _Pool, weights: _Pool) -> dict[str, int]:
    assert stage.kernel is not None
    positions, taps, vectors = _dimensions(stage)
    tall, wide, inputs, channels = stage.kernel.shape
    row_bytes = stage.reads[1] * inputs
    y, x = np.indices(stage.convolved_shape[:2]).reshape(2, -1)
    starts = y * stage.strides[0] * row_bytes + x * stage.strides[1] * inputs
    together = GROUP if positions == 1 else max(1, GROUP // positions)
    starts = (np.arange(together)[:, None] * size + starts).ravel()

    kernel = np.zeros((tall, taps // tall * 4, vectors * LANES))
    kernel[:, : wide * inputs, :channels] = stage.kernel.reshape(tall, -1, channels)
    kernel = kernel.reshape(taps, 4, -1)
    # In the order that the kernel reads them: two vectors at a time, tap by tap.
    blocks = np.split(kernel, range(2 * LANES, vectors * LANES, 2 * LANES), axis=2)
    offsets = (np.arange(tall)[:, None] * row_bytes + 4 * np.arange(taps // tall)).ravel()
    record = {
        "together": together,
        "positions": positions,
        "position_table": ints.add(np.pad(starts, (0, TILE_ROWS), "edge")),
        "taps": taps,
        "tap_table": ints.add(np.column_stack([offsets, np.arange(taps)])),
        "dense": positions == 1 and np.array_equal(offsets, 4 * np.arange(taps)),
        "vectors": vectors,
        "weights": weights.add(np.concatenate([b.transpose(0, 2, 1).ravel() for b in blocks])),
    }
    if before := stage.before:
        constants = np.zeros((2, vectors * LANES))
        constants[0, :channels], constants[1, :channels] = before.gain, before.bias
        record["before_curve"] = before.curve
        record["before_table"] = floats.add(constants.reshape(2, vectors, LANES).swapaxes(0, 1))
    return record


def _addresses(stage: Stage) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each output: its place among the padded outputs, its sources' places, their weights."""
    height, width, _ = stage.unpadded_shape
    (top, _), (left, _) = stage.padding
    places = np.arange(math.prod(stage.shape)).reshape(stage.shape)
    targets = places[top : top + height, left : left + width].ravel()
    sources = stage.mix.sources.reshape(len(targets), -1)
    if stage.kernel is not None:
        position, channel = np.divmod(sources, stage.kernel.shape[3])
        sources = position * _dimensions(stage)[2] * LANES + channel
    weights = stage.mix.weights
    return (
        targets,
        sources,
        np.zeros((len(targets), 0)) if weights is None else weights.reshape(sources.shape),
    )


def _chunk_starts(stage: Stage) -> np.ndarray:
    """Outputs share a vector while they and their sources are neighbours in memory."""
    targets, sources, _ = _addresses(stage)
    apart = (np.diff(targets) != 1) | (np.diff(sources, axis=0) != 1).any(axis=1)
    index = np.arange(len(targets))
    run_start = np.maximum.accumulate(np.where(np.append(True, apart), index, 0))
    return np.flatnonzero((index - run_start) % LANES == 0)


def _parts(
    stage: Stage, targets: np.ndarray, sources: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """For each part of each size of team: a span of chunks, and the sums that those read."""
    vectors = 1 if stage.kernel is None else _dimensions(stage)[2]
    rows, columns = np.divmod(sources // LANES, vectors)
    # Where a chunk's spare lanes write over the next one, the same core must do both, in order.
    cuts = np.flatnonzero(np.concatenate([[True], np.diff(targets[starts]) >= LANES, [True]]))
    table = []
    for parts in range(1, LARGEST_TEAM + 1):
        edges = cuts[np.searchsorted(cuts, np.linspace(0, len(starts), parts + 1))]
        for first, end in itertools.pairwise(edges):
            outputs = slice(*np.append(starts, len(targets))[[first, end]])
            row, column = rows[outputs], columns[outputs]
            table.append(
                [first, end, row.min(), row.max() + 1, column.min() // 2 * 2, column.max() + 1]
                if first < end
                else [0] * 6
            )
    return np.array(table)


def _finish(stage: Stage, last: bool, ints: _Pool, floats: _Pool) -> dict[str, int]:
    targets, sources, weights = _addresses(stage)
    starts = _chunk_starts(stage)
    steps = (stage.after.gain, stage.after.bias, stage.last.gain, stage.last.bias)
    values = [np.broadcast_to(constant, stage.unpadded_shape).ravel() for constant in steps]
    per_output = np.vstack([*values, weights.T])

    lanes = starts[:, None] + np.arange(LANES)
    spare = lanes >= np.append(starts[1:], len(targets))[:, None]
    constants = np.where(spare, 0, per_output[:, lanes.clip(max=len(targets) - 1)])
    if not last:
        # Spare lanes give the padding's byte. The half turns rounding down into rounding.
        constants[3] = np.where(spare, stage.pad_value, constants[3]) + 0.5
    distinct, which = np.unique(constants.swapaxes(0, 1).astype("f"), axis=0, return_inverse=True)
    places = floats.add(distinct) + which.ravel() * distinct[0].size
    return {
        "part_table": ints.add(_parts(stage, targets, sources, starts)),
        "chunk_table": ints.add(np.column_stack([targets[starts], places, sources[starts]])),
        "mix_taps": sources.shape[1],
        "mix_sums": stage.mix.weights is not None,
        "after_curve": stage.after.curve,
    }
