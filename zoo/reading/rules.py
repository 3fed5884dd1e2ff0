"""Taking away lines drawn under, over and between numbers. They would join the digits up."""

from dataclasses import replace

import cv2
import numpy as np

from zoo.reading import spans
from zoo.reading.grouping import Judge, grouped
from zoo.reading.pieces import Piece, connected, in_several_rows, mostly_digits, trimmed, united

_MOST = 40
_SURE = 0.8
_LONGEST_BAR = 1.5  # Of a digit's height. No longer stroke is part of one.
_FOOTED = (1, 7)  # With a line below it, such a shape is a footed 1 or a 2.


def removed(strokes: list[Piece], judge: Judge) -> tuple[list[Piece], list[Piece]]:
    """The other strokes, and as signs the bars between two numbers, which may make a fraction."""
    lines = [stroke for stroke in strokes if stroke.is_level_line(3)][:_MOST]
    rules = [line for line in lines if _is_rule(line, strokes, judge)]
    others = [stroke for stroke in strokes if stroke not in lines]
    bars = [replace(rule, is_sign=True) for rule in rules if _is_between(rule, others)]
    rules += [line for line in lines if any(_is_next_blank(line, rule) for rule in rules)]
    judge(strokes)
    digits = [stroke for stroke in strokes if stroke.certainty > _SURE]
    if sum(digit.value not in (0, 1) for digit in digits) > 1:  # Any picture has 0s and 1s.
        tallest = sorted(strokes, key=lambda stroke: -stroke.height)[:_MOST]
        rules += [mark for mark in tallest if _divides_columns(mark, digits)]
    kept = [stroke for stroke in strokes if stroke not in rules]
    for mark in [mark for mark in kept if mark.width > 1.2 * mark.height > 7 * mark.pen][:_MOST]:
        if (rest := _off_its_line(mark)) and mostly_digits(grouped(rest, judge), _SURE):
            kept.remove(mark)
            kept += rest
    return kept, bars


def _off_its_line(mark: Piece) -> list[Piece]:
    """The strokes that stand on a straight line, if one runs the length of the mark."""
    mask = mark.ink > 127
    line = spans.across(mask.view(np.uint8))
    if spans.count(line) != 1:
        return []
    depths = line.sum(axis=0)
    thickness = int(np.quantile(depths, 0.3))
    y, x = np.nonzero(line * (depths <= thickness + 1))  # Where nothing lies along it.
    if not x.size or np.ptp(x) < mark.width / 2:
        return []
    level = np.polyval(np.polyfit(x, y, 1), np.arange(mark.width))
    band = np.abs(np.arange(mark.height)[:, None] - level) <= thickness / 2 + 1.5
    is_straight = band[y, x].mean() > 0.97
    if not is_straight or thickness > mark.height / 6 or level.mean() < 0.65 * mark.height:
        return []
    # What is taller than the line crosses it, or lies along it.
    tall = np.ones(((thickness + 2) | 1, 1), np.uint8)
    ink = np.where(band, cv2.morphologyEx(mark.ink, cv2.MORPH_OPEN, tall, borderValue=0), mark.ink)
    pieces = connected(Piece(ink, mark.left, mark.top), bridge=thickness) or []
    rest = [piece for piece in pieces if piece.height > 2 * len(tall)]
    if all(thickness < 0.75 * piece.pen for piece in rest):
        return rest  # It is printed.
    # A line from the writer's own pen is the foot of a 1 or of a 2, unless it is far too long.
    room = min(min(piece.left - mark.left, mark.right - piece.right) for piece in rest)
    sticks_out = mark.width > 1.6 * mark.height and room > mark.height / 4
    if not (sticks_out or (len(rest) > 2 and mark.width > 2 * mark.height)):
        return []
    on_line = Piece(mark.ink * band, mark.left, mark.top)
    return [_with_its_foot(piece, on_line, level) for piece in rest]


def _with_its_foot(digit: Piece, line: Piece, level: np.ndarray) -> Piece:
    """Between the places where a digit meets the line, the line hides the digit's own curve."""
    x, y = (digit.outline - line.box[:2]).T
    drops = (y - level[x]) / digit.pen
    met = x[drops > -1.5]
    if not met.size or drops.max() > 1.5:  # It keeps clear of the line, or goes on below it.
        return digit
    foot = Piece(line.ink[:, met.min() : met.max() + 1], line.left + int(met.min()), line.top)
    both = united([digit, foot])
    return trimmed(both.ink, both.left, both.top)


def _is_rule(line: Piece, strokes: list[Piece], judge: Judge) -> bool:
    """Under a number or over it, or between two as in a sum or a fraction."""
    in_line = [other for other in strokes if other.overlaps(line)[0] > 0.3]
    in_line = [other for other in in_line if not (other.is_level_line(3) and _alike(other, line))]
    near = [other for other in in_line if _is_near(other, line)]
    if not near:
        return False
    top = min(other.top for other in near)
    above = [other for other in in_line if top < other.bottom and other.centre[1] < line.top]
    below = [other for other in near if other not in above]
    judge(below)
    digits = grouped(above, judge)
    height = max(piece.height for piece in digits + below)
    is_clear = all(line.gap_to(other) > height / 10 for other in below)  # Unlike a 5's bar.
    if len(digits + below) > 1 and line.width > _LONGEST_BAR * height and (above or is_clear):
        return mostly_digits(digits, _SURE) or mostly_digits(digits + below, _SURE)
    if not (is_clear and mostly_digits(digits, _SURE)):
        return False
    writing = united(above)
    if writing.bottom > line.bottom:
        return False
    if len(digits) > 1:
        return line.width > 0.7 * writing.width
    may_be_foot = digits[0].value in _FOOTED and (not below or line.gap_to(writing) < height / 10)
    return not may_be_foot and line.width >= writing.width


def _is_near(mark: Piece, line: Piece) -> bool:
    gap = max(line.top - mark.bottom, mark.top - line.bottom)
    return gap < 0.6 * mark.height and mark.overlaps(line)[0] > 0.3


def _is_between(line: Piece, marks: list[Piece]) -> bool:
    return len({mark.centre[1] < line.top for mark in marks if _is_near(mark, line)}) == 2


def _alike(line: Piece, other: Piece) -> bool:
    return 0.8 < line.width / other.width < 1.25


def _is_next_blank(line: Piece, rule: Piece) -> bool:
    """A form may have a short line for each digit, and then the one under a 7 is no foot."""
    across, down = np.abs(np.subtract(line.centre, rule.centre))
    return _alike(line, rule) and down < rule.width / 15 and across < 6 * rule.width


def _divides_columns(mark: Piece, digits: list[Piece]) -> bool:
    """An upright line, perhaps crossed by another, with several rows on both sides of it."""
    if mark.area > 1.3 * mark.pen * (mark.width + mark.height):
        return False
    level = [d for d in digits if mark.height > 2 * d.height and d.overlaps(mark)[1] > 0.5]
    sides = ([d for d in level if (d.centre[0] < mark.centre[0]) == left] for left in (True, False))
    return all(map(in_several_rows, sides))
