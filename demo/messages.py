"""What the browser may send. Anything else, or anything larger, is refused with the reason."""

import base64
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Base64Bytes, BaseModel, ConfigDict, Field

from zoo.mnist import SIDE, Pixels
from zoo.reading.finder import Found, Part
from zoo.reading.layout import MOST_MARKS

PAD_WIDTH, PAD_HEIGHT, PEN = 640, 420, 12
_MOST_POINTS = 40_000
_MOST_INK = 300 * PAD_WIDTH  # The length of all strokes: enough to blacken the pad eight times.

_Point = tuple[
    Annotated[float, Field(ge=0, le=PAD_WIDTH)], Annotated[float, Field(ge=0, le=PAD_HEIGHT)]
]
_Stroke = Annotated[list[_Point], Field(min_length=1, max_length=_MOST_POINTS)]


def _within_limits(strokes: list[_Stroke]) -> list[_Stroke]:
    length = sum(np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum() for stroke in strokes)
    if sum(map(len, strokes)) > _MOST_POINTS or length > _MOST_INK:
        raise ValueError("the drawing is too long, so clear the pad")
    return strokes


def _one_digit(image: bytes) -> bytes:
    if len(image) != SIDE * SIDE:
        raise ValueError(f"an image here is {SIDE * SIDE} bytes")
    return image


DigitImage = Annotated[Base64Bytes, AfterValidator(_one_digit)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _PartMessage(Message):
    image: DigitImage
    box: tuple[int, int, int, int]
    row: int
    is_sign: bool


class FoundMessage(Message):
    """The digits that were cut out of a picture. The browser keeps them, so the server need not."""

    parts: list[_PartMessage] = Field(max_length=MOST_MARKS)
    note: str = Field(max_length=200)
    untouched: bool

    def opened(self) -> Found:
        parts = [Part(pixels(p.image), p.box, p.row, p.is_sign) for p in self.parts]
        return Found(parts, self.note, self.untouched)


class Drawing(Message):
    variant: str
    strokes: Annotated[list[_Stroke], Field(max_length=2_000), AfterValidator(_within_limits)]


class Rereading(Message):
    variant: str
    found: FoundMessage


class Probe(Message):
    variant: str
    image: DigitImage
    shift: float = Field(0, ge=-10, le=10)
    turn: float = Field(0, ge=-180, le=180)
    noise: float = Field(0, ge=0, le=1)


def pixels(image: bytes) -> Pixels:
    return np.frombuffer(image, np.uint8).reshape(SIDE, SIDE)


def found_as_json(found: Found) -> dict[str, Any]:
    parts = [
        {
            "image": base64.b64encode(image.tobytes()).decode(),
            "box": box,
            "row": row,
            "is_sign": sign,
        }
        for image, box, row, sign, _ in found.parts
    ]
    return {"parts": parts, "note": found.note, "untouched": found.untouched}
