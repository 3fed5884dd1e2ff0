"""Points, commas, colons and slashes. Each shows as unread: "3,14" is neither 314 nor 3114."""

import statistics
from dataclasses import replace

import cv2
import numpy as np

from zoo.reading.grouping import Judge
from zoo.reading.normalise import lean
from zoo.reading.pieces import Piece, united

# As shares of the height of the digits on either side.
_COMMA, _SLASH = 0.55, 1.22  # A shorter slash cannot be told from a slanted 1.
_LEVEL, _OVERLAP = 0.25, 0.05

_SLASH_LEAN = 0.15  # More than its neighbours, in width for height.


def commas(strokes: list[Piece], judge: Judge) -> list[Piece]:
    """Short strokes that hang at the foot of the gap between two tall ones."""
    left, top, right, bottom = np.array([stroke.box for stroke in strokes]).reshape(-1, 4).T
    height = bottom - top

    def is_comma(mark: Piece) -> bool:
        if mark.width > 1.2 * mark.height or mark.area > 1.5 * mark.pen * mark.size:
            return False
        x, y = mark.left + mark.width / 2, mark.top + mark.height / 2
        level = (mark.height < _COMMA * height) & (np.abs(y - bottom) < _LEVEL * height)
        before, after = (
            np.flatnonzero(level & (gap > -_OVERLAP * height) & (gap < 0.8 * height))
            for gap in (x - right, left - x)
        )
        if not before.size or not after.size:
            return False
        return not _completes(mark, strokes[max(before, key=lambda n: right[n])], judge)

    return [mark for mark in strokes if is_comma(mark)]


def _completes(mark: Piece, before: Piece, judge: Judge) -> bool:
    """As the short stem of a 4 does, which may stand just where a comma would."""
    both = united([before, mark])
    judge([before, both])
    return both.certainty > 0.5 and (both.value != before.value or before.certainty < 0.5)


def punctuated(row: list[Piece], points: list[Piece]) -> list[Piece]:
    """The row with its slashes marked, and with those of the dots and commas that belong in it."""
    complete = []
    for before, piece, after in zip([None, *row], row, [*row[1:], None], strict=False):
        if found := _between(before, piece, points):
            complete.append(replace(united(found), is_sign=True))
        is_slash = before is not None and after is not None and _is_slash(piece, before, after)
        complete.append(replace(piece, is_sign=True) if is_slash else piece)
    return complete


def _between(before: Piece | None, after: Piece, points: list[Piece]) -> list[Piece]:
    near = before or after
    base, height = (near.bottom + after.bottom) / 2, (near.height + after.height) / 2
    if before is None:  # With no digit to its left a dot is more often dirt, so ask more of it.
        return [
            point
            for point in points
            if 0 <= after.left - (point.left + point.width / 2) <= 0.4 * height
            and abs(point.bottom - base) < height / 8
            and point.size >= near.pen
        ]
    start, end = before.right - _OVERLAP * height, after.left + _OVERLAP * height
    return [
        point
        for point in points
        if start <= point.left + point.width / 2 <= end
        and -_LEVEL < (base - point.top - point.height / 2) / height < 0.55
        and point.size >= 0.8 * near.pen
    ]


def _is_slash(piece: Piece, *neighbours: Piece) -> bool:
    if piece.value != 1 or piece.height < _SLASH * max(other.height for other in neighbours):
        return False
    _, sides, _ = cv2.minAreaRect(piece.outline)
    usual = max(0.0, statistics.fmean(lean(other.ink) for other in neighbours))
    return min(sides) < piece.pen + max(sides) / 12 and lean(piece.ink) > usual + _SLASH_LEAN
