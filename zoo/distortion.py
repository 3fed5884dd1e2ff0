"""Random distortions of many digits at once."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from zoo.mnist import SIDE, Floats, Pixels
from zoo.recipe import Recipe

# OpenCV addresses a source image with 16 bits, which limits how many digits go in one call.
_DIGITS_PER_CALL = 512
_KNOTS = 5  # An elastic field is this many random values a side, smoothly enlarged.
_SMOOTH = cv2.resize(np.eye(_KNOTS, dtype="f"), (_KNOTS, SIDE), interpolation=cv2.INTER_CUBIC)
_OFFSETS = np.arange(SIDE, dtype="f") - (SIDE - 1) / 2


def distort(images: Pixels, recipe: Recipe, rng: np.random.Generator) -> Pixels:
    """Shift, scale, squeeze, shear, rotate and bend each image, within the recipe's limits."""
    limits = (recipe.shift, recipe.scale, recipe.squeeze, recipe.shear, recipe.rotate)
    if not any(limits) and not recipe.elastic:
        return images
    count = len(images)

    def draw(limit: float) -> Floats:
        return rng.uniform(-limit, limit, count).astype("f")

    scale, squeeze, shear = 1 + draw(recipe.scale), 1 + draw(recipe.squeeze), draw(recipe.shear)
    angle = np.radians(draw(recipe.rotate))
    cos, sin = np.cos(angle), np.sin(angle)
    wide, tall = scale * squeeze, scale / squeeze
    matrices = np.array(
        [
            [wide * cos, wide * (shear * cos - sin), draw(recipe.shift)],
            [tall * sin, tall * (shear * sin + cos), draw(recipe.shift)],
        ]
    ).transpose(2, 0, 1)
    bends = None
    if recipe.elastic:
        bends = recipe.elastic * rng.standard_normal((count, 2, _KNOTS, _KNOTS), "f")
    return warp(images, matrices, bends)


def warp(images: Pixels, matrices: Floats, bends: Floats | None = None) -> Pixels:
    """Resample each image at `matrix @ (x, y, 1)` plus its bend, measured from the centre."""
    warped = np.empty_like(images)
    for start in range(0, len(images), _DIGITS_PER_CALL):
        part = slice(start, start + _DIGITS_PER_CALL)
        matrix = matrices[part, :, :, None, None].astype("f")
        across = matrix[:, :, 0] * _OFFSETS + matrix[:, :, 2] + (SIDE - 1) / 2
        at = across + matrix[:, :, 1] * _OFFSETS[:, None]
        if bends is not None:
            at += _SMOOTH @ bends[part] @ _SMOOTH.T
        # The digits lie in one tall image, with a blank row between neighbours.
        tall = np.pad(images[part], ((0, 0), (1, 1), (0, 0)))
        tops = np.arange(len(tall), dtype="f")[:, None, None] * (SIDE + 2) + 1
        x, y = at[:, 0], at[:, 1].clip(-1, SIDE) + tops
        flat = (tall.reshape(-1, SIDE), x.reshape(-1, SIDE), y.reshape(-1, SIDE))
        warped[part] = cv2.remap(*flat, cv2.INTER_LINEAR).reshape(-1, SIDE, SIDE)
    return warped


def moved(images: Pixels, right: ArrayLike, down: ArrayLike, degrees: ArrayLike) -> Pixels:
    """Turned clockwise about the centre, then shifted. Each amount is for all, or for each."""
    x, y, angle = (np.broadcast_to(a, len(images)) for a in (right, down, np.radians(degrees)))
    cos, sin = np.cos(angle), np.sin(angle)
    inverse = np.array([[cos, sin, -cos * x - sin * y], [-sin, cos, sin * x - cos * y]])
    return warp(images, inverse.transpose(2, 0, 1))


def noisy(images: Pixels, deviation: float, rng: np.random.Generator) -> Pixels:
    """With Gaussian noise, whose deviation is a share of the full range."""
    noise = 255 * deviation * rng.standard_normal(images.shape, "f")
    return np.rint(images + noise).clip(0, 255).astype(np.uint8)
