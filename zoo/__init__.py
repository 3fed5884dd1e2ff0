"""Every LeNet variant as a trained Keras 3 model.

>>> import zoo
>>> from zoo import mnist
>>> zoo.Classifier("lenet5_relu").read(mnist.test_set().images[0]).text
'7'

TensorFlow is imported only by the calls that need it: `build`, `load`, `train` and `export`.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from zoo import environment, variants  # noqa: F401  Both act on import.
from zoo.classifier import Classifier, Digit, Reading
from zoo.errors import UsageError, ZooError
from zoo.files import PathLike
from zoo.recipe import Recipe
from zoo.registry import Published, Variant, names, register, variant
from zoo.runs import Run
from zoo.sources import Source

if TYPE_CHECKING:
    import keras

    from zoo.exporting import Check
    from zoo.training.loop import Watcher

__all__ = [
    "Classifier",
    "Digit",
    "Published",
    "Reading",
    "Recipe",
    "Run",
    "UsageError",
    "Variant",
    "ZooError",
    "build",
    "export",
    "load",
    "names",
    "register",
    "train",
    "variant",
]


def build(name: str, **options: Any) -> "keras.Model":
    """An untrained model, with any of its builder's options changed."""
    variant(name)  # A wrong name need not wait for TensorFlow.
    from zoo import models

    return models.build(name, **options)


def load(model: PathLike) -> "keras.Model":
    """A trained model, from a variant's name, a run's folder or a `.keras` file."""
    return Source.find(model).load()


def train(
    name: str,
    out: PathLike,
    *,
    seed: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    watcher: "Watcher | None" = None,
    **settings: Any,
) -> Run:
    """Train a variant into the folder `out`, with any recipe settings and builder options changed.

    The seed is 0 unless given. `watcher` is called with each entry of the history as it is made.
    """
    variant(name)
    from zoo.training import run

    return run.train(name, Path(out), seed, settings, resume, overwrite, threads, watcher)


def export(
    model: PathLike, format: str, out: PathLike, *, int8: bool = False, overwrite: bool = False
) -> "Check":
    """Write a model as keras, savedmodel, litert or onnx, once it has passed in that runtime."""
    source = Source.find(model)
    from zoo import exporting

    return exporting.export(source, format, Path(out), int8, overwrite)
