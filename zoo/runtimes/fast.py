"""Our own runtime. `zoo.fast` says how it works."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from zoo import mnist
from zoo.fast import kernel, simd
from zoo.fast.plan import LARGEST_TEAM, Plan
from zoo.fast.team import Team
from zoo.mnist import SIDE, Floats, Pixels
from zoo.runtimes import litert
from zoo.runtimes.runner import Opener, Session
from zoo.sources import Source

if TYPE_CHECKING:
    import keras

_PLAN, _REST = "plan.npz", "rest.tflite"
_ONE_IMAGE = np.zeros((1, SIDE, SIDE), np.uint8)


def opener(source: Source, precision: str) -> Opener:
    # A plan suits one width of vector and one range of weights, and a cache may be shared.
    name = f"fast-{simd.LANES}-{simd.LARGEST_WEIGHT}"
    return _opener(source.derived(name, lambda draft: _prepare(source.load(), draft)))


def session_for(model: "keras.Model") -> Session:
    """For a model that is not saved, and that is wanted too briefly to be worth a cache."""
    with tempfile.TemporaryDirectory() as folder:
        _prepare(model, Path(folder, "model"))
        return _opener(Path(folder, "model"))(1, 1)


def _opener(folder: Path) -> Opener:
    shared = Plan.open(folder / _PLAN)
    columns = shared.outputs.shape[1] - simd.LANES
    largest_team = LARGEST_TEAM if shared.stages["shared"].any() else 1
    complete = not (folder / _REST).exists()

    def open_session(batch: int, threads: int) -> Session:
        plan = shared.with_own("activations", "live", "sums", "outputs")

        def assist(board: np.ndarray, helper: int) -> None:
            kernel.assist(board, helper, _ONE_IMAGE, *plan.with_own("live", "sums"))

        team = Team(min(threads, largest_team), assist)

        def run(images: Pixels) -> Floats:
            results = np.empty((len(images), columns), np.float32)
            if kernel.run(np.ascontiguousarray(images), results, complete, team.board, *plan):
                team.missed()
            return results

        if complete:
            return run
        rest = litert.session(folder / _REST, threads, _copy)
        return lambda images: rest(run(images))

    return open_session


def _copy(values: Floats, tensor: Floats) -> None:
    tensor[:] = values.reshape(tensor.shape)


def _prepare(model: "keras.Model", folder: Path) -> None:
    from zoo import convert, graph
    from zoo.fast import lowering, planning, quantising

    lowered = lowering.lower(graph.for_inference(model))
    images = mnist.as_input(mnist.calibration_images())
    chains = [quantising.quantised(chain, images, simd.LARGEST_WEIGHT) for chain in lowered.chains]
    folder.mkdir()
    planning.plan(chains).save(folder / _PLAN)
    if lowered.rest:
        convert.litert(lowered.rest, folder / _REST)
