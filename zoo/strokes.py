"""Pen strokes, and drawing them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from zoo.mnist import Pixels

Stroke = NDArray[np.float64]  # (points, 2): x to the right, y down.
_SUBPIXEL_BITS = 4


def draw(strokes: Sequence[Stroke], width: int, height: int, pen: float) -> Pixels:
    """Light ink on black, with a round pen."""
    ink = np.zeros((height, width), np.uint8)
    # The last point is repeated so that a stroke of one point leaves a dot.
    lines = [(np.vstack([s, s[-1:]]) * 2**_SUBPIXEL_BITS).astype(np.int32) for s in strokes]
    # OpenCV's smooth edges add about a pixel.
    cv2.polylines(ink, lines, False, 255, max(1, round(pen - 1)), cv2.LINE_AA, _SUBPIXEL_BITS)
    return ink


def fitted(strokes: Sequence[Stroke], size: float, axis: int | None = None) -> list[Stroke]:
    """Moved to the origin and scaled to `size`: along `axis`, or else along the longer side."""
    points = np.concatenate(strokes)
    corner, extents = points.min(0), np.ptp(points, axis=0)
    scale = size / max(extents.max() if axis is None else extents[axis], 1e-9)
    return [(stroke - corner) * scale for stroke in strokes]


def extent(strokes: Sequence[Stroke]) -> NDArray[np.float64]:
    """Width and height."""
    return np.ptp(np.concatenate(strokes), axis=0)
