"""A simulated hand: it follows a style, never twice in the same way."""

import functools
import re

import cv2
import numpy as np
from numpy.typing import NDArray

from zoo import strokes
from zoo.mnist import Pixels
from zoo.pen.styles import DIGIT_STYLES
from zoo.reading.normalise import normalise
from zoo.strokes import Stroke

Rng = np.random.Generator
_ENDINGS = ["hook"] * 2 + ["overshoot", "short"] + ["clean"] * 8
_CORNERS = ["round"] * 4 + ["loop"] + ["sharp"] * 9
_NUMBER = re.compile(r"-?\d+")
_STEP = 0.04  # Between the points of a stroke that is smoothed.
_SIZE = 72  # Pixels at which a drawing is inked, before it is normalised like any other.


def digit(value: int, rng: Rng) -> list[Stroke]:
    styles = DIGIT_STYLES[value]
    drawing = follow(styles[rng.integers(len(styles))], rng)
    if value == 1 and _has_level_head(drawing):  # Bent so far that anyone would read a 7.
        return digit(value, rng)
    drawing = [_with_loose_end(_with_loose_end(part[::-1], rng)[::-1], rng) for part in drawing]
    if rng.random() < 0.2:  # The pen is not lifted between strokes.
        drawing = [np.vstack(drawing)]
    if rng.random() < 0.35:
        reach = rng.uniform(0.02, 0.13)
        drawing = [_flowing(stroke, reach) for stroke in drawing]
    return drawing


def follow(style: str, rng: Rng) -> list[Stroke]:
    """Strokes about one unit high, slanted, stretched and bent by chance."""
    path = re.sub(r"\((.*?)\)", lambda found: _between(found[1].split("|"), rng), style)
    care = rng.uniform(0.01, 0.04)
    drawn = []
    for number, text in enumerate(path.split(";")):
        points, corners = _turns(*_parsed(text), rng)
        if number:  # A later stroke is placed, sized and tilted with less care than it is shaped.
            middle = points.mean(axis=0)
            askew = np.eye(2) + rng.normal(0, 0.1, (2, 2))
            points = (points - middle) @ askew + middle + rng.normal(0, care, 2)
        drawn.append(spline(corners) @ (points + rng.normal(0, care, points.shape)))
    return bent([_hurried(stroke, rng) for stroke in drawn], rng)


def inked(drawing: list[Stroke], rng: Rng, pen_scale: float = 1) -> Pixels:
    """The 28x28 image of a drawing, made with a pen of any width, or with a mouse."""
    drawing = strokes.fitted(drawing, _SIZE)
    if rng.random() < 0.3:
        drawing = [_wobbly(stroke, rng) for stroke in drawing]
    if rng.random() < 0.08:
        drawing = _with_gap(drawing, rng)
    pen = _SIZE * pen_scale * np.exp(rng.uniform(np.log(0.03), np.log(0.17)))
    margin = int(pen) + 6
    side = _SIZE + 2 * margin
    return normalise(strokes.draw([stroke + margin for stroke in drawing], side, side, pen))


def _has_level_head(drawing: list[Stroke]) -> bool:
    first = strokes.fitted(drawing, 1, axis=1)[0]
    run, fall = first[np.argmax(first[:, 0] - 2 * first[:, 1])] - first[0]
    return bool(run > 0.18 and -fall < run * np.tan(np.radians(24)))


def _with_loose_end(stroke: Stroke, rng: Rng) -> Stroke:
    """A pen hooks as it lands or leaves, overshoots, or stops short."""
    heading = stroke[-1] - stroke[-3]
    angle = np.arctan2(heading[1], heading[0])
    match _one_of(_ENDINGS, rng):
        case "hook":
            angle, length = (
                angle + rng.choice([-1, 1]) * rng.uniform(1, 2.9),
                rng.uniform(0.04, 0.15),
            )
        case "overshoot":
            length = rng.uniform(0.05, 0.2)
        case "short" if len(stroke) > 18:
            return stroke[: -rng.integers(1, 4)]
        case _:
            return stroke
    return np.vstack([stroke, stroke[-1] + length * np.array([np.cos(angle), np.sin(angle)])])


def _one_of(choices: list[str], rng: Rng) -> str:
    return choices[rng.integers(len(choices))]


def _between(choices: list[str], rng: Rng) -> str:
    """One of the choices or, where two have as many points, anything from one to the other."""
    first, second = _one_of(choices, rng), _one_of(choices, rng)
    here, there = _NUMBER.findall(first), _NUMBER.findall(second)
    if len(here) != len(there):
        return first
    share = rng.uniform(-0.3, 0.5)
    blend = (f"{int(a) + share * (int(b) - int(a)):.0f}" for a, b in zip(here, there, strict=True))
    return _NUMBER.sub(lambda _: next(blend), first)


def _parsed(text: str) -> tuple[Stroke, list[bool]]:
    """A stroke's points, and which of them are corners."""
    points = np.array(_NUMBER.findall(text), float).reshape(-1, 2) / 100
    return points, [word.endswith("!") for word in text.split()]


