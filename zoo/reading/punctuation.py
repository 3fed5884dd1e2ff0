"""Points, commas and other small signs. Each shows as unread: "3,14" is neither 314 nor 3114."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from zoo.reading.grouping import Judge, near
from zoo.reading.pieces import Piece, Row, boxes_of, united, with_neighbours
from zoo.reading.skips import is_one_stroke

Gap = tuple[Piece | None, Piece | None]  # The pieces on its left and right.

# As shares of the height of the digits on either side.
_TINY, _COMMA = 0.45, 0.55
_LEVEL, _REACH = 0.25, 0.8


def commas(strokes: list[Piece], judge: Judge) -> list[Piece]:
    """Short strokes that hang at the foot of the gap between two tall ones."""
    if len(strokes) < 3:
        return []
    boxes = boxes_of(strokes)

    def is_comma(mark: Piece) -> bool:
        if mark.width > 1.2 * mark.height or mark.area > 1.7 * mark.pen * mark.size:
            return False
        leads = {
            other: mark.lead_on(other)
            for other in _beside(mark, strokes, boxes)
            if mark.height < _COMMA * other.height and abs(_level(mark, other)) < _LEVEL
        }
        nearest_first = sorted(leads, key=lambda other: abs(leads[other]))
        before = [other for other in nearest_first if leads[other] > 0]
        after = [other for other in nearest_first if leads[other] < 0]
        if not before or not after or 0 in leads.values():
            return False
        if any(_continues(mark, other, judge) for other in near(mark, strokes)):
            return False
        return not _completes(mark, before[0], after[0], judge)

    return [mark for mark in strokes if is_comma(mark)]


def _continues(mark: Piece, digit: Piece, judge: Judge) -> bool:
    both = united([digit, mark])
    judge([both])
    return is_one_stroke(digit, mark, both)


def _completes(mark: Piece, before: Piece, after: Piece, judge: Judge) -> bool:
    """As the short stem of a 4 does, which may stand just where a comma would."""
    both = united([before, mark])
    judge([before, both])
    if before.value == 0 and before.certainty > 0.9 and before.height > 0.8 * after.height:
        return False  # With a comma it would pass for a 9, whose loop is smaller.
    return both.certainty > 0.5 and (both.value != before.value or before.certainty < 0.5)


def tiny_signs(pieces: list[Piece]) -> list[Piece]:
    """Ticks, degree signs and last commas, which all their neighbours dwarf."""
    boxes = boxes_of(pieces)

    def is_sign_to(piece: Piece, other: Piece) -> bool:
        level = _level(piece, other)
        is_placed = piece.value == 1 or level < 0.1 or (piece.value == 0 and level > 0.65)
        return is_placed and piece.height < _TINY * other.height

    def is_sign(piece: Piece) -> bool:
        others = _beside(piece, pieces, boxes)
        return bool(others) and all(is_sign_to(piece, other) for other in others)

    return list(filter(is_sign, pieces))


def punctuated(rows: list[Row], signs: list[Piece], dots: list[Piece]) -> list[Row]:
    """The rows with their small signs, and those of the dots that are no dirt."""
    marks = _by_gap(signs + dots, rows)

    def sign_in(gap: Gap) -> Row:
        found = [mark for mark in marks[gap] if mark in signs or _is_point(mark, *gap)]
        found = _colon(marks[gap], *gap) or found
        return [replace(united(found), is_sign=True)] if found else []

    complete = [sign_in((None, row[0])) for row in rows]
    for row, filled in zip(rows, complete, strict=True):
        for _, piece, after in with_neighbours(row):
            filled += [piece, *sign_in((piece, after))]
    return complete


def _by_gap(marks: list[Piece], rows: list[Row]) -> dict[Gap, list[Piece]]:
    places = [place for row in rows for place in with_neighbours(row)]
    left, top, right, bottom = boxes_of([piece for _, piece, _ in places])
    found: dict[Gap, list[Piece]] = defaultdict(list)
    for mark in marks if places else []:
        x, y = mark.centre
        # Measured from low in the digit, since a comma may be nearer to the row below.
        distances = np.abs(x - np.clip(x, left, right)) + np.abs(y - (top + 2 * bottom) / 3)
        before, nearest, after = places[distances.argmin()]
        found[(nearest, after) if mark.lead_on(nearest) > 0 else (before, nearest)].append(mark)
    return found


def _stands_between(dot: Piece, before: Piece | None, after: Piece) -> bool:
    """Large enough to be from the pen, and amid the ink of neither digit."""
    if dot.size < 0.65 * (before or after).pen or dot.lead_on(after) >= 0:
        return False
    return before is None or dot.lead_on(before) > 0


def _is_point(dot: Piece, before: Piece | None, after: Piece | None) -> bool:
    if after is None or not _stands_between(dot, before, after):
        return False
    if before is None:  # With no digit to its left a dot is more often dirt, so ask more of it.
        is_near = after.left - dot.centre[0] <= 0.4 * after.height
        return is_near and abs(_level(dot, after)) < 0.15 and dot.size >= after.pen
    level = (_level(dot, before) + _level(dot, after)) / 2
    if not -_LEVEL < level < 0.65:
        return False
    # Higher up and close to a digit, it is the end of a stroke where the pencil skipped.
    return level < _LEVEL or min(dot.gap_to(before), dot.gap_to(after)) > 1.2 * before.pen


def _colon(dots: list[Piece], before: Piece | None, after: Piece | None) -> list[Piece]:
    """Two dots, one over the other, are no skips of the pen however close to a digit they are."""
    if len(dots) != 2 or before is None or after is None:
        return []
    across, down = np.abs(np.subtract(dots[0].centre, dots[1].centre)) / before.height
    are_between = all(
        _stands_between(dot, before, after) and -_LEVEL < _level(dot, before) < 1 for dot in dots
    )
    return dots if are_between and 0.2 < down < 0.7 and across < down / 2 else []


def _level(mark: Piece, digit: Piece) -> float:
    """0 if the middle of the mark is at the digit's foot, and 1 at its head."""
    return (digit.bottom - mark.centre[1]) / digit.height


def _beside(mark: Piece, pieces: list[Piece], boxes: np.ndarray) -> list[Piece]:
    """The others that are on the mark's line of writing, and close to it."""
    left, top, right, bottom = boxes
    (x, y), height = mark.centre, bottom - top
    is_near = np.maximum(left - x, x - right) < _REACH * height
    is_level = np.maximum(top - y, y - bottom) < _LEVEL * height
    return [pieces[n] for n in np.flatnonzero(is_near & is_level) if pieces[n] is not mark]
