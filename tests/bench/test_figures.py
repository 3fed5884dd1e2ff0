"""The timer, the scores and the tables, against cases worked out on paper."""

import csv
import io
import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bench import compare, scores, sweep_report, tables, timing, views
from zoo import mnist


def test_the_timer_counts_the_call_alone_until_its_time_is_up():
    now = [0.0]
    costs = itertools.cycle([1, 2])

    def call():
        now[0] += next(costs)

    assert timing.timed(call, 5, clock=lambda: now[0]) == [1, 2, 1, 2]
    assert timing.timed(call, 0, least=3, clock=lambda: now[0]) == [1, 2, 1]


def test_a_workload_varies_its_inputs():
    call = timing.workload(lambda images: images.tobytes(), 3)
    assert len({call() for _ in range(20)}) == 20


def test_scores_of_a_model_that_always_says_seven():
    labels = mnist.test_set().labels
    found = scores.score(np.tile([0.05] * 7 + [0.55, 0.05, 0.05], (len(labels), 1)))
    assert found["accuracy"] == pytest.approx(0.1028)
    assert found["calibration_error"] == pytest.approx(0.55 - 0.1028)
    assert found["log_loss"] == pytest.approx(
        -0.1028 * np.log(0.55) - 0.8972 * np.log(0.05), abs=1e-4
    )
    matrix = scores.confusion(found)
    assert matrix[:, 7].tolist() == np.bincount(labels).tolist()
    precision, recall = scores.precision_and_recall(matrix)
    assert (precision[7], recall[7], recall[0]) == (0.1028, 1, 0)


def test_wilsons_interval_and_mcnemars_test():
    assert scores.interval(90, 100) == pytest.approx([0.8256, 0.9448], abs=1e-4)
    assert compare.mcnemar([1, 2, 3, 4, 5, 6, 7], [7]) == (6, 0, pytest.approx(2 / 64))
    assert compare.mcnemar([1], [1]) == (0, 0, 1)


def test_the_pareto_front_drops_what_is_beaten_on_both_counts():
    assert views.pareto_front([(3, 1), (1, 5), (2, 5), (2, 2), (4, 3)]) == [(1, 5), (2, 2), (3, 1)]


def test_a_sweeps_interval_is_students():
    trials = [
        {
            "label": "a",
            "seed": 0,
            "parameters": 1,
            "seconds": 1,
            "validation_accuracy": None,
            "test_accuracy": accuracy,
        }
        for accuracy in (0.90, 0.92, 0.94)
    ]
    (row,) = sweep_report.summary(trials).itertuples()
    assert (row.test_mean, row.test_interval) == pytest.approx(
        (0.92, 4.3027 * 0.02 / 3**0.5), rel=1e-4
    )


@given(st.text("a1 _*`[]()<>|&\\=+-@#!~\n;:", min_size=1, max_size=16))
def test_a_name_stays_text_in_markdown_and_in_a_spreadsheet(name):
    table = pd.DataFrame({"name": [name], "n": [1]})
    tokens = MarkdownIt("js-default", {"html": True}).parse(tables.markdown(table))
    _, _, cell, last = (token.children for token in tokens if token.type == "inline")
    assert {part.type for part in cell} <= {"text"}
    assert "".join(part.content for part in cell) == " ".join(name.split())
    assert last[0].content == "1"
    _, (written, _) = csv.reader(io.StringIO(tables.csv(table)))
    assert written.removeprefix("'") == name
    assert not written.lstrip().startswith(("=", "+", "-", "@"))
