"""Digits, numbers, photos and doodles."""

import functools
import io
import itertools

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import zoo
from bench import photos, samples
from tests.helpers import SHAPES, ink, sketched
from tests.saved_files import encoded
from zoo import mnist, strokes
from zoo.pen.numbers import several_digits
from zoo.reading import cutting


def share_right(reader, labelled):
    return np.mean([reader.read(s.picture()).text.replace("\n", "") == s.label for s in labelled])


@given(
    st.sampled_from("01234578"),
    st.integers(40, 500),
    st.floats(0.02, 0.12),
    st.tuples(*[st.integers(0, 400)] * 4),
)
def test_size_position_and_pen_do_not_matter(reader, digit, height, pen, margins):
    picture = np.pad(ink(digit, height, pen * height), (margins[:2], margins[2:]))
    (found,) = reader.read(~picture).digits
    assert str(found.value) == digit
    left, top, width, tall = cv2.boundingRect(found.image)
    assert max(width, tall) == 20
    moments = cv2.moments(found.image)
    assert np.allclose(
        [moments["m10"], moments["m01"]], 14 * moments["m00"], atol=0.6 * moments["m00"]
    )
    left, top, width, tall = cv2.boundingRect(picture)
    assert np.allclose(found.box, (left, top, left + width, top + tall), atol=3)


@given(
    st.lists(st.text("0123457", min_size=1, max_size=6), min_size=1, max_size=3), st.floats(0.25, 1)
)
def test_rows_of_digits_come_in_reading_order(reader, rows, gap):
    assert reader.read(ink("\n".join(rows), gap=gap)).text == "\n".join(rows)


@pytest.mark.parametrize("text", ["42", "20", "00", "73", "2020"])
def test_digits_with_no_room_between_them_are_split(reader, text):
    picture = ink(text, gap=0.02)
    assert cv2.connectedComponents(picture)[0] - 1 <= len(text)
    assert reader.read(picture).text == text


@pytest.mark.parametrize("slant", [0, 0.2, 0.4])
@pytest.mark.parametrize(("pen", "gap"), [(4, 6), (8, 5), (8, 8), (12, 8)])
def test_two_plain_ones_close_together_are_eleven(reader, slant, pen, gap):
    ones = [[(left, 0), (left, 100)] for left in (0, pen + gap)]
    assert reader.read(sketched(ones, slant, pen)).text == "11"


@pytest.mark.parametrize("slant", [0, 0.2])
@pytest.mark.parametrize("gap", [6, 12, 17])
def test_a_four_whose_stem_stands_clear_is_one_digit(reader, slant, gap):
    hook = [(12, 0), (2, 40), (0, 58), (6, 66), (16, 68), (30, 66)]
    stem = [(36 + gap, 30), (34 + gap, 100)]
    assert reader.read(sketched([hook, stem], slant, 5)).text == "4"


@pytest.mark.parametrize("gap", [10, 16, 20])
def test_the_loose_rings_of_an_eight_are_one_digit_in_a_number(reader, gap):
    ring, seven = SHAPES["0"][0], [100 * np.array(line) + (80, 0) for line in SHAPES["7"]]
    rings = [ring * (70, 35) + (14, 0), ring * (80, 65 - gap) + (0, 35 + gap)]
    assert reader.read(sketched(rings + seven, 0, 4)).text == "87"


@pytest.mark.parametrize(("width", "drop", "text"), [(85, 68, "8"), (55, 76, "0\n0")])
def test_two_round_rings_are_an_eight_and_two_ovals_a_column(reader, width, drop, text):
    rings = [SHAPES["0"][0] * (width, 50) + (0, top) for top in (0, drop)]
    assert reader.read(sketched(rings, 0, 4)).text == text


def touching(text, pen=7):
    inks = np.zeros((len(text), 190, 900), np.uint8)
    for place, digit in enumerate(text):
        drawn = ink(digit, pen=pen)
        inks[place, : drawn.shape[0], 150 * place :][:, : drawn.shape[1]] = drawn
    return functools.reduce(samples.pushed_together, inks)


@pytest.mark.parametrize("pen", [4, 10])
@pytest.mark.parametrize("text", ["42", "20", "00", "73", "08", "53", "304", "2020", "75024"])
def test_digits_that_touch_are_split(reader, text, pen):
    reading = reader.read(touching(text, pen))
    assert reading.text == text
    assert all(abs(digit.box[3] - digit.box[1] - 100 - pen) < 15 for digit in reading.digits)


def test_digits_that_cannot_be_cut_apart_get_advice(reader, monkeypatch):
    monkeypatch.setattr(cutting, "cut", lambda piece, judge: [piece])
    assert "leave room between them" in reader.read(touching("42")).note
    assert reader.read(ink("*")).note == "That is not a digit."


