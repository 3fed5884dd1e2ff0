"""Scoring and timing models in runtimes, the contestants of one model taking turns."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import psutil

from bench import scores, timing
from bench.remote import Remote
from bench.results import Record, Results, describe_model
from zoo import machine, mnist, runtimes, sources
from zoo.errors import ZooError
from zoo.sources import Source

FEATURED = "lenet5_relu"
_NOISY_SPREAD = 0.1
_NOISY_LOAD = 0.15  # Cores that other programs may use while a model is timed.

Grid = dict[str, list[str]]  # The runtimes for each model.


@dataclass(frozen=True)
class Effort:
    rounds: int
    seconds: float  # For each contestant, in each round.
    search_keras: bool = True  # It is slow to tune, and its best batch gains it little.
    robustness: bool = True


BRIEF = Effort(3, 0.06, search_keras=False, robustness=False)
QUICK = Effort(5, 0.1, search_keras=False)
THOROUGH = Effort(7, 0.12)


def grid(models: list[str], chosen: list[str], full: bool) -> Grid:
    """Named models meet every runtime. With no names, only one does, unless `full`."""
    for name in chosen:
        runtimes.find(name)
    every = list(dict.fromkeys(chosen or runtimes.RUNTIMES))
    if models or chosen or full:
        return {Source.find(model).name: every for model in models or sources.shipped_names()}
    basic = ["keras", runtimes.DEFAULT]
    return {model: every if model == FEATURED else basic for model in sources.shipped_names()}


def measure(plan: Grid, effort: Effort, report: Callable[[str], None]) -> Iterator[Results]:
    """Yield the results so far after each model. `report` hears of each row as it starts."""
    results = Results.begin()
    converter = Remote()
    try:
        for model, names in plan.items():
            with contextlib.ExitStack() as stack:
                contest = _Contest(model, effort)
                for name in names:
                    report(f"{model} in {name}")
                    if not converter.alive:
                        converter.close()
                        converter = Remote()
                    contest.enter(name, converter, stack)
                contest.time()
                results.add(contest.facts(), contest.rows, contest.warnings)
            yield results
    finally:
        converter.close()


class _Contest:
    def __init__(self, model: str, effort: Effort) -> None:
        self._model, self._effort = model, effort
        self._running: list[tuple[Record, Remote]] = []
        self.rows: list[Record] = []
        self.warnings: list[str] = []

    def enter(self, runtime: str, converter: Remote, stack: contextlib.ExitStack) -> None:
        row: Record = {"model": self._model, "runtime": runtime, "status": "ok"}
        self.rows.append(row)
        if reason := _unavailable(runtime):
            row.update(status="skipped", message=reason)
            return
        with _spoiling(row):
            in_tensorflow = runtimes.find(runtime).threads == "all"
            if not in_tensorflow:
                # Elsewhere, so that TensorFlow counts in neither its load time nor its memory.
                converter.ask("convert", self._model, runtime)
            remote = stack.enter_context(contextlib.closing(Remote()))
            row |= remote.ask("load", self._model, runtime)
            total = len(mnist.test_set().labels)
            row["accuracy_interval"] = scores.interval(total - len(row["misread"]), total)
            search = self._effort.search_keras or runtime != "keras"
            row |= remote.ask("tune", self._effort.seconds * 0.6, search)
            self._running.append((row, remote))

    def time(self) -> None:
        started, foreign = time.perf_counter(), self._foreign_seconds()
        for number in range(self._effort.rounds):
            turns = self._still_running()
            for row, remote in turns[::-1] if number % 2 else turns:
                with _spoiling(row):
                    remote.ask("round", self._effort.seconds)
        load = (self._foreign_seconds() - foreign) / (time.perf_counter() - started)
        if self._running and load > _NOISY_LOAD * max(1, machine.cores() / 4):
            self.warnings.append(
                f"{self._model}: other programs kept {load:.1f} cores busy while it was timed."
            )
        for row, remote in self._still_running():
            with _spoiling(row):
                row |= remote.ask("finish")
                spread = max(map(timing.spread, (row["latency_rounds"], row["throughput_rounds"])))
                if spread > _NOISY_SPREAD:
                    self.warnings.append(
                        f"{self._model} in {row['runtime']}: the rounds spread by {spread:.0%}."
                    )

    def facts(self) -> Record:
        running = self._still_running()
        if not running:
            return {"model": self._model}
        row, remote = min(running, key=lambda entry: entry[0]["runtime"] != runtimes.DEFAULT)
        facts: dict[str, Any] = {"model": self._model}
        with _spoiling(row):
            facts = describe_model(Source.find(self._model))
            if self._effort.robustness:
                facts |= {"robustness": remote.ask("robustness"), "robustness_in": row["runtime"]}
        return facts

    def _still_running(self) -> list[tuple[Record, Remote]]:
        return [(row, remote) for row, remote in self._running if row["status"] == "ok"]

    def _foreign_seconds(self) -> float:
        times = psutil.cpu_times()
        busy = sum(getattr(times, kind, 0) for kind in ("user", "nice", "system", "steal"))
        return (
            busy - time.process_time() - sum(remote.busy_seconds() for _, remote in self._running)
        )


def _unavailable(runtime: str) -> str:
    if runtimes.find(runtime).precision == "bfloat16" and not machine.has("bf16"):
        return "This processor has no bfloat16 instructions."
    return runtimes.missing(runtime)


@contextlib.contextmanager
def _spoiling(row: Record) -> Iterator[None]:
    """A failure in the block spoils this row, and no other."""
    try:
        yield
    except ZooError as error:
        identity = {"model": row["model"], "runtime": row["runtime"]}
        row.clear()
        row.update(identity, status="failed", message=str(error))
