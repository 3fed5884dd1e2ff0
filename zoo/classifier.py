"""A trained model in a runtime, ready to score MNIST images and to read pictures."""

import numpy as np
from numpy.typing import ArrayLike

from zoo import registry, runtimes
from zoo.errors import UsageError
from zoo.files import PathLike
from zoo.mnist import DIGITS, SEVERAL, SIDE, Floats
from zoo.reading.decode import Picture, as_bytes
from zoo.reading.finder import Found, Part, find_digits
from zoo.reading.result import Digit, Reading
from zoo.sources import Source

# A part is not read if its chance of being no digit is higher than this. Among parts that are
# clearly digits, it is far more likely to be one too.
_REFUSE, _REFUSE_IN_A_NUMBER, _CLEAR = 0.4, 0.85, 0.02
# What is several digits has mostly been cut apart by now, so it is far rarer than in training.
_SEVERAL_ODDS = 0.04


class Classifier:
    """`model` is a variant's name, a run's folder or a `.keras` file. Threads may share one."""

    def __init__(self, model: PathLike | Source | None = None, runtime: str | None = None) -> None:
        self.source = Source.find(registry.DEFAULT if model is None else model)
        self.runtime = runtime or runtimes.DEFAULT
        self._run = runtimes.start(self.source, self.runtime)
        self._is_judge = self.source == Source.find(registry.DEFAULT)
        self._is_judge &= self.runtime == runtimes.DEFAULT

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
        scores = list(map(self._scores, found.parts))
        doubts = [_not_a_digit(row) if len(row) > DIGITS else None for row in scores]
        in_a_number = sum((doubt or 0) < _CLEAR for doubt in doubts) > max(1, len(doubts) / 2)
        limit = 1 if found.untouched else _REFUSE_IN_A_NUMBER if in_a_number else _REFUSE
        digits, crowded = [], False
        for part, row, doubt in zip(found.parts, scores, doubts, strict=True):
            value = None if part.is_sign or (doubt or 0) > limit else int(row[:DIGITS].argmax())
            digits.append(Digit(value, row[:DIGITS], part.box, part.image, part.row, doubt))
            crowded |= value is None and float(row[SEVERAL:].sum()) > 0.5
        signs = [digit for digit, part in zip(digits, found.parts, strict=True) if part.is_sign]
        return Reading.of(digits, signs, crowded, found.note)

    def _scores(self, part: Part) -> Floats:
        if self._is_judge and part.judged is not None:
            return part.judged
        return self._run(part.image[None])[0]


def _not_a_digit(scores: Floats) -> float:
    discount = (1 - _SEVERAL_ODDS) * scores[SEVERAL:].sum()
    return min(1.0, float((scores[DIGITS:].sum() - discount) / (1 - discount)))
