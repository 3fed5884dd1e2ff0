"""Where the ink makes no clear digits, other ways to see it are tried, and kept only if they do."""

import statistics

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import layout, loupe, paper
from zoo.reading.ink import find_ink, in_photo, quickly
from zoo.reading.pieces import Piece, Row, connected, mostly_digits, trimmed, without_signs
from zoo.runtimes.runner import Session

_CLEAR, _SURE, _CERTAIN, _PLAIN = 0.5, 0.7, 0.9, 0.98
_FAT = 1 / 30  # Of the picture. A 1 that is wider may be a shadow.
_GAPS = (0.5, 1, 1.5, 2, 3, 4.5)  # In widths of the pen.
_LONGEST_BIT = 9  # Likewise.
_FEWEST_BITS, _MOST_BITS = 4, 600


def rows_of_digits(pixels: Pixels, ground: Pixels | None, scores: Session) -> list[Row]:
    """`ground` is the picture's `flat_ground`."""
    ink = find_ink(pixels, ground)
    rows = layout.rows_of_digits(ink, scores)
    pieces = [piece for row in rows for piece in row]
    if ground is None and (unshaded := _under_shadows(pixels, ink, pieces, scores)) is not None:
        return unshaded
    is_plain = pieces and all(piece.certainty > _PLAIN for piece in pieces)
    if not is_plain and (enlarged := _enlarged(pixels, ink, ground is None, scores)):
        return enlarged
    if pieces and all(_is_clear(piece, ink) for piece in pieces):
        return rows
    return _with_gaps_closed(ink, scores) or rows


def _under_shadows(
    pixels: Pixels, ink: Pixels, pieces: list[Piece], scores: Session
) -> list[Row] | None:
    """The rows without the shadows that passed for ink. None if the first look's `pieces` stand."""
    clear = sum(_is_clear(piece, ink) for piece in pieces)
    is_read = bool(pieces) and clear == len(without_signs([pieces]))
    # What reaches in from the frame is dropped, and with it the digits that it touches.
    if (is_read and not _is_much_dropped(pieces, ink)) or not paper.has_shadow(pixels):
        return None
    unshaded = quickly(lambda photo: in_photo(photo, is_shaded=True), pixels)
    is_close_up = any(it.value == 1 and it.height > 0.8 * len(ink) for it in pieces)
    if not (clear or is_close_up) and trimmed(unshaded).size < len(ink) / 25:
        return []  # There is nothing but the shadow.
    found = _sure_rows(unshaded, scores, _SURE)
    fewest = clear + 1 if is_read else max(1, clear)  # No digit may be lost.
    return found if len(without_signs(found)) >= fewest else None


def _enlarged(pixels: Pixels, ink: Pixels, is_photo: bool, scores: Session) -> list[Row]:
    rows = loupe.rows_of_digits(pixels, ink, scores)
    digits = without_signs(rows)
    may_be_dust = len(digits) == 1 and digits[0].value in (0, 1) and digits[0].size < len(ink) / 20
    return rows if mostly_digits(digits, _SURE) and not (is_photo and may_be_dust) else []


def _is_much_dropped(pieces: list[Piece], ink: Pixels) -> bool:
    return bool(sum(piece.area for piece in pieces) < 0.7 * np.count_nonzero(ink > 127))


def _is_clear(piece: Piece, ink: Pixels) -> bool:
    may_be_shadow = piece.value == 1 and piece.pen > _FAT * np.sqrt(ink.size)
    return piece.certainty > _CLEAR and not (piece.is_sign or may_be_shadow)


def _sure_rows(ink: Pixels, scores: Session, sure: float) -> list[Row]:
    rows = layout.rows_if_any(ink, scores)
    pieces = without_signs(rows)
    return rows if pieces and all(piece.certainty > sure for piece in pieces) else []


def _with_gaps_closed(ink: Pixels, scores: Session) -> list[Row]:
    """For strokes that are all in bits: dashes, or the dots that a child traces over."""
    whole = trimmed(ink)
    bits = (connected(whole, most=_MOST_BITS) or []) if whole.ink.size else []
    if len(bits) < _FEWEST_BITS:
        return []
    longest = max(bit.size for bit in bits)
    pen = np.median([min(2 * bit.pen, bit.width, bit.height) for bit in bits])
    if longest > _LONGEST_BIT * pen or not _are_evenly_spaced(bits):
        return []
    ways = {}
    for bridge in (round(gap * pen) for gap in _GAPS):
        joined = connected(whole, bridge) or []
        are_short = longest < 0.6 * np.median([piece.height for piece in joined])
        if are_short and len(joined) not in ways:
            closed = cv2.dilate(ink, np.ones((bridge + 1,) * 2, np.uint8))
            rows = _sure_rows(closed, scores, _CERTAIN)
            values = [piece.value for piece in without_signs(rows)]
            # A row of punched holes would be a 1.
            ways[len(joined)] = rows if len(values) <= len(joined) and set(values) != {1} else []
    return min(filter(None, ways.values()), key=_doubt, default=[])


def _are_evenly_spaced(bits: list[Piece]) -> bool:
    centres = np.array([bit.centre for bit in bits]) @ [1, 1j]
    steps = np.sort(np.abs(centres[:, None] - centres))[:, 1]
    return bool(np.quantile(steps, 0.9) < 1.5 * np.median(steps))


def _doubt(rows: list[Row]) -> float:
    return statistics.fmean(piece.doubt for piece in without_signs(rows))
