"""Lines under, over and between numbers, and rows with no room between them."""

import numpy as np
import pytest

from tests.helpers import SHAPES, written
from zoo import strokes


def page(*parts, pen=6):
    """Each part is a list of strokes, in units of a digit's height."""
    drawing = [100 * np.array(stroke, float) + 90 for part in parts for stroke in part]
    width, height = (np.concatenate(drawing).max(axis=0) + 60).astype(int)
    return ~strokes.draw(drawing, width, height, pen)


def at(text, left=0, top=0):
    return [stroke + np.array([left, top]) for stroke in written(text)]


def rule(level, right, left=-0.2):
    return [[(left, level), (right, level + 0.02)]]


def test_a_sum_keeps_all_its_rows(reader):
    picture = page(
        at("253"), at("+", -0.7, 1.3), at("487", 0, 1.3), rule(2.55, 2.7), at("740", 0, 2.8)
    )
    assert reader.read(picture).text == "253\n?487\n?\n740"


@pytest.mark.parametrize(("above", "below"), ["34", "12", "78", "25", "03"])
def test_the_bar_of_a_fraction_is_part_of_neither_digit(reader, above, below):
    picture = page(at(above), rule(1.25, 0.85), at(below, 0, 1.5))
    assert reader.read(picture).text == f"{above}\n?\n{below}"


@pytest.mark.parametrize("levels", [[1.2, 1.4], [-0.25], [-0.25, 1.25]])
@pytest.mark.parametrize("text", ["38", "5207"])
def test_a_double_underline_or_a_line_above_is_not_writing(reader, text, levels):
    assert reader.read(page(at(text), *(rule(y, 0.9 * len(text)) for y in levels))).text == text


def test_each_digit_may_have_a_line_of_its_own(reader):
    cells = (
        at(digit, 1.3 * n) + rule(1.2, 1.3 * n + 0.8, 1.3 * n - 0.2)
        for n, digit in enumerate("3707")
    )
    assert reader.read(page(*cells)).text == "3707"


@pytest.mark.parametrize("crossed", [False, True])
def test_a_line_between_columns_is_no_one(reader, crossed):
    lines = [[(2, -0.4), (2.03, 3.2)], *(rule(1.35, 4.2) if crossed else [])]
    picture = page(at("23"), at("45", 2.4), at("78", 0, 1.7), at("03", 2.4, 1.7), lines)
    assert reader.read(picture).text == "2345\n7803"


@pytest.mark.parametrize(("dash", "pitch"), [(0, 0.14), (0, 0.25), (0.16, 0.3)])
@pytest.mark.parametrize("slope", [0, -0.06])
def test_a_dotted_or_dashed_line_is_not_writing(reader, dash, pitch, slope):
    line = [[(x, 1.16), (x + dash, 1.16)] for x in np.arange(-0.5, 4, pitch)]
    drawing = [np.array(stroke) @ [[1, slope], [0, 1]] for stroke in at("2758") + line]
    assert reader.read(page(drawing, pen=5)).text == "2758"


def test_many_points_in_a_row_are_no_dotted_line(reader):
    assert reader.read(page(at("2.3.4.5.7.8.0"))).text == "2?3?4?5?7?8?0"


@pytest.mark.parametrize(("above", "below"), ["30", "72", "83", "08"])
def test_a_digit_that_touches_the_one_below_stays_in_its_row(reader, above, below):
    foot, head = np.concatenate(SHAPES[above]), np.concatenate(SHAPES[below])
    left, top = foot[foot[:, 1].argmax()] - head[head[:, 1].argmin()]
    others = at("42", 1.1), at("57", 1.1, 1.15)
    picture = page(at(above), at(below, left, top + 0.03), *others)
    assert reader.read(picture).text == f"{above}42\n{below}57"


@pytest.mark.parametrize("below", ["7", "3", "25"])
def test_digits_that_touch_do_not_swallow_the_next_row(reader, below):
    second_row = [stroke + np.array([0, 1.35]) for stroke in written(below, gap=0.02)]
    assert reader.read(page(written("20", gap=-0.08), second_row)).text == f"20\n{below}"
