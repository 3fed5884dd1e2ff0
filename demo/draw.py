"""The pad and the Draw tab: reading strokes and photos, and the examples."""

import functools
import io
from collections import Counter
from typing import Any

import numpy as np
from PIL import Image

from bench import pictures, results
from demo import messages
from demo.menu import Menu
from demo.messages import PAD_HEIGHT, PAD_WIDTH, PEN, Drawing, Rereading
from zoo import mnist, runtimes, strokes
from zoo.errors import UsageError
from zoo.mnist import Pixels
from zoo.reading.decode import decode
from zoo.reading.finder import Found, find_digits, find_in_pixels

Json = dict[str, Any]


def read_strokes(menu: Menu, drawing: Drawing) -> Json:
    lines = [np.array(stroke) for stroke in drawing.strokes]
    # A margin keeps ink off the edge, where it would pass for the edge of a photographed sheet.
    ink = strokes.draw(
        [line + PEN for line in lines], PAD_WIDTH + 2 * PEN, PAD_HEIGHT + 2 * PEN, PEN
    )
    return _answer(menu, drawing.variant, find_digits(ink)) | {"inset": PEN}


def read_again(menu: Menu, asked: Rereading) -> Json:
    return _answer(menu, asked.variant, asked.found.opened())


def read_photo(menu: Menu, variant: str, name: str, content: bytes) -> Json:
    """The photo is never written to disk. The preview is what the pad shows of it."""
    menu.source(variant)  # An unknown variant is refused before any decoding.
    decoded = decode(io.BytesIO(content), name)
    preview = Image.fromarray(decoded.pixels)
    width = preview.width * decoded.scale
    preview.thumbnail((PAD_WIDTH, PAD_HEIGHT))
    shown = {"address": pictures.photo_address(preview), "width": width}
    return _answer(menu, variant, find_in_pixels(decoded)) | {"picture": shown}


def _answer(menu: Menu, variant: str, found: Found) -> Json:
    reading = menu.classifier(variant).read_found(found)
    return {"reading": reading.as_json(), "found": messages.found_as_json(found)}


def example(kind: str, number: int) -> Pixels:
    """Dark on light, as the pad is. `number` picks one of many."""
    images = mnist.test_set().images
    if kind == "test":
        return ~images[number % len(images)]
    if kind == "hard":
        return ~images[_hardest()[number % len(_hardest())]]
    if kind == "number":
        row = np.hstack([images[(5 * number + place) % len(images)] for place in range(5)])
        return ~np.pad(row, 8)
    raise UsageError("An example is test, hard or number.")


@functools.cache
def _hardest() -> list[int]:
    """The test images that the most variants misread."""
    rows = results.reference().measured(runtime=runtimes.DEFAULT)
    counts = Counter(index for row in rows for index in row["misread"])
    return [index for index, _ in counts.most_common(40)]