def test_a_page_on_which_all_digits_touch(reader):
    rows = ["20", "42", "304", "00", "73", "2020"]
    assert reader.read(np.vstack([touching(row) for row in rows])).text == "\n".join(rows)


@given(st.integers(0, 2**32), st.integers(6, 300), st.floats(0.01, 0.2))
def test_any_run_of_digits_gives_boxes_within_the_picture(reader, seed, height, pen):
    drawing = strokes.fitted(several_digits(np.random.default_rng(seed)), height, axis=1)
    width = int(strokes.extent(drawing)[0])
    picture = strokes.draw([s + 40 for s in drawing], width + 80, height + 80, pen * height)
    for digit in reader.read(picture).digits:
        left, top, right, bottom = digit.box
        assert 0 <= left < right <= width + 80
        assert 0 <= top < bottom <= height + 80
        assert 0 <= digit.not_a_digit <= 1


def test_every_variant_reads_a_number_as_a_number():
    assert {len(zoo.Classifier(name).read(ink("42")).text) for name in zoo.names()} == {2}


def test_other_variants_show_their_ten_probabilities_as_they_are():
    (digit,) = zoo.Classifier("lenet5").read(ink("*")).digits
    assert digit.value == digit.probabilities.argmax()
    assert digit.not_a_digit is None


def test_a_close_call_names_both_digits(reader):
    images = mnist.test_set().images
    probabilities = reader.probabilities(images)
    closest = probabilities.max(axis=1).argmin()
    first, second = np.argsort(-probabilities[closest])[:2]
    note = reader.read(images[closest]).note
    assert note.startswith(f"Unsure between {first} (")
    assert f"and {second} (" in note


def test_a_tight_crop_and_a_twelve_megapixel_photo(reader):
    assert reader.read(~ink("42", margin=3)).text == "42"
    large = np.full((3000, 4000), 200, np.uint8)
    large[1000 : 1000 + 180, 500 : 500 + ink("42").shape[1]] -= ink("42") // 2
    reading = reader.read(io.BytesIO(encoded(large, "JPEG")))
    assert reading.text == "42"
    assert np.allclose(reading.digits[0].box[:2], (537, 1037), atol=5)


