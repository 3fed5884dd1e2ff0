"""MNIST's digits as strokes, to be written again with other pens.

Without them a net can tell the two sources apart by their ink, and then judges every pen drawing
by the generated shapes alone.
"""

import cv2
import numpy as np
from skimage.morphology import skeletonize

from zoo.mnist import SIDE, Examples, Pixels
from zoo.pen import hand
from zoo.reading.normalise import BOX, pen_width
from zoo.strokes import Stroke

_ENLARGED = 3
_FATTEST = 2.9  # In MNIST's pixels. A fatter pen fills in loops, and its middle line misleads.


def retraced(examples: Examples, copies: int, seed: int) -> Examples:
    """Each example that can be traced, `copies` times: narrower or wider, and with any pen."""
    rng = np.random.default_rng([seed, 1])
    images, labels = [], []
    for image, label in zip(*examples, strict=True):
        drawing = _traced(image)
        for width in np.exp(rng.normal(-0.08, 0.15, copies)) if drawing else ():
            images.append(hand.inked([stroke * [width, 1] for stroke in drawing], rng))
            labels.append(label)
    return Examples(np.array(images, np.uint8).reshape(-1, SIDE, SIDE), np.array(labels, np.uint8))


def _traced(image: Pixels) -> list[Stroke]:
    """Strokes about one unit high along the middle of the ink, or none if that is too fat."""
    large = cv2.resize(image, None, fx=_ENLARGED, fy=_ENLARGED, interpolation=cv2.INTER_CUBIC)
    if pen_width(large) > _FATTEST * _ENLARGED:
        return []
    middle = skeletonize(large > 140).view(np.uint8)
    contours, _ = cv2.findContours(middle, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    closed = (np.vstack([contour[:, 0], contour[:1, 0]]) for contour in contours)
    return [points / (BOX * _ENLARGED) for points in closed if len(points) > 7]
