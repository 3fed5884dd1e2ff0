"""Taking away the line under a number, which would else turn a 0 into a 2, or join all digits."""

import cv2
import numpy as np

from zoo.reading.grouping import Judge, grouped
from zoo.reading.pieces import Piece, connected, mostly_digits, united

_MOST = 40
_SURE = 0.8
_FOOTED = (1, 7)  # With a line below it, such a shape is a footed 1 or a 2.


def removed(strokes: list[Piece], judge: Judge) -> list[Piece]:
    lines = [stroke for stroke in strokes if stroke.is_level_line(3)][:_MOST]
    underlines = [line for line in lines if _underlines(line, strokes, judge)]
    kept = [stroke for stroke in strokes if stroke not in underlines]
    for mark in [mark for mark in kept if mark.width > 1.2 * mark.height > 7 * mark.pen][:_MOST]:
        if (rest := _off_its_line(mark)) and mostly_digits(grouped(rest, judge), _SURE):
            kept.remove(mark)
            kept += rest
    return kept


def _off_its_line(mark: Piece) -> list[Piece]:
    """The strokes that stand on a straight line, if one sticks out at both ends of the mark."""
    mask = mark.ink > 127
    reach = mark.height // 8 + 1
    ends = np.zeros_like(mask)
    ends[:, :reach], ends[:, -reach:] = mask[:, :reach], mask[:, -reach:]
    y, x = np.nonzero(ends)
    thickness = int(ends.sum(axis=0).max())
    level = np.polyval(np.polyfit(x, y, 1), np.arange(mark.width))
    band = np.abs(np.arange(mark.height)[:, None] - level) <= thickness / 2 + 1.5
    is_straight = band[y, x].all() and (mask & band).any(axis=0).mean() > 0.97
    if not is_straight or thickness > mark.height / 6 or level.mean() < 0.65 * mark.height:
        return []
    # What is taller than the line crosses it, or lies along it.
    tall = np.ones(((thickness + 2) | 1, 1), np.uint8)
    ink = np.where(band, cv2.morphologyEx(mark.ink, cv2.MORPH_OPEN, tall, borderValue=0), mark.ink)
    pieces = connected(Piece(ink, mark.left, mark.top), bridge=thickness) or []
    rest = [piece for piece in pieces if piece.height > 2 * len(tall)]
    # A line from the writer's own pen is the foot of a 1 or of a 2, unless it sticks out far.
    is_printed = all(thickness < 0.75 * piece.pen for piece in rest)
    room = [min(piece.left - mark.left, mark.right - piece.right) for piece in rest]
    is_long = mark.width > 1.6 * mark.height and min(room, default=0) > mark.height / 4
    return rest if is_printed or is_long else []


def _underlines(line: Piece, strokes: list[Piece], judge: Judge) -> bool:
    in_line = [other for other in strokes if other is not line and other.overlaps(line)[0] > 0.3]
    near = [
        other
        for other in in_line
        if max(line.top - other.bottom, other.top - line.bottom) < 0.5 * other.height
    ]
    # With writing below it, it is the bar of a 5 or of a fraction.
    if not near or any(other.bottom > line.bottom for other in near):
        return False
    top = min(other.top for other in near)
    above = [other for other in in_line if top < other.bottom <= line.bottom]
    writing, digits = united(above), grouped(above, judge)
    if len(digits) == 1 and (digits[0].value in _FOOTED or line.width < writing.width):
        return False
    return line.width > 0.7 * writing.width and mostly_digits(digits, _SURE)
