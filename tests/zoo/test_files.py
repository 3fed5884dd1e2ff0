"""Files and arrays as people bring them, in Python and on the command line."""

import contextlib
import io
import json
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from PIL import Image

import zoo
from tests.helpers import ink
from tests.saved_files import BLANK, BROKEN, INK, READABLE, SIXTEEN_BIT, TEXT, encoded
from zoo import batch, machine, mnist


@pytest.mark.parametrize("name", READABLE)
def test_a_saved_file_reads_as_the_clean_one(reader, tmp_path, name):
    (tmp_path / name).write_bytes(READABLE[name])
    assert reader.read(tmp_path / name).text == TEXT
    with Image.open(tmp_path / name) as image:
        assert reader.read(image).text == TEXT


@pytest.mark.parametrize("variant", ["lenet_sketch", "lenet5"])
@pytest.mark.parametrize("name", BLANK)
def test_a_blank_gets_a_note_and_no_digit(name, variant):
    reading = zoo.Classifier(variant).read(io.BytesIO(BLANK[name]))
    assert (reading.text, reading.digits) == ("", [])
    assert reading.note


def test_bad_files_are_named_while_the_batch_goes_on(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {**BROKEN, "good.png": encoded(INK)}.items():
        (tmp_path / name).write_bytes(content)
    bad = [*BROKEN, "missing.png"]
    status, out, err = command("zoo", "predict", "--json", *bad, "./good.png")
    *failures, success = map(json.loads, out.splitlines())
    assert status == 1
    assert [failure["file"] for failure in failures] == bad
    assert all(
        failure["file"] in failure["error"] and failure["file"] in err for failure in failures
    )
    assert (success["file"], success["text"]) == ("./good.png", TEXT)


def test_a_folder_is_read_in_order_without_its_other_files(command, tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.PNG", "a.png", "sub/c.jpeg", "._a.png", "notes.txt"):
        (tmp_path / name).write_bytes(encoded(INK))
    status, out, _ = command("zoo", "predict", tmp_path)
    assert status == 0
    assert out.splitlines() == [
        f"{tmp_path / name}: 42" for name in ("a.png", "b.PNG", "sub/c.jpeg")
    ]


def test_a_long_batch_is_shared_out_and_reads_the_same(command, tmp_path, monkeypatch):
    for number, text in enumerate(["42", "7", "805", "3"] * 4):
        (tmp_path / f"{number:02}.png").write_bytes(encoded(~ink(text)) if number != 9 else b"")
    monkeypatch.setattr(machine, "cores", lambda: 1)
    alone = command("zoo", "predict", "--json", "--model", "lenet5", tmp_path)
    monkeypatch.setattr(machine, "cores", lambda: 2)
    monkeypatch.setattr(batch, "_ALONE", -1)
    read, read_here = zoo.Classifier.read, []
    monkeypatch.setattr(zoo.Classifier, "read", lambda *call: read_here.append(1) or read(*call))
    assert command("zoo", "predict", "--json", "--model", "lenet5", tmp_path) == alone
    assert (alone.status, len(alone.out.splitlines()), len(read_here)) == (1, 16, 1)


@pytest.mark.parametrize("side", [11_000, 40_000])
def test_too_many_pixels_are_refused_from_the_header_alone(reader, side):
    content = bytearray(encoded(INK))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(zoo.ZooError, match="120 megapixels"):
        reader.read(io.BytesIO(content))


def test_too_many_bytes_are_refused(reader, tmp_path):
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(51_000_000)
    with pytest.raises(zoo.ZooError, match=r"huge\.png is 51\.0 MB"):
        reader.read(tmp_path / "huge.png")


@pytest.mark.parametrize("shape", [(64, 64), (1500, 2000), (700, 700, 3)])
@pytest.mark.parametrize("levels", [2, 256])
def test_noise_is_no_digit(reader, shape, levels):
    noise = np.random.default_rng(0).integers(levels, size=shape) * (255 // (levels - 1))
    assert reader.read(noise.astype(np.uint8)).text == ""


def test_a_pattern_of_many_marks_is_refused_as_a_whole(reader):
    reading = reader.read(np.tile(ink("+", 30, 2, margin=8), (25, 25)))
    assert (reading.text, reading.digits) == ("", [])
    assert "too many marks" in reading.note


@pytest.mark.parametrize("name", ["lenet_sketch", "lenet5_relu"])
def test_mnist_images_score_as_in_the_benchmark(name):
    reader, images = zoo.Classifier(name), mnist.test_set().images
    expected = reader.probabilities(images).argmax(axis=1)
    assert [reader.read(image).text for image in images] == list(map(str, expected))
    for form in (~images[0], images[0] / 255, io.BytesIO(encoded(np.dstack([images[0]] * 3)))):
        np.testing.assert_array_equal(reader.read(form).digits[0].image, images[0])


@pytest.mark.parametrize(
    "array",
    [
        INK / 255,
        (INK / 255).astype("float16"),
        INK > 127,
        INK[..., None],
        INK.astype(int),
        SIXTEEN_BIT,
        INK // 128,
    ],
    ids=lambda array: f"{array.dtype}-{array.ndim}",
)
def test_a_clear_array_is_read(reader, array):
    assert reader.read(array).text == TEXT


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (INK.astype(float), "range is ambiguous"),
        (INK / 127.5 - 1, "range is ambiguous"),
        (np.full((28, 28), np.nan), "range is ambiguous"),
        (INK.ravel(), "shape"),
        (INK[None], "shape"),
        (np.stack([INK] * 3), "shape"),
        (np.zeros((0, 0)), "shape"),
        (INK.tolist(), "not list"),
    ],
    ids=range(8),
)
def test_an_ambiguous_array_gets_a_message(reader, array, message):
    with pytest.raises(zoo.UsageError, match=message):
        reader.read(array)


@given(
    st.sampled_from(sorted(READABLE)),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=6),
)
def test_damage_gives_a_reading_or_our_own_error(reader, name, changes):
    content = bytearray(READABLE[name])
    for place, byte in changes:
        content[place % len(content)] = byte
    with contextlib.suppress(zoo.ZooError):
        assert set(reader.read(io.BytesIO(content)).text) <= set("0123456789?\n")


@given(
    arrays.arrays(
        np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.sampled_from([3, 4]))
    ),
    st.tuples(st.integers(1, 300), st.integers(1, 300)),
)
def test_any_image_of_any_shape_gives_boxes_within_it(reader, blocks, size):
    reading = reader.read(Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST))
    assert reading.text or reading.note
    for left, top, right, bottom in (digit.box for digit in reading.digits):
        assert 0 <= left < right <= size[0] + 1
        assert 0 <= top < bottom <= size[1] + 1