@pytest.mark.parametrize("text", [*"023478", "42", "803"])
@pytest.mark.parametrize(("paper", "colour", "grain"), [(255, 0, 0), (190, 60, 3), (50, 210, 3)])
def test_writing_may_fill_its_picture(reader, text, paper, colour, grain):
    for pen, margin in itertools.product([3, 9, 17], [0, 3, 30]):
        drawn = ink(text, pen=pen, gap=0.4)
        left, top, width, height = cv2.boundingRect(drawn // 128)
        cover = np.pad(drawn[top : top + height, left : left + width], margin) / 255
        picture = np.random.default_rng(0).normal(paper + (colour - paper) * cover, grain)
        assert reader.read(picture.astype(np.uint8)).text == text, (pen, margin)


@pytest.mark.parametrize("columns", [slice(150), slice(60, 170)])
def test_a_shadow_beside_a_large_digit_is_no_one(reader, columns):
    picture = 200 - 0.7 * np.pad(ink("3", height=250, pen=16), ((0, 0), (250, 0)))
    picture[:, columns] *= 0.45
    picture += np.random.default_rng(0).normal(0, 3, picture.shape)
    assert reader.read(picture.astype(np.uint8)).text == "3"


def test_a_long_slip_of_paper_on_a_desk_is_no_one(reader):
    slip = 210 - 0.7 * np.pad(ink("42", height=60, pen=4, margin=20), ((250, 250), (0, 0)))
    picture = np.random.default_rng(0).normal(np.pad(slip, 40, constant_values=50), 3)
    assert reader.read(picture.astype(np.uint8)).text == "42"


@pytest.mark.parametrize(("digit", "pen", "blur"), [("8", 28, 0.1), ("8", 20, 4), ("0", 26, 4)])
def test_a_bold_digit_is_no_sheet(reader, digit, pen, blur):
    assert reader.read(~cv2.GaussianBlur(ink(digit, pen=pen), (0, 0), blur)).text == digit


@pytest.mark.parametrize("smoothing", [cv2.INTER_NEAREST, cv2.INTER_LINEAR])
@pytest.mark.parametrize("page", [0, 255])
def test_mnist_images_enlarged_and_put_on_a_page(reader, smoothing, page):
    images = mnist.calibration_images()[:200]
    enlarged = (cv2.resize(image, (196, 196), interpolation=smoothing) for image in images)
    read = [reader.read(np.pad(image, 30, constant_values=page)).text for image in enlarged]
    assert np.mean(read == reader.probabilities(images).argmax(axis=1).astype(str)) >= 0.99


@pytest.mark.parametrize("text", ["0", "3", "8", "42", "750"])
@pytest.mark.parametrize("gap", [14, 28])
def test_an_underline_is_not_writing(reader, text, gap):
    picture = ink(text)
    cv2.line(picture, (25, 140 + gap), (picture.shape[1] - 25, 143 + gap), 255, 6)
    assert reader.read(picture).text == text


@pytest.mark.parametrize("text", ["0", "3", "8", "42", "750"])
@pytest.mark.parametrize("drop", [-2, 0, 3])
def test_digits_may_stand_on_the_line_of_a_form(reader, text, drop):
    picture = ink(text, margin=60)
    cv2.line(picture, (15, 160 + drop), (picture.shape[1] - 15, 162 + drop), 255, 2)
    assert reader.read(picture).text == text


@pytest.mark.parametrize(
    "rows", [["3", "0", "0"], ["2", "1", "7", "7"], ["2380", "1174"], ["3317", "7141", "4444"]]
)
@pytest.mark.parametrize("gap", [0, 4, 12])
def test_rows_with_little_room_between_them_stay_apart(reader, rows, gap):
    inks = [ink(row, margin=7) for row in rows]
    page = np.vstack([np.pad(row, ((0, gap), (0, 450 - row.shape[1]))) for row in inks])
    assert reader.read(np.pad(page, 30)).text == "\n".join(rows)


@pytest.mark.parametrize("colours", ["gray", "gray_r", "viridis"])
def test_a_plot_of_an_mnist_image_with_its_axes(reader, colours):
    for image in mnist.calibration_images()[:4]:
        figure, saved = Figure(), io.BytesIO()
        figure.add_subplot().imshow(image, cmap=colours)
        figure.savefig(saved)
        saved.seek(0)
        assert reader.read(saved).text == reader.read(image).text


def test_a_long_foot_is_part_of_its_digit(reader):
    two = [[(20, 20), (40, 0), (62, 15), (25, 98)], [(0, 100), (170, 100)]]
    assert reader.read(sketched(two, 0, 6)).text == "2"


def test_a_loose_foot_stays_with_its_one_and_a_fraction_keeps_its_bar(reader):
    one = [[(5, 25), (30, 0), (30, 88)], [(5, 100), (55, 100)]]
    (digit,) = reader.read(sketched(one, 0, 6)).digits
    assert (digit.value, digit.box[3] > 140) == (1, True)
    fraction = cv2.line(ink("30\n42"), (25, 165), (210, 165), 255, 6)
    assert reader.read(fraction).text == "30\n?\n42"


@pytest.mark.parametrize("digit", "1247")
def test_a_stroke_from_edge_to_edge_of_a_photo_is_no_ruled_line(reader, digit):
    strokes = ink(digit, height=300, pen=16, margin=60 if digit == "1" else 8)
    grain = np.random.default_rng(0).normal(0, 3, strokes.shape)
    assert reader.read((200 - 0.6 * strokes + grain).astype(np.uint8)).text == digit


def test_generated_photos(reader):
    right = [reader.read(pixels).text == name[0] for name, pixels in photos.photos(140, seed=2)]
    assert np.mean(right) >= 0.93


@pytest.mark.parametrize("scene", ["plain", "shadow", "ruled", "squared", "specks", "on-a-desk"])
def test_paper_with_nothing_on_it_is_no_digit(reader, scene, monkeypatch):
    monkeypatch.setattr(photos, "_placed", lambda digit, shape, *_: np.zeros(shape, "f"))
    blanks = (
        photos.photo(None, scene, np.random.default_rng(seed)) for seed in [*range(5), 44, 87]
    )
    assert [reader.read(blank).text for blank in blanks] == [""] * 7


def test_real_photos(reader, handwriting):
    assert share_right(reader, samples.from_folder(handwriting / "photos")) == 1


def test_real_digits_numbers_and_doodles(reader, handwriting):
    digits, doodles = (
        samples.read_drawings(handwriting / "strokes" / f"{name}.jsonl.gz")
        for name in ("digits_test", "doodles")
    )
    assert share_right(reader, samples.sketches(digits)) >= 0.982  # The aim is 0.99.
    assert share_right(reader, samples.numbers(digits, 5, 1000)) >= 0.935  # The aim is 0.95.
    assert share_right(reader, samples.numbers(digits, 2, 500, touching=True)) >= 0.88
    assert share_right(reader, samples.sketches(doodles)) >= 0.85
