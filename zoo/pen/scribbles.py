"""Drawings that hold no digit: pictures, signs and scrawls."""

from collections.abc import Callable

import cv2
import numpy as np

from zoo import strokes
from zoo.pen import hand
from zoo.pen.hand import Rng
from zoo.pen.styles import NUMBER_SIGN_STYLES, SIGN_STYLES
from zoo.strokes import Stroke

Drawing = list[Stroke]


def scribble(rng: Rng) -> Drawing:
    kinds: dict[Callable[[Rng], Drawing], float] = {
        _picture: 0.37,
        _sign: 0.17,
        _number_sign: 0.16,
        _silhouette: 0.14,
        _scrawl: 0.07,
        _pattern: 0.09,
    }
    return list(kinds)[rng.choice(len(kinds), p=list(kinds.values()))](rng)


def _silhouette(rng: Rng) -> Drawing:
    """The outline of a few fat limbs and lumps, as of a boot, a key or an animal."""
    shape = np.zeros((96, 96), np.uint8)
    joint = np.array([48, 48])
    for _ in range(rng.integers(2, 6)):
        end = rng.integers(14, 82, 2)
        cv2.line(shape, joint.tolist(), end.tolist(), 1, int(rng.integers(8, 28)))
        joint = end if rng.random() < 0.4 else (joint + end) // 2
    contours, _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if cv2.contourArea(contours[0]) > 0.8 * cv2.contourArea(cv2.convexHull(contours[0])):
        return _silhouette(rng)  # With no dent in it, it would be a fair 0.
    points = cv2.approxPolyDP(contours[0], rng.uniform(0.8, 3), closed=True)[:, 0].astype(float)
    return [np.vstack([points, points[:1]])]


def _sign(rng: Rng) -> Drawing:
    return hand.follow(SIGN_STYLES[rng.integers(len(SIGN_STYLES))], rng)


def _number_sign(rng: Rng) -> Drawing:
    return hand.follow(str(rng.choice(list(NUMBER_SIGN_STYLES.values()))), rng)


def _scrawl(rng: Rng) -> Drawing:
    count = rng.integers(9, 26)
    corners = tuple(rng.random(count) < rng.choice([0, 0.3, 1]))
    return [hand.spline(corners) @ (rng.random((count, 2)) * [np.exp(rng.normal(0.2, 0.4)), 1])]


def _pattern(rng: Rng) -> Drawing:
    """Zigzags, waves, spirals, flowers, suns and grids."""
    count = int(rng.integers(3, 9))
    t = np.linspace(0, 1, 12 * count)
    match rng.integers(5):
        case 0:
            teeth = np.arange(2.0 * count)
            drawing: Drawing = [np.column_stack([teeth * rng.uniform(0.1, 0.6), teeth % 2])]
        case 1:
            drawing = [_ring(t * count, 1) + np.outer(t, [count * rng.uniform(1, 4), 0])]
        case 2:
            drawing = [_ring(t * rng.uniform(2.3, 4), t)]
        case 3:
            drawing = [_ring(t, 1 + rng.uniform(0.4, 2) * np.abs(np.sin((count + 1) * np.pi * t)))]
        case _:
            inner = rng.uniform(0, 0.6)
            turns = np.arange(count + 2) / (count + 2)
            rays = [_ring(np.array([turn, turn]), np.array([inner, 1])) for turn in turns]
            drawing = [_ring(t, inner), *rays]
    return _turned([stroke + rng.normal(0, 0.03, stroke.shape) for stroke in drawing], rng, 0.25)


def _picture(rng: Rng) -> Drawing:
    """A body, with limbs, windows or stripes in it and on it."""
    body = _outline(rng) * [np.exp(rng.normal(0.15, 0.5)), 1]
    drawing = [body]
    size = strokes.extent(drawing)
    wide = size[0] > 2.2 * size[1]
    for _ in range(rng.integers(0 if wide else 2, rng.choice([4, 7]))):
        edge = body[rng.integers(len(body))]
        match rng.integers(5):
            case 0:
                drawing.append(np.array([edge, edge * rng.uniform(1.4, 2) + rng.normal(0, 0.2, 2)]))
            case 1:
                drawing.append(np.array([edge, body[rng.integers(len(body))]]))
            case 2:
                drawing.append(_outline(rng) * rng.uniform(0.08, 0.5) + edge * rng.uniform(0, 0.6))
            case 3:
                drawing.append(
                    _outline(rng) * rng.uniform(0.15, 0.6, 2) + edge * rng.uniform(1, 1.4)
                )
            case _:
                part = strokes.fitted(_pattern(rng), rng.uniform(0.6, 1.6))
                drawing += [
                    stroke - strokes.extent(part) / 2 + edge * rng.random() for stroke in part
                ]
    return _turned(drawing, rng, 0.12)


def _outline(rng: Rng) -> Stroke:
    """A closed shape of radius about one: a box, a polygon or a blob."""
    if rng.random() < 0.35:
        points = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) + rng.normal(0, 0.1, (4, 2))
        corners = np.ones(5, bool)
    else:
        count = rng.integers(3, 13)
        turns = (np.arange(count) + rng.normal(0, 0.15, count)) / count + rng.random()
        points = _ring(turns, np.exp(rng.normal(0, rng.uniform(0, 0.4), count)))
        corners = rng.random(count + 1) < rng.choice([0, 0.4, 1])
    return hand.spline(tuple(corners)) @ np.vstack([points, points[:1]])


def _ring(turns: Stroke, radius: Stroke | float) -> Stroke:
    angles = 2 * np.pi * turns
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _turned(drawing: Drawing, rng: Rng, deviation: float) -> Drawing:
    angle = rng.normal(0, deviation)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return [stroke @ turn for stroke in drawing]
