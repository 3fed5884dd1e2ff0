"""The plain surfaces in a photo that something may be written on, and what lies on them."""

from typing import NamedTuple

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import desk
from zoo.reading.ink import on_sheet
from zoo.reading.paper import hull_of, strongest_channel
from zoo.reading.pieces import Piece

SHORTEST_PENCIL = 0.35  # Of the picture's side.
_SMALLEST = 0.015  # Of the picture.
_MOST = 4
_APART = 25  # Grey levels, by which a thing differs from the surface that it lies on.
_THINNEST, _FINGER, _HEAD = 3, 5, 15  # Least widths in the survey. The first is a pencil's.


class Card(NamedTuple):
    """Its arrays are of the survey's size."""

    scale: float  # Pixels of the photo for each of theirs.
    paper: Pixels  # The surface's colour, carried on over the whole picture.
    slope: Pixels
    sheet: Pixels  # A mask, without the fingers and whatever else reaches in.
    pencils: Pixels  # Another.
    pencil_sizes: list[list[float]]  # The width and length of each, in the photo's own pixels.
    is_likely: bool  # It is light, or in the middle.

    @property
    def fills_the_photo(self) -> bool:
        return bool(self.sheet.mean() > 0.9)

    @property
    def is_blank(self) -> bool:
        return not desk.is_marked(self.sheet, self.slope)

    def held(self, pieces: list[Piece]) -> set[Piece]:
        """Those that have some of the sheet all round them."""
        inner = cv2.erode(self.sheet, None, borderValue=0).T
        last = np.subtract(inner.shape, 1)
        places = {it: np.minimum(it.outline // self.scale, last).astype(int) for it in pieces}
        return {piece for piece in pieces if inner[*places[piece].T].all()}

    def is_dwarfed(self, digit: Piece) -> bool:
        """By every pencil. Or else that may be a 1 from the same pen."""
        return all(
            1.6 * digit.pen < width and 2 * digit.size < length
            for width, length in self.pencil_sizes
        )

    def without_pencils(self) -> "Card":
        return self._replace(sheet=cv2.subtract(self.sheet, self.pencils))

    def ink_in(self, pixels: Pixels) -> Pixels:
        return on_sheet(*desk.only(pixels, self.sheet, self.paper))


def found_in(pixels: Pixels) -> list[Card]:
    if (found := desk.surveyed(pixels)) is None:
        return []
    survey, ground, slope = found
    surfaces = sorted(desk.surfaces_of(ground, _SMALLEST), key=np.count_nonzero, reverse=True)
    scale = len(pixels) / len(survey)
    return [_card(surface, ground, slope, scale) for surface in surfaces[:_MOST]]


def _card(surface: Pixels, ground: Pixels, slope: Pixels, scale: float) -> Card:
    hull = hull_of(surface)
    paper = desk.carried_on(ground, surface)
    things = (strongest_channel(cv2.absdiff(ground, paper)) > _APART) & (hull > surface)
    inner = cv2.erode(hull, None, iterations=2, borderValue=0)
    # A white card and a white wall are one surface, with the head of whoever holds it amid them.
    is_foreign = ((inner == 0) | (_at_least(things, _HEAD) > 0)).T
    intruders = [it for it in _outlines(things, _FINGER) if is_foreign[*it[:, 0].T].any()]
    pencils = [it for it in _outlines(things, _THINNEST) if _is_pencil(it, np.sqrt(hull.size))]

    def covered(outlines: list[np.ndarray], margin: int) -> Pixels:
        """The margin is for their soft edges, their shadows and their points."""
        return cv2.dilate(cv2.fillPoly(np.zeros_like(hull), outlines, 1), None, iterations=margin)

    sheet = cv2.subtract(inner, covered(intruders, 2))
    sizes = [[scale * side for side in _sides(pencil)] for pencil in pencils]
    is_likely = desk.is_aimed_at(hull) or ground[surface > 0].mean() > ground.mean()
    return Card(scale, paper, slope, sheet, covered(pencils, 4), sizes, bool(is_likely))


def _outlines(things: np.ndarray, thinnest: int) -> list[np.ndarray]:
    """Without the strokes that may touch them."""
    fat = _at_least(things, thinnest)
    return list(cv2.findContours(fat, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])


def _at_least(things: np.ndarray, width: int) -> Pixels:
    return cv2.morphologyEx(things.view(np.uint8), cv2.MORPH_OPEN, np.ones((width, width), "u1"))


def _is_pencil(outline: np.ndarray, side: float) -> bool:
    width, length = _sides(outline)
    is_long = length > max(8 * width, SHORTEST_PENCIL * side)
    return bool(is_long and cv2.contourArea(outline) > 0.5 * width * length)


def _sides(outline: np.ndarray) -> list[float]:
    return sorted(cv2.minAreaRect(outline)[1])
