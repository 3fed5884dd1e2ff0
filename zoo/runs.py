"""A run's record, `run.json`: how a model was trained and what came of it."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypedDict

from zoo import files
from zoo.errors import ZooError
from zoo.recipe import Recipe
from zoo.registry import Variant

FORMAT = 1
RECORD = "run.json"
MODEL = "model.keras"
CHECKPOINT = "checkpoint.npz"
CURVES = "curves.png"


class Entry(TypedDict):
    """Means over the steps since the entry before."""

    step: int
    seconds: float
    loss: float
    accuracy: float
    validation_accuracy: float | None


class LayerFacts(TypedDict):
    name: str
    kind: str
    shape: list[int]
    parameters: int
    multiply_adds: int


@dataclass
class Run:
    variant: str
    seed: int
    options: dict[str, Any]
    recipe: dict[str, Any]
    threads: int = 0
    processor: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    seconds: float = 0.0
    checksum: str = ""  # SHA-256 of the weights' file; empty until the run has finished.
    layers: list[LayerFacts] = field(default_factory=list)
    history: list[Entry] = field(default_factory=list)

    def settings_applied_to(self, variant: Variant) -> Variant:
        return replace(variant, options=self.options, recipe=Recipe(**self.recipe))

    def follows(self, variant: Variant) -> bool:
        """Whether the run used the variant's own recipe and options."""
        options = json.loads(json.dumps(variant.options))
        return Recipe(**self.recipe) == variant.recipe and options.items() <= self.options.items()

    def save(self, folder: Path) -> None:
        files.write_json(folder / RECORD, asdict(self), FORMAT)

    @classmethod
    def open(cls, folder: Path) -> "Run":
        try:
            return cls(**files.read_json(folder / RECORD, FORMAT))
        except TypeError as error:
            raise ZooError(f"{folder / RECORD} is not the record of a run.") from error
