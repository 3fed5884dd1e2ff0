"""Finding the sheet in a photo that also shows a desk, whose grain would pass for strokes."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading.paper import hull_of, shrunk, slope_of, strongest_channel

_SURVEY_SIDE = 240
_STEP = 10  # Grey levels between neighbours, at which one surface ends and another begins.
_SMALLEST = 0.03  # Of the picture: a smaller surface is part of a pattern.
_RIM = 2  # Pixels of the survey along the sheet's edge, where its shadow lies.


def sheet_on_desk(pixels: Pixels) -> tuple[Pixels, Pixels] | None:
    """The photo with paper in place of the desk, and a mask of the sheet. None if no desk shows."""
    if (found := surveyed(pixels)) is None:
        return None
    survey, ground, slope = found
    paper = _paper(ground, slope)
    if not paper.any():
        return None
    hull = hull_of(paper)
    if np.mean(hull) > 0.995:
        return None
    sheet = cv2.erode(hull, None, iterations=_RIM)
    if not is_marked(sheet, slope) and not (is_aimed_at(hull) and hull.mean() > 0.15):
        return None  # A blank label on a rough box, say, or a fat stroke of chalk.
    carried = carried_on(ground, sheet & paper)
    beside = cv2.dilate(hull, None, iterations=10) > hull
    darker = strongest_channel(cv2.subtract(carried, cv2.medianBlur(survey, 15))) > _STEP
    if darker[beside].mean() < 0.6 or darker[hull > 0].mean() > 0.25:
        return None  # More of the same paper lies outside it, or much of the ground within it.
    return only(pixels, sheet, carried)


def surveyed(pixels: Pixels) -> tuple[Pixels, Pixels, Pixels] | None:
    """A small copy, that without thin strokes and ruling, and its slope. None if too small."""
    shrink = round(np.sqrt(pixels.shape[0] * pixels.shape[1]) / _SURVEY_SIDE)
    if shrink < 1 or min(pixels.shape[:2]) < 40 * shrink:
        return None
    survey = shrunk(pixels, [round(side / shrink) for side in pixels.shape[1::-1]])
    return survey, cv2.medianBlur(survey, 5), slope_of(survey)


def surfaces_of(ground: Pixels, smallest: float = _SMALLEST) -> list[Pixels]:
    """A mask for each even area that covers that share of the picture."""
    even = cv2.morphologyEx((slope_of(ground) < _STEP).view(np.uint8), cv2.MORPH_OPEN, None)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(even, connectivity=4)
    large = 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > smallest * even.size)
    return [(labels == label).view(np.uint8) for label in large]


def only(pixels: Pixels, sheet: Pixels, paper: Pixels) -> tuple[Pixels, Pixels]:
    """The pixels with `paper` wherever they are off the sheet, and the sheet at their size."""
    size = pixels.shape[1::-1]
    sheet = cv2.resize(sheet, size, interpolation=cv2.INTER_NEAREST)
    return cv2.copyTo(pixels, sheet, cv2.resize(paper, size)), sheet


def _paper(ground: Pixels, slope: Pixels) -> Pixels:
    """The surfaces that may be paper. A hard shadow makes two of one sheet."""
    surfaces = surfaces_of(ground)
    paper = np.zeros_like(slope)
    on_any = sum(surfaces, np.zeros_like(slope))
    roughness = [np.median(slope[surface > 0]) for surface in surfaces]
    for surface, rough in zip(surfaces, roughness, strict=True):
        is_smooth = rough <= 1.5 * min(roughness) + 1
        others = on_any - surface
        if is_aimed_at(surface) or (is_smooth and not _is_bare_surround(surface, others, slope)):
            paper |= surface
    colours = np.array([cv2.mean(ground, surface) for surface in surfaces])
    kept = colours[[(surface & paper).any() for surface in surfaces]]
    for surface, colour in zip(surfaces, colours, strict=True):
        if np.any(np.abs(kept - colour).max(axis=-1) < 2 * _STEP):  # In and around a bold 0.
            paper |= surface
    return paper


def _is_bare_surround(surface: Pixels, others: Pixels, slope: Pixels) -> bool:
    """A plain desk is as smooth as paper, but lies round the sheet and has no writing on it."""
    if np.count_nonzero(others & hull_of(surface)) < _SMALLEST * surface.size:
        return False
    with_strokes = cv2.morphologyEx(surface, cv2.MORPH_CLOSE, None, iterations=len(surface) // 12)
    near_others = cv2.dilate(others, None, iterations=2 * _RIM)
    return not is_marked(cv2.subtract(with_strokes, near_others), slope)


def is_marked(area: Pixels, slope: Pixels) -> bool:
    return bool(np.any(slope[cv2.erode(area, None, iterations=_RIM) > 0] > 2 * _STEP))


def is_aimed_at(mask: np.ndarray) -> bool:
    return bool(mask[len(mask) // 2, mask.shape[1] // 2])


def carried_on(ground: Pixels, paper: Pixels) -> Pixels:
    """Each pixel has the colour of the paper that is nearest to it."""
    _, nearest = cv2.distanceTransformWithLabels(
        1 - paper, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return cv2.blur(ground[paper > 0][nearest - 1], (3, 3))
