"""Several digits in one drawing. Knowing these is how the reader knows what to cut apart."""

import numpy as np

from zoo import strokes
from zoo.mnist import DIGITS
from zoo.pen import hand
from zoo.pen.hand import Rng
from zoo.strokes import Stroke

_LENGTHS = [2] * 14 + [3] * 4 + [4, 5]


def several_digits(rng: Rng) -> list[Stroke]:
    """Side by side, apart, touching or joined up, or else one above the other."""
    drawing = last = _any_digit(rng.uniform(0.8, 1), rng)
    if rng.random() < 0.08:  # Well apart, since stacked rings are an 8.
        offset = rng.uniform(-0.15, 0.15), 1.15 + rng.exponential(0.12)
        return drawing + [stroke + offset for stroke in _any_digit(rng.uniform(0.5, 1), rng)]
    crowded = rng.random() < 0.75
    miscut = crowded and rng.random() < 0.5
    for _ in range(1 if miscut else _LENGTHS[rng.integers(len(_LENGTHS))] - 1):
        small = not crowded and rng.random() < 0.25
        height = rng.uniform(0.4, 0.7) if small else rng.uniform(0.8, 1)
        top = rng.uniform(0, 1 - height) + rng.normal(0, 0.05)
        digit = [stroke + np.array([0, top]) for stroke in _any_digit(height, rng)]
        # A small or thin digit that touched would pass for a stroke of its neighbour.
        gap = 0.14 if small or _is_thin(digit) or _is_thin(last) else 0.01
        before, after = np.concatenate(drawing), np.concatenate(digit)
        if crowded:
            left = _first_touch(before, after) + gap + rng.uniform(0, 0.1)
        else:
            left = before[:, 0].max() + gap + rng.exponential(0.12)
        last = [stroke + np.array([left, 0]) for stroke in digit]
        if miscut:
            return _miscut(drawing, last, rng)
        if not crowded and rng.random() < 0.4:  # The pen runs on from one digit to the next.
            drawing = [*drawing, np.array([drawing[-1][-1], last[0][0]])]
        drawing = drawing + last
    return drawing


def _miscut(first: list[Stroke], second: list[Stroke], rng: Rng) -> list[Stroke]:
    """What a cut in the wrong place leaves: a digit and some of the next, or some of each."""
    rightwards = np.array([1, rng.uniform(-0.15, 0.5)])
    which = rng.integers(5)
    if which <= 2:
        first = _some_of(first, rightwards, rng)
    if which >= 2:
        second = _some_of(second, -rightwards, rng)
    return first + second


def _some_of(digit: list[Stroke], towards: Stroke, rng: Rng) -> list[Stroke]:
    least = np.quantile(np.concatenate(digit) @ towards, rng.uniform(0.25, 0.7))
    kept = []
    for stroke in digit:
        runs = np.split(stroke, np.flatnonzero(np.diff(stroke @ towards > least)) + 1)
        kept += [run for run in runs if run[0] @ towards > least]
    return kept


def _any_digit(height: float, rng: Rng) -> list[Stroke]:
    return strokes.fitted(hand.digit(int(rng.integers(DIGITS)), rng), height, axis=1)


def _is_thin(digit: list[Stroke]) -> bool:
    """Whatever its slant."""
    return bool(np.linalg.eigvalsh(np.cov(np.concatenate(digit).T))[0] < 0.07**2)


def _first_touch(before: Stroke, after: Stroke) -> float:
    """How far to the right `after` stands when, sliding in from there, it meets `before`."""
    across, down = (before[:, None] - after).T
    return float(np.max(across - 10 * np.maximum(np.abs(down) - 0.04, 0)))
