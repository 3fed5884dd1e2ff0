"""Taking away the boxes, tables and combs that hold digits, printed or drawn by hand."""

import statistics
from typing import NamedTuple

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading.grouping import Judge, grouped
from zoo.reading.normalise import pen_width
from zoo.reading.pieces import Piece, connected, mostly_digits

_THINNESS = 12  # A frame's width, in widths of its line, at least.
_ROOM = 7  # A row's height, likewise.
_RUN = 5  # Pixels along a line, in which it may stray by one.
_SPAN = 0.87  # Of the longest line. A shorter one is a stroke.
_SURE = 0.9


class _Frame(NamedTuple):
    touching: list[Piece]  # The strokes that touch it.
    cell: float  # The height of a row.
    above: float = 0  # How far its digits may stand over it.


def unframed(marks: list[Piece], judge: Judge) -> list[Piece]:
    """The marks without their frames, if what those hold is digits: a window is not a form."""
    frames = {mark: frame for mark in marks if (frame := _as_frame(mark))}
    if not frames:
        return marks
    free = [mark for mark in marks if mark not in frames]
    free += [piece for frame in frames.values() for piece in frame.touching]
    held = [mark for mark in free if any(_holds(*frame, mark) for frame in frames.items())]
    return free if mostly_digits(grouped(held, judge), _SURE) else marks


def _holds(whole: Piece, frame: _Frame, mark: Piece) -> bool:
    x, y = mark.centre
    is_within = whole.left < x < whole.right and whole.top - frame.above < y < whole.bottom
    return is_within and frame.cell < 5 * mark.size


def _as_frame(mark: Piece) -> _Frame | None:
    if mark.width < _THINNESS * mark.pen or mark.height < 4 * mark.pen:
        return None
    if mark.width < 2 * mark.height and mark.area < 1.35 * mark.pen * (mark.width + mark.height):
        return None  # Too little ink for four sides.
    mask = (mark.ink > 127).view(np.uint8)
    level = _lines(mask)
    rows = _count(level) - 1
    if rows == 0 and mark.width > 2 * mark.height:
        return _as_comb(mark, level)
    if rows < 1 or mark.height < _ROOM * mark.pen * rows:
        return None
    upright = _lines(cv2.transpose(mask))
    if _count(upright) < 2:
        return None
    return _Frame(_off(level | upright.T, mark), mark.height / rows)


def _as_comb(mark: Piece, line: Pixels) -> _Frame | None:
    """A line with a tooth at each end, and more of that height between them."""
    pen = pen_width(255 * line)
    rest = sorted(_off(line, mark, longer_than=3 * pen), key=lambda piece: piece.left)
    if not rest:
        return None
    ends = [it for it in rest if min(it.left - mark.left, mark.right - it.right) < 3 * pen]
    if len(ends) < 2:
        return None
    tooth = min(ends, key=lambda piece: piece.area)
    teeth = [it for it in rest if it.height < 1.3 * tooth.height and it.width < it.height / 2]
    if len(teeth) < 3 or tooth not in teeth:
        return None
    return _Frame([it for it in rest if it not in teeth], tooth.height, 3 * tooth.height)


def _lines(mask: Pixels) -> Pixels:
    """The ink on the longest paths from left to right that are about level all the way."""
    width = mask.shape[1] // _RUN * _RUN
    thick = cv2.dilate(mask, np.ones((2, 1), np.uint8))
    inked = cv2.erode(thick, np.ones((1, _RUN), np.uint8))[:, _RUN // 2 : width : _RUN].T.copy()
    forwards = _path_lengths(inked)
    if forwards.max() < 0.7 * len(inked):
        return np.zeros_like(mask)
    on_line = forwards + _path_lengths(inked[::-1])[::-1] > _SPAN * forwards.max() + 1
    lines = np.pad(on_line.T.repeat(_RUN, axis=1), ((0, 0), (0, mask.shape[1] - width)))
    return cv2.dilate(lines.view(np.uint8), np.ones((3, 2 * _RUN + 1), np.uint8)) & mask


def _path_lengths(inked: Pixels) -> np.ndarray:
    """For each place, the longest path that ends there. Paths run along the first axis."""
    lengths = np.zeros((len(inked) + 1, inked.shape[1] + 2), np.int32)
    for before, here, is_inked in zip(lengths, lengths[1:], inked, strict=False):
        here[1:-1] = is_inked * (1 + np.maximum(np.maximum(before[:-2], before[2:]), before[1:-1]))
    return lengths[1:, 1:-1]


def _count(lines: Pixels) -> int:
    """How many run from left to right."""
    columns = lines[:, :: 1 + lines.shape[1] // 20]
    return statistics.median_low((columns[0] + (columns[1:] > columns[:-1]).sum(axis=0)).tolist())


def _off(lines: Pixels, mark: Piece, longer_than: float | None = None) -> list[Piece]:
    # Where a line is fatter than elsewhere, a stroke lies along it.
    side = round(pen_width(255 * lines) + 2) | 1
    fatter = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    mask = (mark.ink > 127).view(np.uint8)
    strokes = cv2.morphologyEx(mask, cv2.MORPH_OPEN, fatter, borderValue=0)
    rest = mark.ink * ((cv2.dilate(lines, None) == 0) | (strokes > 0))
    pieces = connected(Piece(rest, mark.left, mark.top), bridge=side) or []
    return [piece for piece in pieces if piece.size > (longer_than or 4 * mark.pen)]
