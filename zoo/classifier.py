"""A trained model in a runtime, ready to score MNIST images and to read pictures."""

import numpy as np
from numpy.typing import ArrayLike

from zoo import registry, runtimes
from zoo.errors import UsageError
from zoo.files import PathLike
from zoo.mnist import DIGITS, SIDE, Floats
from zoo.reading.decode import Picture, as_bytes
from zoo.reading.finder import Found, find_digits
from zoo.reading.result import Digit, Reading
from zoo.sources import Source

_REFUSE = 0.3  # A part is not read if it is more likely than this to be no digit.


class Classifier:
    """`model` is a variant's name, a run's folder or a `.keras` file. Threads may share one."""

    def __init__(self, model: PathLike | Source | None = None, runtime: str | None = None) -> None:
        self.source = Source.find(registry.DEFAULT if model is None else model)
        self.runtime = runtime or runtimes.DEFAULT
        self._run = runtimes.start(self.source, self.runtime)

    def probabilities(self, images: ArrayLike) -> Floats:
        """From uint8 `(N, 28, 28)`, as MNIST stores them, to `(N, 10)`."""
        images = np.asarray(images)
        if images.shape[1:] != (SIDE, SIDE):
            if images.shape[1:] != (SIDE, SIDE, 1) and images.shape != (0,):
                raise UsageError(
                    f"probabilities takes images of shape (N, 28, 28), not {images.shape}. "
                    "For one picture of any size, use read."
                )
            images = images.reshape(-1, SIDE, SIDE)
        return self._run(as_bytes(images))[:, :DIGITS]

    def read(self, picture: Picture) -> Reading:
        """Read the digits in a path, a PIL image or an array."""
        return self.read_found(find_digits(picture))

    def read_found(self, found: Found) -> Reading:
        """Read what `find_digits` found, so that several variants can share that work."""
        if not found.parts:
            return Reading("", [], found.note)
        digits = []
        for part in found.parts:
            scores = self._run(part.image[None])[0]
            doubt = float(scores[DIGITS]) if len(scores) > DIGITS else None
            refused = part.is_point or (not found.untouched and (doubt or 0) > _REFUSE)
            value = None if refused else int(scores[:DIGITS].argmax())
            digits.append(Digit(value, scores[:DIGITS], part.box, part.image, part.row, doubt))
        return Reading.of(digits)
