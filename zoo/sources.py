"""Where a trained model comes from: the package, a run's folder or a `.keras` file."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import filelock

from zoo import environment, files, registry, runs
from zoo.errors import UsageError
from zoo.runs import LayerFacts, Run

if TYPE_CHECKING:
    import keras

SHIPPED = Path(__file__).parent / "weights"
SHIPPED_WEIGHTS = "weights.npz"
PAGE_FILE = "model.tflite"
_CACHE_VERSION = 2  # Raise it when a derived form changes.


@dataclass(frozen=True)
class Source:
    name: str  # As the user gave it.
    weights: Path
    run: Run | None

    @classmethod
    def find(cls, model: "files.PathLike | Source") -> "Source":
        """A string that names a variant means that variant; anything else is a path."""
        if isinstance(model, Source):
            return model
        name = os.fspath(model)
        if isinstance(model, str) and name in registry.names():
            if name not in shipped_names():
                raise UsageError(f"{name} has no shipped weights. Train it, and give the folder.")
            return cls(name, SHIPPED / name / SHIPPED_WEIGHTS, Run.open(SHIPPED / name))
        path = Path(name).expanduser().absolute()
        if (path / runs.RECORD).is_file():
            if not (path / runs.MODEL).is_file():
                raise UsageError(f"The run in {name} has not finished. Train it with --resume.")
            return cls(name, path / runs.MODEL, Run.open(path))
        if path.is_file() and path.suffix == ".keras":
            return cls(name, path, None)
        raise UsageError(
            f"{name!r} is not a variant, a run's folder or a .keras file. "
            f"The variants are: {', '.join(registry.names())}."
        )

    @property
    def shipped(self) -> bool:
        return self.weights.name == SHIPPED_WEIGHTS

    @functools.cached_property
    def checksum(self) -> str:
        return files.checksum(self.weights)

    def load(self) -> "keras.Model":
        from zoo import models

        return models.load(self)

    def served(self) -> "keras.Model":
        """The model as runtimes run it: with no dropout, and with its not-a-digit column."""
        from zoo import graph

        return graph.with_not_a_digit(graph.for_inference(self.load()))

    def layers(self) -> list[LayerFacts]:
        if self.run:
            return self.run.layers
        from zoo import graph

        return graph.describe(self.load())

    def derived(self, file: str, write: Callable[[Path], object]) -> Path:
        """Another form of the model: shipped, cached, or else made now by `write`."""
        if self.shipped and (path := self.weights.with_name(file)).exists():
            return path
        path = environment.cache_folder() / f"models-{_CACHE_VERSION}" / self.checksum[:24] / file
        if not path.exists():
            with filelock.FileLock(f"{path}.lock"):  # Another process may be making it too.
                if not path.exists():
                    with files.whole(path) as draft:
                        write(draft)
        return path


def shipped_names() -> list[str]:
    return [name for name in registry.names() if (SHIPPED / name / runs.RECORD).exists()]
