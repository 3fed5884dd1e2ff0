"""The one way in which inference is timed: from uint8 images in to probabilities out."""

import itertools
import time
from collections.abc import Callable

import numpy as np

from zoo import mnist
from zoo.mnist import Floats, Pixels

Call = Callable[[], object]


def workload(run: Callable[[Pixels], Floats], count: int) -> Call:
    """A call that runs `count` test images, and other ones each time."""
    images = mnist.test_set().images
    if count > len(images) // 2:
        images = np.resize(images, (count + len(images) // 2, *images.shape[1:]))
    starts = np.random.default_rng(0).integers(len(images) - count + 1, size=1000)
    inputs = itertools.cycle([images[start : start + count] for start in starts])
    return lambda: run(next(inputs))


def timed(
    call: Call, seconds: float, least: int = 1, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The time of each call, for `seconds` in all and for at least `least` calls."""
    times: list[float] = []
    after = clock()
    deadline = after + seconds
    while len(times) < least or after < deadline:
        before = clock()
        call()
        after = clock()
        times.append(after - before)
    return times


def spread(rounds: list[float]) -> float:
    """The range of the middle half of the rounds, as a share of their median."""
    low, middle, high = np.percentile(rounds, [25, 50, 75])
    return float((high - low) / middle)
