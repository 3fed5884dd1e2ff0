"""Telling ink from paper. Ink comes out light on black, whatever the colours were."""

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import paper, ruling
from zoo.reading.paper import FAINTEST
from zoo.reading.sheets import fades_out, sheet_in

_FLAT = 3  # Grey levels within which a drawn background counts as one colour.
_NOISE_MARGIN = 5.5
_STRONG, _WEAK = 0.62, 0.33  # Of the darkest ink. A mark must reach one, and extends to the other.


def find_ink(pixels: Pixels, ground: Pixels | None) -> Pixels:
    """255 at the heart of a stroke, over 127 within it, and 0 on the paper.

    `ground` is the picture's `flat_ground`.
    """
    if ground is None:
        return _marks(ruling.erased(paper.contrast(pixels)))
    contrast = paper.strongest_channel(cv2.absdiff(pixels, (*map(float, ground), 0, 0, 0)[:4]))
    if (sheet := sheet_in(contrast > FAINTEST, pixels)) and not fades_out(contrast):
        ink = np.zeros_like(contrast)
        on_sheet = np.ascontiguousarray(pixels[sheet])
        ink[sheet] = find_ink(on_sheet, flat_ground(on_sheet))
        return ink
    return _marks(contrast, noisy=False)


def flat_ground(pixels: Pixels) -> Pixels | None:
    """The colour that runs all round the edge, if one does."""
    edge = paper.edge_of(pixels)
    edge = edge.reshape(len(edge), -1)
    colour: Pixels = np.sort(edge, axis=0)[len(edge) // 2]
    is_flat = np.mean(np.abs(edge.astype(int) - colour).max(axis=1) <= _FLAT) >= 0.995
    return colour if is_flat else None


def without_alpha(pixels: Pixels) -> Pixels:
    """The colours of a picture or, where the ink is drawn on nothing, its opacity."""
    if pixels.shape[2:] != (4,):
        return pixels
    colours, alpha = cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), pixels[..., 3].copy()
    if alpha.min() == alpha.max():
        return colours if alpha.max() else alpha
    solid = alpha > alpha.max() // 2
    if not sheet_in(solid, colours):
        return alpha
    # A picture with transparent margins or corners: carry its paper on outwards.
    colours[alpha < alpha.max()] = np.median(colours[solid], axis=0)
    return colours


def _marks(contrast: Pixels, noisy: bool = True) -> Pixels:
    ink = np.zeros_like(contrast)
    sharp, floor = contrast, float(FAINTEST)
    if noisy:
        low, middle = np.percentile(contrast[::3, ::3], [10, 40])
        grain = middle - low  # About one standard deviation, if the ink covers little.
        contrast = cv2.subtract(contrast, (middle + grain / 4,) * 4)
        floor = max(floor, _NOISE_MARGIN * grain)
        # Ink has sharp edges. What is left of a shadow has none.
        reach = np.ones((max(5, round(np.sqrt(contrast.size) / 40)),) * 2, np.uint8)
        edges = cv2.subtract(contrast, cv2.erode(contrast, reach))
        sharp = cv2.min(contrast, cv2.add(edges, edges // 4))
    left, top, width, height = cv2.boundingRect((contrast > floor / 2).view(np.uint8))
    window = slice(top, top + height), slice(left, left + width)
    contrast, sharp = contrast[window], sharp[window]
    if not contrast.size or (darkest := _darkest(sharp, floor)) < floor:
        return ink
    weak = max(_WEAK * darkest, floor / 2)
    count, labels = cv2.connectedComponents((contrast > weak).view(np.uint8))
    kept = np.zeros(count, np.uint8)
    # On a flat ground there is no grain or show-through, and a paler pen is still a pen.
    kept[labels[sharp > (_STRONG * darkest if noisy else weak)]] = 255
    near = cv2.dilate(kept[labels], None)
    levels = np.interp(np.arange(256), [weak / 3, weak, 0.7 * darkest + 1], [0, 127, 255])
    ink[window] = cv2.LUT(contrast, np.rint(levels).astype(np.uint8)) & near
    return ink


def _darkest(contrast: Pixels, floor: float) -> float:
    """The contrast of the darkest strokes. Specks, however dark, have no say in it."""
    level = float(contrast.max())
    shortest = max(5, min(12, max(contrast.shape) // 4), max(contrast.shape) // 70)
    while level >= floor:
        mask = (contrast > level / 2).view(np.uint8)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        lengths, areas = stats[:, 2:4].max(axis=1), stats[:, cv2.CC_STAT_AREA]
        strokes = (lengths >= shortest) & (areas < 0.55 * lengths**2)
        strokes[0] = False
        if strokes.any():
            inked = mask.view(bool)
            return float(np.percentile(contrast[inked][strokes[labels[inked]]], 90))
        level /= 1.6
    return float(contrast.max()) if contrast.max() > 3 * floor else 0
