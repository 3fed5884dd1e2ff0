"""Writing that slopes, lies on its side or is upside down."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import SHAPES, ink, sketched


def rotated(picture, degrees):
    return np.array(Image.fromarray(picture).rotate(degrees, Image.Resampling.BILINEAR, True))


@given(st.sampled_from(["47237", "30475", "742\n385"]), st.integers(-180, 180), st.integers(3, 10))
def test_a_number_is_read_at_any_angle(reader, text, degrees, pen):
    picture = rotated(ink(text, pen=pen), degrees)
    reading = reader.read(~picture)
    assert reading.text == text
    boxes = np.array([digit.box for digit in reading.digits])
    left, top, width, height = cv2.boundingRect(picture)
    covered = [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]
    assert np.allclose(covered, (left, top, left + width, top + height), atol=4)


@pytest.mark.parametrize(("degrees", "is_told"), [(0, 0), (30, 0), (90, 1), (180, 1), (-90, 1)])
def test_a_large_turn_is_told(reader, degrees, is_told):
    reading = reader.read(rotated(ink("47.325"), degrees))
    assert reading.text == "47?325"
    assert ("turned" in reading.note) == is_told


@pytest.mark.parametrize("text", ["4\n7\n2\n3", "0\n8\n0", "1001", "808"])
def test_upright_writing_stays_upright(reader, text):
    reading = reader.read(ink(text))
    assert (reading.text, reading.note) == (text, "")


@pytest.mark.parametrize("degrees", range(20, 180, 20))
def test_the_boxes_of_a_tight_crop_stay_in_the_picture(reader, degrees):
    picture = rotated(ink("47237"), degrees)
    left, top, width, height = cv2.boundingRect((picture > 127).view(np.uint8))
    reading = reader.read(picture[top + 2 : top + height - 2, left + 2 : left + width - 2])
    boxes = np.array([digit.box for digit in reading.digits])
    assert boxes.min() >= 0
    assert (boxes[:, 2:] <= (width - 4, height - 4)).all()


def test_a_short_code_is_no_number_upside_down(reader):
    letter = [[(55, 0), (0, 0), (0, 100), (55, 100)], [(0, 50), (45, 50)]]
    eight = [100 * np.array(stroke) for stroke in SHAPES["8"]]
    shapes = enumerate([letter, eight, eight])
    lines = [np.add(line, (85 * place, 0)) for place, shape in shapes for line in shape]
    assert reader.read(sketched(lines, 0, 6, width=400)).text == "?88"


def test_upright_digits_may_climb(reader):
    lines = [
        50 * np.array(stroke) + (48 * place, 75 - 25 * place)
        for place, digit in enumerate("1472")
        for stroke in SHAPES[digit]
    ]
    assert reader.read(sketched(lines, 0, 4, width=340)).text == "1472"


def test_stacked_dashes_are_no_ones_on_their_side(reader):
    assert reader.read(np.rot90(ink("111", gap=0.6))).text == ""
