"""Boosting by filtering (Drucker, Schapire and Simard), as LeNet-4 was boosted."""

import re

import keras
import numpy as np

from zoo import mnist
from zoo.distortion import distort
from zoo.errors import ZooError
from zoo.mnist import Examples
from zoo.recipe import Recipe

_MOST_PASSES = 100


def members(model: keras.Model) -> list[keras.Model]:
    """The nets that a boosted model sums; none for any other model."""
    ends = [layer for layer in model.layers if re.fullmatch(r"net\d_logits", layer.name)]
    return [keras.Model(model.inputs[0], layer.output) for layer in ends]


def hard_examples(
    earlier: list[keras.Model], examples: Examples, recipe: Recipe, seed: int, wanted: int
) -> Examples:
    """Distorted examples for the next net.

    After one net: as many that it reads wrong as right. After two: those on which they disagree.
    """
    from zoo.runtimes import fast  # Millions of images are sifted, and Keras is 15 times slower.

    readers = [fast.session_for(net) for net in earlier]
    rng = np.random.default_rng([seed, len(earlier)])
    kept: list[Examples] = []
    for _ in range(_MOST_PASSES):
        seen = Examples(distort(examples.images, recipe, rng), examples.labels)
        answers = [read(seen.images).argmax(1) for read in readers]
        if len(earlier) == 1:
            wrong = rng.permutation(np.flatnonzero(answers[0] != seen.labels))
            right = rng.permutation(np.flatnonzero(answers[0] == seen.labels))
            picks = np.concatenate([wrong[: len(right)], right[: len(wrong)]])
        else:
            picks = np.flatnonzero(answers[0] != answers[1])
        kept.append(seen.take(picks))
        if sum(len(part.labels) for part in kept) >= wanted:
            break
    found = mnist.joined(*kept)
    if not len(found.labels):
        raise ZooError("Boosting found no hard examples. Raise shift, scale, squeeze or shear.")
    return found
