"""A model as the kernel runs it: a record for each stage, and the arrays that the records index."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

GROUP = 32  # Images that go through a stage before the next begins, so that weights stay cached.
LARGEST_TEAM = 4  # Cores that can share one image.

STAGE = np.dtype(
    [
        (name, np.int64)
        for name in (
            "source",  # In `activations`, where the first image's input starts.
            "source_size",
            "target",  # Likewise its output, or -1 for the model's output, which is float.
            "target_size",
            "together",  # Images whose positions share one product: many for a dense layer.
            "positions",  # For each image. 0 for a stage that takes the image itself.
            "position_table",  # In `ints`: where each position's input starts.
            "taps",
            "tap_table",  # In `ints`: from there, where each four bytes start, and their number.
            "dense",  # 1 where there is one position, and its taps follow each other.
            "vectors",  # Of channels, for each position.
            "weights",
            "before_curve",
            "before_table",  # In `floats`: a gain and a bias for each vector of channels.
            "chunk_table",  # In `ints`: for each vector of output, its target, constants, sources.
            "part_table",  # In `ints`: for each part of 1, of 2..., its chunks, positions, vectors.
            "mix_taps",
            "mix_sums",  # 1 for a weighted sum, 0 for the maximum.
            "after_curve",
            "copy_stride",  # For a stage that only pads the image: from one padded row to the next.
            "shared",  # 1 where one image is work enough for several cores.
        )
    ]
)


class Plan(NamedTuple):
    stages: np.ndarray
    ints: np.ndarray
    floats: np.ndarray
    weights: np.ndarray
    activations: np.ndarray  # Each stage's output for a group of images, its padding filled in.
    live: np.ndarray  # Scratch space for a dense layer's tap table.
    sums: np.ndarray  # Scratch space for one product.
    outputs: np.ndarray  # For each image of a group, the outputs and one spare vector.

    def save(self, path: Path) -> None:
        np.savez(path, **self._asdict())

    @classmethod
    def open(cls, path: Path) -> "Plan":
        with np.load(path) as stored:
            return cls(*(aligned(stored[name]) for name in cls._fields))

    def with_own(self, *scratch: str) -> "Plan":
        return self._replace(**{name: aligned(getattr(self, name)) for name in scratch})


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line. Vectors that straddle two load at half the rate."""
    room = np.empty(array.nbytes + 64, np.uint8)
    start = -room.ctypes.data % 64
    copy = room[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
