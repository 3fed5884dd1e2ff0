"""Accuracy on test images that are shifted, turned, noisy, blurred, thinner or thicker."""

import functools
from collections.abc import Callable

import cv2
import numpy as np

from zoo import distortion, mnist
from zoo.mnist import SIDE, Floats, Pixels


def accuracies(probabilities: Callable[[Pixels], Floats]) -> dict[str, float]:
    labels = mnist.test_set().labels
    return {
        name: float(np.mean(probabilities(images).argmax(axis=1) == labels))
        for name, images in _spoiled().items()
    }


@functools.cache
def _spoiled() -> dict[str, Pixels]:
    images = mnist.test_set().images
    rng = np.random.default_rng(0)
    direction = rng.uniform(0, 2 * np.pi, len(images))
    side = rng.choice([-1, 1], len(images))
    tall = np.pad(images, ((0, 0), (2, 2), (0, 0))).reshape(-1, SIDE)
    two = np.ones((2, 2), np.uint8)

    def apart(filtered: Pixels) -> Pixels:
        return np.ascontiguousarray(filtered.reshape(len(images), -1, SIDE)[:, 2:-2])

    return {
        "shift": distortion.moved(images, 3 * np.cos(direction), 3 * np.sin(direction), 0),
        "rotation": distortion.moved(images, 0, 0, 25 * side),
        "noise": distortion.noisy(images, 0.25, rng),
        "blur": apart(cv2.GaussianBlur(tall, (5, 5), 1.3)),
        "thinner": apart(cv2.erode(tall, two)),
        "thicker": apart(cv2.dilate(tall, np.ones((3, 3), np.uint8))),
    }
