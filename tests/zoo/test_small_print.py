"""Printed words near the writing."""

import re

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.helpers import ink


def stacked(*rows):
    return np.vstack([np.pad(row, ((0, 0), (0, 400 - row.shape[1]))) for row in rows])


def page(text, words, place, size):
    picture = Image.new("L", (1000, 500))
    picture.paste(Image.fromarray(ink(text)), (400, 160))
    ImageDraw.Draw(picture).text(place, words, 255, ImageFont.load_default(size), anchor="rs")
    return ~np.array(picture)


@pytest.mark.parametrize("text", ["7", "42", "8035"])
@pytest.mark.parametrize("size", [20, 40])
@pytest.mark.parametrize("words", ["Grand Hotel", "Please write your answer in black ink"])
@pytest.mark.parametrize("place", [(800, 60), (900, 180), (900, 470)])
def test_a_line_of_print_is_left_out_with_a_note(reader, text, size, words, place):
    reading = reader.read(page(text, words, place, size))
    assert (reading.text, reading.note) == (text, "Small words were left out.")
    assert {digit.row for digit in reading.digits} == {0}


@pytest.mark.parametrize("words", ["Amount", "Phone number", "Quantity:"])
@pytest.mark.parametrize("size", [28, 44])
def test_a_label_adds_no_digits_to_its_number(reader, words, size):
    assert re.fullmatch(r"\?+42", reader.read(page("42", words, (410, 300), size)).text)


@pytest.mark.parametrize("small", ["423", "80357"])
@pytest.mark.parametrize("gap", [0.02, 0.3])
def test_small_digits_are_no_words(reader, small, gap):
    picture = stacked(ink("72"), ink(small, height=40, pen=3, gap=gap))
    assert reader.read(picture).text == f"72\n{small}"


@pytest.mark.parametrize(("small", "read"), [("€25", "?25"), ("£47", "?47"), ("25%", "25?")])
def test_a_small_price_is_no_word(reader, small, read):
    picture = stacked(ink("72", height=150), ink(small, height=60, pen=3))
    assert reader.read(picture).text == f"72\n{read}"
