"""A benchmark run as it is stored, in `results.json`. `docs/formats.md` lists the fields."""

import datetime
import functools
import platform
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import psutil

import zoo
from bench import REFERENCE
from zoo import files, machine, runtimes
from zoo.errors import ZooError
from zoo.sources import Source

FORMAT = 1
FILE = "results.json"
_PACKAGES = ("keras", "tensorflow", "ai-edge-litert", "onnxruntime", "openvino", "numba", "numpy")

Record = dict[str, Any]


@dataclass
class Results:
    date: str
    machine: Record
    versions: dict[str, str]
    warnings: list[str] = field(default_factory=list)
    models: list[Record] = field(default_factory=list)
    rows: list[Record] = field(default_factory=list)  # One for each model and runtime.

    @classmethod
    def begin(cls) -> "Results":
        return cls(datetime.date.today().isoformat(), this_machine(), machine.versions(*_PACKAGES))

    @classmethod
    def open(cls, path: Path) -> "Results":
        file = path / FILE if path.is_dir() else path
        try:
            return cls(**files.read_json(file, FORMAT))
        except TypeError as error:
            raise ZooError(f"{file} does not hold the results of `bench run`.") from error

    def save(self, folder: Path) -> None:
        files.write_json(folder / FILE, asdict(self), FORMAT)

    def add(self, model: Record, rows: list[Record], warnings: list[str]) -> None:
        self.models.append(model)
        self.rows += rows
        self.warnings += warnings

    def model(self, name: str) -> Record:
        return next((model for model in self.models if model["model"] == name), {})

    def measured(self, model: str | None = None, runtime: str | None = None) -> list[Record]:
        """The rows that have figures, of one model or one runtime if given."""
        return [
            row
            for row in self.rows
            if row["status"] == "ok"
            and model in (None, row["model"])
            and runtime in (None, row["runtime"])
        ]

    def leading(self, model: str) -> Record | None:
        """The row that stands for a model: the default runtime's, or else its first."""
        rows = self.measured(model, runtimes.DEFAULT) or self.measured(model)
        return rows[0] if rows else None

    def provenance(self) -> str:
        versions = ", ".join(f"{name} {version}" for name, version in self.versions.items())
        return f"Measured on {self.date} on {machine_in_words(self.machine)}, with {versions}."


@functools.cache
def reference() -> Results:
    """The results that ship, made from the shipped weights."""
    return Results.open(REFERENCE)


def this_machine() -> Record:
    return {
        "processor": machine.processor(),
        "cores": machine.cores(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "system": f"{platform.system()} {platform.machine()}",
    }


def machine_in_words(described: Record) -> str:
    return "{processor}, {cores} cores, {system}".format(**described)


def describe_model(source: Source) -> Record:
    layers = source.layers()
    published = zoo.variant(source.name).published if source.shipped else None
    return {
        "model": source.name,
        "checksum": source.checksum,
        "parameters": sum(layer["parameters"] for layer in layers),
        "multiply_adds": sum(layer["multiply_adds"] for layer in layers),
        "size_bytes": source.weights.stat().st_size,
        "training_seconds": source.run and source.run.seconds,
        "published_accuracy": published and published.accuracy,
        "published_source": published and published.source,
    }
