"""What reading an image gives."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from zoo.mnist import Floats, Pixels

_UNSURE = 0.2  # The note names a runner-up that has this share of the winner's probability.
_MOST_NOTES = 3


@dataclass(frozen=True, eq=False)
class Digit:
    value: int | None  # None for a part that could not be read.
    probabilities: Floats  # Of 0 to 9, if it is a digit at all.
    box: tuple[int, int, int, int]  # Left, top, right, bottom, in pixels of the upright image.
    image: Pixels = field(repr=False)  # The 28x28 that was read.
    row: int = 0
    not_a_digit: float | None = None  # Only from a model with that class.

    def doubt(self) -> str:
        first, second = np.argsort(-self.probabilities)[:2]
        if self.value is None or self.probabilities[second] < _UNSURE * self.probabilities[first]:
            return ""
        odds = [f"{digit} ({self.probabilities[digit]:.0%})" for digit in (first, second)]
        return f"between {odds[0]} and {odds[1]}"


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    digits: list[Digit]
    note: str

    @classmethod
    def of(cls, digits: list[Digit], signs: list[Digit], crowded: bool, note: str) -> "Reading":
        """`signs` are those of the unread parts that are known to be punctuation.

        `crowded` says that an unread part looks like digits that could not be cut apart.
        """
        unread = [digit for digit in digits if digit.value is None]
        advice = " If it is several digits, leave room between them." if crowded else ""
        if _mostly_unread([digit for digit in digits if digit not in signs]):
            return cls("", digits, f"That is not a digit.{advice}")
        rows: dict[int, str] = {}
        for digit in digits:
            rows[digit.row] = rows.get(digit.row, "") + (
                "?" if digit.value is None else str(digit.value)
            )
        notes = [note] if note else []
        if unread:
            notes.append(f"A part marked ? could not be read.{advice}")
        for place, digit in enumerate(digits, 1):
            if doubt := digit.doubt():
                notes.append(f"Unsure {doubt}{f' in place {place}' if len(digits) > 1 else ''}.")
        return cls("\n".join(rows.values()), digits, " ".join(notes[:_MOST_NOTES]))

    @property
    def confidence(self) -> float:
        """The chance that every digit is the one that it looks most like."""
        return float(np.prod([digit.probabilities.max() for digit in self.digits]))

    def as_json(self) -> dict[str, Any]:
        """What `predict --json` prints, less the file's name."""
        digits = [
            {
                "value": digit.value,
                "row": digit.row,
                "box": list(digit.box),
                "probabilities": [round(float(p), 5) for p in digit.probabilities],
                "not_a_digit": None if digit.not_a_digit is None else round(digit.not_a_digit, 5),
            }
            for digit in self.digits
        ]
        return {"text": self.text, "note": self.note, "digits": digits}


def _mostly_unread(parts: list[Digit]) -> bool:
    """Where as many are read as unread, the larger decide."""
    unread = [part for part in parts if part.value is None]
    return (2 * len(unread), 2 * _area(unread)) >= (len(parts), _area(parts))


def _area(digits: list[Digit]) -> int:
    return sum((d.box[2] - d.box[0]) * (d.box[3] - d.box[1]) for d in digits)