def _turns(points: Stroke, corners: list[bool], rng: Rng) -> tuple[Stroke, tuple[bool, ...]]:
    """A quick hand rounds a corner off, or swings past it in a small loop."""
    path = [(points[0], False)]
    for before, point, after, is_corner in zip(
        points, points[1:], points[2:], corners[1:], strict=False
    ):
        manner = _one_of(_CORNERS, rng) if is_corner else "smooth"
        if manner in ("smooth", "sharp"):
            path.append((point, is_corner))
            continue
        reach = rng.uniform(0.02, 0.09)
        back, on = (
            step * min(0.4, reach / (np.hypot(*step) + 1e-9))
            for step in (before - point, after - point)
        )
        around = (
            (point + back, point + on)
            if manner == "round"
            else (point - back, point - back - on, point - on)
        )
        path += [(place, False) for place in around]
    places, marks = zip(*path, (points[-1], False), strict=True)
    return np.array(places), marks


@functools.lru_cache(4096)
def spline(corners: tuple[bool, ...]) -> NDArray[np.float64]:
    """Catmull-Rom weights, six samples a span, for points of which some are corners."""
    t = np.linspace(0, 1, 6, endpoint=False)[:, None]
    unit = np.eye(len(corners))
    spans = []
    for n in range(len(corners) - 1):
        chord = unit[n + 1] - unit[n]
        leaving = chord if n == 0 or corners[n] else (unit[n + 1] - unit[n - 1]) / 2
        last = n + 2 == len(corners) or corners[n + 1]
        arriving = chord if last else (unit[n + 2] - unit[n]) / 2
        ease = t * t * (3 - 2 * t)
        spans.append(unit[n] + ease * chord + t * (1 - t) * ((1 - t) * leaving - t * arriving))
    return np.vstack([*spans, unit[-1:]])


def _hurried(stroke: Stroke, rng: Rng) -> Stroke:
    """The pen's speed and heading drift, so loops and tails grow or shrink and miss their marks."""
    steps = np.diff(stroke, axis=0) @ [1, 1j]
    travelled = np.cumsum(np.abs(steps))
    knots = np.arange(0, travelled[-1] + 0.6, 0.6)
    drift = rng.uniform(0, 0.35) * (rng.standard_normal((len(knots), 2)) @ [1, 0.4j])
    error = np.cumsum(steps * (np.exp(np.interp(travelled, knots, drift)) - 1))
    # The writer watches the pen, and makes up for much of the error on the way.
    error = np.append(0, error - 0.6 * error[-1] * travelled / (travelled[-1] + 1e-9))
    error -= error.mean()
    return stroke + np.column_stack([error.real, error.imag])


def _flowing(stroke: Stroke, reach: float) -> Stroke:
    """A fluent hand averages its path over `reach`: corners soften, and small loops close up."""
    travelled = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    places = np.linspace(0, travelled[-1], max(8, int(travelled[-1] / _STEP)))
    even = np.column_stack([np.interp(places, travelled, axis) for axis in stroke.T])
    margin = int(3 * reach / _STEP) + 1
    # Mirrored through its ends, so that those stay where they are.
    longer = np.pad(even, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    return cv2.GaussianBlur(longer, (1, 2 * margin + 1), 0, sigmaY=reach / _STEP)[margin:-margin]


def bent(drawing: list[Stroke], rng: Rng) -> list[Stroke]:
    points = np.concatenate(drawing)
    points = points - (points.min(0) + points.max(0)) / 2
    x, y = points.T
    # Top-heavy or bottom-heavy, wider at one end, and bowed.
    taper, heavy, bow = rng.normal(0, (0.28, 0.3, 0.12)).clip(-0.7, 0.7)
    points = np.column_stack([x * (1 + taper * y) + bow * y * y, y + heavy * y * y])
    waves = np.sin(points @ rng.normal(0, 3.5, (2, 3)) + rng.uniform(0, 2 * np.pi, 3))
    points += waves @ rng.normal(0, 0.02, (3, 2))
    stretch, slant, tilt = (
        np.exp(rng.normal(-0.02, 0.21)),
        rng.normal(-0.1, 0.19),
        rng.normal(0, 0.07),
    )
    points = points @ np.array([[stretch, tilt], [slant, 1]])
    return np.split(points, np.cumsum([len(stroke) for stroke in drawing])[:-1])


def _wobbly(stroke: Stroke, rng: Rng) -> Stroke:
    """As a mouse draws: straight runs between few samples, each a little off."""
    samples = np.vstack([stroke[: -1 : rng.integers(1, 4)], stroke[-1:]])
    return samples + rng.normal(0, rng.uniform(0.3, 1.3), samples.shape)


def _with_gap(drawing: list[Stroke], rng: Rng) -> list[Stroke]:
    first, *rest = drawing
    if len(first) < 20:
        return drawing
    at = rng.integers(3, len(first) - 6)
    return [first[:at], first[at + rng.integers(1, 3) :], *rest]
