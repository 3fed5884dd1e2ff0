"""Is a difference real? Between two models, or between two stored runs."""

import statistics
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from scipy import stats

import zoo
from bench import REFERENCE, results, scores, tables
from bench.results import Record, Results
from zoo import mnist
from zoo.errors import UsageError

_LEVEL = 0.05


@dataclass(frozen=True)
class Verdict:
    text: str
    worse: bool = False


def compare(first: str, second: str, tolerance: float) -> Verdict:
    before, after = _stored(first), _stored(second)
    if before and after:
        return _runs(Results.open(before), Results.open(after), tolerance)
    if before or after:
        raise UsageError(f"Compare two models or two stored runs. Only {before or after} is a run.")
    return _models(first, second)


def mcnemar(first_misread: list[int], second_misread: list[int]) -> tuple[int, int, float]:
    """The images that only the first misreads, that only the second does, and the exact p."""
    only_first = len(set(first_misread) - set(second_misread))
    only_second = len(set(second_misread) - set(first_misread))
    differing = only_first + only_second
    return (
        only_first,
        only_second,
        stats.binomtest(only_first, differing).pvalue if differing else 1,
    )


def _stored(name: str) -> Path | None:
    path = REFERENCE if name == "reference" else Path(name)
    is_run = path.suffix == ".json" or (path / results.FILE).exists()
    return path if is_run and name not in zoo.names() else None


def _models(first: str, second: str) -> Verdict:
    images = mnist.test_set().images
    one, other = (
        scores.score(zoo.Classifier(name).probabilities(images)) for name in (first, second)
    )
    only_first, only_second, p = mcnemar(one["misread"], other["misread"])
    better = first if only_first < only_second else second
    conclusion = (
        f"The difference is real: {better} is more accurate."
        if p < _LEVEL
        else "The difference could be chance."
    )
    return Verdict(
        f"{first}: {one['accuracy']:.2%}, and alone misreads {only_first} images.\n"
        f"{second}: {other['accuracy']:.2%}, and alone misreads {only_second} images.\n"
        f"McNemar's exact test: p = {p:.2g}. {conclusion}"
    )


def _runs(before: Results, after: Results, tolerance: float) -> Verdict:
    same_machine = before.machine == after.machine
    lines = []
    if not same_machine:
        machines = (results.machine_in_words(run.machine) for run in (before, after))
        lines.append(
            "The machines differ, so only accuracy is judged: {} against {}.".format(*machines)
        )
    elif before.warnings or after.warnings:
        lines.append("A run had noisy timings. Its results.md says which.")
    later = {(row["model"], row["runtime"]): row for row in after.rows}
    pairs = [
        (row, later[key])
        for row in before.measured()
        if (key := (row["model"], row["runtime"])) in later
    ]
    pairs = [(old, new) for old, new in pairs if new["status"] != "skipped"]
    if not pairs:
        raise UsageError("The two runs have no model and runtime in common.")
    changes = [
        {"Model": old["model"], "Runtime": old["runtime"], **change}
        for old, new in pairs
        for change in _changes(old, new, tolerance if same_machine else None)
    ]
    lines.append(f"Rows compared: {len(pairs)}, of {len(before.measured())} in the first run.")
    lines.append(
        "\n" + tables.markdown(pd.DataFrame(changes))
        if changes
        else "Nothing changed beyond the noise."
    )
    return Verdict("\n".join(lines), any(change["Change"] == "worse" for change in changes))


def _changes(old: Record, new: Record, tolerance: float | None) -> list[Record]:
    def change(what: str, was: str, now: str, better: bool) -> Record:
        return {"Of": what, "Before": was, "After": now, "Change": "better" if better else "worse"}

    if new["status"] != "ok":
        return [change("status", "ok", new["status"], better=False)]
    found = []
    if mcnemar(old["misread"], new["misread"])[2] < _LEVEL:
        was, now = old["accuracy"], new["accuracy"]
        found.append(change("accuracy", f"{was:.2%}", f"{now:.2%}", now > was))
    for what, key, more_is_better in (
        ("latency, µs", "latency_rounds", False),
        ("images/s", "throughput_rounds", True),
    ):
        was, now = statistics.median(old[key]), statistics.median(new[key])
        large = tolerance is not None and max(was, now) > (1 + tolerance) * min(was, now)
        if large and stats.mannwhitneyu(old[key], new[key]).pvalue < _LEVEL:
            found.append(change(what, f"{was:,.1f}", f"{now:,.1f}", (now > was) == more_is_better))
    return found
