"""Gaps within a stroke, where a ballpoint skipped or a finger lifted."""

import math

import cv2
import numpy as np

from zoo.reading.pieces import Piece

_LONGEST = 0.2  # Of the digit's size.


def is_one_stroke(first: Piece, second: Piece, both: Piece) -> bool:
    """Their ends face each other in a line, and `both`, which is judged, is not two digits."""
    tips = first.closest_points(second)
    gap = math.dist(*tips)
    if gap > _LONGEST * both.size or both.several > 0.05:
        return False
    reach = max(2.5 * both.pen, both.size / 10)
    ends = [
        piece.outline[np.hypot(*(piece.outline - tip).T) < reach]
        for piece, tip in zip((first, second), tips, strict=True)
    ]
    # Each end's middle lies half the reach behind its tip, if it points at the other.
    are_facing = math.dist(*(end.mean(axis=0) for end in ends)) > 0.85 * (gap + reach)
    _, sides, _ = cv2.minAreaRect(np.vstack(ends))
    return are_facing and min(sides) < both.pen + 0.3 * max(sides)
