"""Making a digit look as MNIST's do: fitted in 20x20, with its centre of mass in the middle."""

import cv2
import numpy as np

from zoo.mnist import SIDE, Pixels

BOX = 20
_WORK = 4 * BOX  # Strokes are thickened at this size, where that is cheap and still smooth.
_THINNEST = 1.8  # In pixels of the result. Few of MNIST's strokes are thinner.


def pen_width(ink: Pixels) -> float:
    """The mean width of the strokes: twice their area over their outline."""
    mask = cv2.copyMakeBorder((ink > 127).view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    steps = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1])
    # A staircase is longer than the line that it follows, by 4 / pi on average.
    return max(1.0, 2 * np.count_nonzero(mask) / max(1.0, steps * np.pi / 4))


def lean(ink: Pixels) -> float:
    """How far the ink leans to the right, in width for height."""
    moments = cv2.moments(ink)
    return -moments["mu11"] / (moments["mu02"] + 1)


def normalise(ink: Pixels) -> Pixels:
    """One digit's ink, light on black and of any size, as a 28x28 image."""
    digit = np.zeros((SIDE, SIDE), np.uint8)
    ink = _cropped(ink)
    if not ink.size:
        return digit
    width = pen_width(ink) * _WORK / max(ink.shape)
    ink = _fitted(ink, _WORK)
    if width < 1:  # Shrinking has made a hairline faint.
        ink = cv2.convertScaleAbs(ink, alpha=1 / width)
    if (grow := round((_THINNEST * _WORK / BOX - width) / 2)) > 0:
        ink = cv2.copyMakeBorder(ink, grow, grow, grow, grow, cv2.BORDER_CONSTANT)
        ink = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * grow + 1,) * 2))
    ink = _fitted(ink, BOX)
    if not ink.any():
        return digit
    ink = cv2.convertScaleAbs(ink, alpha=255 / int(ink.max()))
    top, left = (
        min(max(round(SIDE / 2 - centre), 0), SIDE - size)
        for centre, size in zip(_centre_of_mass(ink), ink.shape, strict=True)
    )
    digit[top : top + ink.shape[0], left : left + ink.shape[1]] = ink
    return digit


def is_normalised(ink: Pixels) -> bool:
    """Whether this could be one of MNIST's own images, which are read untouched."""
    if ink.shape != (SIDE, SIDE):
        return False
    fits = BOX - 4 <= max(_cropped(ink).shape) <= BOX
    return fits and all(abs(centre - SIDE / 2) < 1 for centre in _centre_of_mass(ink))


def _cropped(ink: Pixels) -> Pixels:
    left, top, width, height = cv2.boundingRect((ink > 63).view(np.uint8))
    return ink[top : top + height, left : left + width]


def _fitted(ink: Pixels, side: int) -> Pixels:
    scale = side / max(ink.shape)
    size = [max(1, round(length * scale)) for length in ink.shape[::-1]]
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def _centre_of_mass(ink: Pixels) -> tuple[float, float]:
    moments = cv2.moments(ink)
    return moments["m01"] / moments["m00"], moments["m10"] / moments["m00"]
