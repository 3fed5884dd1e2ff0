"""MNIST's digits as strokes, to be written again with other pens.

Without them a net can tell the two sources apart by their ink, and then judges every pen drawing
by the generated shapes alone.
"""

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from zoo.mnist import SIDE, Examples, Floats, Pixels
from zoo.pen import hand
from zoo.reading.normalise import BOX, lean, pen_width
from zoo.strokes import Stroke

_ENLARGED = 3
_NEIGHBOURS = 20
_FATTEST = 2.9  # In MNIST's pixels. A fatter pen fills in loops, and its middle line misleads.


def retraced(examples: Examples, copies: int, seed: int, bend: bool = False) -> Examples:
    """The examples that can be traced, narrower or wider and with any pen.

    Each has `copies` on average, and more if its shape is rare: that is where new writers differ.
    `bend` puts them out of shape as generated digits are, which suits a net for other writers.
    """
    rng = np.random.default_rng([seed, 1])
    drawings = [_traced(image) for image in examples.images]
    traceable = np.array([bool(drawing) for drawing in drawings])
    images, labels = [], []
    for label in np.unique(examples.labels[traceable]):
        members = np.flatnonzero(traceable & (examples.labels == label))
        for member in rng.choice(
            members, copies * len(members), p=_rarity(examples.images[members])
        ):
            width = np.exp(rng.normal(-0.08, 0.15))
            drawing = [stroke * [width, 1] for stroke in drawings[member]]
            images.append(hand.inked(hand.bent(drawing, rng) if bend else drawing, rng))
            labels.append(label)
    return Examples(np.array(images, np.uint8).reshape(-1, SIDE, SIDE), np.array(labels, np.uint8))


def _rarity(images: Pixels) -> NDArray[np.float64]:
    """Shares that grow with each image's distance from those most like it, slant aside."""
    shapes = np.array([_upright_and_blurred(image) for image in images])
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
    neighbour = min(_NEIGHBOURS, len(shapes) - 1)
    distances = np.partition(1.001 - shapes @ shapes.T, neighbour)[:, neighbour].astype(float)
    weights = np.minimum(distances / np.median(distances), 5) ** 2
    return weights / weights.sum()


def _upright_and_blurred(image: Pixels) -> Floats:
    slant = lean(image)
    shear = np.array([[1, slant, -slant * SIDE / 2], [0, 1, 0]])
    upright = cv2.warpAffine(image.astype("f"), shear, (SIDE, SIDE))
    return cv2.GaussianBlur(upright, (0, 0), 1)[::2, ::2].ravel()


def _traced(image: Pixels) -> list[Stroke]:
    """Strokes about one unit high along the middle of the ink, or none if that is too fat."""
    large = cv2.resize(image, None, fx=_ENLARGED, fy=_ENLARGED, interpolation=cv2.INTER_CUBIC)
    if pen_width(large) > _FATTEST * _ENLARGED:
        return []
    middle = skeletonize(large > 140).view(np.uint8)
    contours, _ = cv2.findContours(middle, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    closed = (np.vstack([contour[:, 0], contour[:1, 0]]) for contour in contours)
    return [points / (BOX * _ENLARGED) for points in closed if len(points) > 7]
