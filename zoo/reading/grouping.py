"""Joining the separate strokes of one digit: the bar of a 5, the halves of a 4."""

import heapq
import itertools
from collections.abc import Callable, Sequence

import numpy as np

from zoo.reading.pieces import Piece, boxes_of, united
from zoo.reading.skips import is_one_stroke

Judge = Callable[[Sequence[Piece]], None]

_REACH = 0.4  # Of the larger piece's size: strokes further apart are never one digit.
_ENOUGH = 3  # Clear digits, to tell how tall the writing is.
_MOST_TRIALS = 1_500  # Far more than a page of digits needs. It bounds the time spent on texture.


def grouped(marks: list[Piece], judge: Judge) -> list[Piece]:
    """Join neighbours, the closest first, wherever they make more sense together."""
    judge(marks)
    usual_height = writing_height(marks)
    pieces: dict[Piece, None] = {}
    pairs: list[tuple[float, int, Piece, Piece]] = []
    tie_breaks = itertools.count()

    def add(piece: Piece) -> None:
        for other in near(piece, list(pieces)):
            gap = piece.gap_to(other) / max(piece.size, other.size)
            if gap < _REACH:
                # A stroke that lies within reach of two digits goes to the one that it is over.
                order = gap - 0.1 * min(1, max(0, piece.overlaps(other)[0]))
                heapq.heappush(pairs, (order, next(tie_breaks), piece, other))
        pieces[piece] = None

    for mark in marks:
        add(mark)
    trials = 0
    while pairs and trials < _MOST_TRIALS:
        *_, first, second = heapq.heappop(pairs)
        if first in pieces and second in pieces:
            trials += 1
            if _in_two_rows(first, second, usual_height):
                continue
            both = united([first, second])
            judge([both])
            if _belong_together(first, second, both) or _are_halves(first, second, both, marks):
                del pieces[first], pieces[second]
                add(both)
    return list(pieces)


def writing_height(marks: list[Piece]) -> float:
    """How tall the digits among these judged marks are. Infinite if too few are clear."""
    sure = [mark.height for mark in marks if mark.certainty > 0.9]
    # Above the median, since the rings of an 8 and the stem of a 4 pass for small digits.
    return float(np.quantile(sure, 0.75, method="nearest")) if len(sure) >= _ENOUGH else np.inf


def near(piece: Piece, others: list[Piece]) -> list[Piece]:
    """The few whose boxes are closest, and close enough for their ink to be within reach."""
    if not others:
        return []
    left, top, right, bottom = boxes_of(others)
    across = np.maximum(left - piece.right, piece.left - right)
    down = np.maximum(top - piece.bottom, piece.top - bottom)
    sizes = np.maximum(piece.size, np.maximum(right - left, bottom - top))
    gaps = np.maximum(across, down) / sizes
    closest = [others[index] for index in np.argsort(gaps)[:6] if gaps[index] < _REACH]
    return [other for other in closest if other is not piece]


def _in_two_rows(first: Piece, second: Piece, usual_height: float) -> bool:
    """Each is as tall as a digit, and one is above the other: a 2 over a 1 is no long 7."""
    full_grown = min(first.height, second.height) > 0.75 * usual_height
    return full_grown and first.overlaps(second)[1] < 0.2


def _are_halves(first: Piece, second: Piece, both: Piece, marks: list[Piece]) -> bool:
    """One above the other, and level with one digit beside them, as the loose rings of an 8 are."""
    across, down = first.overlaps(second)
    if across < 0.3 or down > 0.5 or both.certainty < 0.8:
        return False
    return any(
        mark.certainty > 0.9
        and 0.7 < mark.height / both.height < 1.4
        and min(mark.overlaps(half)[1] for half in (first, second)) > 0.4
        and mark.overlaps(both)[0] < 0.5
        and mark.gap_to(both) < both.height
        for mark in marks
    )


