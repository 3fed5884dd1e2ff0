"""Whether marks lie on something that one could write on. Fur and foliage hold many a digit."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading.paper import slope_of
from zoo.reading.pieces import Piece, Row, mostly_digits, without_signs

_SIDE = 48  # Pixels at which a mark's surroundings are seen.
_SAMPLE = 8
_THUMBNAIL = 100  # In a smaller picture, compression alone makes the ground busy.
_SMOOTH, _BUSY, _BUSY_IF_SURE = 0.08, 0.14, 0.4
_SURE = 0.9


def is_scenery(pixels: Pixels, rows: list[Row]) -> bool:
    """The surer the digits, the busier may be what is around them: a grid, or other digits."""
    if max(pixels.shape) < _THUMBNAIL:
        return False
    pieces = without_signs(rows)
    limit = _BUSY_IF_SURE if mostly_digits(pieces, _SURE) else _BUSY
    sample = pieces[:: 1 + len(pieces) // _SAMPLE]
    return 2 * sum(_busyness(pixels, piece) > limit for piece in sample) > len(sample)


def is_smooth(pixels: Pixels, piece: Piece) -> bool:
    return _busyness(pixels, piece) < _SMOOTH


def _busyness(pixels: Pixels, piece: Piece) -> float:
    """How much the ground around the ink varies from place to place, against the ink's contrast."""
    beside, above = piece.height // 4, piece.width // 4  # The ends of a 1 may be near the desk.
    left, top = max(0, piece.left - beside), max(0, piece.top - above)
    around = pixels[top : piece.bottom + above, left : piece.right + beside]
    shift = np.array([[1.0, 0, piece.left - left], [0, 1, piece.top - top]])
    ink = cv2.warpAffine(piece.ink, shift, around.shape[1::-1])
    size = [max(1, round(side * min(1, _SIDE / piece.size))) for side in ink.shape[::-1]]
    small, small_ink = (cv2.resize(it, size, interpolation=cv2.INTER_AREA) for it in (around, ink))
    is_clear = cv2.dilate(small_ink, None, iterations=2) < 20
    if not is_clear.any():
        return 0
    inked = around[ink > 127]
    inked = inked[:: 1 + len(inked) // 1000] - np.median(small[is_clear], axis=0)
    contrast = np.quantile(np.abs(inked), 0.75, axis=0).max()
    return float(np.median(slope_of(small)[is_clear]) / (contrast + 1))  # Ruling has little say.
