"""Taking away the ring that a person draws round a mark, a total or a page number."""

import cv2

from zoo.reading.grouping import Judge, grouped
from zoo.reading.pieces import Piece

_THINNESS = 9  # A ring's shorter side, in widths of its line, at least.
_SMALLEST = 0.3  # Of the ring's height. Eyes and buttons are smaller than this.
_SURE = 0.9


def uncircled(marks: list[Piece], judge: Judge) -> list[Piece]:
    """The marks without the rings that hold a number: a face or a clock keeps its own."""
    rings = [mark for mark in marks if _is_number(grouped(_held_by(mark, marks), judge), mark)]
    return [mark for mark in marks if mark not in rings]


def _held_by(mark: Piece, marks: list[Piece]) -> list[Piece]:
    """What lies within the mark, if that is one line that goes round, closed or nearly so."""
    if len(marks) == 1 or min(mark.width, mark.height) < _THINNESS * mark.pen:
        return []
    hull = cv2.convexHull(mark.outline)
    depths = (cv2.pointPolygonTest(hull, point, True) for point in mark.outline[::4].tolist())
    is_long = mark.area / mark.pen > 0.85 * cv2.arcLength(hull, True)
    if not is_long or any(depth > mark.pen + mark.height / 6 for depth in depths):
        return []
    return [
        other
        for other in marks
        if other is not mark and other.size > 2 * other.pen and min(other.overlaps(mark)) > 0.99
    ]


def _is_number(pieces: list[Piece], ring: Piece) -> bool:
    # A stroke alone is as likely the slash of a 0, and loops alone a wheel or a pair of eyes.
    values = {piece.value for piece in pieces}
    return values not in (set(), {0}, {1}) and all(
        piece.certainty > _SURE and piece.height > _SMALLEST * ring.height for piece in pieces
    )
