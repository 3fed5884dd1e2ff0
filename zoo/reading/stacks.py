"""Parting rows that touch, where the tail of a digit reaches the one below it."""

import math

import numpy as np

from zoo.reading.grouping import Judge, writing_height
from zoo.reading.pieces import Piece, in_several_rows, trimmed, without_tips

_MOST = 40
_SHORTEST, _TWO_ROWS = 0.7, 1.6  # Of the writing's height.
_STEPS = 30  # Cuts that are tried, for each such height.


def parted(marks: list[Piece], judge: Judge) -> list[Piece]:
    judge(marks)
    height = writing_height(marks)
    tall = [mark for mark in marks if mark.height > _TWO_ROWS * height]
    tall = [mark for mark in tall if mark.certainty <= 0.9 or _spans_two_rows(mark, marks)][:_MOST]
    rest = [mark for mark in marks if mark not in tall]
    return rest + [row for mark in tall for row in _in_rows(mark, height, judge)]


def _spans_two_rows(mark: Piece, marks: list[Piece]) -> bool:
    """A 0 on an 8 passes for one tall 8. A tall 1 may be a line, and would fall into 1s."""
    level = [it for it in marks if it.certainty > 0.9 and it.overlaps(mark)[1] > 0.8]
    return mark.value != 1 and in_several_rows(level)


def _in_rows(mark: Piece, height: float, judge: Judge, most: int = 4) -> list[Piece]:
    """Its top row cut off where that leaves the surest digits, and so on down; or else the mark."""
    first = math.ceil(_SHORTEST * height)
    last = min(round(1.3 * height), mark.height - first)
    best, least = [mark], 0.5
    for level in range(first, last, math.ceil(height / _STEPS)):
        if np.count_nonzero(mark.ink[level] > 127) > 5 * mark.pen:
            continue
        upper = without_tips(trimmed(mark.ink[:level], mark.left, mark.top))
        lower = without_tips(trimmed(mark.ink[level:], mark.left, mark.top + level))
        judge([upper, lower])
        if (score := _legibility(upper) * _legibility(lower)) > least:
            best, least = [upper, lower], score
    if len(best) > 1 and most > 2 and best[1].height > _TWO_ROWS * height:
        return [best[0], *_in_rows(best[1], height, judge, most - 1)]
    return best


def _legibility(piece: Piece) -> float:
    """Digits side by side, or further rows, are cut apart later."""
    return piece.certainty + 0.8 * piece.several
