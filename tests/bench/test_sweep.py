import json
import socket
import threading
import time

import numpy as np
import pandas as pd
import psutil
import pytest

import zoo
from bench import children, sweep

GRID = ["lenet1", "--set", "steps=30", "--set", "pooling=max,average", "--seeds", "1"]


def trained(out):
    return {
        run.name: np.concatenate([array.ravel() for array in zoo.load(run).get_weights()]).tobytes()
        for run in (out / "trials").iterdir()
    }


def test_a_grid_or_one_change_at_a_time():
    grid = {"filters": "[4,8],[4,8,8]", "rate": "0.1,0.2"}
    assert len(sweep.plan(["lenet5_relu"], grid, 3, each=False)) == 12
    assert [trial.settings for trial in sweep.plan(["lenet5_relu"], grid, 1, each=True)] == [
        {}, {"filters": "[4,8]"}, {"filters": "[4,8,8]"}, {"rate": "0.1"}, {"rate": "0.2"},
    ]  # fmt: skip
    with pytest.raises(zoo.UsageError, match="'max' or 'average'"):
        sweep.plan(["lenet5_relu"], {"pooling": "max,mean"}, 1, each=False)


def test_a_failing_trial_is_reported_and_finished_ones_are_never_repeated(command, tmp_path):
    arguments = [
        "sweep",
        "lenet5_relu",
        "--set=optimizer=sgd",
        "--set=steps=30",
        "--seeds=1",
        "--out",
        tmp_path,
    ]
    status, _, err = command("bench", *arguments, "--set=rate=1e9,1e-4")
    assert status == 1
    assert "Failed: lenet5_relu optimizer=sgd steps=30 rate=1e9, seed 0: The loss turned NaN" in err
    status, out, err = command("bench", *arguments, "--set=rate=1e-4")
    assert (status, "Finished" in err) == (0, False)
    assert "rate=1e-4" in out
    assert len(pd.read_csv(tmp_path / "sweep.csv")) == 1
    assert (tmp_path / "sweep.png").stat().st_size


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler, and two workers that have no training set of their own."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, environment = f"tcp://127.0.0.1:{port}", children.environment(MNIST_DIR="nowhere")
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    commands = [children.command("distributed.cli.dask_scheduler", f"--port={port}", *local)]
    commands += 2 * [
        children.command(
            "distributed.cli.dask_worker", address, "--nthreads=1", "--no-nanny", *local
        )
    ]
    processes = [psutil.Popen(command, env=environment, cwd=tmp_path) for command in commands]
    yield address, processes[1:]
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_weights_as_local_processes(
    command, cluster, tmp_path
):
    address, workers = cluster
    killed = []

    def kill_a_busy_worker():
        for _ in range(1200):
            for worker in workers:
                if trials := [child for child in worker.children() if "train" in child.cmdline()]:
                    for process in (worker, *trials):
                        process.kill()
                    return killed.append(worker)
            time.sleep(0.05)
        return None

    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    assert (
        command("bench", "sweep", *GRID, "--out", tmp_path / "dask", "--scheduler", address).status
        == 0
    )
    assert killed
    assert command("bench", "sweep", *GRID, "--out", tmp_path / "local").status == 0
    assert trained(tmp_path / "dask") == trained(tmp_path / "local")
    assert len(json.loads((tmp_path / "dask" / "sweep.json").read_text())["trials"]) == 2
