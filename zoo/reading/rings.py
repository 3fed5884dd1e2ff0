"""Taking away the ring that a person draws round a mark, a total or a page number."""

import cv2
import numpy as np

from zoo.reading.grouping import Judge, grouped
from zoo.reading.paper import hull_of
from zoo.reading.pieces import Piece, boxes_of, connected, mostly_digits

_THINNESS = 9  # A ring's shorter side, in widths of its line, at least.
_SMALLEST = 0.3  # Of the ring's height. Eyes and buttons are smaller than this.
_SURE = 0.9


def uncircled(marks: list[Piece], judge: Judge) -> list[Piece]:
    """The marks without the rings that hold a number: a face or a clock keeps its own."""
    if len(marks) < 2:
        return marks
    boxes, kept = boxes_of(marks), []
    for mark in marks:
        held = _held_by(mark, marks, boxes)
        touching = _off_the_line(mark) if held else None
        if touching is not None and _holds_a_number(mark, held, touching, judge):
            kept += touching
        else:
            kept.append(mark)
    return kept


def _held_by(ring: Piece, marks: list[Piece], boxes: np.ndarray) -> list[Piece]:
    if min(ring.width, ring.height) < _THINNESS * ring.pen:
        return []
    left, top, right, bottom = boxes
    within = (left > ring.left) & (top > ring.top) & (right < ring.right) & (bottom < ring.bottom)
    return [marks[n] for n in np.flatnonzero(within) if marks[n].size > 2 * marks[n].pen]


def _off_the_line(mark: Piece) -> list[Piece] | None:
    """If the mark goes round, closed or nearly so: the strokes that touch it from within."""
    mask = np.pad(mark.ink > 127, 1).view(np.uint8)
    depth = cv2.distanceTransform(hull_of(mask), cv2.DIST_L2, 3)
    to_ink = cv2.distanceTransform(1 - mask, cv2.DIST_L2, 3)
    if np.mean(to_ink[(depth > 0) & (depth < 2)] < mark.pen + mark.height / 15) < 0.85:
        return None
    depth = depth[1:-1, 1:-1]
    inner = mask[1:-1, 1:-1] * (depth > 1.5 * mark.pen + 1)
    with_tips = cv2.dilate(inner, None, iterations=round(mark.pen))
    strokes = connected(Piece(mark.ink * with_tips, mark.left, mark.top)) or []
    # What is shallower is where the line is dented, or goes round a second time.
    deep = mark.pen + mark.height / 5
    return [it for it in strokes if depth.T[*(it.outline - mark.box[:2]).T].max() > deep]


def _holds_a_number(ring: Piece, held: list[Piece], touching: list[Piece], judge: Judge) -> bool:
    judge(touching)
    shortest = 0.8 * max(mark.height for mark in held)
    if any(stroke.height < shortest or stroke.value == 1 for stroke in touching):
        return False  # It may be the ring's own end, or the line between two boxes.
    pieces = grouped(held + touching, judge)
    tall = [piece for piece in pieces if piece.height > _SMALLEST * ring.height]
    # A stroke alone is as likely the slash of a 0, and loops alone a wheel or a pair of eyes.
    values = {piece.value for piece in tall if piece.certainty > _SURE}
    are_digits = all(piece.digitness > 0.5 for piece in tall) or mostly_digits(tall, _SURE)
    return values not in (set(), {0}, {1}) and are_digits and len(tall) > 2 / 3 * len(pieces)
