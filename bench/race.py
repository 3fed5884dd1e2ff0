"""Time to 99%: `lenet_fast` against Keras's own example, each in a fresh process."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from typing import TYPE_CHECKING

import pandas as pd

import zoo
from bench import children, results, views
from bench.results import Record
from zoo import console, mnist
from zoo.errors import ZooError

if TYPE_CHECKING:
    from zoo.training.loop import Progress

FORMAT = 1
FILE = "race.json"
TARGET = 0.99
OURS, PEER = "lenet_fast", "keras_convnet"


def race(seeds: int) -> Record:
    rows = []
    for seed in range(seeds):
        console.errors.print(f"Seed {seed}")
        peer = json.loads(_output("bench.race", seed))
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            arguments = ("train", OURS, "--out", folder, "--seed", seed, "--json")
            ours = json.loads(_output("zoo", *arguments))
            command = time.perf_counter() - started
        rows.append(
            {
                "seed": seed,
                "peer_seconds": peer["seconds"],
                "peer_accuracy": peer["accuracy"],
                "seconds": ours["seconds"],
                "accuracy": ours["test_accuracy"],
                "command_seconds": round(command - _keras_import_seconds(), 2),
            }
        )
    return {"machine": results.this_machine(), "rows": rows}


def readable(rows: list[Record]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Seed": row["seed"],
            f"{PEER}, s": f"{row['peer_seconds']:.1f}"
            + " (fell short)" * (row["peer_accuracy"] < TARGET),
            f"{OURS}, s": f"{row['seconds']:.1f}",
            "Its accuracy, %": views.percent(row["accuracy"]),
            "Sooner by": f"{row['peer_seconds'] / row['seconds']:.1f}x",
            "Whole command, s": f"{row['command_seconds']:.1f}",
            "Command sooner by": f"{row['peer_seconds'] / row['command_seconds']:.1f}x",
        }
        for row in rows
    )


def _output(module: str, *arguments: object) -> str:
    command = children.command(module, *arguments)
    done = subprocess.run(command, env=children.environment(), capture_output=True, text=True)
    if done.returncode:
        raise ZooError(children.last_words(done.stderr, done.returncode))
    return done.stdout


def _keras_import_seconds() -> float:
    """Of the import statement alone, so that Python's own start and exit stay on our account."""
    timed = "import time; t = time.perf_counter(); import keras; print(time.perf_counter() - t)"
    return float(subprocess.run([sys.executable, "-c", timed], capture_output=True).stdout)


class _ArrivedError(Exception):
    pass


def _run_peer(seed: int) -> None:
    """Check the test accuracy after each epoch, off the clock, until it reaches the target."""
    reached: Record = {}

    def watch(progress: "Progress") -> None:
        accuracy = progress.accuracy_on(mnist.test_set())
        reached.update(seconds=progress.entry["seconds"], accuracy=accuracy)
        if accuracy >= TARGET:
            raise _ArrivedError

    recipe = zoo.variant(PEER).recipe
    epoch = round(recipe.total_steps(54_000) / recipe.epochs)
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(_ArrivedError):
        zoo.train(PEER, folder, seed=seed, watcher=watch, log_every=epoch)
    print(json.dumps(reached))


if __name__ == "__main__":
    _run_peer(int(sys.argv[1]))
