"""Generated handwriting: the styles that MNIST lacks, and things that are not one digit."""

import numpy as np

from zoo import strokes
from zoo.mnist import DIGITS, NOT_A_DIGIT, SEVERAL, SIDE, Examples, Pixels
from zoo.pen import hand
from zoo.pen.numbers import several_digits
from zoo.pen.scribbles import scribble

# More of the digits whose styles MNIST most lacks. Its 7s would otherwise claim every flagged 1.
_DIGIT_MIX = [*range(DIGITS), 1, 1, 4, 7, 8, 9]
_OTHER_MIX = [NOT_A_DIGIT, SEVERAL]


def generated(digits: int, scribbles: int, seed: int) -> Examples:
    """Digits and scribbles, inked with the same pens so that a net cannot tell them by the pen."""
    rng = np.random.default_rng(seed)
    labels = np.append(np.resize(_DIGIT_MIX, digits), np.resize(_OTHER_MIX, scribbles))
    images = np.empty((len(labels), SIDE, SIDE), np.uint8)
    for n, label in enumerate(labels.tolist()):
        images[n] = _written(label, rng)
    return Examples(images, labels.astype(np.uint8))


def _written(label: int, rng: hand.Rng) -> Pixels:
    if label == SEVERAL:
        drawing = several_digits(rng)  # Each is one unit high, and the pen suits that.
        return hand.inked(drawing, rng, pen_scale=1 / max(1, *strokes.extent(drawing)))
    return hand.inked(scribble(rng) if label == NOT_A_DIGIT else hand.digit(label, rng), rng)
