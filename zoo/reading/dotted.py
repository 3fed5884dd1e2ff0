"""Finding the dotted or dashed line of a form, whose marks would pass for points and feet."""

import numpy as np

from zoo.reading.pieces import Piece, boxes_of

_FEWEST = 6
_MOST_LINES = 40
_SLOPES = np.linspace(-0.2, 0.2, 81)[:, None]


def lines_among(marks: list[Piece]) -> set[Piece]:
    height = max((mark.height for mark in marks), default=0)
    small = [mark for mark in marks if mark.height < height / 5]
    found = set[Piece]()
    for _ in range(_MOST_LINES):
        if len(small) < _FEWEST or len(line := _most_in_line(small)) < _FEWEST:
            break
        small = [mark for mark in small if mark not in line]
        left, top, right, bottom = boxes_of(sorted(line, key=lambda mark: mark.left))
        gaps = left[1:] - right[:-1]
        gap, width, thickness = map(np.median, (gaps, right - left, bottom - top))
        # Points between digits, and the bars of 5s, are further apart than this.
        if gap + width < height / 2 and np.mean(gaps < 1.3 * gap + 2) > 0.65:
            found.update(mark for mark in line if mark.height < 1.5 * thickness + 2)
    return found


def _most_in_line(marks: list[Piece]) -> set[Piece]:
    x, y = np.transpose([mark.centre for mark in marks])
    levels = (y - _SLOPES * x) / max(2, np.median([mark.height for mark in marks]) / 2)
    bands = (levels - levels.min()).astype(int)
    counts = np.array([np.bincount(row, minlength=bands.max() + 2) for row in bands])
    pairs = counts[:, :-1] + counts[:, 1:]  # A line may lie on the border of two bands.
    slope, band = np.unravel_index(pairs.argmax(), pairs.shape)
    return {marks[n] for n in np.flatnonzero(np.abs(bands[slope] - band - 0.5) < 1)}
