"""Generated handwriting: the styles that MNIST lacks, and things that are not digits."""

import numpy as np

from zoo.mnist import DIGITS, SIDE, Examples
from zoo.pen import hand
from zoo.pen.scribbles import scribble

NOT_A_DIGIT = DIGITS


def generated(digits: int, scribbles: int, seed: int) -> Examples:
    """Digits and scribbles, inked with the same pens so that a net cannot tell them by the pen."""
    rng = np.random.default_rng(seed)
    labels = np.append(np.arange(digits) % DIGITS, [NOT_A_DIGIT] * scribbles).astype(np.uint8)
    images = np.empty((len(labels), SIDE, SIDE), np.uint8)
    for n, label in enumerate(labels):
        drawing = scribble(rng) if label == NOT_A_DIGIT else hand.digit(int(label), rng)
        images[n] = hand.inked(drawing, rng)
    return Examples(images, labels)
