"""Cutting apart digits that touch: a search for the cuts that leave the surest digits."""

import heapq
import itertools
from typing import NamedTuple

import cv2

from zoo.reading import seams
from zoo.reading.grouping import Judge
from zoo.reading.pieces import Piece, trimmed, without_tips
from zoo.reading.seams import Seam

_HEIGHT = 64  # Pixels at which cuts are tried.
_MOST_DIGITS = 12
_MOST_TRIALS = 2_000  # Enough for that many. It bounds the time spent on a scrawl.
_SHORTEST, _WIDEST = 0.55, 1.6  # Of a digit, against the piece's height.
_LEAST_PITCH = 0.5  # From one digit to the next, likewise. Any closer, and they are slivers.

_PER_PEN = 1.8  # A digit costs its doubt, and a cut this for each pen's width of ink it crosses.
_ALLOWANCE = 5.0  # The most that the digits may cost on average, with their cuts.


class _Way(NamedTuple):
    cost: float
    tie_break: int
    digits: list[Piece]
    seam: int  # Where the last digit ends.
    onward: int | None = None  # Where a further digit, not yet judged, would end.


def cut(piece: Piece, judge: Judge) -> list[Piece]:
    """The digits in a piece, if it falls into digits of like height; or else the piece."""
    if not 0.5 < piece.width / piece.height < _MOST_DIGITS:
        return [piece]
    scale = min(1, _HEIGHT / piece.height)
    size = max(1, round(piece.width * scale)), round(piece.height * scale)
    small = cv2.resize(piece.ink, size, interpolation=cv2.INTER_AREA)
    small = cv2.convertScaleAbs(small, alpha=1.5 / min(1.5, piece.pen * scale))
    parts = _cheapest_digits(trimmed(small), judge)
    return [part.scaled(1 / scale, piece.left, piece.top) for part in parts] or [piece]


def _cheapest_digits(piece: Piece, judge: Judge) -> list[Piece]:
    """Dijkstra's search from the left edge to the right; empty if no way is cheap enough."""
    found = seams.find(piece)
    tie_breaks = itertools.count(1)
    ways, passed, trials = [_Way(0, 0, [], 0)], set(), 0
    while ways and trials < _MOST_TRIALS:
        cost, _, digits, seam, onward = heapq.heappop(ways)
        if (seam if onward is None else onward) in passed:
            continue
        if onward is None:
            if seam == len(found) - 1:
                roomy = (len(digits) - 1) * _LEAST_PITCH < piece.width / piece.height
                return digits if roomy and cost < _ALLOWANCE * len(digits) else []
            passed.add(seam)
            for later in range(seam + 1, len(found) - (seam == 0)):
                further = cost + _PER_PEN * found[later].ink_crossed
                heapq.heappush(ways, _Way(further, next(tie_breaks), digits, seam, later))
        elif digit := _between(piece, found[seam], found[onward]):
            trials += 1
            judge([digit])
            doubt = digit.doubt
            if doubt < _ALLOWANCE and cost + doubt < _ALLOWANCE * (len(digits) + 2):
                heapq.heappush(ways, _Way(cost + doubt, next(tie_breaks), [*digits, digit], onward))
    return []


def _between(piece: Piece, before: Seam, after: Seam) -> Piece | None:
    """The ink between two seams, less the tips of its neighbours, if it is a digit's size."""
    part = trimmed(piece.ink * (after.on_left & ~before.on_left), piece.left, piece.top)
    if part.height < _SHORTEST * piece.height or part.width > _WIDEST * piece.height:
        return None
    part = without_tips(part, widest=0.25 * piece.height)
    return part if part.height >= _SHORTEST * piece.height else None
