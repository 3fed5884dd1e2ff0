"""Writing a few pixels tall, as in a thumbnail. Its loops fill in unless it is enlarged first."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import layout
from zoo.reading.ink import find_ink, flat_ground
from zoo.reading.paper import box_of
from zoo.reading.pieces import Row, connected, trimmed
from zoo.runtimes.runner import Session

_TINY = range(5, 24)  # Heights of the tallest mark, in pixels.
_ZOOM = 4
_MARGIN = 24  # Enough paper to be taken for the ground.
_MOST_PIXELS = 4_000_000


def rows_of_digits(pixels: Pixels, ink: Pixels, scores: Session) -> list[Row]:
    """No rows unless all of the picture's `ink` is tiny."""
    if not (whole := trimmed(ink)).ink.size:
        return []
    box = box_of(ink > 127, _MARGIN)
    zoom = min(_ZOOM, int(np.sqrt(_MOST_PIXELS / ink[box].size)))
    marks = (connected(whole, most=layout.MOST_MARKS) or []) if zoom > 1 else []
    if max((mark.height for mark in marks), default=0) not in _TINY:
        return []
    large = cv2.resize(pixels[box], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LANCZOS4)
    large = cv2.addWeighted(large, 2, cv2.GaussianBlur(large, (0, 0), zoom), -1, 0)  # Sharpened.
    rows = layout.rows_if_any(find_ink(large, flat_ground(large)), scores)
    if any(piece.height > zoom * _TINY.stop for row in rows for piece in row):
        return []  # The marks were the dots or dashes of larger digits.
    return [[piece.scaled(1 / zoom, box[1].start, box[0].start) for piece in row] for row in rows]
