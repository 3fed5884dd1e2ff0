"""Writing that is not upright. A phone held flat over a desk cannot tell which way is up."""

from collections.abc import Callable

import cv2
import numpy as np

from zoo.reading.grouping import Judge
from zoo.reading.pieces import Piece, Row, trimmed, without_signs

_FEWEST, _SAMPLE = 3, 12  # Marks. One or two often pass for other digits when they are turned.
_LONG = 5  # A shorter code can do so too: upside down, E8E5 is 5383.
_LEVEL, _STEEP = 15, 55  # Degrees. Less needs no turn, and more may be a column.
_CLEAR, _HOPELESS = 3.0, 9.0  # The doubt of a mark.
_HANDICAP = 7.0  # Most writing is upright, so a turn must take away this much doubt in all.


def right_way_up(
    marks: list[Piece], lay_out: Callable[[list[Piece], Judge], list[Row]], judge: Judge
) -> list[Row]:
    """The rows that `lay_out` makes of the marks, as they lie or turned."""
    if not (angle := _likely_turn(marks, judge)):
        return lay_out(marks, judge)
    turned = lay_out([_turned(mark, angle) for mark in marks], judge)
    new = without_signs(turned)
    is_short = len(new) < _LONG
    if not _are_digits(new) or (is_short and angle == 180):
        return lay_out(marks, judge)
    if is_short or angle == 180:  # Loose strokes mislead, so whole digits have the last word.
        old = without_signs(rows := lay_out(marks, judge))
        if _doubt(new, judge) * len(old) > _doubt(old, judge) * len(new):
            return rows
    return [[_put_back(piece, angle) for piece in row] for row in turned]


def _likely_turn(marks: list[Piece], judge: Judge) -> float:
    """The clockwise turn, in degrees, that makes digits of the marks. 0 unless that is clear."""
    if len(marks) < _FEWEST:
        return 0
    usual = np.quantile([mark.size for mark in marks if mark.size > 3 * mark.pen] or [0], 0.75)
    large = [mark for mark in marks if 0.6 * usual < mark.size < 1.7 * usual]
    sample = large[:: 1 + len(large) // _SAMPLE]
    if len(sample) < _FEWEST:
        return 0
    slope, is_plain = _slope(sample, large)
    angles = [180.0] if abs(slope) < _LEVEL else [-slope, 180 - slope]
    handicaps = dict.fromkeys(angles, _HANDICAP)
    if is_plain and _LEVEL < abs(slope) < _STEEP:  # In a sloping row, the digits mostly slope too.
        handicaps[-slope] = 0
    best, least = 0.0, _doubt(sample, judge)
    for angle, handicap in handicaps.items():
        if handicap < least:
            way = [_turned(mark, angle) for mark in sample]
            if (doubt := _doubt(way, judge) + handicap) < least and _are_digits(way):
                best, least = angle, doubt
    return best


def _turned(piece: Piece, angle: float) -> Piece:
    """Clockwise about the picture's corner."""
    turn = cv2.getRotationMatrix2D((0, 0), -angle, 1)[:, :2]
    corners = np.array([(x, y) for x in piece.box[::2] for y in piece.box[1::2]]) @ turn.T
    origin = np.floor(corners.min(axis=0)).astype(int) - 1
    matrix = np.column_stack([turn, turn @ (piece.left, piece.top) - origin])
    size = np.ceil(corners.max(axis=0)).astype(int) + 1 - origin
    ink = cv2.warpAffine(piece.ink, matrix, size.tolist())
    # Interpolation can fade a hairline or a speck away.
    return trimmed(cv2.normalize(ink, None, 255, norm_type=cv2.NORM_INF), *origin.tolist())


def _put_back(piece: Piece, angle: float) -> Piece:
    """Where it lay before a turn by `angle`, with the upright image that was judged."""
    place = _turned(piece, -angle)
    back = piece.redrawn(place.ink, place.left, place.top)
    back.turn = angle
    return back


def _doubt(marks: list[Piece], judge: Judge) -> float:
    judge(marks)
    return sum(min(mark.doubt, _HOPELESS) for mark in marks)


def _are_digits(marks: list[Piece]) -> bool:
    clear = [mark.value for mark in marks if mark.doubt < _CLEAR]
    are_enough = len(marks) >= _FEWEST and len(clear) >= 2 / 3 * len(marks)
    return are_enough and not set(clear) <= {0, 1}  # Any picture has 0s and 1s.


def _slope(sample: list[Piece], marks: list[Piece]) -> tuple[float, bool]:
    """In which direction, from -90 to 90, marks have their nearest neighbours, and if most do."""
    centres = np.array([mark.centre for mark in marks]) @ [1, 1j]
    steps = centres - (np.array([mark.centre for mark in sample]) @ [1, 1j])[:, None]
    nearest = steps[range(len(sample)), np.argsort(np.abs(steps))[:, 1]]
    # Doubling an angle makes left and right one direction.
    mean = np.exp(2j * np.angle(nearest)).mean()
    return float(np.angle(mean, deg=True) / 2), bool(abs(mean) > 0.85)
