"""The lines that span a mark from left to right. Unlike the paper's, they may wobble."""

import statistics

import cv2
import numpy as np

from zoo.mnist import Pixels

_RUN = 5  # Pixels along a line, in which it may stray by one.
_SPAN = 0.87  # Of the longest line. A shorter one is a stroke.


def across(mask: Pixels) -> Pixels:
    """The ink on the longest paths from left to right that are about level all the way."""
    width = mask.shape[1] // _RUN * _RUN
    thick = cv2.dilate(mask, np.ones((2, 1), np.uint8))
    inked = cv2.erode(thick, np.ones((1, _RUN), np.uint8))[:, _RUN // 2 : width : _RUN].T.copy()
    forwards = _path_lengths(inked)
    if forwards.max() < 0.7 * len(inked):
        return np.zeros_like(mask)
    on_line = forwards + _path_lengths(inked[::-1])[::-1] > _SPAN * forwards.max() + 1
    lines = np.pad(on_line.T.repeat(_RUN, axis=1), ((0, 0), (0, mask.shape[1] - width)))
    return cv2.dilate(lines.view(np.uint8), np.ones((3, 2 * _RUN + 1), np.uint8)) & mask


def _path_lengths(inked: Pixels) -> np.ndarray:
    """For each place, the longest path that ends there. Paths run along the first axis."""
    lengths = np.zeros((len(inked) + 1, inked.shape[1] + 2), np.int32)
    for before, here, is_inked in zip(lengths, lengths[1:], inked, strict=False):
        here[1:-1] = is_inked * (1 + np.maximum(np.maximum(before[:-2], before[2:]), before[1:-1]))
    return lengths[1:, 1:-1]


def count(lines: Pixels) -> int:
    """How many run from left to right."""
    columns = lines[:, :: 1 + lines.shape[1] // 20]
    return statistics.median_low((columns[0] + (columns[1:] > columns[:-1]).sum(axis=0)).tolist())
