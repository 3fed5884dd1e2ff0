import gzip
import json

import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import zoo
from bench import samples
from tests.helpers import ink, written
from tests.saved_files import encoded


def test_a_labelled_folder_gives_a_table_and_its_mistakes(command, tmp_path):
    pictures = {"7/a.png": "7", "42_pen.png": "42", "none/star.png": "*", "3/20240101.png": "2"}
    for name, text in pictures.items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_bytes(encoded(ink(text)))
    (tmp_path / "mine" / "5_empty.png").touch()
    out = tmp_path / "out"
    status, table, err = command(
        "bench", "handwriting", tmp_path / "mine", "--model=lenet_sketch", "--out", out
    )
    assert status == 1
    assert "5_empty.png is empty" in err
    assert "75.00" in table
    assert pd.read_csv(out / "mistakes-mine.csv").to_numpy().tolist() == [["3/20240101.png", 3, 2]]
    assert (out / "mistakes-mine.png").stat().st_size


@pytest.mark.parametrize(
    "saved",
    [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))],
)
def test_a_strokes_file_is_scored_beside_the_usual_methods(command, tmp_path, saved):
    lines = [
        json.dumps({"label": int(d), "strokes": [s.tolist() for s in written(d)]})
        for d in "0123457" * 3
    ]
    (tmp_path / "pen.jsonl").write_bytes(saved("\n".join(lines)))
    command(
        "bench",
        "handwriting",
        tmp_path / "pen.jsonl",
        "--model=lenet_sketch",
        "--model=lenet5",
        "--numbers=3",
        "--out",
        tmp_path,
    )
    rows = pd.read_csv(tmp_path / "handwriting.csv").set_index(["model", "data", "method"])
    table, plain = rows.accuracy["lenet_sketch"], rows.accuracy["lenet5"]
    assert table["pen", "read"] == 1
    assert plain["pen", "shrink the pad"] < plain["pen", "crop to the ink"]
    assert table["pen, 3 digits", "read"] > 0.9
    assert table["pen, 2 touching", "read"] > 0.7


def test_a_touching_pair_is_one_mark_with_all_of_its_ink():
    drawings = [samples.Drawing(digit, written(digit), "") for digit in "0237"]
    spaced, touching = (samples.numbers(drawings, 2, 20, touching) for touching in (False, True))
    for apart, together in zip(spaced, touching, strict=True):
        before, after = (np.uint8(sample.picture() < 128) for sample in (apart, together))
        assert cv2.connectedComponents(after)[0] == 2
        assert after.sum() == pytest.approx(before.sum(), rel=0.02)


anything = st.recursive(
    st.none() | st.floats() | st.integers(-9, 9) | st.text(max_size=2), st.lists, max_leaves=12
)


@given(st.fixed_dictionaries({}, optional={"label": anything, "strokes": anything}) | anything)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_line_is_a_drawing_or_an_error_that_names_it(tmp_path, record):
    (tmp_path / "pen.jsonl").write_text("\n" + json.dumps(record))
    try:
        (drawing,) = samples.read_drawings(tmp_path / "pen.jsonl")
    except zoo.ZooError as error:
        assert "line 2" in str(error)
    else:
        assert all(stroke.shape[1:] == (2,) for stroke in drawing.strokes)
