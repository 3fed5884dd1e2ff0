"""Erasing the lines of ruled and squared paper, and keeping the strokes that cross them."""

from typing import NamedTuple

import cv2
import numpy as np

from zoo.mnist import Pixels

_SURVEY_SIDE = 360
_STEEPEST = np.radians(25)
_SHORTEST = 0.6  # Of the image's side.


class _Line(NamedTuple):
    """It runs from left to right: `y = offset + slope * x`, in pixels of the survey."""

    offset: float
    slope: float
    level: float
    fine: bool  # Thinner than a pen's stroke of that length would be.


def erased(contrast: Pixels) -> Pixels:
    if min(contrast.shape) < 48:
        return contrast
    shrink = max(1.0, np.sqrt(contrast.size) / _SURVEY_SIDE)
    block = np.ones((int(shrink) | 1,) * 2, np.uint8)
    size = [round(side / shrink) for side in contrast.shape[::-1]]
    survey = cv2.resize(cv2.dilate(contrast, block), size, interpolation=cv2.INTER_NEAREST)
    survey = cv2.subtract(survey, (float(np.percentile(survey, 40)),) * 4)

    across, down = _lines(survey), _lines(np.ascontiguousarray(survey.T))
    # A stroke can run from edge to edge too, but it is as dark as the ink, and has no like.
    faint = 0.6 * survey.max()
    across = [line for line in across if line.level < faint or line.fine or _repeats(line, across)]
    down = [
        line for line in down if line.level < faint or (len(across) > 1 and _repeats(line, down))
    ]
    if across:
        contrast = _without(contrast, across, shrink)
    if down:
        contrast = cv2.transpose(_without(cv2.transpose(contrast), down, shrink))
    return contrast


def _repeats(line: _Line, lines: list[_Line]) -> bool:
    return any(
        abs(other.slope - line.slope) < 0.08 and other.level > 0.6 * line.level
        for other in lines
        if abs(other.offset - line.offset) > 8
    )


def _lines(survey: Pixels) -> list[_Line]:
    height, width = survey.shape
    thick = cv2.dilate(survey, np.ones((3, 1), np.uint8))
    thin = cv2.morphologyEx(survey, cv2.MORPH_TOPHAT, np.ones((max(9, height // 24), 1), np.uint8))
    faintest = max(8.0, 0.14 * float(survey.max()))
    ridges = (thin > faintest) & (survey == thick)
    candidates = cv2.HoughLines(
        cv2.dilate(ridges.view(np.uint8), np.ones((2, 1), np.uint8)),
        1,
        np.pi / 720,
        int(0.35 * width),
        min_theta=np.pi / 2 - _STEEPEST,
        max_theta=np.pi / 2 + _STEEPEST,
    )
    lines: list[_Line] = []
    unclaimed = thick.copy()
    columns = np.arange(width)
    for distance, angle in [] if candidates is None else candidates.reshape(-1, 2)[:600]:
        offset, slope = distance / np.sin(angle), -1 / np.tan(angle)
        rows = np.rint(offset + slope * columns).astype(int)
        inside = (rows >= 0) & (rows < height)
        along = rows[inside], columns[inside]
        covered = thick[along] > faintest / 2
        if len(covered) < _SHORTEST * width or np.mean(unclaimed[along] > faintest / 2) < 0.5:
            continue
        level = float(np.median(thick[along]))
        if covered.mean() > 0.93 and np.mean(thick[along] > 0.4 * level) > 0.88:
            band = survey[(along[0] + np.arange(-9, 10)[:, None]).clip(0, height - 1), along[1]]
            thickness = np.median(np.sum(band > level / 2, axis=0))
            lines.append(_Line(offset, slope, level, bool(thickness < width / 70)))
            cv2.line(unclaimed, (0, rows[0]), (width - 1, rows[-1]), 0, 5)
    return lines


def _without(contrast: Pixels, lines: list[_Line], shrink: float) -> Pixels:
    contrast = contrast.copy()
    height, width = contrast.shape
    reach = round(7 * shrink)
    columns = np.arange(width)
    for line in lines:
        # The band around the line, straightened.
        middle = (line.offset + 0.5) * shrink + line.slope * columns
        rows = (middle + np.arange(-reach, reach + 1)[:, None]).astype(int).clip(0, height - 1)
        band = contrast[rows, columns]
        profile = np.median(band[:, ::4], axis=1)
        thickness = int(np.sum(profile > (profile.max() + profile.min()) / 2))
        # What is taller than the line crosses it, and what is darker lies on it.
        tall = np.ones((2 * thickness + 3, 1), np.uint8)
        crossing = cv2.morphologyEx(band, cv2.MORPH_OPEN, tall)
        darker = np.where(band > 1.3 * max(profile.max(), line.level) + 10, band, 0)
        kept = cv2.max(crossing, darker)
        # A slanted stroke is not tall, but it shows on both sides of the line.
        kept = cv2.morphologyEx(kept, cv2.MORPH_CLOSE, np.ones((thickness + 3, 1), np.uint8))
        off_line = np.abs(np.arange(len(band)) - profile.argmax()) > thickness + shrink + 1
        contrast[rows, columns] = np.where(off_line[:, None], band, np.minimum(band, kept))
    return contrast
