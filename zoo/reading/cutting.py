"""Cutting apart digits that touch."""

import cv2
import numpy as np

from zoo.reading import seams
from zoo.reading.grouping import Judge
from zoo.reading.pieces import Piece, connected, trimmed, united

DOUBTFUL = 0.5  # Below this digitness, a piece may be several digits.
_SURE = 0.75
_WHOLE = 0.97  # The least digitness of each part: a picture can fall into passable digits too.
_HEIGHT = 64  # Pixels at which cuts are tried.
_CUTS_TRIED = 16
_MOST_DIGITS = 12


def cut(piece: Piece, judge: Judge) -> list[Piece]:
    """The digits in a piece, if it falls into digits of like height; or else the piece."""
    if not 0.5 < piece.width / piece.height < _MOST_DIGITS:
        return [piece]
    scale = min(1, _HEIGHT / piece.height)
    size = max(1, round(piece.width * scale)), round(piece.height * scale)
    small = cv2.resize(piece.ink, size, interpolation=cv2.INTER_AREA)
    small = cv2.convertScaleAbs(small, alpha=1.5 / min(1.5, piece.pen * scale))
    parts = _peeled(trimmed(small), judge, small.shape[0], attempts=2)
    if not parts or min(part.digitness for part in parts) < _WHOLE:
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
    """The piece on either side of the cuts that cross the least ink."""
    mask = piece.ink > 127
    first = max(2, round(piece.pen))
    places = np.arange(first, min(piece.width - first, round(1.4 * piece.height)))
    if not len(places):
        return []
    near = mask[:, : 2 * piece.height]
    paths = np.hstack([seams.straight(piece.height, places), seams.winding(near, places[::4])])
    strokes, rows = seams.crossings(mask, paths)
    # Digits that touch lightly do so in one place. Any picture falls apart if cut in two places.
    costs = np.where(strokes <= 1, rows, np.inf)
    ink_before = np.pad(mask.cumsum(axis=1), ((0, 0), (1, 0)))
    on_left = np.take_along_axis(ink_before, paths.clip(0, piece.width), axis=1)
    costs[
        np.minimum(on_left.sum(axis=0), piece.area - on_left.sum(axis=0))
        < piece.pen * piece.height / 2
    ] = np.inf
    halves = []
    for _ in range(_CUTS_TRIED):
        if costs[best := costs.argmin()] == np.inf:
            break
        alike = np.abs(on_left - on_left[:, [best]]).sum(axis=0) < 0.07 * piece.height * piece.pen
        costs[alike] = np.inf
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
