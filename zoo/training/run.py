"""A training run from start to finish: its folder, its seed and its record."""

import json
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import filelock
import keras
import tensorflow as tf

from zoo import files, graph, machine, models, registry, runs
from zoo import settings as user_settings
from zoo.errors import UsageError
from zoo.runs import Run
from zoo.training import curves, feed, loop

_LOCK = ".lock"
_WORK = (runs.MODEL, runs.CHECKPOINT, runs.CURVES)


def train(
    name: str,
    out: Path,
    seed: int | None,
    settings: Mapping[str, Any],
    resume: bool,
    overwrite: bool,
    threads: int | None,
    watcher: loop.Watcher | None,
) -> Run:
    if resume and overwrite:
        raise UsageError("Resume or overwrite, not both.")
    if keras.backend.backend() != "tensorflow":
        raise UsageError("Training needs Keras's TensorFlow backend: set KERAS_BACKEND=tensorflow.")
    if out.is_file():
        raise UsageError(f"{out} is a file. A run needs a folder.")
    variant = registry.variant(name)
    # A record alone is a run that failed before its first checkpoint: there is nothing to lose.
    occupied = any((out / file).exists() for file in _WORK)
    if occupied and not (resume or overwrite):
        raise UsageError(
            f"{out} holds a run already. Choose another folder, or add --resume to go on with it, "
            "or --overwrite to replace it."
        )
    if (out / runs.RECORD).exists() and not overwrite:
        Run.open(out)  # A file of that name that is not ours must not be written over.
    earlier = Run.open(out) if occupied and resume else None
    if earlier:
        if earlier.variant != name:
            raise UsageError(f"{out} holds a run of {earlier.variant}, not of {name}.")
        seed = earlier.seed if seed is None else seed
        threads = threads or earlier.threads
        variant = earlier.settings_applied_to(variant)
    options, recipe = user_settings.apply(variant, settings)
    run = Run(name, seed or 0, json.loads(json.dumps(options)), asdict(recipe))
    if earlier:
        _check_same(earlier, run, out)
        if earlier.checksum:
            return earlier
    if not 0 <= run.seed < 2**31:
        raise UsageError(f"A seed is a whole number from 0 to {2**31 - 1}, not {seed}.")

    run.threads = _use_threads(threads)
    keras.utils.set_random_seed(run.seed)
    model = models.build(name, **options)
    with ThreadPoolExecutor(1) as background:
        processor = background.submit(machine.processor)  # It sleeps for a second.
        if recipe.precision == "bfloat16" and "bf16" not in processor.result():
            recipe = replace(recipe, precision="float32")  # Emulated, it is far slower.
        training, validation = feed.split(recipe, run.seed)
        with _locked(out):
            _clear(out, () if earlier else _WORK)
            run.save(out)
            run.history = loop.fit(
                model, recipe, run.seed, training, validation, out / runs.CHECKPOINT, watcher
            )
            run.processor = processor.result()
            _finish(out, run, model)
    return run


def _check_same(earlier: Run, run: Run, out: Path) -> None:
    was = {"seed": earlier.seed, **earlier.options, **earlier.recipe}
    asked = {"seed": run.seed, **run.options, **run.recipe}
    if changed := [f"{key}={value}" for key, value in was.items() if asked[key] != value]:
        raise UsageError(f"The run in {out} began with {', '.join(changed)}, and resumes only so.")


def _use_threads(threads: int | None) -> int:
    """The order of a sum, and so the last bit of each weight, depends on the number of threads."""
    threading = tf.config.threading
    current: int = threading.get_intra_op_parallelism_threads() or machine.cores()
    if threads is None or threads == current:
        return current
    try:
        threading.set_intra_op_parallelism_threads(threads)
        threading.set_inter_op_parallelism_threads(threads)
    except RuntimeError as error:
        raise UsageError(
            f"This run asks for {threads} threads, and TensorFlow has started with {current}. "
            f"Use a new process, or give threads={current}."
        ) from error
    return threads


def _locked(out: Path) -> filelock.AcquireReturnProxy:
    out.mkdir(parents=True, exist_ok=True)
    try:
        return filelock.FileLock(out / _LOCK).acquire(blocking=False)
    except filelock.Timeout as error:
        raise UsageError(f"Another process is training in {out}.") from error


def _clear(out: Path, names: tuple[str, ...]) -> None:
    for draft in out.glob(".draft-*"):  # Left by a run that was killed while it saved.
        shutil.rmtree(draft)
    for name in names:
        (out / name).unlink(missing_ok=True)


def _finish(out: Path, run: Run, model: keras.Model) -> None:
    with files.whole(out / runs.MODEL) as draft:
        model.save(draft)
    run.seconds = run.history[-1]["seconds"]
    run.versions = machine.versions("lenet-zoo", "keras", "tensorflow", "numpy")
    run.layers = graph.describe(model)
    run.checksum = files.checksum(out / runs.MODEL)
    curves.save(run, out / runs.CURVES)
    run.save(out)
    (out / runs.CHECKPOINT).unlink()
