"""Which marks stand out enough to be ink, and are not grain, shadow or show-through."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading.paper import FAINTEST, box_of, edge_of

_NOISE_MARGIN = 5.5
# Of the darkest ink. A mark must reach the first, or the second if it is like one that does. It
# extends to the third.
_STRONG, _PALEST, _WEAK = 0.62, 0.45, 0.33
_ALIKE = 0.88

# Bytes are compared with whole numbers throughout, since a float would have them all converted.


def on_flat_ground(contrast: Pixels) -> Pixels:
    """There is no grain or show-through here, so a paler pen is still a pen."""
    box = box_of(contrast > FAINTEST // 2)
    return _ink(contrast, _darkest(contrast[box], FAINTEST), FAINTEST, None)


def on_paper(contrast: Pixels) -> Pixels:
    low, middle = np.percentile(contrast[::3, ::3], [10, 40])
    grain = middle - low  # About one standard deviation, if the ink covers little.
    contrast = cv2.subtract(contrast, (middle + grain / 4,) * 4)
    floor = max(FAINTEST, _NOISE_MARGIN * grain)
    # Ink has sharp edges. What is left of a shadow has none.
    reach = np.ones((max(5, round(np.sqrt(contrast.size) / 40)),) * 2, np.uint8)
    edges = cv2.subtract(contrast, cv2.erode(contrast, reach))
    sharp = cv2.min(contrast, cv2.add(edges, edges // 4))
    box = box_of(contrast > int(floor / 2))
    darkest = _darkest(sharp[box], floor)
    if (rest := _without_intruders(sharp, max(floor, _WEAK * darkest))) is not None:
        own = _darkest(rest[box], floor)
        darkest = own if own > max(floor, _WEAK * darkest) else darkest
    return _ink(contrast, darkest, floor, sharp)


def _ink(contrast: Pixels, darkest: float, floor: float, sharp: Pixels | None) -> Pixels:
    ink = np.zeros_like(contrast)
    if darkest < floor:
        return ink
    weak = max(_WEAK * darkest, floor / 2)
    box = box_of(contrast > int(weak), margin=1)  # With the strokes' soft edge.
    kept = (contrast[box] > int(weak)).view(np.uint8)
    if sharp is not None:
        kept = _without_pale_marks(kept, sharp[box], darkest)
    levels = np.interp(np.arange(256), [weak / 3, weak, 0.7 * darkest + 1], [0, 127, 255])
    ink[box] = cv2.LUT(contrast[box], np.rint(levels).astype(np.uint8)) * cv2.dilate(kept, None)
    return ink


def _without_pale_marks(mask: Pixels, sharp: Pixels, darkest: float) -> Pixels:
    """Marks that are about equally dark stay together, or a number would lose a digit."""
    count, labels = cv2.connectedComponents(mask)
    places = np.flatnonzero(mask.view(bool))
    owners, levels = labels.take(places), sharp.take(places)
    peaks = np.zeros(count, np.uint8)
    np.maximum.at(peaks, owners, levels)
    areas = np.bincount(owners[levels > _PALEST * darkest], minlength=count)
    strokes = areas > areas.max() / 50  # Specks come in every shade.
    palest = 255
    for peak in sorted(peaks[strokes], reverse=True):
        if peak > min(_STRONG * darkest, _ALIKE * palest):
            palest = peak
    kept = (peaks > _STRONG * darkest) | (strokes & (peaks >= palest))
    mask.put(places, kept[owners])
    return mask


def _without_intruders(contrast: Pixels, least: float) -> Pixels | None:
    """A pen or a wire binding comes in from the frame, and is far darker than pencil."""
    if edge_of(contrast).max() <= least:
        return None
    count, labels = cv2.connectedComponents((contrast > int(least)).view(np.uint8))
    height, width = labels.shape
    intrudes = np.zeros(count, np.uint8)
    intrudes[edge_of(labels)] = 255
    intrudes[labels[height // 3 : -height // 3, width // 3 : -width // 3]] = intrudes[0] = 0
    return contrast & ~cv2.dilate(intrudes.take(labels), None, iterations=3)


def _darkest(contrast: Pixels, floor: float) -> float:
    """The contrast of the darkest strokes. Specks, however dark, have no say in it."""
    level = darkest = float(contrast.max(initial=0))
    shortest = max(5, min(12, max(contrast.shape) // 4), max(contrast.shape) // 70)
    while level >= floor:
        part = contrast[box_of(contrast > int(level / 2))]
        mask = (part > int(level / 2)).view(np.uint8)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        lengths, areas = stats[:, 2:4].max(axis=1), stats[:, cv2.CC_STAT_AREA]
        strokes = (lengths >= shortest) & (areas < 0.55 * lengths**2)
        strokes[0] = False
        if strokes.any():
            inked = mask.view(bool)
            return float(np.percentile(part[inked][strokes[labels[inked]]], 90))
        level /= 1.6
    return darkest if darkest > 3 * floor else 0
