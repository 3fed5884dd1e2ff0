"""One trial of a sweep. It needs nothing from the disk of the machine that asked for it."""

import gzip
import hashlib
import json
import struct
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from bench import children
from zoo import runs
from zoo.errors import ZooError
from zoo.mnist import Examples

Files = dict[str, bytes]
_ATTEMPTS = 3


@dataclass(frozen=True)
class Trial:
    variant: str
    settings: dict[str, str]
    seed: int

    @property
    def label(self) -> str:
        return " ".join([self.variant, *(f"{key}={value}" for key, value in self.settings.items())])

    @property
    def folder(self) -> str:
        digest = hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()
        return f"{self.variant}-seed{self.seed}-{digest[:10]}"


def packed(training: Examples) -> Files:
    """The training set as IDX files, to send along with the trials."""
    return {
        f"train-{kind}-idx{array.ndim}-ubyte.gz": gzip.compress(
            struct.pack(f">{1 + array.ndim}I", 0x800 + array.ndim, *array.shape) + array.tobytes(),
            1,
        )
        for kind, array in training._asdict().items()
    }


def run(trial: Trial, data: Files) -> tuple[Files, float]:
    """Train with the ordinary command, and return the run's files and its test accuracy.

    A process and one thread for each trial make it the same wherever it runs, and keep a crash
    from the others.
    """
    with tempfile.TemporaryDirectory() as folder:
        for name, content in data.items():
            Path(folder, name).write_bytes(content)
        out = Path(folder, "run")
        command = children.command("zoo", "train", trial.variant, "--out", out, "--json")
        command += ["--seed", str(trial.seed), "--threads", "1", "--resume"]
        command += [f"--set={key}={value}" for key, value in trial.settings.items()]
        for _ in range(_ATTEMPTS):
            done = subprocess.run(
                command, env=children.environment(MNIST_DIR=folder), capture_output=True, text=True
            )
            if done.returncode >= 0:  # One that was killed goes on from its checkpoint.
                break
        if done.returncode:
            raise ZooError(children.last_words(done.stderr, done.returncode))
        kept = {name: (out / name).read_bytes() for name in (runs.RECORD, runs.MODEL, runs.CURVES)}
        return kept, json.loads(done.stdout)["test_accuracy"]
