"""Finding the dotted or dashed line of a form, whose marks would pass for points and feet."""

import numpy as np

from zoo.reading.pieces import Piece

_FEWEST = 6
_MOST_LINES = 40
_SLOPES = np.linspace(-0.2, 0.2, 81)[:, None]


def lines_among(marks: list[Piece]) -> set[Piece]:
    height = max((mark.height for mark in marks), default=0)
    small = [mark for mark in marks if mark.height < height / 5 and mark.width < height / 2]
    found = set[Piece]()
    for _ in range(_MOST_LINES):
        if len(small) < _FEWEST or len(line := _most_in_line(small)) < _FEWEST:
            break
        small = [mark for mark in small if mark not in line]
        steps = np.diff(sorted(mark.centre[0] for mark in line))
        pitch, size = np.median(steps), np.median([mark.size for mark in line])
        # Points between digits, and the bars of 5s, are further apart than this.
        if pitch < height / 2 and np.mean(np.abs(steps - pitch) < 1 + pitch / 5) > 0.65:
            found.update(mark for mark in line if mark.size < 1.6 * size)
    return found


def _most_in_line(marks: list[Piece]) -> set[Piece]:
    x, y = np.transpose([mark.centre for mark in marks])
    levels = (y - _SLOPES * x) / max(2, np.median([mark.height for mark in marks]) / 2)
    bands = (levels - levels.min()).astype(int)
    counts = np.array([np.bincount(row, minlength=bands.max() + 2) for row in bands])
    pairs = counts[:, :-1] + counts[:, 1:]  # A line may lie on the border of two bands.
    slope, band = np.unravel_index(pairs.argmax(), pairs.shape)
    return {marks[n] for n in np.flatnonzero(np.abs(bands[slope] - band - 0.5) < 1)}
