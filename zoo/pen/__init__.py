"""Generated handwriting: the styles that MNIST lacks, and things that are not digits."""

import numpy as np

from zoo.mnist import DIGITS, SIDE, Examples
from zoo.pen import hand
from zoo.pen.scribbles import scribble

NOT_A_DIGIT = DIGITS
# More of the digits whose styles MNIST most lacks. Its 7s would otherwise claim every flagged 1.
_MIX = [*range(DIGITS), 1, 1, 4, 7, 8, 9]


def generated(digits: int, scribbles: int, seed: int) -> Examples:
    """Digits and scribbles, inked with the same pens so that a net cannot tell them by the pen."""
    rng = np.random.default_rng(seed)
    labels = np.append(np.resize(_MIX, digits), [NOT_A_DIGIT] * scribbles).astype(np.uint8)
    images = np.empty((len(labels), SIDE, SIDE), np.uint8)
    for n, label in enumerate(labels):
        drawing = scribble(rng) if label == NOT_A_DIGIT else hand.digit(int(label), rng)
        images[n] = hand.inked(drawing, rng)
    return Examples(images, labels)
