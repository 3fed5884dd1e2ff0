"""Pictures from screens: thumbnails, snips, and a phone's screenshots."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.helpers import ink
from tests.scenes import BALLPOINT, PAPER, TEXTS, WIDTH, blank, painted, photographed


@pytest.mark.parametrize("text", ["0", "8", "42", "8035"])
@pytest.mark.parametrize("height", [8, 10, 13])
@pytest.mark.parametrize("margin", [0, 500])
def test_writing_a_few_pixels_tall_is_read_and_boxed(reader, text, height, margin):
    shrink = height / 100
    small = cv2.resize(ink(text, pen=11), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    small = np.pad(small, margin)
    reading = reader.read(~small)
    assert reading.text == text
    left, top, width, tall = cv2.boundingRect((small > 80).view(np.uint8))
    boxes = np.array([digit.box for digit in reading.digits])
    found = [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]
    assert found == pytest.approx([left, top, left + width, top + tall], abs=1)


@pytest.mark.parametrize("text", TEXTS)
def test_small_writing_in_a_camera_s_frame(reader, text):
    cover = cv2.resize(ink(text, pen=9), None, fx=0.13, fy=0.13, interpolation=cv2.INTER_AREA)
    page = painted(np.array(PAPER), np.pad(cover, 250) / 255, BALLPOINT)
    assert reader.read(photographed(page)).text == text


@pytest.mark.parametrize("size", [12, 13, 14])
def test_a_number_snipped_from_a_screen(reader, size):
    snip = Image.new("L", (110, 36), 255)
    ImageDraw.Draw(snip).text((12, 10), "9876543210", 0, ImageFont.load_default(size))
    assert reader.read(snip).text == "9876543210"


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("is_dark", [False, True])
def test_a_phone_s_status_bar_is_left_out_with_a_note(reader, text, is_dark):
    screen = Image.new("L", (750, 1500))
    screen.paste(Image.fromarray(ink(text, height=150, pen=8)), (30, 600))
    pen = ImageDraw.Draw(screen)
    for words, left in [("10:25", 50), ("87%", 600)]:
        pen.text((left, 25), words, 255, ImageFont.load_default(30))
    pen.rounded_rectangle([675, 30, 715, 54], 6, 255)
    pen.rounded_rectangle([245, 1475, 505, 1485], 5, 255)
    reading = reader.read(np.array(screen) if is_dark else ~np.array(screen))
    assert (reading.text, reading.note) == (text, "Small words were left out.")


@pytest.mark.parametrize("text", ["1", *TEXTS])
def test_a_lone_margin_on_a_clean_page_is_no_one(reader, text):
    page = ~np.pad(ink(text), 200)
    page[:, 90:92] = 70
    assert reader.read(page).text == text


def test_small_rows_under_a_tall_digit_are_no_status_bar(reader):
    rows = [ink("7", height=150, pen=4, margin=90), *[ink("8035", height=33, pen=3)] * 5]
    page = np.vstack([np.pad(row, ((0, 0), (0, 300 - row.shape[1]))) for row in rows])
    assert reader.read(page).text == "7" + "\n8035" * 5


@pytest.mark.parametrize("length", [8, 10])
def test_a_fibre_in_blank_paper_is_not_enlarged_into_a_digit(reader, length):
    page = blank() * np.linspace(0.85, 1, WIDTH)[:, None]
    page[300 : 300 + length, 400:404] = 60
    assert reader.read(photographed(page)).text == ""
