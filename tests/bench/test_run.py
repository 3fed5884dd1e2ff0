import copy
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import zoo
from bench import measure, remote, report, results
from bench.results import Results
from zoo import mnist

STORED = Path(__file__).parent.parent / "stored" / "results-1.json"


def test_a_run_scores_times_and_reports_with_names_as_text(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=1+<b>$x^$|.keras"
    zoo.load("lenet1").save(name)
    arguments = ["run", "softmax", name, "--runtime", "litert", "--runtime", "fast", "--brief"]
    assert command("bench", *arguments, "--out", "out").status == 0

    table = pd.read_csv("out/results.csv")
    assert table.model.tolist() == ["softmax", "softmax", f"'{name}", f"'{name}"]
    images, labels = mnist.test_set()
    for row in table[:2].itertuples():
        answers = zoo.Classifier(row.model, row.runtime).probabilities(images).argmax(1)
        assert row.accuracy == pytest.approx((answers == labels).mean())
        assert row.parameters == 7_850
    assert (table[["latency_us", "images_per_second", "load_ms", "peak_memory_mb"]] > 0).all(
        axis=None
    )
    assert (table.latency_p99_us >= table.latency_us).all()
    stored = json.loads(Path("out/results.json").read_text())
    assert (stored["format"], len(stored["rows"][0]["latency_rounds"])) == (1, 3)
    html = Path("out/report.html").read_text()
    assert "<b>" not in html + Path("out/results.md").read_text()
    assert set(re.findall(r'(?:src|href)="(\w+):', html)) == {"data"}
    assert command("bench", *arguments, "--out", "out").status == 2


def test_a_crash_spoils_its_own_row_and_a_missing_runtime_is_skipped(
    command, tmp_path, monkeypatch
):
    ask = remote.Remote.ask

    def crashing(self, method, *arguments):
        if method == "load":
            self.doomed = arguments[1] == "fast"
        if method == "round" and self.doomed:
            self._process.kill()
        return ask(self, method, *arguments)

    monkeypatch.setattr(remote.Remote, "ask", crashing)
    monkeypatch.setattr("zoo.runtimes._IMPORTS", {"": (), "onnx": ("not_installed",)})
    chosen = [f"--runtime={name}" for name in ("fast", "onnxruntime", "litert")]
    status, _, err = command("bench", "run", "softmax", *chosen, "--brief", "--out", tmp_path)
    assert status == 1
    assert pd.read_csv(tmp_path / "results.csv").status.tolist() == ["failed", "skipped", "ok"]
    assert 'pip install ".[onnx]"' in err
    assert "signal 9" in err


def test_an_interrupted_run_keeps_its_finished_rows(command, tmp_path, monkeypatch):
    enter = measure._Contest.enter

    def interrupted(self, *arguments):
        if self._model == "lenet1":
            raise KeyboardInterrupt
        enter(self, *arguments)

    monkeypatch.setattr(measure._Contest, "enter", interrupted)
    status, _, _ = command(
        "bench", "run", "softmax", "lenet1", "--runtime=litert", "--brief", "--out", tmp_path
    )
    assert status == 1
    assert [row["model"] for row in Results.open(tmp_path).measured()] == ["softmax"]


def test_results_of_format_1_open_whole(tmp_path):
    stored = Results.open(STORED)
    report.write_tables(stored, tmp_path)
    report.write_html(stored, tmp_path)
    assert json.loads((tmp_path / "results.json").read_text()) == json.loads(STORED.read_text())


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("softmax", "lenet5", "real: lenet5 is more accurate"),
        ("lenet5", "lenet5", "could be chance"),
    ],
)
def test_comparing_models(command, first, second, verdict):
    status, out, _ = command("bench", "compare", first, second)
    assert status == 0
    assert verdict in out


@pytest.mark.parametrize(
    ("slower", "extra_errors", "cores", "status", "told"),
    [
        (1.02, 1, 0, 0, "Nothing changed"),
        (2, 0, 0, 1, "worse"),
        (0.5, 0, 0, 0, "better"),
        (2, 0, 6, 0, "The machines differ"),
        (1, 50, 6, 1, "accuracy"),
    ],
)
def test_comparing_runs(command, tmp_path, slower, extra_errors, cores, status, told):
    changed = copy.deepcopy(results.reference())
    row = changed.rows[0]
    row["latency_rounds"] = [slower * value for value in row["latency_rounds"]]
    row["misread"] += [n for n in range(200) if n not in row["misread"]][:extra_errors]
    row["accuracy"] -= extra_errors / 10_000
    changed.machine["cores"] += cores
    changed.save(tmp_path)
    outcome = command("bench", "compare", "reference", tmp_path)
    assert outcome.status == status
    assert told in outcome.out
