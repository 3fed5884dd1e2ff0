"""Tall signs whose strokes pass for digits: "(30)" is not 1301, nor "5%" 5010."""

import statistics
from dataclasses import replace

import cv2
import numpy as np

from zoo.reading.grouping import Judge, near
from zoo.reading.normalise import lean
from zoo.reading.pieces import Piece, Row, united, with_neighbours

_TALL = 1.22  # Against the digit beside it. A shorter stroke may be a slanted or a bowed 1.
_SLASH_LEAN = 0.15  # More than its neighbours, in width for height.
_DATES = [[first, second, year] for first in (1, 2) for second in (1, 2) for year in (2, 4)]
_BOW = 0.07  # Of a bracket's height: how far both of its ends reach out to one side.


def per_cents(strokes: list[Piece], judge: Judge) -> tuple[list[Piece], list[Piece]]:
    """The per cent signs, each in one piece, and the other strokes."""
    judge(strokes)
    rings = [stroke for stroke in strokes if stroke.value == 0]
    signs, used = [], set[Piece]()
    for slash in strokes if rings else []:
        small = [ring for ring in near(slash, rings) if _is_tucked_in(ring, slash)]
        if small and lean(slash.ink) > _SLASH_LEAN and used.isdisjoint([slash, *small]):
            whole = united([slash, *small])
            judge([whole])
            if whole.digitness + whole.several < 0.2:
                signs.append(replace(whole, is_sign=True))
                used.update([slash, *small])
    return signs, [stroke for stroke in strokes if stroke not in used]


def _is_tucked_in(ring: Piece, slash: Piece) -> bool:
    """Above it on the left, or below it on the right."""
    across, down = np.subtract(ring.centre, slash.centre) / slash.height
    is_small = 0.12 < ring.size / slash.height < 0.68
    return bool(is_small and across * down > 0 and 0.1 < abs(down) < 0.5 and abs(across) < 0.6)


def marked(row: Row, dots: list[Piece]) -> Row:
    """The row with its slashes, brackets and question marks made signs."""
    signs = _slashes(row) | _brackets(row)
    done = []
    for before, piece, after in with_neighbours(row):
        beside = [other for other in (before, after) if other]
        own_dots = [dot for dot in dots if _makes_a_question(dot, piece, beside)]
        is_sign = own_dots or piece in signs
        done.append(replace(united([piece, *own_dots]), is_sign=True) if is_sign else piece)
    return done


def _slashes(row: Row) -> set[Piece]:
    """Less is asked of two that stand where a date's do."""
    inner = range(1, len(row) - 1)
    likely = [n for n in inner if _is_slash(row[n], [row[n - 1], row[n + 1]], doubt=0.7)]
    if len(likely) == 2 and (np.diff([-1, *likely, len(row)]) - 1).tolist() in _DATES:
        return {row[n] for n in likely}
    return {row[n] for n in likely if _is_slash(row[n], [row[n - 1], row[n + 1]])}


def _is_slash(piece: Piece, beside: list[Piece], doubt: float = 0) -> bool:
    tall = _TALL - doubt * (_TALL - 1)
    if piece.value != 1 or piece.height < tall * max(other.height for other in beside):
        return False
    _, sides, _ = cv2.minAreaRect(piece.outline)
    usual = max(0.0, statistics.fmean(lean(other.ink) for other in beside))
    slanted = _SLASH_LEAN + (1 - doubt) * usual
    return min(sides) < piece.pen + max(sides) / 12 and lean(piece.ink) > slanted


def _makes_a_question(dot: Piece, piece: Piece, beside: list[Piece]) -> bool:
    x, y = dot.centre
    if not 0.1 < (y - piece.bottom) / piece.height < 0.6 or dot.size < 0.9 * piece.pen:
        return False
    if piece.value not in (2, 7):  # Some writers give a 1 a dot for its foot.
        return False
    if any(y > other.bottom + 0.15 * other.height for other in beside):
        return False  # Below the line of writing it is dirt.
    end = piece.outline[piece.outline[:, 1].argmax()]
    in_line = end[0] - lean(piece.ink) * (y - end[1]) / 2
    is_clear = dot.top - piece.bottom > 0.7 * piece.pen
    return bool(is_clear and abs(x - in_line) < 0.15 * piece.height)


def _brackets(row: Row) -> set[Piece]:
    """Bowed strokes that face each other round some digits, or tower over the one they face."""
    found: set[Piece] = set()
    opened = None
    for place, piece in enumerate(row if len(row) > 1 else []):
        side = _open_side(piece)
        if side and 0 <= place + side < len(row):
            if piece.height > _TALL * row[place + side].height:
                found.add(piece)
            if side > 0:
                opened = place
            elif opened is not None and (inside := row[opened + 1 : place]):
                pair = row[opened], piece
                if min(p.height for p in pair) > 0.95 * statistics.fmean(p.height for p in inside):
                    found.update(pair)
                opened = None
    return found


def _open_side(piece: Piece) -> int:
    """1 for a stroke like ( or [, -1 for one like ) or ], and 0 for any other."""
    if piece.area > 1.7 * piece.pen * piece.height or piece.height < 5 * piece.pen:
        return 0
    x, y = ((piece.outline - (piece.left, piece.top)) / piece.height).T
    middle, half_pen = np.abs(y - 0.5) < 0.25, piece.pen / 2 / piece.height
    if np.ptp(y[middle] if middle.any() else 0) < 0.3:
        return 0
    offsets = x - np.polyval(np.polyfit(y[middle], x[middle], 1), y)
    if np.abs(offsets[middle]).max() > half_pen + 0.06:
        return 0
    for side in (1, -1):
        out = side * offsets - half_pen
        shorter, longer = sorted(out[end].max(initial=0) for end in (y < 0.12, y > 0.88))
        if shorter > max(_BOW, longer / 2.5) and (-side * offsets).max() < half_pen + 0.06:
            return side
    return 0
