"""The page under load: many visitors, each sending strokes as fast as they are answered."""

import contextlib
import http.client
import json
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from bench import samples, timing
from bench.browser import Server
from bench.results import Record
from zoo.pen import hand

VISITORS = 30
_REQUESTS_EACH = 334  # 10,000 in all.

Post = Callable[[str, object], tuple[int, Any]]


@contextlib.contextmanager
def connection(server: Server) -> Iterator[Post]:
    """A function that posts JSON to one of the page's own routes, over one open connection."""
    host = server.url.removeprefix("http://")
    with contextlib.closing(http.client.HTTPConnection(host, timeout=60)) as link:

        def post(route: str, body: object) -> tuple[int, Any]:
            link.request(
                "POST",
                f"/zoo/{route}",
                body if isinstance(body, bytes) else json.dumps(body).encode(),
            )
            response = link.getresponse()
            return response.status, json.load(response)

        yield post


def drawing(visitor: int, variant: str) -> Record:
    rng = np.random.default_rng(visitor)
    strokes = samples.placed(hand.digit(visitor % 10, rng), rng)
    return {
        "variant": variant,
        "strokes": [np.round(420 * stroke, 1).tolist() for stroke in strokes],
    }


def visit_together(server: Server, variant: str, requests_each: int) -> tuple[list[float], int]:
    """The seconds that each request took, and how many answers differed from a lone visitor's."""
    drawings = [json.dumps(drawing(visitor, variant)).encode() for visitor in range(VISITORS)]
    with connection(server) as post:
        alone = [post("strokes", body) for body in drawings]

    def visit(visitor: int) -> list[tuple[float, bool]]:
        outcomes = []
        with connection(server) as post:
            for _ in range(requests_each):
                started = time.perf_counter()
                answer = post("strokes", drawings[visitor])
                outcomes.append(
                    (time.perf_counter() - started, answer[0] == 200 and answer == alone[visitor])
                )
        return outcomes

    with ThreadPoolExecutor(VISITORS) as visitors:
        outcomes = [outcome for each in visitors.map(visit, range(VISITORS)) for outcome in each]
    return [seconds for seconds, _ in outcomes], sum(not right for _, right in outcomes)


def measure(server: Server, variant: str) -> Record:
    def memory() -> int:
        return round(server.process.memory_info().rss / 1e6)

    visit_together(server, variant, 20)
    before = memory()
    seconds, wrong = visit_together(server, variant, _REQUESTS_EACH)
    after = memory()
    with connection(server) as post:
        found = post("strokes", drawing(3, variant))[1]["found"]
        comparing = timing.timed(lambda: post("compare", found), 1)
    return {
        "requests": len(seconds),
        "wrong": wrong,
        "p95_ms": round(1e3 * float(np.percentile(seconds, 95)), 1),
        "memory_before_mb": before,
        "memory_after_mb": after,
        "compare_ms": round(1e3 * statistics.median(comparing), 1),
        "memory_with_compare_mb": memory(),
    }


def readable(found: Record) -> pd.DataFrame:
    rows = {
        f"{VISITORS} visitors at once: 95th percentile": "{p95_ms:.0f} ms",
        "Errors, or answers that were someone else's": "{wrong} of {requests:,}",
        "Memory before and after those requests": "{memory_before_mb} MB, {memory_after_mb} MB",
        "Compare: every variant reads one digit": "{compare_ms:.0f} ms",
        "Memory with every variant loaded": "{memory_with_compare_mb} MB",
    }
    return pd.DataFrame(
        {"Under load": name, "Measured": text.format(**found)} for name, text in rows.items()
    )
