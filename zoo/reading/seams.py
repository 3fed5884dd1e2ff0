"""Paths from the top of a piece of ink to its bottom, along which it might be cut."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from zoo.mnist import Floats
from zoo.reading.pieces import Piece

Indices = NDArray[np.intp]

_PAPER = 0.1  # The toll for a pixel of paper, against one of ink: it keeps a path from wandering.
_FUSED = 0.68  # Ink this many pens from its edge is two strokes that have run together.
_MOST_CROSSED = 6  # Pens' widths of ink.
_ALIKE = 0.15  # Seams count as one if the ink between them is less than this much of a stem.
_SEAMS_PER_HEIGHT = 16


class Seam(NamedTuple):
    on_left: NDArray[np.bool_]
    ink_crossed: float  # In widths of the pen.


def find(piece: Piece) -> list[Seam]:
    """The likeliest seams from left to right, with the piece's two edges first and last."""
    mask = piece.ink > 127
    depth = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    # Where strokes have fused is where digits meet, so a path crosses there for nothing.
    fused = cv2.dilate((depth > _FUSED * piece.pen).view(np.uint8), None) > 0
    tolls = (mask & ~fused).astype("f") + _PAPER
    paths, costs = _cheapest(tolls, *(2 * index for index in np.nonzero(mask[::2, ::2])))
    crossed = (costs - _PAPER * piece.height) / piece.pen

    on_left = np.take_along_axis(np.pad(mask.cumsum(axis=1), ((0, 0), (1, 0))), paths, axis=1)
    areas, stem = on_left.sum(axis=0), piece.pen * piece.height
    likely = (np.minimum(areas, piece.area - areas) > stem / 2) & (crossed < _MOST_CROSSED)
    remaining = np.flatnonzero(likely)
    chosen: list[np.intp] = []
    while len(remaining) and len(chosen) < _SEAMS_PER_HEIGHT * piece.width / piece.height:
        chosen.append(best := remaining[crossed[remaining].argmin()])
        between = np.abs(on_left[:, remaining] - on_left[:, [best]]).sum(axis=0)
        remaining = remaining[between > _ALIKE * stem]
    inner = [
        Seam(np.arange(piece.width) < paths[:, [best]], float(crossed[best]))
        for best in sorted(chosen, key=lambda best: areas[best])
    ]
    return [Seam(np.zeros_like(mask), 0), *inner, Seam(np.ones_like(mask), 0)]


def _cheapest(tolls: Floats, rows: Indices, columns: Indices) -> tuple[Indices, Floats]:
    """For each point, the cheapest path through it, as its column in each row, and its cost.

    A path pays the toll of every pixel on it. It may run sideways, to slip under an overhang.
    """
    height = len(tolls)
    above, up = _descent(tolls)
    below, down = (array[::-1] for array in _descent(tolls[::-1]))
    paths = np.tile(columns, (height, 1))
    for row in range(height - 1):
        paths[row + 1] = np.where(row >= rows, down[row, paths[row]], paths[row + 1])
    for row in range(height - 1, 0, -1):
        paths[row - 1] = np.where(row <= rows, up[row, paths[row]], paths[row - 1])
    return paths, (above + below - tolls)[rows, columns]


def _descent(tolls: Floats) -> tuple[Floats, Indices]:
    """The least cost from the top edge to each pixel, and the column from which it is reached."""
    costs, origins = np.empty_like(tolls), np.empty(tolls.shape, np.intp)
    last = tolls.shape[1] - 1
    so_far = np.zeros_like(tolls[0])
    for row, toll in enumerate(tolls):
        from_left, left = _rightwards(so_far, toll)
        from_right, right = (array[::-1] for array in _rightwards(so_far[::-1], toll[::-1]))
        origins[row] = np.where(from_left <= from_right, left, last - right)
        so_far = costs[row] = np.minimum(from_left, from_right)
    return costs, origins


def _rightwards(so_far: Floats, toll: Floats) -> tuple[Floats, Indices]:
    """As `_descent`, for one row that is entered at or to the left of each pixel."""
    paid = toll.cumsum()
    entries = so_far + toll - paid
    least = np.minimum.accumulate(entries)
    return least + paid, np.maximum.accumulate((entries == least) * np.arange(len(toll)))
