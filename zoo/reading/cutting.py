"""Cutting apart digits that touch."""

import cv2
import numpy as np

from zoo.reading.grouping import Judge
from zoo.reading.pieces import Piece, connected, trimmed, united

DOUBTFUL = 0.9  # Below this digitness, a piece may be several digits.
_SURE = 0.75
_HEIGHT = 64  # Pixels at which cuts are tried.
_SLANTS = (0.0, 0.25, -0.15, 0.5)
_CUTS_TRIED = 8
_MOST_DIGITS = 12


def cut(piece: Piece, judge: Judge) -> list[Piece]:
    """The digits in a piece, if it falls into digits of like height; or else the piece."""
    if not 0.55 < piece.width / piece.height < _MOST_DIGITS:
        return [piece]
    scale = min(1, _HEIGHT / piece.height)
    size = max(1, round(piece.width * scale)), round(piece.height * scale)
    small = cv2.resize(piece.ink, size, interpolation=cv2.INTER_AREA)
    small = cv2.convertScaleAbs(small, alpha=1.5 / min(1.5, piece.pen * scale))
    parts = _peeled(trimmed(small), judge, small.shape[0], attempts=2)
    if not parts or np.prod([part.certainty for part in parts]) < max(0.6, 1.5 * piece.certainty):
        return [piece]
    for part in parts:
        image = part.image
        size = round(part.width / scale), round(part.height / scale)
        part.ink, part.image = cv2.resize(part.ink, size), image
        part.left = piece.left + round(part.left / scale)
        part.top = piece.top + round(part.top / scale)
    return parts


def _peeled(piece: Piece, judge: Judge, height: int, attempts: int) -> list[Piece]:
    """Take digits off from the left until none of the piece remains; empty if that fails."""
    halves = [
        (left, right)
        for left, right in _halves(piece)
        if min(left.height, right.height) > 0.6 * height
    ]
    judge([left for left, _ in halves])
    halves = [(left, right) for left, right in halves if left.certainty > _SURE]
    judge([right for _, right in halves])
    if not halves:
        return []
    best = max(halves, key=lambda pair: _worth(pair[0]) + _worth(pair[1]))
    if best[1].certainty > _SURE:
        return list(best)
    halves.sort(key=lambda pair: -_worth(pair[0]))
    for left, right in halves[:attempts]:
        if right.width > 0.55 * height and (rest := _peeled(right, judge, height, attempts=1)):
            return [left, *rest]
    return []


def _worth(piece: Piece) -> float:
    # Any upright sliver passes for a 1, so a wider digit that is as sure is the better reading.
    return -float(np.log(1.001 - piece.certainty)) + piece.width / piece.height


def _halves(piece: Piece) -> list[tuple[Piece, Piece]]:
    """The piece on either side of the straight cuts that cross the least ink."""
    rows = np.arange(piece.height)[:, None]
    margin = piece.height
    mask = np.pad(piece.ink > 127, ((0, 0), (margin, margin)))
    first = max(2, round(piece.pen))
    places = np.arange(first, min(piece.width - first, round(1.4 * piece.height)))
    if not len(places):
        return []
    paths = np.hstack(
        [places + np.rint(slant * (piece.height / 2 - rows)).astype(int) for slant in _SLANTS]
    )
    crossed = mask[rows, paths + margin]
    strokes = crossed[0] + (crossed[1:] & ~crossed[:-1]).sum(axis=0)
    # Digits that touch lightly do so in one place. Any picture falls apart if cut in two places.
    costs = np.where(strokes <= 1, crossed.sum(axis=0), np.inf)
    middles = np.tile(places, len(_SLANTS))
    halves = []
    for _ in range(_CUTS_TRIED):
        if costs[best := costs.argmin()] == np.inf:
            break
        costs[np.abs(middles - middles[best]) < 0.06 * piece.height] = np.inf
        if pair := _sides(piece, np.arange(piece.width) < paths[:, [best]]):
            halves.append(pair)
    return halves


def _sides(piece: Piece, on_left: np.ndarray) -> tuple[Piece, Piece] | None:
    """A tip that the cut has sliced off goes back to the side that it came from."""
    sides = [
        connected(Piece(piece.ink * side, piece.left, piece.top)) for side in (on_left, ~on_left)
    ]
    if not sides[0] or not sides[1]:
        return None
    kept: tuple[list[Piece], list[Piece]] = [], []
    for side, marks in enumerate(sides):
        largest = max(mark.area for mark in marks or [])
        for mark in marks or []:
            sliver = mark.area < 0.2 * largest and mark.width < 0.25 * piece.height
            kept[side ^ sliver].append(mark)
    return united(kept[0]), united(kept[1])
