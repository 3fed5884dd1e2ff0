"""Measuring on the host: one bounded `bench run` at a time, below the page in priority."""

import atexit
import contextlib
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import psutil

from bench import children, results, views
from demo.benchmarks import as_json
from zoo import runtimes, sources
from zoo.errors import ZooError

_LONGEST = 240  # Seconds.
_REST = 120  # Seconds between runs, so that visitors cannot keep the host busy.


class Measuring:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running = False
        self._ended = -float("inf")
        self._found: results.Results | None = None
        self._problem = ""

    def start(self) -> dict[str, Any]:
        """Start a run, unless one is going or has just ended: then it is shared."""
        with self._lock:
            if not self._running and time.monotonic() - self._ended > _REST:
                self._running, self._found, self._problem = True, None, ""
                threading.Thread(target=self._run, daemon=True).start()
        return self.status()

    def status(self) -> dict[str, Any]:
        found = self._found
        return {
            "running": self._running,
            "done": len(found.models) if found else 0,
            "total": len(sources.shipped_names()),
            "problem": self._problem,
            "machine": found and results.machine_in_words(found.machine),
            "noisy": bool(found and found.warnings),
            "table": found and as_json(views.brief_times(found.measured())),
        }

    def _run(self) -> None:
        try:
            with tempfile.TemporaryDirectory() as folder:
                self._follow(Path(folder))
        finally:
            self._ended, self._running = time.monotonic(), False

    def _follow(self, out: Path) -> None:
        command = children.command(
            "bench", "run", "--brief", "--runtime", runtimes.DEFAULT, "--out", out
        )
        quiet = subprocess.DEVNULL
        process = psutil.Popen(command, env=children.environment(), stdout=quiet, stderr=quiet)
        process.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        atexit.register(process.kill)
        deadline, status = time.monotonic() + _LONGEST, None
        while status is None and time.monotonic() < deadline:
            time.sleep(0.5)
            status = process.poll()
            with contextlib.suppress(ZooError):  # There is no file until the first model is done.
                self._found = results.Results.open(out)
        atexit.unregister(process.kill)
        if status is None:
            process.kill()
            process.wait()
            self._problem = f"It was stopped after {_LONGEST // 60} minutes."
        elif status:
            self._problem = "Some of it failed."
