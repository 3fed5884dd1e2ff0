"""Telling ink from paper. Ink comes out light on black, whatever the colours were."""

from collections.abc import Callable

import cv2
import numpy as np

from zoo.mnist import Pixels
from zoo.reading import desk, marks, paper, ruling
from zoo.reading.paper import FAINTEST
from zoo.reading.sheets import fades_out, sheet_in

_FLAT = 3  # Grey levels within which a drawn background counts as one colour.
_QUICK_PIXELS = 2_000_000


def find_ink(pixels: Pixels, ground: Pixels | None) -> Pixels:
    """255 at the heart of a stroke, over 127 within it, and 0 on the paper.

    `ground` is the picture's `flat_ground`.
    """
    if ground is None:
        return in_photo(pixels)
    contrast = paper.strongest_channel(cv2.absdiff(pixels, (*map(float, ground), 0, 0, 0)[:4]))
    if (sheet := sheet_in(contrast > FAINTEST, pixels)) and not fades_out(contrast):
        ink = np.zeros_like(contrast)
        inner = np.ascontiguousarray(pixels[sheet])
        ink[sheet] = find_ink(inner, flat_ground(inner))
        return ink
    may_be_ruled = paper.edge_of(contrast).max() > FAINTEST  # A lone line hardly shows in the edge.
    return marks.on_flat_ground(ruling.erased(contrast) if may_be_ruled else contrast)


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


def in_photo(pixels: Pixels, is_shaded: bool = False) -> Pixels:
    if (found := desk.sheet_on_desk(pixels)) is None:
        return marks.on_paper(ruling.erased(paper.contrast(pixels, is_shaded)))
    return on_sheet(*found, is_shaded)


def quickly(find: Callable[[Pixels], Pixels], pixels: Pixels) -> Pixels:
    """For a second look: the ink that `find` sees, in a large photo at half its size."""
    size = pixels.shape[1::-1]
    is_large = size[0] * size[1] > _QUICK_PIXELS
    return cv2.resize(find(cv2.pyrDown(pixels) if is_large else pixels), size)


def on_sheet(pixels: Pixels, sheet: Pixels, is_shaded: bool = False) -> Pixels:
    """The ink within the mask `sheet`."""
    box = paper.box_of(sheet)
    ink = np.zeros_like(sheet)
    contrast = ruling.erased(paper.contrast(pixels[box], is_shaded), sheet[box])
    ink[box] = marks.on_paper(contrast) * sheet[box]
    return ink
