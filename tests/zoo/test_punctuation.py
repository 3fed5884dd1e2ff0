"""Signs among digits: none is dropped, none is read as a digit, and no digit is taken for one."""

import cv2
import numpy as np
import pytest

from tests.helpers import SHAPES, ink, sketched, written


@pytest.mark.parametrize(
    ("drawn", "read"),
    [("4*2", "4?2"), ("3.14", "3?14"), (".5", "?5"), ("-5", "?5"), ("*", ""), ("*2*", "")],
)
def test_what_cannot_be_read_is_never_dropped_silently(reader, drawn, read):
    reading = reader.read(ink(drawn))
    assert reading.text == read
    assert reading.note
    assert len(reading.digits) == len(drawn)


@pytest.mark.parametrize("sign", ",:/")
@pytest.mark.parametrize("pen", [3, 7, 11])
@pytest.mark.parametrize(("before", "after"), [("3", "14"), ("12", "30"), ("1", "1"), ("74", "25")])
def test_a_sign_between_digits_is_neither_lost_nor_a_one(reader, before, sign, after, pen):
    assert reader.read(ink(before + sign + after, pen=pen)).text == f"{before}?{after}"


def test_bold_dots_beside_a_fine_pen_are_no_specks(reader):
    picture = ink("30", pen=2, gap=0.6)
    assert reader.read(cv2.circle(picture, (125, 137), 4, 255, -1)).text == "3?0"


def test_the_short_stem_of_a_four_is_no_comma(reader):
    hook = [(14, 0), (4, 40), (0, 70), (6, 78), (26, 78)]
    stem, one = [(38, 56), (33, 104)], [(84, 0), (80, 100)]
    assert reader.read(sketched([hook, stem, one], 0, 5)).text == "41"


def test_a_slanted_one_is_no_slash(reader):
    ones = [[(left, 0), (left, 100)] for left in (0, 60, 120)]
    assert reader.read(sketched(ones, 0.5, 6)).text == "111"


def placed(character, left, top=0, height=100):
    return [np.array(stroke) * height + (left, top) for stroke in SHAPES[character]]


@pytest.mark.parametrize("sign", ".,-:")
@pytest.mark.parametrize("slant", [0.25, 0.45])
@pytest.mark.parametrize(("before", "after"), [("3", "2"), ("7", "5"), ("0", "8"), ("1", "1")])
def test_a_sign_is_kept_where_slanted_digits_lean_over_it(reader, before, sign, after, slant):
    lines = [100 * stroke for stroke in written(before + sign + after, gap=0.18)]
    assert reader.read(sketched(lines, slant, 6, width=340)).text == f"{before}?{after}"


@pytest.mark.parametrize("sign", ".,")
def test_a_sign_is_kept_under_the_bar_of_a_seven(reader, sign):
    lines = placed("7", 0) + placed(sign, 50) + placed("5", 88)
    assert reader.read(sketched(lines, 0, 6)).text == "7?5"


@pytest.mark.parametrize("digit", "4527")
def test_a_minus_close_to_a_digit_is_kept(reader, digit):
    lines = placed("-", -56) + placed(digit, 0) + placed("0", 95)
    assert reader.read(sketched(lines, 0, 6)).text == f"?{digit}0"


def test_a_colon_close_to_its_digits_is_kept(reader):
    lines = placed("8", 0) + placed(":", 73) + placed("0", 88)
    assert reader.read(sketched(lines, 0, 8)).text == "8?0"


def test_a_zero_with_its_comma_is_no_nine(reader):
    lines = placed("0", 0) + placed(",", 58, top=8) + placed("2", 86)
    assert reader.read(sketched(lines, 0, 5)).text == "0?2"


def test_the_loose_end_of_a_stem_is_no_point(reader):
    one = [[(100, 0), (97, 80)], [(95, 99)]]
    assert reader.read(sketched(placed("3", 0) + one, 0, 6)).text == "31"


@pytest.mark.parametrize(("drawn", "read"), [("25°", "25?"), ("5'300", "5?300"), ("12,", "12?")])
def test_a_tiny_sign_is_no_zero_or_one(reader, drawn, read):
    assert reader.read(ink(drawn, pen=5, gap=0.4)).text == read


@pytest.mark.parametrize(("top", "height", "zeros"), [(60, 40, 1), (0, 55, 1), (0, 40, 2)])
def test_small_zeros_are_zeros_unless_alone_raised_and_tiny(reader, top, height, zeros):
    lines = placed("5", 0)
    for zero in range(zeros):
        lines += placed("0", 95 + 40 * zero, top, height)
    assert reader.read(sketched(lines, 0, 4)).text == "5" + "0" * zeros


def test_a_comma_stays_in_its_own_row(reader):
    lines = [60 * stroke for stroke in written("3,14\n2,50")]
    assert reader.read(sketched(lines, 0, 4)).text == "3?14\n2?50"


@pytest.mark.parametrize("pen", [3, 8])
@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        ("(030)", "?030?"),
        ("(1)", "?1?"),
        ("(8)", "?8?"),
        ("[25]4", "?25?4"),
        ("12?", "12?"),
        ("?", ""),
    ],
)
def test_brackets_and_question_marks_are_no_digits(reader, drawn, read, pen):
    assert reader.read(ink(drawn, pen=pen)).text == read


def test_a_one_may_have_a_dot_for_its_foot(reader):
    assert reader.read(sketched([[(0, 30), (30, 0), (26, 100)], [(25, 120)]], 0, 6)).text == "1"


def test_a_last_comma_with_a_head_is_no_nine(reader):
    comma = [(166, 96), (158, 102), (152, 95), (158, 88), (166, 94), (164, 110), (154, 122)]
    assert reader.read(sketched([*placed("4", 0), *placed("0", 80), comma], 0, 4)).text == "40?"


@pytest.mark.parametrize(("date", "read"), [("3 5 27", "3?5?27"), ("25 03 2027", "25?03?2027")])
def test_the_slashes_of_a_date_need_not_be_tall(reader, date, read):
    lines = []
    for place, character in enumerate(date):
        left = 85 * place
        slash = [[(left + 50, -6), (left + 12, 106)]]
        lines += slash if character == " " else placed(character, left)
    assert reader.read(sketched(lines, 0, 5, width=1000)).text == read


@pytest.mark.parametrize("pen", [3, 8])
@pytest.mark.parametrize("drawn", ["$42", "€15", "£730", "25€", "45%", "10%2", "38✓"])
def test_money_signs_per_cents_and_ticks_are_no_digits(reader, drawn, pen):
    read = "".join(character if character.isdigit() else "?" for character in drawn)
    assert reader.read(ink(drawn, pen=pen)).text == read
