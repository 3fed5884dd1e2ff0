"""The parent's end of a `bench.contestant` process."""

import contextlib
import json
import subprocess
import tempfile
import threading
from typing import Any

import psutil

from bench import children
from zoo.errors import ZooError

_PATIENCE = 600  # Seconds for one request, after which the process is taken to hang.


class Remote:
    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115  See `close`.
        self._process = psutil.Popen(
            children.command("bench.contestant"),
            env=children.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, method: str, *arguments: object) -> Any:
        watchdog = threading.Timer(_PATIENCE, self._process.kill)
        watchdog.start()
        try:
            with contextlib.suppress(BrokenPipeError):
                print(json.dumps([method, *arguments]), file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
        finally:
            watchdog.cancel()
        if not line:
            status = self._process.wait()
            self._log.seek(0)
            raise ZooError(children.last_words(self._log.read(), status))
        reply = json.loads(line)
        if "error" in reply:
            raise ZooError(reply["error"])
        return reply["result"]

    def busy_seconds(self) -> float:
        try:
            return float(sum(self._process.cpu_times()[:2]))
        except psutil.Error:
            return 0.0

    def close(self) -> None:
        if self.alive:
            self._process.kill()
        self._process.communicate()
        self._log.close()
