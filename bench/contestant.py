"""One model in one runtime, in a process of its own: `python -m bench.contestant`.

It answers requests, a JSON line each, so that `measure` can interleave it with the others.
"""

import contextlib
import json
import os
import signal
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import psutil

from bench import robustness, scores, timing
from zoo import machine, mnist, runtimes
from zoo.mnist import DIGITS
from zoo.runtimes.runner import Runner, Settings
from zoo.sources import Source

_BATCHES = (8, 32, 128, 512, 2048)
_LONGEST_BATCH = 0.06  # Seconds. A larger batch than this has long since left the caches.
_MOST_IMAGES = 100_000


class Contestant:
    def convert(self, model: str, runtime: str) -> None:
        runtimes.opener(Source.find(model), runtime)

    def load(self, model: str, runtime: str) -> dict[str, Any]:
        """Load and score at the default settings, as `Classifier` does."""
        self._runtime = runtimes.find(runtime)
        images = mnist.test_set().images
        with _peak_memory() as peak:
            started = time.perf_counter()
            self._opener = runtimes.opener(Source.find(model), runtime)
            self._batched = self._runner(self._runtime.settings())
            self._batched(images[:1])
            loaded = time.perf_counter()
            probabilities = self._batched(images)[:, :DIGITS]
            self._rate = len(images) / (time.perf_counter() - loaded)
        return {
            "load_ms": round(1e3 * (loaded - started), 1),
            "peak_memory_mb": round(peak[0] / 1e6),
            **scores.score(probabilities),
        }

    def robustness(self) -> dict[str, float]:
        return robustness.accuracies(lambda images: self._batched(images)[:, :DIGITS])

    def tune(self, seconds: float, search: bool) -> dict[str, Any]:
        """Find the settings with the highest throughput."""
        runtime, cores = self._runtime, machine.cores()
        tried: dict[Settings, float] = {}

        def attempt(settings: Settings) -> None:
            if settings not in tried:
                count, call = self._throughput_call(self._runner(settings), seconds / 2)
                tried[settings] = count / min(timing.timed(call, seconds, least=2))
                self._rate = max(tried.values())

        best = runtime.settings()
        if search:
            fitting = [batch for batch in _BATCHES if batch < self._rate * _LONGEST_BATCH]
            for batch in fitting or _BATCHES[:1]:
                attempt(runtime.settings(batch))
            for settings in sorted(tried, key=tried.__getitem__)[-2:]:
                attempt(runtime.settings(settings.batch, threads=cores))
                if runtime.threads == "all" and runtime.batches_per_call == 1:
                    attempt(settings._replace(streams=cores))
            best = max(tried, key=tried.__getitem__)
            self._batched = self._runner(best)
        self._count, self._throughput = self._throughput_call(self._batched, seconds)
        self._throughput()  # TensorFlow traces anew for a count that it has not seen.
        # A short trial picks the threads for one image badly, so each choice runs in every round.
        self._singles = {
            threads: timing.workload(self._runner(runtime.settings(), threads), 1)
            for threads in runtime.lone_threads()
        }
        self._latencies: dict[int, list[list[float]]] = {threads: [] for threads in self._singles}
        self._rates: list[int] = []
        return {
            **best._asdict(),
            "tried": [[*settings, round(rate)] for settings, rate in tried.items()],
        }

    def round(self, seconds: float) -> None:
        self._rates.append(
            round(self._count / statistics.mean(timing.timed(self._throughput, seconds / 2)))
        )
        for threads, call in self._singles.items():
            _settle()
            timing.timed(call, seconds / 20)  # Its caches went cold while the others ran.
            share = seconds / 2 / len(self._singles)
            self._latencies[threads].append(timing.timed(call, share, least=3))

    def finish(self) -> dict[str, Any]:
        calls = {threads: np.concatenate(rounds) for threads, rounds in self._latencies.items()}
        best = min(calls, key=lambda threads: np.median(calls[threads]))
        median, tail = np.round(1e6 * np.percentile(calls[best], [50, 99]), 2)
        return {
            "latency_threads": best,
            "latency_rounds": [round(1e6 * statistics.median(r), 2) for r in self._latencies[best]],
            "latency_us": median,
            "latency_p99_us": tail,
            "latency_calls": len(calls[best]),
            "throughput_rounds": self._rates,
            "images_per_second": statistics.median(self._rates),
        }

    def _runner(self, settings: Settings, lone_threads: int | None = None) -> Runner:
        return self._runtime.runner(self._opener, settings, lone_threads)

    def _throughput_call(self, runner: Runner, seconds: float) -> tuple[int, timing.Call]:
        """A warmed-up call of whole batches, that takes about `seconds`."""
        unit = runner.settings.batch * runner.settings.streams
        timing.workload(runner, unit)()
        if self._runtime.batches_per_call > 1:
            seconds = max(seconds, 0.2)  # Long enough to bury the cost of the call itself.
        count = unit * max(1, round(min(_MOST_IMAGES, self._rate * seconds) / unit))
        return count, timing.workload(runner, count)


@contextlib.contextmanager
def _peak_memory() -> Iterator[list[int]]:
    """Sampled, since the system's own high-water mark is inherited from the parent."""
    peak, done, process = [0], threading.Event(), psutil.Process()

    def watch() -> None:
        while not done.wait(0.005):
            peak[0] = max(peak[0], process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()
        peak[0] = max(peak[0], process.memory_info().rss)


def _settle() -> None:
    """Wait until the runtime's threads stop spinning, so that they cannot slow the next one."""
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when this ends.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever a runtime prints must not pass for a reply.
    contestant = Contestant()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            reply = {"result": getattr(contestant, method)(*arguments)}
        except Exception as error:
            reply = {"error": " ".join(str(error).split())[:500] or type(error).__name__}
        _settle()
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
