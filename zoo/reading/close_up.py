"""Writing that fills its picture, and so leaves too little paper to be taken for the ground."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import layout
from zoo.reading.normalise import pen_width
from zoo.reading.paper import as_grey, edge_of
from zoo.reading.pieces import Piece
from zoo.runtimes.runner import Session

_SURVEY_HEIGHT = 150
_FILLS = 0.45  # Of the picture's height.
_FINEST = 1 / 70  # Of the writing's height. A finer line may be the paper's ruling.
_SOLID = 0.85  # The share of its hull that a sheet on a desk holds, and that few digits do.
_FAINTEST = 30
_SURE = 0.5


def rows_of_digits(pixels: Pixels, scores: Session) -> list[list[Piece]]:
    """One row if the picture has two tones and one of them is tall, clear digits. Else none."""
    if (ink := _ink(pixels)) is None:
        return []
    rows = layout.rows_if_any(ink, scores)
    if len(rows) != 1:
        return []
    shortest = 0.7 * _FILLS * len(pixels)
    is_clear = all(piece.certainty > _SURE and piece.height > shortest for piece in rows[0])
    pens = [piece.pen for piece in rows[0]]  # A shadow beside a digit can pass for a fat 1.
    return rows if is_clear and max(pens) < 2 * min(pens) else []


def _ink(pixels: Pixels) -> Pixels | None:
    """The tone that holds the lesser part of the edge, if it is shaped like bold writing."""
    grey = as_grey(pixels)
    step = max(1, len(grey) // _SURVEY_HEIGHT)
    survey = np.ascontiguousarray(grey[::step, ::step])
    _, light = cv2.threshold(survey, 0, 1, cv2.THRESH_OTSU)
    mask = light if edge_of(light).mean() < 0.5 else 1 - light
    *_, height = cv2.boundingRect(mask)
    if height < _FILLS * len(mask) or pen_width(255 * mask) < _FINEST * height:
        return None
    if _is_ground(mask):
        return None
    ink, paper = survey[mask == 1], survey[mask == 0]
    contrast = ink.mean() - paper.mean()
    if abs(contrast) < max(_FAINTEST, 2 * (ink.std() + paper.std())):
        return None
    levels = np.interp((np.arange(256) - paper.mean()) / contrast, [0.2, 0.8], [0, 255])
    return cv2.LUT(grey, np.rint(levels).astype(np.uint8))


def _is_ground(mask: Pixels) -> bool:
    """A sheet is solid, and a shadow or a desk reaches into a corner, as no round pen does."""
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    if len(outlines) == 1 and len(mask) > 2 * mask.shape[1]:
        return False  # The tight crop of a 1 may do both.
    hull = cv2.convexHull(np.concatenate(outlines))
    is_solid = np.count_nonzero(mask) > _SOLID * cv2.contourArea(hull)
    return is_solid or bool(mask[[0, 0, -1, -1], [0, -1, 0, -1]].any())
