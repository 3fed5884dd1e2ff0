"""Labelled pictures to score on: a folder of images, or a file of pen strokes drawn on a pad."""

import functools
import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zoo import files, strokes
from zoo.errors import UsageError, ZooError
from zoo.mnist import Pixels
from zoo.reading.decode import Picture, images_in
from zoo.strokes import Stroke

PAD = 400
NOT_A_DIGIT = ""


class Sample(NamedTuple):
    name: str
    label: str  # The digits, with no line breaks, or NOT_A_DIGIT.
    picture: Callable[[], Picture]


class Drawing(NamedTuple):
    label: str
    strokes: list[Stroke]
    writer: str


def from_folder(folder: Path) -> list[Sample]:
    """A label is the digits that name a subfolder, or else those that start the file's name."""
    samples = []
    for path in map(Path, images_in(str(folder))):
        inside = path.relative_to(folder)
        named = [part for part in inside.parts[:-1] if re.fullmatch(r"[0-9]+|none", part)]
        found = re.match(r"[0-9]+|none", named[-1] if named else path.name)
        if not found:
            raise UsageError(
                f"{path} has no label. Start its name with its digits, as in 7_pencil.jpg, or put "
                'it in a folder named so. "none" labels what is not a digit.'
            )
        samples.append(
            Sample(str(inside), found[0].replace("none", ""), functools.partial(Path, path))
        )
    if not samples:
        raise UsageError(f"There are no images in {folder}.")
    return samples


def read_drawings(path: Path) -> list[Drawing]:
    try:
        lines = files.read_unzipped(path).decode("utf-8-sig")
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise ZooError(f"Cannot read {path} as a strokes file: {error}") from error
    drawings = []
    for number, line in enumerate(lines.splitlines(), 1):
        try:
            if line.strip():
                drawings.append(_drawing(json.loads(line)))
        except (ValueError, KeyError, TypeError) as error:
            raise ZooError(
                f'{path}, line {number}: expected {{"label": 7, "strokes": [[[x, y], ...], ...]}}.'
            ) from error
    if not drawings:
        raise ZooError(f"{path} holds no drawings.")
    return drawings


def _drawing(record: dict[str, Any]) -> Drawing:
    lines = [np.array(stroke, float) for stroke in record["strokes"] if len(stroke)]
    if not lines or not all(line.shape[1:] == (2,) and np.isfinite(line).all() for line in lines):
        raise ValueError
    label = re.fullmatch(r"([0-9]+)(\.0)?", str(record["label"]).strip())
    return Drawing(label[1] if label else NOT_A_DIGIT, lines, str(record.get("writer", "")))


def placed(drawing: list[Stroke], rng: np.random.Generator) -> list[Stroke]:
    """At 30% to 85% of a pad of side 1, anywhere on it."""
    drawing = strokes.fitted(drawing, rng.uniform(0.3, 0.85))
    corner = rng.uniform(0.03, 0.97 - strokes.extent(drawing))
    return [stroke + corner for stroke in drawing]


def sketches(drawings: list[Drawing]) -> list[Sample]:
    def sketch(index: int) -> Pixels:
        rng = np.random.default_rng(index)
        lines = [PAD * stroke for stroke in placed(drawings[index].strokes, rng)]
        return ~strokes.draw(lines, PAD, PAD, PAD * rng.uniform(0.015, 0.05))

    return [
        Sample(f"drawing {index + 1}", drawing.label, functools.partial(sketch, index))
        for index, drawing in enumerate(drawings)
    ]


def numbers(
    drawings: list[Drawing], length: int, count: int, touching: bool = False
) -> list[Sample]:
    """Numbers, each from one writer's digits, of uneven size and level, spaced or touching."""
    by_writer: dict[str, list[Drawing]] = {}
    for drawing in drawings:
        if len(drawing.label) == 1:
            by_writer.setdefault(drawing.writer, []).append(drawing)
    if not by_writer:
        return []
    hands = list(by_writer.values())
    samples = []
    for index in range(count):
        rng = np.random.default_rng([length, index])
        hand = hands[rng.integers(len(hands))]
        digits = [hand[choice] for choice in rng.integers(len(hand), size=length)]
        label = "".join(digit.label for digit in digits)
        picture = functools.partial(_number, digits, index, touching)
        samples.append(Sample(f"number {index + 1}", label, picture))
    return samples


def _number(digits: list[Drawing], seed: int, touching: bool) -> Pixels:
    rng = np.random.default_rng(seed)
    height = rng.uniform(80, 160)
    pen = height * rng.uniform(0.03, 0.09)
    placed_digits, left = [], height / 3
    for digit in digits:
        part = strokes.fitted(digit.strokes, height * rng.uniform(0.85, 1.15))
        width, tall = strokes.extent(part)
        corner = np.array([left, height * rng.uniform(0.9, 1.1) - tall / 2])
        placed_digits.append([stroke + corner for stroke in part])
        left += width + pen + height * rng.uniform(0, 0.35)
    size = round(left + height / 3), round(2 * height)
    if touching:
        inks = (strokes.draw(digit, *size, pen) for digit in placed_digits)
        return ~functools.reduce(pushed_together, inks)
    return ~strokes.draw([stroke for digit in placed_digits for stroke in digit], *size, pen)


def pushed_together(first: Pixels, second: Pixels) -> Pixels:
    """The second's ink slid to the left until it overlaps the first's by a pixel."""
    columns = np.arange(first.shape[1])
    ends = np.where(first > 127, columns, -np.inf).max(axis=1)
    starts = np.where(second > 127, columns, np.inf).min(axis=1)
    gap = np.nan_to_num((starts - ends).min(), posinf=0)  # They may share no row.
    return np.maximum(first, np.roll(second, -int(gap), axis=1))


def named_sets(paths: list[Path], number_length: int | None) -> dict[str, list[Sample]]:
    sets: dict[str, list[Sample]] = {}
    for path in paths:
        name = path.resolve().name.split(".")[0]
        name += f"-{len(sets) + 1}" if name in sets else ""
        if path.is_dir():
            sets[name] = from_folder(path)
            continue
        drawings = read_drawings(path)
        sets[name] = sketches(drawings)
        if number_length and (made := numbers(drawings, number_length, min(1000, len(drawings)))):
            sets[f"{name}, {number_length} digits"] = made
            sets[f"{name}, 2 touching"] = numbers(drawings, 2, len(made), touching=True)
    return sets
