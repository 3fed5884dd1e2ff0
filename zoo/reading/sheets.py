"""A picture within the picture: a photo with margins, a slip on a scanner, a plot of a digit."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading.paper import FAINTEST, box_of


def sheet_in(mask: np.ndarray, pixels: Pixels) -> tuple[slice, slice] | None:
    """The box of `mask`, if that is a sheet with something on it rather than a stroke."""
    if (body := _body(mask)) is None:
        return None
    box = box_of(body)
    shorter, longer = sorted(body[box].shape)
    if shorter < 16 or longer > 12 * shorter:
        return None
    if not _is_written_on(body[box], pixels[box]):
        return None
    return box_of(body, margin=-2)


def fades_out(contrast: Pixels) -> bool:
    """A sheet ends sharply. A bold digit that is blurred or enlarged grows fainter to its rim."""
    mask = (contrast > FAINTEST).view(np.uint8)
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    depth = cv2.distanceTransform(cv2.fillPoly(mask, outlines, 1), cv2.DIST_C, 3)
    rim = max(2, round(float(np.sqrt(np.count_nonzero(depth))) / 40))
    outer, inner = contrast[depth == rim], contrast[depth == 3 * rim]
    return bool(inner.size and np.median(outer) < 0.7 * np.median(inner))


def _body(mask: np.ndarray) -> Pixels | None:
    """The mask without fine marks, such as a plot's ticks and labels, if most of it is left."""
    whole = np.count_nonzero(mask)
    if whole < 0.4 * np.prod(cv2.boundingRect(mask.view(np.uint8))[2:]):
        return None
    fine = np.ones((max(5, min(mask.shape) // 60) | 1,) * 2, np.uint8)
    body = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, fine)
    return body if np.count_nonzero(body) >= 0.9 * whole else None


def _is_written_on(body: Pixels, pixels: Pixels) -> bool:
    height, width = body.shape
    if (share := np.count_nonzero(body) / body.size) < 0.65:
        return False
    inner = slice(height // 7, height - height // 7), slice(width // 7, width - width // 7)
    # Strokes side by side, as in a bold 0, leave far more of the background between them.
    is_whole = np.mean(body[inner]) >= 0.8
    outlines, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if max(map(cv2.contourArea, outlines)) > 0.96 * (width - 1) * (height - 1):
        # What is on a true rectangle may be of the background's colour, as in a plot of MNIST.
        return bool(is_whole or width > 0.8 * height) and _is_varied(pixels[inner])
    if not is_whole or share <= 0.72 or height >= 2 * width:
        return False
    # A stroke's colour varies at its rim alone, but for a blurred 1, which is all rim.
    core = cv2.erode(body[inner], np.ones((5, 5), np.uint8)).view(bool)
    return _is_varied(pixels[inner][core][None])


def _is_varied(pixels: Pixels) -> bool:
    return bool(pixels.size and np.ptp(pixels, axis=(0, 1)).max() >= 2 * FAINTEST)
