"""Paths from the top of a piece of ink to its bottom, along which it might be cut."""

import numpy as np
from numpy.typing import NDArray

Paths = NDArray[np.intp]  # (rows, paths): each path's column in each row.

_SLANTS = (0.0, 0.25, -0.15, 0.5)
_STRAYING = 0.02  # What a row costs, against crossing ink, for each pixel from the path's line.


def straight(height: int, places: NDArray[np.intp]) -> Paths:
    from_middle = height / 2 - np.arange(height)[:, None]
    return np.hstack([places + np.rint(slant * from_middle).astype(int) for slant in _SLANTS])


def winding(mask: NDArray[np.bool_], places: NDArray[np.intp]) -> Paths:
    """For each place, the path near it that crosses the least ink: it slips under overhangs."""
    height, width = mask.shape
    straying = (_STRAYING * np.abs(np.arange(width) - places[:, None])).astype("f")
    costs = np.full((height + 1, len(places), width + 4), np.inf, "f")
    costs[0, :, 2:-2] = 0
    for row in range(height):
        above = costs[row]
        best = np.minimum.reduce([above[:, step : step + width] for step in range(5)])
        costs[row + 1, :, 2:-2] = best + straying + mask[row]
    paths = np.empty((height, len(places)), np.intp)
    paths[-1] = costs[-1, :, 2:-2].argmin(axis=1)
    each, steps = np.arange(len(places))[:, None], np.arange(5)
    for row in range(height - 1, 0, -1):
        paths[row - 1] = (
            paths[row] - 2 + costs[row][each, paths[row][:, None] + steps].argmin(axis=1)
        )
    return paths


def crossings(mask: NDArray[np.bool_], paths: Paths) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """How many times each path enters the ink, and for how many rows it stays there."""
    inside = (paths >= 0) & (paths < mask.shape[1])
    inked = mask[np.arange(len(mask))[:, None], paths.clip(0, mask.shape[1] - 1)] & inside
    return inked[0] + (inked[1:] & ~inked[:-1]).sum(axis=0), inked.sum(axis=0)
