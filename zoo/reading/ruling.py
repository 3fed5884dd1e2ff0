"""Erasing the lines of ruled and squared paper, and keeping the strokes that cross them."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import lines
from zoo.reading.lines import Line

_SURVEY_SIDE = 360
_FOLD = 75  # Of 255. Pencil has more contrast than this.
_FINE = 1 / 70  # Of its length: thinner than a pen's stroke from edge to edge would be.


def erased(contrast: Pixels, sheet: Pixels | None = None) -> Pixels:
    """`sheet` is a mask, if the paper and its lines end within the picture."""
    if min(contrast.shape) < 48:
        return contrast
    shrink = max(1.0, np.sqrt(contrast.size) / _SURVEY_SIDE)
    block = np.ones((int(shrink) | 1,) * 2, np.uint8)
    size = [round(side / shrink) for side in contrast.shape[::-1]]
    survey = cv2.resize(cv2.dilate(contrast, block), size, interpolation=cv2.INTER_NEAREST)
    survey = cv2.subtract(survey, (float(np.percentile(survey, 40)),) * 4)
    on_sheet = np.ones_like(survey) if sheet is None else cv2.resize(sheet, size)

    across, down = lines.across(survey, on_sheet), lines.across(cv2.transpose(survey), on_sheet.T)

    def is_printed(line: Line) -> bool:
        # A stroke can run from edge to edge too, but it is as dark as the ink, and has no like.
        # None spans a sheet on a desk, but the gap between two sheets does.
        is_no_stroke = sheet is not None or line.level < _FOLD
        return line.level < 0.6 * survey.max() or (is_no_stroke and line.is_whole)

    across = [
        line
        for line in across
        if is_printed(line) or line.thickness < _FINE or _repeats(line, across)
    ]
    down = [
        line
        for line in down
        if is_printed(line)
        or _is_margin(line, survey.shape[1])
        or (len(across) > 1 and _repeats(line, down))
    ]
    if across:
        contrast = _without(contrast, across, shrink)
    if down:
        contrast = cv2.transpose(_without(cv2.transpose(contrast), down, shrink))
    return contrast


def _is_margin(line: Line, width: int) -> bool:
    """One or two fine, upright lines off to one side. A 1 that fills its photo is in the middle."""
    return line.is_whole and line.thickness < 2 * _FINE and abs(line.middle / width - 0.5) > 0.2


def _repeats(line: Line, found: list[Line]) -> bool:
    return any(
        abs(other.slope - line.slope) < 0.08 and other.level > 0.6 * line.level
        for other in found
        if abs(other.middle - line.middle) > 8
    )


def _without(contrast: Pixels, found: list[Line], shrink: float) -> Pixels:
    contrast = contrast.copy()
    height, width = contrast.shape
    reach = round(7 * shrink)
    columns = np.arange(width, dtype="i")
    for line in found:
        # The band around the line, straightened.
        middle = (np.interp(columns / shrink, np.arange(len(line.rows)), line.rows) + 0.5) * shrink
        rows = np.floor(middle).astype(np.int32) + np.arange(-reach, reach + 1, dtype="i")[:, None]
        places = rows.clip(0, height - 1) * width + columns
        band = contrast.take(places)
        profile = np.median(band[:, (line.columns[::2] * shrink).astype(int)], axis=1)
        on_line = np.flatnonzero(profile > (profile.max() + profile.min()) / 2)  # It may be double.
        thickness = len(on_line)
        # What is taller than the line crosses it, and what is darker lies on it.
        tall = np.ones((2 * thickness + 3, 1), np.uint8)
        crossing = cv2.morphologyEx(band, cv2.MORPH_OPEN, tall)
        darker = band * (band > int(1.3 * max(profile.max(), line.level) + 10))
        kept = cv2.max(crossing, darker)
        # A slanted stroke is not tall, but it shows on both sides of the line.
        kept = cv2.morphologyEx(kept, cv2.MORPH_CLOSE, np.ones((thickness + 3, 1), np.uint8))
        distance = np.abs(np.arange(len(band))[:, None] - on_line).min(axis=1, initial=len(band))
        near = distance <= thickness / 2 + shrink + 1
        contrast.put(places[near], np.minimum(band[near], kept[near]))
    return contrast
