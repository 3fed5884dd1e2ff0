"""Taking away the line under a number, which would else turn a 0 into a 2, or join all digits."""

from zoo.reading.grouping import Judge, grouped
from zoo.reading.pieces import Piece, united

_MOST = 40
_SURE = 0.8
_FOOTED = (1, 7)  # With a line below it, such a shape is a footed 1 or a 2.


def removed(strokes: list[Piece], judge: Judge) -> list[Piece]:
    lines = [stroke for stroke in strokes if _is_level_line(stroke)][:_MOST]
    underlines = [line for line in lines if _underlines(line, strokes, judge)]
    return [stroke for stroke in strokes if stroke not in underlines]


def _is_level_line(stroke: Piece) -> bool:
    return stroke.width > 3 * stroke.height and stroke.area < 1.3 * stroke.pen * stroke.width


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
    top = united(near).top
    above = [other for other in in_line if top < other.bottom <= line.bottom]
    writing, digits = united(above), grouped(above, judge)
    if len(digits) == 1 and (digits[0].value in _FOOTED or line.width < writing.width):
        return False
    sure = sum(digit.certainty > _SURE for digit in digits)
    return line.width > 0.7 * writing.width and 2 * sure > len(digits)
