"""All that a run needs to go on, in one file that is written whole or not at all."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoo import files
from zoo.errors import ZooError
from zoo.runs import Entry

FORMAT = 1


@dataclass
class Checkpoint:
    history: list[Entry]  # Its last entry gives the step and the time so far.
    weights: list[NDArray[Any]]  # The whole model's, for the nets that boosting has finished.
    state: list[NDArray[Any]]  # The net in training, its dropout's seeds and its optimiser.

    def save(self, path: Path) -> None:
        header = {"format": FORMAT, "history": self.history, "weights": len(self.weights)}
        with files.whole(path) as draft:
            np.savez(draft, *self.weights, *self.state, header=json.dumps(header))

    @classmethod
    def open(cls, path: Path) -> "Checkpoint":
        try:
            with np.load(path) as stored:
                header = json.loads(stored["header"].item())
                arrays = [stored[f"arr_{n}"] for n in range(len(stored.files) - 1)]
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise ZooError(f"{path} is damaged. Delete it to train from the start.") from error
        if header["format"] > FORMAT:
            raise ZooError(f"{path} was written by a newer LeNet Zoo. Upgrade to resume it.")
        return cls(header["history"], arrays[: header["weights"]], arrays[header["weights"] :])
