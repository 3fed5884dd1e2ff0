"""Where the ink makes no clear digits, other ways to see it are tried, and kept only if they do."""

import statistics
from collections.abc import Callable

import cv2
import numpy as np

from zoo.mnist import Floats, Pixels
from zoo.reading import layout, paper
from zoo.reading.ink import find_ink, in_photo
from zoo.reading.pieces import Row, connected, trimmed, without_signs

Scores = Callable[[Pixels], Floats]

_CLEAR, _SURE = 0.5, 0.7
_FAT = 1 / 30  # Of the picture. A 1 that is wider may be a shadow.
_QUICK_PIXELS = 2_000_000  # A second look at more is taken at half the size.
_GAPS = (0.5, 1, 1.5, 2, 3, 4.5)  # In widths of the pen.
_LONGEST_BIT = 9  # Likewise.
_FEWEST_BITS, _MOST_BITS = 4, 600


def rows_of_digits(pixels: Pixels, ground: Pixels | None, scores: Scores) -> list[Row]:
    """`ground` is the picture's `flat_ground`."""
    ink = find_ink(pixels, ground)
    rows = layout.rows_of_digits(ink, scores)
    pieces = without_signs(rows)
    fat = _FAT * np.sqrt(ink.size)
    clear = sum(it.certainty > _CLEAR and (it.value != 1 or it.pen < fat) for it in pieces)
    is_read = 0 < clear == len(pieces)
    if is_read and clear == sum(map(len, rows)):  # A sign may be one of a dotted stroke's dots.
        return rows
    if not is_read and ground is None and paper.has_shadow(pixels):
        unshaded = _ink_under_shadows(pixels)
        if not clear and trimmed(unshaded).size < fat:
            return []
        found = _sure_rows(unshaded, scores)
        if len(without_signs(found)) >= max(1, clear):  # A digit at the frame is no shadow.
            return found
    return _with_gaps_closed(ink, scores) or rows


def _ink_under_shadows(pixels: Pixels) -> Pixels:
    size = pixels.shape[1::-1]
    if size[0] * size[1] > _QUICK_PIXELS:
        pixels = cv2.pyrDown(pixels)
    return cv2.resize(in_photo(pixels, is_shaded=True), size)


def _sure_rows(ink: Pixels, scores: Scores) -> list[Row]:
    try:
        rows = layout.rows_of_digits(ink, scores)
    except layout.TooManyMarksError:
        return []
    pieces = without_signs(rows)
    return rows if pieces and all(piece.certainty > _SURE for piece in pieces) else []


def _with_gaps_closed(ink: Pixels, scores: Scores) -> list[Row]:
    """For strokes that are all in bits: dashes, or the dots that a child traces over."""
    whole = trimmed(ink)
    bits = (connected(whole, most=_MOST_BITS) or []) if whole.ink.size else []
    if len(bits) < _FEWEST_BITS:
        return []
    longest = max(bit.size for bit in bits)
    pen = np.median([min(2 * bit.pen, bit.width, bit.height) for bit in bits])
    if longest > _LONGEST_BIT * pen:
        return []
    ways = {}
    for bridge in (round(gap * pen) for gap in _GAPS):
        joined = connected(whole, bridge) or []
        are_short = longest < 0.6 * np.median([piece.height for piece in joined])
        if are_short and len(joined) not in ways:
            rows = _sure_rows(cv2.dilate(ink, np.ones((bridge + 1,) * 2, np.uint8)), scores)
            values = [piece.value for piece in without_signs(rows)]
            # A row of punched holes would be a 1.
            ways[len(joined)] = rows if len(values) <= len(joined) and set(values) != {1} else []
    return min(filter(None, ways.values()), key=_doubt, default=[])


def _doubt(rows: list[Row]) -> float:
    return statistics.fmean(piece.doubt for piece in without_signs(rows))
