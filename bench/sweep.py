"""Training variants over seeds and a grid of settings, locally or on a Dask cluster."""

import contextlib
import itertools
import re
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path
from typing import Any

import zoo
from bench import trials
from bench.trials import Files, Trial
from zoo import console, files, machine, mnist, settings
from zoo.errors import UsageError, ZooError
from zoo.runs import Run

FORMAT = 1
SUMMARY = "sweep.json"
_OUTCOME = "trial.json"

Outcome = dict[str, Any]


def plan(names: list[str], grid: Mapping[str, str], seeds: int, each: bool) -> list[Trial]:
    """Every combination of the grid or, with `each`, every single change and no change."""
    # A comma in brackets belongs to one value, as in filters=[6,16],[6,16,16].
    values = {key: re.findall(r"\[[^]]*]|[^,]+", text) or [""] for key, text in grid.items()}
    if each:
        changes = [{}, *({key: value} for key in values for value in values[key])]
    else:
        changes = [
            dict(zip(values, row, strict=True)) for row in itertools.product(*values.values())
        ]
    for name, change in itertools.product(names, changes):
        settings.apply(zoo.variant(name), change)  # A slip stops the sweep before it starts.
    found = (
        Trial(name, change, seed) for seed in range(seeds) for name in names for change in changes
    )
    return list({trial.folder: trial for trial in found}.values())


def sweep(planned: list[Trial], out: Path, scheduler: str | None, jobs: int | None) -> list[Trial]:
    """Run the trials that `out` does not hold yet, and return those that failed."""
    waiting = [trial for trial in planned if not (out / "trials" / trial.folder).exists()]
    console.errors.print(
        f"{len(planned) - len(waiting)} of {len(planned)} trials are done already."
    )
    failed: list[Trial] = []
    if not waiting:
        return failed
    data = trials.packed(mnist.training_set())
    with _executor(scheduler, jobs, data) as (executor, handle), console.progress_bar() as bar:
        futures = {executor.submit(trials.run, trial, handle): trial for trial in waiting}
        try:
            for future in bar.track(as_completed(futures), len(futures), description="Trials"):
                trial = futures[future]
                try:
                    kept, accuracy = future.result()
                except Exception as error:  # Whatever a worker raised, the rest go on.
                    failed.append(trial)
                    console.errors.print(f"Failed: {trial.label}, seed {trial.seed}: {error}")
                else:
                    _keep(trial, kept, accuracy, out)
                    console.errors.print(f"Finished: {trial.label}, seed {trial.seed}")
        finally:
            for future in futures:
                future.cancel()
    return failed


def outcomes(out: Path) -> list[Outcome]:
    """Every finished trial in `out`, this command's or an earlier one's."""
    found = (files.read_json(path, FORMAT) for path in out.glob(f"trials/[!.]*/{_OUTCOME}"))
    return sorted(found, key=lambda outcome: (outcome["label"], outcome["seed"]))


@contextlib.contextmanager
def _executor(
    scheduler: str | None, jobs: int | None, data: Files
) -> Iterator[tuple[Executor, Any]]:
    """An executor, and what to pass it for the training set."""
    if scheduler is None:
        with ThreadPoolExecutor(jobs or machine.cores()) as local:  # Each trial is a process.
            yield local, data
        return
    try:
        import distributed
    except ImportError as error:
        raise UsageError(
            '--scheduler needs Dask. In the checkout, run: pip install ".[dask]"'
        ) from error
    try:
        client = distributed.Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise ZooError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        # As a task, the data stays with the scheduler and outlives any worker.
        with warnings.catch_warnings(action="ignore"):
            handle: Any = client.submit(dict, data)
        yield client.get_executor(pure=False), handle


def _keep(trial: Trial, kept: Files, accuracy: float, out: Path) -> None:
    with files.whole(out / "trials" / trial.folder) as draft:
        draft.mkdir()
        for name, content in kept.items():
            (draft / name).write_bytes(content)
        run = Run.open(draft)
        outcome = {
            **asdict(trial),
            "label": trial.label,
            "parameters": sum(layer["parameters"] for layer in run.layers),
            "validation_accuracy": run.history[-1]["validation_accuracy"],
            "test_accuracy": accuracy,
            "seconds": run.seconds,
            "processor": run.processor,
        }
        files.write_json(draft / _OUTCOME, outcome, FORMAT)