def _belong_together(first: Piece, second: Piece, both: Piece) -> bool:
    large, small = sorted((first, second), key=lambda piece: -piece.size)
    across, down = first.overlaps(second)
    gap = first.gap_to(second) / both.size
    shorter = min(first.height, second.height) / max(first.height, second.height)
    apart = first.certainty * second.certainty
    if min(across, down) > 0.85 and large.width > 3 * large.pen:
        return True  # One lies within the other: the dot of a 0, or the parts of a picture.
    is_column = apart > 0.8 and shorter > 0.8 and down < 0  # A 1 is in line with the 1 above it.
    may_be_dash = small.is_level_line(2)
    if not (is_column or may_be_dash) and is_one_stroke(first, second, both):
        return True
    if across > 0.5 and gap < 0.13 and both.value == 8 and _is_ring(first) and _is_ring(second):
        return True
    is_four = both.value == 4 and both.certainty > 0.9  # Its hook alone is much like a bracket.
    are_abreast = across < 0.4 and down > 0.8
    if are_abreast and not is_four and (_is_sign_by(first, second) or _is_sign_by(second, first)):
        return False
    # A 1 says little, since any upright stroke is one.
    stands_alone = small.certainty > 0.9 and small.area > 1.35 * small.pen * small.size
    if large.digitness > 0.5 and small.digitness > 0.5 and (shorter > 0.55 or stands_alone):
        # Either could be a digit, so the whole must clearly be one, and tightly drawn.
        looseness = max(0, gap - _usual_gap(first, second, both))
        return both.certainty > 0.9 * apart + 3 * looseness and both.digitness > 0.9
    if both.digitness > 0.5:
        return gap < 0.3 and not _is_minus(small, large, gap)
    if large.digitness > 0.5:
        return min(across, down) > 0.6 and not stands_alone
    if large.looks_like_several and small.certainty + small.several > 0.9 and shorter > 0.55 > down:
        return False  # Digits that touch, and the next row.
    # The larger is no digit yet. What stands beside it, as tall or as a good digit, stays free.
    return gap < 0.2 and (across > 0.5 or not (stands_alone or (shorter > 0.55 and down > 0.5)))


def _is_minus(mark: Piece, digit: Piece, gap: float) -> bool:
    """Halfway up, and either clear of a sure digit or too long to be the loose end of a bar."""
    if abs(mark.centre[1] - digit.centre[1]) >= digit.height / 4 or mark.lead_on(digit) == 0:
        return False
    is_long = mark.is_level_line(2.5) and mark.width > 0.35 * digit.height
    return (is_long and mark.overlaps(digit)[0] < 0.1) or (gap > 0.08 and digit.certainty > 0.9)


def _is_ring(piece: Piece) -> bool:
    """Rounder than most 0s are."""
    return piece.value == 0 and piece.certainty > 0.8 and piece.width > 0.8 * piece.height


def _is_sign_by(sign: Piece, digit: Piece) -> bool:
    """A bracket would pass for a stroke of its digit. A 1 may be half of a 0, if it is close."""
    if digit.certainty < 0.8 or sign.certainty > 0.9 or sign.height < 0.95 * digit.height:
        return False
    if digit.value == 1:
        return sign.height > 1.05 * digit.height and sign.gap_to(digit) > sign.height / 10
    return sign.digitness < 0.5


def _usual_gap(first: Piece, second: Piece, both: Piece) -> float:
    """How far apart, against its size, a digit's two strokes may be if each looks like a digit."""
    level = (min(first.bottom, second.bottom) - max(first.top, second.top)) / both.height
    if both.value not in (first.value, second.value):
        # The halves of a 4 are mostly stepped, which neither neighbours nor rows are.
        return 0.18 if 0.15 < level < 0.7 else 0.08
    # To the judge a tight 11 is a fat 1, and a digit would be lost.
    return 0 if level > 0.6 else 0.08
