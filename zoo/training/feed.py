"""The examples that a run sees.

Each batch follows from the seed and the step alone, so a resumed run sees what the unbroken one
would have seen.
"""

import functools
from collections.abc import Iterator

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from zoo import mnist
from zoo.distortion import distort
from zoo.mnist import SIDE, Examples
from zoo.recipe import Recipe

_CHUNK = 4096  # Examples prepared in one go: Python's cost is then paid once for many steps.
_ORDER, _DISTORTION = range(2)


def split(recipe: Recipe, seed: int) -> tuple[Examples, Examples | None]:
    """The training and validation examples. "first" holds out 5,000 of 60,000, "last" 6,000."""
    everything = mnist.training_set()
    count = len(everything.labels)
    held = np.zeros(count, bool)
    if recipe.holdout == "first":
        held[: count // 12] = True
    elif recipe.holdout == "last":
        held[count - count // 10 :] = True
    training = everything.take(~held)
    parts = [training]
    if recipe.pen_digits or recipe.scribbles:
        from zoo.pen import generated

        # MNIST is repeated so that there is about one of its digits to two that are generated.
        parts *= max(1, round(recipe.pen_digits / 2 / len(training.labels)))
        parts.append(generated(recipe.pen_digits, recipe.scribbles, seed))
    if recipe.tracings:
        from zoo.pen.tracing import retraced  # Its scikit-image is slow to import.

        parts.append(retraced(training, recipe.tracings, seed, bend=recipe.pen_digits > 0))
    if len(parts) > 1:
        training = mnist.joined(*parts)
    return training, everything.take(held) if held.any() else None


def batches(
    examples: Examples, recipe: Recipe, seed: tuple[int, ...], first_step: int, last_step: int
) -> tf.data.Dataset:
    """The batches for the steps after `first_step`, up to `last_step`."""
    count = len(examples.labels)
    steps_per_chunk = max(1, _CHUNK // recipe.batch)
    size = steps_per_chunk * recipe.batch

    @functools.lru_cache(2)
    def order(epoch: int) -> NDArray[np.intp]:
        return np.random.default_rng([*seed, _ORDER, epoch]).permutation(count)

    def chunks() -> Iterator[tuple[mnist.Pixels, NDArray[np.uint8]]]:
        for chunk in range(first_step // steps_per_chunk, -(-last_step // steps_per_chunk)):
            epochs, places = np.divmod(chunk * size + np.arange(size), count)
            picks = [order(int(epoch))[places[epochs == epoch]] for epoch in np.unique(epochs)]
            images, labels = examples.take(np.concatenate(picks))
            rng = np.random.default_rng([*seed, _DISTORTION, chunk])
            # The examples are in random order, so the first few are as good a choice as any.
            steps_left = last_step - chunk * steps_per_chunk
            distorted = round(size * steps_left / max(steps_left, recipe.taper * last_step))
            images[:distorted] = distort(images[:distorted], recipe, rng)
            yield images.reshape(-1, recipe.batch, SIDE, SIDE, 1), labels.reshape(-1, recipe.batch)

    signature = (
        tf.TensorSpec((steps_per_chunk, recipe.batch, SIDE, SIDE, 1), tf.uint8),
        tf.TensorSpec((steps_per_chunk, recipe.batch), tf.uint8),
    )
    return (
        tf.data.Dataset.from_generator(chunks, output_signature=signature)
        .map(lambda images, labels: (tf.cast(images, tf.float32) / 255, tf.cast(labels, tf.int32)))
        .prefetch(1)
        .unbatch()
        .skip(first_step % steps_per_chunk)
        .take(last_step - first_step)
    )
