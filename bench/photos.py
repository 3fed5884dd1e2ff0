"""Made-up photos of MNIST's test digits on generated paper, to test the finding of ink."""

import itertools
from collections.abc import Iterator

import cv2
import numpy as np

from zoo import mnist, strokes
from zoo.mnist import Floats, Pixels

Rng = np.random.Generator
_FINE = 4
SCENES = (
    "plain", "shadow", "coloured", "ruled", "squared", "specks", "show-through", "ballpoint",
    "pencil", "chalk", "small", "filling", "on-a-desk", "pencil-on-ruled",
)  # fmt: skip


def photos(count: int, seed: int = 0) -> Iterator[tuple[str, Pixels]]:
    """Names that start with the label, and RGB pixels, going through the scenes in turn."""
    images, labels = mnist.test_set()
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        index, scene = rng.integers(len(labels)), SCENES[number % len(SCENES)]
        yield f"{labels[index]}_{scene}_{number}", photo(images[index], scene, rng)


def photo(digit: Pixels, scene: str, rng: Rng) -> Pixels:
    height, width = (int(side) for side in rng.integers(500, 1000, 2))
    share = {"small": (0.08, 0.14), "filling": (0.93, 1), "on-a-desk": (0.2, 0.4)}.get(
        scene, (0.25, 0.6)
    )
    thin = scene in ("ballpoint", "pencil", "pencil-on-ruled") or rng.random() < 0.4
    ink = _placed(digit, (height, width), rng.uniform(*share), thin, rng, scene == "on-a-desk")
    paper = np.full(3, rng.uniform(0.65, 0.98)) * rng.uniform(0.94, 1, 3)
    colour = (
        np.array([(0.1, 0.1, 0.12), (0.12, 0.18, 0.55), (0.7, 0.12, 0.12)][rng.integers(3)]) * paper
    )
    if scene == "coloured":
        paper, colour = rng.permutation([0.95, rng.uniform(0.6, 0.9), 0.5]), colour * 0.6
    elif scene == "chalk":
        paper, colour = np.array([0.12, rng.uniform(0.12, 0.3), 0.14]), np.full(3, 0.9)
    elif "pencil" in scene:
        colour = paper * rng.uniform(0.45, 0.62)
    if scene == "chalk" or "pencil" in scene:
        ink *= (0.9 + 0.2 * _clouds(ink.shape, 2, rng)).clip(0, 1)

    picture = np.full((height, width, 3), paper, "f")
    if scene == "show-through":
        for other in mnist.calibration_images()[rng.integers(500, size=3)]:
            ghost = cv2.GaussianBlur(
                _placed(other[:, ::-1], ink.shape, 0.4, True, rng), (0, 0), 2.5
            )
            _paint(picture, ghost * 0.2, colour)
    if "ruled" in scene or scene == "squared":
        tint = paper * [(0.6, 0.72, 0.92), (0.72, 0.72, 0.72)][rng.integers(2)]
        _paint(picture, _ruling(ink.shape, scene == "squared", rng), tint)
    if scene == "specks":
        specks = np.zeros_like(ink)
        for x, y in rng.integers((width, height), size=(25, 2)).tolist():
            cv2.circle(specks, (x, y), int(rng.integers(1, 4)), rng.uniform(0.3, 1), -1)
        _paint(picture, specks, colour)
    _paint(picture, ink, colour)
    if scene == "on-a-desk":
        corners = (
            np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * 0.8 + 0.1 + rng.normal(0, 0.04, (4, 2))
        )
        desk = cv2.fillPoly(np.ones_like(ink), [(corners * (width, height)).astype(np.int32)], 0)
        _paint(picture, desk, np.array([0.5, 0.35, 0.2]) * rng.uniform(0.3, 1.2))
    picture *= _light(ink.shape, scene == "shadow", rng)[..., None]
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.1))
    picture += rng.uniform(0.004, 0.02) * rng.standard_normal((height, width, 1), "f")
    return (255 * picture.clip(0, 1)).astype(np.uint8)


def _placed(
    digit: Pixels, shape: tuple[int, ...], share: float, thin: bool, rng: Rng, central: bool = False
) -> Floats:
    left, top, width, height = cv2.boundingRect(digit)
    scale = share * min(shape) / max(width, height)
    large = cv2.resize(digit, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    if thin:
        outlines, _ = cv2.findContours(_skeleton(digit), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        lines = [scale / _FINE * outline[:, 0] for outline in outlines]
        large = strokes.draw(lines, len(large), len(large), rng.uniform(2, 5))
    mask = (large > 100).view(np.uint8)
    left, top, width, height = cv2.boundingRect(mask)
    mask = mask[top : top + height, left : left + width][: shape[0], : shape[1]]
    room = np.subtract(shape, mask.shape)
    top, left = (room * rng.uniform(*((0.4, 0.6) if central else (0.1, 0.9)), 2)).astype(int)
    ink = np.zeros(shape, "f")
    ink[top : top + len(mask), left : left + mask.shape[1]] = mask
    return ink


def _skeleton(digit: Pixels) -> Pixels:
    """The middle line of each stroke, on a finer grid."""
    fine = cv2.resize(digit, None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_CUBIC)
    mask = np.where(cv2.GaussianBlur(fine, (0, 0), 2) > 100, 255, 0).astype(np.uint8)
    edge = np.array([[-1, -1, -1], [0, 1, 0], [1, 1, 1]])
    corner = np.array([[0, -1, -1], [1, 1, -1], [0, 1, 0]])
    for _ in range(4 * _FINE):
        for turns, pattern in itertools.product(range(4), (edge, corner)):
            mask &= ~cv2.morphologyEx(mask, cv2.MORPH_HITMISS, np.rot90(pattern, turns).copy())
    for _ in range(_FINE + 2):  # Thinning leaves short spurs.
        mask[cv2.filter2D(mask // 255, -1, np.ones((3, 3))) < 3] = 0
    return mask


def _paint(picture: Floats, cover: Floats, colour: np.ndarray) -> None:
    picture += cover[..., None] * (colour.astype("f") - picture)


def _clouds(shape: tuple[int, ...], grain: float, rng: Rng) -> Floats:
    coarse = rng.standard_normal([max(2, round(side / grain)) for side in shape], "f")
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _ruling(shape: tuple[int, ...], squared: bool, rng: Rng) -> Floats:
    y, x = np.indices(shape, "f")
    tilt, pitch, width = (
        rng.normal(0, 0.05),
        min(shape) * rng.uniform(0.08, 0.3),
        rng.uniform(1, 2.2),
    )
    directions = [y + tilt * x, x - tilt * y][: 1 + squared]
    return np.max([(width - np.abs(d % pitch - pitch / 2)).clip(0, 1) for d in directions], axis=0)


def _light(shape: tuple[int, ...], shadow: bool, rng: Rng) -> Floats:
    light = 0.9 + 0.06 * _clouds(shape, 350, rng)
    if shadow:
        y, x = np.indices(shape, "f") / max(shape) - 0.4
        angle, softness = rng.uniform(0, 2 * np.pi), rng.uniform(0.005, 0.1)
        beyond = (x * np.cos(angle) + y * np.sin(angle) + rng.normal(0, 0.1)) / softness
        light *= 1 - rng.uniform(0.3, 0.55) * (0.5 + 0.5 * np.tanh(beyond))
    return light.astype("f")
