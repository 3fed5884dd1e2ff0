"""Taking away the boxes, tables and combs that hold digits, printed or drawn by hand."""

from typing import NamedTuple

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import spans
from zoo.reading.grouping import Judge, grouped
from zoo.reading.normalise import pen_width
from zoo.reading.paper import hull_of
from zoo.reading.pieces import Piece, connected, mostly_digits

_THINNESS = 9  # A frame's width, in widths of its line, at least.
_ROOM = 7  # A row's height, likewise.
_GAP = np.ones((5, 5), np.uint8)  # Boxes that are this close are one mark.
_SURE = 0.9


class _Frame(NamedTuple):
    whole: Piece
    touching: list[Piece]  # The strokes that touch it.
    cell: float  # The height of a row, or of a comb's teeth.
    is_comb: bool = False

    def holds(self, mark: Piece) -> bool:
        x, y = mark.centre
        left, top, right, bottom = self.whole.box
        above = 3 * self.cell if self.is_comb else 0
        is_within = left < x < right and top - above < y < bottom
        return is_within and mark is not self.whole and mark.size > self.cell / 5

    def may_be_ones(self, marks: list[Piece]) -> bool:
        """Underlined 1s make a comb too, but with nothing taller between its teeth."""
        tall = (mark for mark in marks + self.touching if mark.height > 1.4 * self.cell)
        return self.is_comb and not any(map(self.holds, tall))


def unframed(marks: list[Piece], judge: Judge) -> list[Piece]:
    """The marks without their frames, if what those hold is digits: a window is not a form."""
    frames = [frame for frame in map(_as_frame, marks) if frame and not frame.may_be_ones(marks)]
    judge([frame.whole for frame in frames])
    # A squarish 0 has four sides too, and holds nothing but what they leave over.
    frames = [
        frame for frame in frames if frame.whole.certainty < _SURE or any(map(frame.holds, marks))
    ]
    if not frames:
        return marks
    wholes = {frame.whole for frame in frames}
    free = [mark for mark in marks if mark not in wholes]
    free += [piece for frame in frames for piece in frame.touching]
    held = [mark for mark in free if any(frame.holds(mark) for frame in frames)]
    return free if mostly_digits(grouped(held, judge), _SURE) else marks


def _as_frame(mark: Piece) -> _Frame | None:
    if mark.width < _THINNESS * mark.pen or mark.height < 4 * mark.pen:
        return None
    if mark.width < 2 * mark.height and mark.area < 1.2 * mark.pen * (mark.width + mark.height):
        return None  # Too little ink for four sides.
    turn, size = _levelling(mark)
    mask = (cv2.warpAffine(mark.ink, turn, size) > 63).view(np.uint8)  # Or fine lines break.
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _GAP)

    def put_back(lines: Pixels) -> Pixels:
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        back = cv2.warpAffine(255 * lines, turn, (mark.width, mark.height), flags=flags)
        return ((back > 0) & (mark.ink > 127)).view(np.uint8)

    width, height = size
    level = spans.across(mask)
    rows = spans.count(level) - 1
    if rows == 0 and width > 2 * height:
        return _as_comb(mark, put_back(level))
    if rows < 1 or height < _ROOM * mark.pen * rows:
        return None
    # Also without what sticks out, since a hand draws some lines longer than others.
    upright = spans.across(cv2.transpose(mask))
    upright |= spans.across(cv2.transpose(mask & hull_of(level)))
    if spans.count(upright) < 2:
        return None
    return _Frame(mark, _off(put_back(level | upright.T), mark), height / rows)


def _levelling(mark: Piece) -> tuple[np.ndarray, list[int]]:
    """The turn that makes its long edges level or upright, and its size after that."""
    outlines, _ = cv2.findContours(mark.ink >> 7, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    corners = [cv2.approxPolyDP(outline, 2, True).reshape(-1, 2) for outline in outlines]
    edges = np.concatenate([np.roll(points, 1, axis=0) - points for points in corners]) @ [1, 1j]
    # Four times an angle is the same for all four sides of a box.
    degrees = np.angle(np.abs(edges) ** 2 @ np.exp(4j * np.angle(edges)), deg=True) / 4
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    turned = np.concatenate(corners) @ turn[:, :2].T
    turn[:, 2] = 2 - np.floor(turned.min(axis=0))
    return turn, (np.ptp(turned, axis=0).astype(int) + 5).tolist()


def _as_comb(mark: Piece, line: Pixels) -> _Frame | None:
    """A line with a tooth at each end, and more of that height between them."""
    pen = pen_width(255 * line)
    rest = _off(line, mark, longer_than=3 * pen)
    ends = [it for it in rest if min(it.left - mark.left, mark.right - it.right) < 3 * pen]
    if len(ends) < 2:
        return None
    tooth = min(ends, key=lambda piece: piece.area)
    teeth = [it for it in rest if it.height < 1.3 * tooth.height and it.width < it.height / 2]
    if len(teeth) < 3 or tooth not in teeth:
        return None
    return _Frame(mark, [it for it in rest if it not in teeth], tooth.height, is_comb=True)


def _off(lines: Pixels, mark: Piece, longer_than: float | None = None) -> list[Piece]:
    # Where a line is fatter than elsewhere, a stroke lies along it.
    side = round(pen_width(255 * lines) + 2) | 1
    fatter = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    mask = (mark.ink > 127).view(np.uint8)
    strokes = cv2.morphologyEx(mask, cv2.MORPH_OPEN, fatter, borderValue=0)
    rest = mark.ink * ((cv2.dilate(lines, None) == 0) | (strokes > 0))
    pieces = connected(Piece(rest, mark.left, mark.top), bridge=side) or []
    return [piece for piece in pieces if piece.size > (longer_than or 4 * mark.pen)]
