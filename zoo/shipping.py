"""Refreshing what ships: a finished run becomes float16 weights and the page's file."""

from dataclasses import replace
from pathlib import Path

import keras
import numpy as np

from zoo import convert, files, graph, mnist, registry, sources
from zoo.errors import UsageError
from zoo.runtimes import litert
from zoo.sources import Source


def ship(source: Source) -> Source:
    run = source.run
    if run is None or source.shipped:
        raise UsageError(f"{source.name} is not a run's folder.")
    if run.seed != 0 or not run.follows(registry.variant(run.variant)):
        raise UsageError(f"Only a run of {run.variant}'s own recipe, at seed 0, can ship.")
    model = source.load()
    rounded = [weights.astype("float16") for weights in model.get_weights()]
    model.set_weights([weights.astype("float32") for weights in rounded])

    folder = sources.SHIPPED / run.variant
    with (
        files.whole(folder / sources.SHIPPED_WEIGHTS) as weights_file,
        files.whole(folder / sources.PAGE_FILE) as page_file,
    ):
        np.savez_compressed(weights_file, *rounded)
        served = graph.with_not_a_digit(graph.for_inference(model))
        convert.page_file(served, page_file, float16=True)
        # Where the converter folds a scale into the weights, float16 rounds them a second time.
        if not _agrees(page_file, served):
            convert.page_file(served, page_file)
        checksum = files.checksum(weights_file)
    replace(run, checksum=checksum).save(folder)
    return Source.find(run.variant)


def _agrees(page_file: Path, model: keras.Model) -> bool:
    inputs = mnist.as_input(mnist.calibration_images())
    run = litert.session(page_file, 1, lambda given, tensor: np.copyto(tensor, given))
    # Relatively, since on training images nearly every probability is close to 0 or 1.
    return np.allclose(run(inputs), model(inputs), rtol=5e-3, atol=1e-20)
