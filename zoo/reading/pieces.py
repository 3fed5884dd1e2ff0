"""A piece of ink and where it lies."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from zoo.mnist import DIGITS, SEVERAL, Floats, Pixels
from zoo.reading.normalise import normalise, pen_width

_SURE_ODDS = 500


@dataclass(eq=False)
class Piece:
    ink: Pixels
    left: int
    top: int
    scores: Floats | None = None  # The judge's, from which the next four follow.
    digitness: float = 0.0  # The chance that this is one whole digit.
    value: int | None = None  # The digit that it looks most like.
    certainty: float = 0.0  # The chance that it is that digit.
    several: float = 0.0  # The chance that it is several digits.
    is_sign: bool = False
    is_print: bool = False  # A sign that is a line of small words.
    turn: float = 0.0  # The degrees, clockwise, by which it was turned to be read.

    def take(self, scores: Floats) -> None:
        self.scores = scores
        self.digitness = max(0, 1 - float(scores[DIGITS:].sum()))  # Rounding can pass 1.
        self.value = int(scores[:DIGITS].argmax())
        self.certainty = self.digitness * float(scores[self.value])
        self.several = float(scores[SEVERAL])

    @property
    def doubt(self) -> float:
        """About the logarithm of the odds against its value, and next to nothing once sure."""
        return math.log1p(_SURE_ODDS * (1 - self.certainty) / (self.certainty + 1e-9))

    @property
    def looks_like_several(self) -> bool:
        return self.several > 0.7

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def height(self) -> int:
        return int(self.ink.shape[0])

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @functools.cached_property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @functools.cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.ink > 127))

    @functools.cached_property
    def pen(self) -> float:
        return pen_width(self.ink)

    @functools.cached_property
    def image(self) -> Pixels:
        return normalise(self.ink)

    @functools.cached_property
    def outline(self) -> np.ndarray:
        """Up to about 200 points on the edge of the ink, as (x, y)."""
        mask = (self.ink > 127).view(np.uint8)
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        points = np.concatenate(contours)[:, 0]
        return points[:: 1 + len(points) // 200] + np.array([self.left, self.top])

    def redrawn(self, ink: Pixels, left: int, top: int) -> "Piece":
        """With that ink in that place, and still with its scores and the image that was judged."""
        other = replace(self, ink=ink, left=left, top=top)
        other.image = self.image
        return other

    def scaled(self, scale: float, left: int, top: int) -> "Piece":
        """At another size, with its origin at `left` and `top`."""
        size = [max(1, round(side * scale)) for side in (self.width, self.height)]
        ink = cv2.resize(self.ink, size, interpolation=cv2.INTER_AREA)
        ink = cv2.normalize(ink, None, 255, norm_type=cv2.NORM_INF)  # Or a hairline fades away.
        return self.redrawn(ink, left + round(self.left * scale), top + round(self.top * scale))

    def is_level_line(self, flatness: float) -> bool:
        """One stroke from side to side, over `flatness` times as wide as it is tall."""
        return self.width > flatness * self.height and self.area < 1.3 * self.pen * self.width

    def gap_to(self, other: "Piece") -> float:
        return math.dist(*self.closest_points(other))

    def closest_points(self, other: "Piece") -> tuple[np.ndarray, np.ndarray]:
        """One on this outline, and one on the other's."""
        # One axis at a time, since NumPy is slow to sum along a length of two.
        across, down = map(np.subtract.outer, self.outline.T, other.outline.T)
        own, others = divmod((across**2 + down**2).argmin(), len(other.outline))
        return self.outline[own], other.outline[others]

    def lead_on(self, other: "Piece") -> float:
        """How far this lies to the right of the other's ink at the same level; 0 if amid it.

        Boxes cannot tell: a point may stand under the bar of a 7, or under any slanted digit.
        """
        x, y = self.centre
        apart = np.abs(other.outline[:, 1] - y)
        level = other.outline[apart <= apart.min() + other.height / 12, 0]
        drift = apart.min() / 2  # Below a stem, it may be that stem's end.
        return float(x - min(max(x, level.min() - drift), level.max() + drift))

    def overlaps(self, other: "Piece") -> tuple[float, float]:
        """How much the boxes share of the narrower's width and of the shorter's height."""
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return across / min(self.width, other.width), down / min(self.height, other.height)


Row = list[Piece]


def with_neighbours(row: Row) -> list[tuple[Piece | None, Piece, Piece | None]]:
    return list(zip([None, *row], row, [*row[1:], None], strict=False))


def without_signs(rows: list[Row]) -> list[Piece]:
    return [piece for row in rows for piece in row if not piece.is_sign]


def united(pieces: Sequence[Piece]) -> Piece:
    left, top = min(piece.left for piece in pieces), min(piece.top for piece in pieces)
    right, bottom = max(piece.right for piece in pieces), max(piece.bottom for piece in pieces)
    ink = np.zeros((bottom - top, right - left), np.uint8)
    for piece in pieces:
        place = ink[piece.top - top : piece.bottom - top, piece.left - left : piece.right - left]
        np.maximum(place, piece.ink, out=place)
    return Piece(ink, left, top)


def boxes_of(pieces: Sequence[Piece]) -> np.ndarray:
    """Four rows: the pieces' lefts, tops, rights and bottoms."""
    return np.array([piece.box for piece in pieces]).reshape(-1, 4).T


def mostly_digits(pieces: Sequence[Piece], sure: float) -> bool:
    return 2 * sum(piece.certainty > sure for piece in pieces) > len(pieces)


def in_several_rows(pieces: Sequence[Piece]) -> bool:
    """Whether one of them lies wholly below another."""
    return bool(pieces) and max(it.top for it in pieces) > min(it.bottom for it in pieces)


def trimmed(ink: Pixels, left: int = 0, top: int = 0) -> Piece:
    x, y, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
    return Piece(ink[y : y + height, x : x + width], left + x, top + y)


def without_tips(piece: Piece, widest: float = math.inf) -> Piece:
    """Less the small marks that a cut has left of a neighbour, unless wider than `widest`."""
    marks = connected(piece) or []
    largest = max(mark.area for mark in marks)
    return united([mark for mark in marks if mark.area > 0.2 * largest or mark.width > widest])


def connected(whole: Piece, bridge: int = 0, most: int | None = None) -> list[Piece] | None:
    """The separate marks in a piece, where gaps of up to `bridge` pixels do not separate.

    None if there are more than `most`.
    """
    mask = (whole.ink > 127).view(np.uint8)
    if bridge:
        mask = cv2.dilate(mask, np.ones((bridge + 1, bridge + 1), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    if most is not None and count - 1 > most:
        return None
    pieces = []
    for label, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
        box = slice(top, top + height), slice(left, left + width)
        own = cv2.dilate((labels[box] == label).view(np.uint8), None)  # With its soft edge.
        pieces.append(trimmed(whole.ink[box] * own, whole.left + left, whole.top + top))
    return pieces
