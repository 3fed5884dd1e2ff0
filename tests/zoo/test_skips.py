"""Strokes with a gap in them, where a ballpoint skipped or a finger lifted."""

import numpy as np
import pytest

from tests.helpers import ink, written
from zoo import strokes


def with_a_gap(text, which, place, gap, pen=5):
    """The text, 100 pixels high, with `gap` of them missing at `place` along one of its strokes."""
    drawing = [100 * stroke + 40 for stroke in written(text)]
    stroke = drawing.pop(which)
    along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    start = place * along[-1] - (gap + pen) / 2
    for part in (np.linspace(0, start), np.linspace(start + gap + pen, along[-1])):
        drawing.append(np.column_stack([np.interp(part, along, axis) for axis in stroke.T]))
    return ~strokes.draw(drawing, 100 * len(text) + 60, 180, pen)


@pytest.mark.parametrize("digit", "01237")
@pytest.mark.parametrize("gap", [6, 16])
def test_a_digit_with_a_gap_is_one_digit(reader, digit, gap):
    places = [0.2, 0.4, 0.55, 0.8]
    assert {reader.read(with_a_gap(digit, 0, place, gap)).text for place in places} == {digit}


@pytest.mark.parametrize("text", ["213", "317"])
def test_the_loose_end_of_a_stem_is_no_comma(reader, text):
    assert reader.read(with_a_gap(text, 1, 0.72, 8)).text == text


@pytest.mark.parametrize("above", "178")
def test_a_one_under_another_digit_is_its_own_row(reader, above):
    rows = [np.pad(row, ((0, 0), (0, 150 - row.shape[1]))) for row in map(ink, (above, "1"))]
    assert reader.read(np.vstack([rows[0][:-20], rows[1][20:]])).text == f"{above}\n1"


@pytest.mark.parametrize("text", ["2", "3", "70", "82"])
@pytest.mark.parametrize("dash", [1, 8])
def test_dots_and_dashes_make_a_digit(reader, text, dash):
    bits = []
    for stroke in (200 * stroke + 40 for stroke in written(text)):
        along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        for start in np.arange(0, along[-1], 22):
            bits.append(
                np.transpose([np.interp([start, start + dash], along, a) for a in stroke.T])
            )
    assert reader.read(~strokes.draw(bits, 440, 280, 7)).text == text
