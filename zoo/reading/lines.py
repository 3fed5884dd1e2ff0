"""Finding the lines that run across a picture from side to side, straight or gently bowed."""

from typing import NamedTuple

import cv2
import numpy as np

from zoo.mnist import Pixels

_STEEPEST = np.radians(25)
_LONG, _SHORT = 0.6, 0.075  # Of the picture's width.
_MOST_BOWED = 40  # Tries, since a fit costs far more than a look along a straight line.


class Line(NamedTuple):
    rows: np.ndarray  # For each column of the picture.
    columns: np.ndarray  # Those in which it is on the sheet.
    level: float
    thickness: float  # As a share of the picture's width.
    is_whole: bool  # It reaches the very edge at both ends.

    @property
    def slope(self) -> float:
        return float(self.rows[-1] - self.rows[0]) / (len(self.rows) - 1)

    @property
    def middle(self) -> float:
        return float(self.rows[len(self.rows) // 2])


def across(survey: Pixels, sheet: Pixels) -> list[Line]:
    """`survey` is contrast, about 360 pixels a side, and `sheet` a mask of where lines can be."""
    height, width = survey.shape
    thick = cv2.dilate(survey, np.ones((3, 1), np.uint8))
    thin = cv2.morphologyEx(survey, cv2.MORPH_TOPHAT, np.ones((max(9, height // 24), 1), np.uint8))
    faintest = max(8.0, 0.14 * float(survey.max()))
    ridges = (thin > faintest) & (survey == thick)
    unclaimed = (thick > faintest / 2).view(np.uint8)
    lines: list[Line] = []

    def follow(rows: np.ndarray, shortest: float) -> bool:
        """Keep the line if it is one. False if it is unclaimed, but not inked all the way."""
        whole = np.rint(rows).astype(int)
        columns = np.flatnonzero((whole >= 0) & (whole < height))
        columns = columns[sheet[whole[columns], columns] > 0]
        along = whole[columns], columns
        if len(columns) < shortest * width or 2 * np.count_nonzero(unclaimed[along]) < len(columns):
            return True
        level = float(np.median(inked := thick[along]))
        if np.mean(inked > faintest / 2) <= 0.93 or np.mean(inked > 0.4 * level) <= 0.88:
            return False
        band = survey[(along[0] + np.arange(-9, 10)[:, None]).clip(0, height - 1), columns]
        thickness = float(np.median(np.sum(band > level / 2, axis=0)))
        is_whole = bool(min(inked[:2].max(), inked[-2:].max()) > 0.4 * level)
        lines.append(Line(rows, columns, level, thickness / width, is_whole))
        unclaimed[(along[0] + np.arange(-3, 4)[:, None]).clip(0, height - 1), columns] = 0
        return True

    broken = [rows for rows in _straight(ridges, _LONG) if not follow(rows, _LONG)]
    tried: list[np.ndarray] = []
    for rows in broken:
        if len(tried) < _MOST_BOWED and all(np.abs(rows - other).min() > 3 for other in tried):
            tried.append(rows)
            follow(_bowed(rows, ridges), _LONG)
    # A line that cuts off a corner is short. It is known by the long ones beside it.
    if len(lines) > 1:
        short = _straight(ridges & unclaimed.view(bool), _SHORT)
        alike = np.abs(np.diff(short[:, :2]) - [line.slope for line in lines]) < 0.05
        for rows in short[alike.sum(axis=1) > 1]:
            follow(rows, _SHORT)
    return lines


def _straight(ridges: np.ndarray, length: float) -> np.ndarray:
    """The rows of the lines that have ridges along much of that length, best first."""
    found = cv2.HoughLines(
        cv2.dilate(ridges.view(np.uint8), np.ones((2, 1), np.uint8)),
        1,
        np.pi / 720,
        int(0.58 * length * ridges.shape[1]),
        min_theta=np.pi / 2 - _STEEPEST,
        max_theta=np.pi / 2 + _STEEPEST,
    )
    distance, angle = np.reshape([] if found is None else found[:600], (-1, 2)).T[..., None]
    rows: np.ndarray = distance / np.sin(angle) - np.arange(ridges.shape[1]) / np.tan(angle)
    return rows


def _bowed(rows: np.ndarray, ridges: np.ndarray) -> np.ndarray:
    """The parabola along the ridge that `rows` touches. A notebook's page is seldom flat."""
    y, x = np.nonzero(ridges)
    powers = np.vander(np.linspace(-1, 1, len(rows)), 3)
    for _ in range(6):
        near = np.abs(y - rows[x]) < 2.5
        rows = powers @ np.linalg.lstsq(powers[x[near]], y[near], rcond=None)[0]
    return rows
