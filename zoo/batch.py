"""Reading many files, in their order, and on several cores once that pays."""

import functools
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Generator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any

import cv2

from zoo import machine, runtimes
from zoo.classifier import Classifier
from zoo.errors import ZooError

Results = Generator[dict[str, Any]]

_ALONE = 1.0  # Seconds. Less work than this is done before further processes would have started.
_MOST_PROCESSES = 8


def read_files(files: list[str], model: str, runtime: str) -> Results:
    """For each file, what `predict --json` prints."""
    classifier = Classifier(model, runtime)
    # The other runtimes are slow to load, and some take most of a gigabyte in each process.
    processes = min(machine.cores(), _MOST_PROCESSES) if runtime == runtimes.DEFAULT else 1
    deadline = time.monotonic() + _ALONE
    for done, file in enumerate(files, 1):
        yield _result(classifier, file)
        if processes > 1 and time.monotonic() > deadline and len(files) > 2 * done + processes:
            yield from _in_processes(files[done:], model, processes, chunk=1 + done // 10)
            return


def _result(classifier: Classifier, file: str) -> dict[str, Any]:
    try:
        return {"file": file, **classifier.read(file).as_json()}
    except ZooError as error:
        return {"file": file, "error": str(error)}


def _in_processes(files: list[str], model: str, processes: int, chunk: int) -> Results:
    """Threads gain nothing on small images, which spend their time in Python."""
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _prepare_process)
    try:
        # The processes inherit this, so Ctrl+C brings no tracebacks from them while they load.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            results = pool.map(functools.partial(_read, model), files, chunksize=chunk)
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
        yield from results
    except BrokenExecutor as error:
        raise ZooError("A process that was reading died, perhaps for lack of memory.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_process() -> None:
    cv2.setNumThreads(0)  # Its idle threads spin, on cores that the other processes need.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


_classifier = functools.cache(Classifier)


def _read(model: str, file: str) -> dict[str, Any]:
    return _result(_classifier(model), file)
