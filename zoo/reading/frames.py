"""Taking away the boxes that forms print around a postcode or an amount."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading.grouping import Judge, grouped
from zoo.reading.normalise import pen_width
from zoo.reading.pieces import Piece, connected, mostly_digits

_SQUARENESS = 0.93  # The share of its rectangle that a box's outline holds. An oval has 0.79.
_THINNESS = 12  # A box's shorter side, in widths of its line, at least.
_SURE = 0.9


def unframed(marks: list[Piece], judge: Judge) -> list[Piece]:
    """The marks without their boxes, if what those hold is digits: a window is not a form."""
    boxes = {mark: rest for mark in marks if (rest := _off_the_lines(mark)) is not None}
    if not boxes:
        return marks
    free = [mark for mark in marks if mark not in boxes]
    free += [piece for rest in boxes.values() for piece in rest]
    held = [
        mark
        for mark in free
        if any(min(mark.overlaps(box)) > 0.8 and box.height < 5 * mark.size for box in boxes)
    ]
    return free if mostly_digits(grouped(held, judge), _SURE) else marks


def _off_the_lines(mark: Piece) -> list[Piece] | None:
    """If the mark is a box, or a row of boxes: the strokes that touch it."""
    if min(mark.width, mark.height) < _THINNESS * mark.pen:
        return None
    mask = (mark.ink > 127).view(np.uint8)
    outline = _outline(mask)
    if cv2.contourArea(outline) < 0.6 * cv2.contourArea(cv2.convexHull(outline)):
        return None
    # Strokes that stray over the line are no part of the box's shape.
    solid = cv2.fillPoly(np.zeros_like(mask), [outline], 1)
    stray = np.ones((min(mask.shape) // 5 | 1,) * 2, np.uint8)
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, stray, borderValue=0)
    if not solid.any():
        return None
    shape = _outline(solid)
    centre, (width, height), degrees = cv2.minAreaRect(shape)
    if cv2.contourArea(shape) <= _SQUARENESS * max(width * height, cv2.contourArea(outline)):
        return None

    y, x = np.nonzero(mask)
    upright = (x + 1j * y - complex(*centre)) * np.exp(-1j * np.radians(degrees)) / mark.pen
    on_line = np.zeros(len(x), bool)
    sides = (upright.imag, upright.real, height, width), (upright.real, upright.imag, width, height)
    for across, along, apart, length in sides:
        straight = _in_full_rows(across, along, length / mark.pen)
        if not straight.any() or np.ptp(across[straight]) < 0.9 * apart / mark.pen:
            return None  # Opposite sides must both be ruled.
        on_line |= straight
    lines = np.zeros_like(mask)
    lines[y[on_line], x[on_line]] = 255
    # Where a line is fatter than elsewhere, a stroke lies along it.
    fatter = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(pen_width(lines) + 2) | 1,) * 2)
    strokes = cv2.morphologyEx(mask, cv2.MORPH_OPEN, fatter, borderValue=0)
    rest = mark.ink * ((cv2.dilate(lines, None) == 0) | (strokes > 0))
    pieces = connected(Piece(rest, mark.left, mark.top), bridge=len(fatter)) or []
    return [piece for piece in pieces if piece.size > 4 * mark.pen]


def _outline(mask: Pixels) -> np.ndarray:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return max(contours, key=cv2.contourArea)


def _in_full_rows(rows: np.ndarray, columns: np.ndarray, length: float) -> np.ndarray:
    """Which points lie on a line of this length. The unit is the line's width."""
    rows, columns = ((at - at.min()).astype(int) for at in (rows, columns))
    cells = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    cells[rows, columns] = 1
    full: np.ndarray = cv2.dilate(cells, np.ones((3, 1), np.uint8)).sum(axis=1) > 0.95 * length
    return full[rows]
