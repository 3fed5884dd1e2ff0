"""What else a photo shows beside the writing: a desk, printed lines, a pen, a lamp's glare."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import ink
from tests.scenes import (
    BALLPOINT,
    HEIGHT,
    PAPER,
    PENCIL,
    RED,
    RULING,
    TEXTS,
    WIDTH,
    WOOD,
    X,
    Y,
    blank,
    lines,
    painted,
    photographed,
    writing,
)


def rough(colour, across, down, strength):
    coarse = np.random.default_rng(1).normal(1, strength, (HEIGHT // down, WIDTH // across))
    return blank(colour) * cv2.resize(coarse, (WIDTH, HEIGHT))[..., None]


DESKS = {
    "plain": blank((90, 62, 40)),
    "wood": rough(WOOD, 5, 150, 0.2),
    "granite": rough((120, 120, 120), 7, 7, 0.35),
    "gingham": painted(blank((200, 170, 180)), (X // 20 % 2 + Y // 20 % 2) / 2, (110, 20, 50)),
}
SHEETS = {
    "whole": [(90, 80), (720, 50), (740, 530), (70, 550)],
    "small": [(220, 170), (570, 150), (590, 440), (230, 450)],
    "partly out of view": [(130, -50), (900, -50), (900, 480), (60, 540)],
}


def on_desk(page, desk, corners):
    return painted(desk, cv2.fillPoly(np.zeros((HEIGHT, WIDTH)), [np.array(corners)], 1), page)


@pytest.mark.parametrize("desk", DESKS)
@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize("ruled", [False, True])
def test_the_desk_is_not_writing(reader, desk, sheet, ruled):
    page = painted(blank(), ruled * lines(Y + 0.04 * X, 44), RULING)
    for text in TEXTS:
        written = painted(page, writing(text), PENCIL)
        reading = reader.read(photographed(on_desk(written, DESKS[desk], SHEETS[sheet])))
        assert reading.text == text
        assert abs(reading.digits[0].box[1] - 253) < 5
    assert reader.read(photographed(on_desk(page, DESKS[desk], SHEETS[sheet]))).text == ""


@pytest.mark.parametrize("light", [0.55, 0.25])
def test_a_shadow_across_the_sheet_is_no_desk(reader, light):
    page = painted(blank(), writing("8035"), BALLPOINT)
    for scene in page, on_desk(page, DESKS["wood"], SHEETS["whole"]):
        shaded = scene * np.where(X > 420, light, 1)[..., None]
        assert reader.read(photographed(shaded)).text == "8035"


@pytest.mark.parametrize("digit", "0178")
@pytest.mark.parametrize(("ground", "colour"), [(PAPER, BALLPOINT), ((40, 60, 45), PAPER)])
@pytest.mark.parametrize("pen", [14, 30, 48])
def test_no_part_of_a_bold_digit_is_a_sheet(reader, digit, ground, colour, pen):
    cover = ink(digit, height=250, pen=pen, margin=200) / 255
    assert reader.read(photographed(painted(np.array(ground), cover, colour))).text == digit


@pytest.mark.parametrize("digit", "0178")
@pytest.mark.parametrize("desk", ["plain", "granite"])
def test_a_digit_may_fill_its_sheet(reader, digit, desk):
    cover = ink(digit, height=380, pen=20, margin=520)[410:1010, 220:1020] / 255
    page = painted(blank(), cover, BALLPOINT)
    corners = [(170, 85), (630, 85), (630, 515), (170, 515)]
    assert reader.read(photographed(on_desk(page, DESKS[desk], corners))).text == digit


@pytest.mark.parametrize("desk", ["plain", "granite"])
def test_a_page_full_of_small_writing_half_in_shadow(reader, desk):
    text = "\n".join(["8035427" * 4] * 16)
    cover = np.pad(ink(text, height=36, pen=3), 200) / 255
    height, width = cover.shape
    corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * 130 % (width, height)
    sheet = cv2.fillPoly(np.zeros_like(cover), [corners], 1)
    page = painted(np.array(PAPER), cover, BALLPOINT)
    scene = painted(cv2.resize(DESKS[desk], (width, height)), sheet, page)
    scene[: height // 2] *= 0.55
    assert reader.read(photographed(scene)).text == text


def test_the_gap_between_two_sheets_is_no_one(reader):
    page = painted(painted(blank(), writing("42"), BALLPOINT), np.abs(X - 402) < 4, (80, 55, 35))
    assert reader.read(photographed(on_desk(page, DESKS["wood"], SHEETS["whole"]))).text == "42"


def test_writing_on_a_rough_box_beside_a_blank_label(reader):
    box = painted(rough(WOOD, 5, 5, 0.08), (X < 400) & (Y < 150), PAPER)
    assert reader.read(photographed(painted(box, writing("42"), (20, 20, 20)))).text == "42"


PRINTS = {
    "margin": (lines(X - 0.03 * Y + 900, 2000), RED),
    "double margin": (lines(X + 900, 2000) + lines(X + 893, 2000), RED),
    "bowed lines": (lines(Y + (X - 300) ** 2 / 9000, 70), PENCIL),
    "turned squares": (np.maximum(lines(Y + 0.3 * X, 95), lines(X - 0.3 * Y, 95)), PENCIL),
    "dots": (np.hypot(X % 22 - 11, Y % 22 - 11) < 2, PENCIL),
}


@pytest.mark.parametrize("kind", PRINTS)
@pytest.mark.parametrize("text", TEXTS)
def test_what_is_printed_on_the_paper_is_not_writing(reader, kind, text):
    page = painted(painted(blank(), *PRINTS[kind]), writing(text), PENCIL)
    assert reader.read(photographed(page)).text == text


def test_a_page_of_decimals_is_no_dotted_paper(reader):
    text = "\n".join(["3.4.2.0.5.8.3.4.2"] * 10)
    assert reader.read(ink(text, height=50, pen=4)).text == text.replace(".", "?")


THINGS = {
    "pen": [((600, 420), (900, 640), 24)],
    "finger": [((-20, 330), (70, 300), 70)],
    "binding": [((0, y + 12), (50, y), 9) for y in range(20, HEIGHT, 45)],
}


@pytest.mark.parametrize("thing", THINGS)
@pytest.mark.parametrize("text", TEXTS)
def test_a_dark_thing_in_the_frame_is_not_writing_and_hides_none(reader, thing, text):
    page = painted(blank(), writing(text), PENCIL)
    for start, end, width in THINGS[thing]:
        cv2.line(page, start, end, (25, 25, 35), width)
    assert reader.read(photographed(page)).text == text


@pytest.mark.parametrize("colour", [(215, 195, 60), (170, 170, 165)])
def test_a_pale_fat_marker_under_a_shadow(reader, colour):
    cover = ink("85", height=220, pen=32, margin=150) / 255
    shadow = np.interp(np.arange(cover.shape[1]), [240, 320], [1, 0.55])[:, None]
    assert reader.read(photographed(painted(np.array(PAPER), cover, colour) * shadow)).text == "85"


def test_a_pen_that_runs_dry_loses_no_digit(reader):
    fading = writing("803542") * np.interp(X, [170, 630], [1, 0.55])
    assert reader.read(photographed(painted(blank(), fading, BALLPOINT))).text == "803542"


@pytest.mark.parametrize("text", TEXTS)
def test_glare_on_a_whiteboard_is_no_chalk(reader, text):
    lamp = cv2.line(np.zeros((HEIGHT, WIDTH)), (380, 90), (700, 80), 1, 45)
    board = painted(blank((150, 150, 150)), cv2.GaussianBlur(lamp, (0, 0), 8), (255, 255, 255))
    assert reader.read(photographed(painted(board, writing(text), BALLPOINT))).text == text


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(5, 700), st.integers(5, 700), st.booleans())
def test_any_clutter_gives_boxes_within_the_picture(reader, seed, height, width, coloured):
    rng = np.random.default_rng(seed)
    picture = cv2.resize(DESKS[rng.choice(list(DESKS))], (width, height))
    for _ in range(rng.integers(6)):
        corners = rng.integers(-50, (width + 50, height + 50), (rng.integers(2, 6), 2))
        cv2.fillPoly(picture, [corners], rng.integers(256, size=3).tolist())
    pixels = photographed(picture)
    for digit in reader.read(pixels if coloured else pixels[..., :1]).digits:
        left, top, right, bottom = digit.box
        assert 0 <= left < right <= width
        assert 0 <= top < bottom <= height


SHADOWS = {
    "a phone over the writing": [((380, 330), (250, 900), 260)],
    "a phone beside it": [((660, 250), (900, 700), 150)],
    "fingers": [((x, 250), (400, 900), 55) for x in (250, 360, 470, 580)],
}


@pytest.mark.parametrize("shadow", SHADOWS)
def test_a_sharp_shadow_that_reaches_in_is_no_stroke(reader, shadow):
    colour = BALLPOINT if shadow == "fingers" else PENCIL
    cover = np.zeros((HEIGHT, WIDTH))
    for start, end, width in SHADOWS[shadow]:
        cv2.line(cover, start, end, 1, width)
    light = 1 - 0.5 * cv2.GaussianBlur(cover, (0, 0), 2)[..., None]
    for text in ["1", *TEXTS]:
        page = painted(blank(), writing(text), colour)
        assert reader.read(photographed(page * light)).text == text
    assert reader.read(photographed(blank() * light)).text == ""


@pytest.mark.parametrize("text", ["", *TEXTS])
def test_a_fold_and_punched_holes_are_no_ones(reader, text):
    page = painted(blank(), writing(text), BALLPOINT) if text else blank()
    fold = 1 - 0.2 * np.exp(-np.abs(X - 500 + 0.03 * Y) / 3)[..., None]
    assert reader.read(photographed(page * fold)).text == text
    for y in range(50, HEIGHT, 70):
        cv2.circle(page, (60, y), 18, (70, 50, 40), -1)
    assert reader.read(photographed(page)).text == text


def test_the_shadow_of_a_pen_takes_no_digits_with_it(reader):
    cover = cv2.line(np.zeros((HEIGHT, WIDTH)), (450, 0), (370, 520), 1, 40)
    light = 1 - 0.45 * cv2.GaussianBlur(cover, (0, 0), 3)[..., None]
    page = painted(blank(), writing("80352"), PENCIL)
    assert reader.read(photographed(page * light)).text == "80352"
