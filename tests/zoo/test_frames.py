"""Boxes, tables, combs and rings round the writing."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ink, sketched, written
from zoo import strokes


def on_a_form(text, spacing, drop=0, degrees=0):
    """Each character in a printed box, `drop` pixels below its middle. A space leaves one empty."""
    form = np.zeros((400, 200 + (120 + spacing) * len(text)), np.uint8)
    for place, character in enumerate(text):
        left = 100 + (120 + spacing) * place
        cv2.rectangle(form, (left, 120), (left + 120, 280), 255, 2)
        if character != " ":
            digit = ink(character, margin=5)
            form[145 + drop :, left + 20 :][: digit.shape[0], : digit.shape[1]] |= digit
    turn = cv2.getRotationMatrix2D((form.shape[1] / 2, 200), degrees, 1)
    return ~cv2.warpAffine(form, turn, form.shape[::-1])


@given(
    st.text("0123457", min_size=1, max_size=6),
    st.integers(0, 2),
    st.sampled_from([0, 15, 40]),
    st.sampled_from([0, 15, 28]),
    st.floats(-5, 5),
)
def test_the_boxes_of_a_form_are_not_writing(reader, text, empty, spacing, drop, degrees):
    assert reader.read(on_a_form(text + " " * empty, spacing, drop, degrees)).text == text


def test_a_box_with_no_digit_in_it_is_a_picture(reader):
    assert reader.read(on_a_form("*", 0)).text == ""


def circled(text, degrees=360):
    picture = ink(text, margin=170)
    height, width = picture.shape
    axes = max(95, round(0.85 * (width - 340))), 95
    return cv2.ellipse(picture, (width // 2, height // 2), axes, 0, 0, degrees, 255, 5)


@pytest.mark.parametrize("text", ["2", "5", "8", "42", "100"])
@pytest.mark.parametrize("degrees", [340, 360])
def test_a_ring_round_a_number_is_not_writing(reader, text, degrees):
    assert reader.read(circled(text, degrees)).text == text


def test_a_zero_whose_slash_is_loose_is_no_ringed_one(reader):
    assert reader.read(cv2.line(ink("0", pen=3), (84, 68), (58, 115), 255, 3)).text == "0"


@pytest.mark.parametrize("held", ["*", "0"])
def test_a_badge_or_a_wheel_keeps_its_ring(reader, held):
    digits = reader.read(circled(held)).digits
    assert len(digits) == 1
    assert digits[0].box[1] < 130


def test_a_digit_may_touch_its_ring(reader):
    picture = ink("423", margin=100)
    left, _, width, _ = cv2.boundingRect(picture)
    cv2.ellipse(picture, (left + width // 2 + 22, 150), (width // 2 + 22, 85), 0, 0, 360, 255, 5)
    assert cv2.connectedComponents(picture)[0] == 4
    assert reader.read(picture).text == "423"


def in_a_table(rows, wobble, is_open, seed):
    """Lines drawn with the digits' own pen. An open table has none round it."""
    drawing = [
        60 * stroke + (75 + 110 * across, 60 + 100 * down)
        for down, row in enumerate(rows)
        for across, character in enumerate(row)
        for stroke in written(character)
    ]
    xs, ys = 40 + 110 * np.arange(len(rows[0]) + 1), 40 + 100 * np.arange(len(rows) + 1)
    inner = slice(1, -1) if is_open else slice(None)
    lines = [[(xs[0], y), (xs[-1], y)] for y in ys[inner]]
    lines += [[(x, ys[0]), (x, ys[-1])] for x in xs[inner]]
    rng = np.random.default_rng(seed)
    drawing += [np.linspace(*ends, 3) + rng.uniform(-wobble, wobble, (3, 2)) for ends in lines]
    return ~strokes.draw(drawing, xs[-1] + 40, ys[-1] + 40, 4)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("text", "wobble", "is_open"),
    [
        ("7", 3, False),
        ("4203", 3, False),
        ("42\n83", 4, False),
        ("123\n457\n802", 4, True),
        ("123\n457\n802\n331\n270\n584", 0, False),
    ],
)
def test_a_box_or_a_table_may_be_drawn_by_hand(reader, text, wobble, is_open, seed):
    assert reader.read(in_a_table(text.split(), wobble, is_open, seed)).text == text


@pytest.mark.parametrize("text", ["803", "4171", "35780"])
@pytest.mark.parametrize("tooth", [20, 55])
@pytest.mark.parametrize("drop", [-12, 0, 8])
def test_the_teeth_of_a_comb_are_no_ones(reader, text, tooth, drop):
    teeth = [np.array([(x, 150), (x, 150 - tooth)]) for x in 40 + 110 * np.arange(len(text) + 2)]
    comb = strokes.draw([*teeth, np.array([teeth[0][0], teeth[-1][0]])], 750, 200, 2)
    digits = [
        100 * stroke + (62 + 110 * place, 50 + drop)
        for place, character in enumerate(text)
        for stroke in written(character)
    ]
    assert reader.read(np.maximum(comb, strokes.draw(digits, 750, 200, 6))).text == text


@pytest.mark.parametrize("pen", [2, 4, 6])
@pytest.mark.parametrize("sag", [0, 4, 8])
def test_the_lines_of_a_wide_four_are_no_frame(reader, pen, sag):
    four = [[(26, 0), (0, 60), (10, 62 + sag), (84, 64)], [(100, 20), (88, 60), (82, 110)]]
    assert reader.read(sketched(four, 0, pen)).text == "4"


@pytest.mark.parametrize("degrees", [-14, 8, 11, 20])
@pytest.mark.parametrize("spacing", [0, 6])
def test_the_lines_between_tilted_boxes_are_no_ones(reader, degrees, spacing):
    assert reader.read(on_a_form("2357", spacing, 0, degrees)).text == "2357"


@pytest.mark.parametrize("text", ["11451", "1311", "1471", "8035"])
@pytest.mark.parametrize("level", [130, 138])
def test_an_underline_may_cut_its_digits_and_makes_no_comb_of_ones(reader, text, level):
    picture = ink(text, pen=4)
    cv2.line(picture, (35, level), (picture.shape[1] - 35, level), 255, 3)
    assert reader.read(picture).text == text


@pytest.mark.parametrize("pen", [3, 5, 7])
@pytest.mark.parametrize("squareness", [0.6, 0.8])
def test_a_squarish_zero_is_no_box(reader, pen, squareness):
    turn = np.linspace(0, 2 * np.pi, 80)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    zero = np.sign(circle) * np.abs(circle) ** squareness * (35, 60) + (35, 60)
    assert reader.read(sketched([zero], 0.1, pen)).text == "0"
