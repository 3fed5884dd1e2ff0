"""The one way from a picture to the 28x28 images in it, the same for every variant."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from zoo import registry, runtimes
from zoo.mnist import SIDE, Floats, Pixels
from zoo.reading import backdrop, close_up, clutter, layout, second_look, small_print
from zoo.reading.decode import Decoded, Picture, decode
from zoo.reading.ink import flat_ground, without_alpha
from zoo.reading.normalise import is_normalised
from zoo.reading.paper import as_grey
from zoo.reading.pieces import Row
from zoo.runtimes.runner import Runner
from zoo.sources import Source


class Part(NamedTuple):
    image: Pixels
    box: tuple[int, int, int, int]
    row: int
    is_sign: bool = False  # Punctuation, which no variant is asked to read.
    judged: Floats | None = None  # The judge's scores, where it was asked.


@dataclass(frozen=True)
class Found:
    parts: list[Part]
    note: str = ""  # Why there are none, or what was done to find them.
    untouched: bool = False  # The picture was in MNIST's own form.


def find_digits(picture: Picture) -> Found:
    return find_in_pixels(decode(picture))


def find_in_pixels(decoded: Decoded) -> Found:
    pixels, scale = without_alpha(decoded.pixels), decoded.scale
    if (digit := _as_mnist(pixels)) is not None:
        left, top, width, height = cv2.boundingRect((digit > 63).view(np.uint8))
        return Found([Part(digit, (left, top, left + width, top + height), 0)], untouched=True)
    rows, note = _rows_in(pixels)
    written = small_print.without_asides(rows, len(pixels))
    parts = []
    for number, row in enumerate(written):
        for piece in row:
            # Resampling can take a turned or a cut piece a pixel past the frame.
            edges = np.clip(piece.box, 0, pixels.shape[1::-1] * 2).tolist()
            left, top, right, bottom = (round(edge * scale) for edge in edges)
            box = left, top, right, bottom
            parts.append(Part(piece.image, box, number, piece.is_sign, piece.scores))
    if not parts:
        return Found([], note or "No digit was found.")
    notes = [note] if note else []
    if abs((rows[0][0].turn + 180) % 360 - 180) > 45:
        notes.append("The writing is not upright, so it was turned.")
    if len(written) < len(rows):
        notes.append("Small words were left out.")
    return Found(parts, " ".join(notes))


def _rows_in(pixels: Pixels) -> tuple[list[Row], str]:
    """The rows, and a note on why there are none or on what they leave out."""
    ground, note = flat_ground(pixels), ""
    rows = close_up.rows_of_digits(pixels, judge()) if ground is None else []
    try:
        rows = rows or second_look.rows_of_digits(pixels, ground, judge())
    except layout.TooManyMarksError:
        note = "There are too many marks here for this to be handwriting."
    if ground is None:
        rows = [] if backdrop.is_scenery(pixels, rows) else rows
        if apart := clutter.rows_of_digits(pixels, rows, judge()):
            return apart, "The things around the writing were left out."
    return rows, note


@functools.cache
def judge() -> Runner:
    """The default variant, whose not-a-digit class tells whole digits from halves and pairs."""
    return runtimes.start(Source.find(registry.DEFAULT))


def _as_mnist(pixels: Pixels) -> Pixels | None:
    """The picture, light on dark, if it is normalised already. It then scores as in a benchmark."""
    if pixels.shape[:2] != (SIDE, SIDE):
        return None
    grey = as_grey(pixels)
    grey = ~grey if grey.mean() > 127 else grey
    return grey if grey.max() > 200 and np.median(grey) < 8 and is_normalised(grey) else None
