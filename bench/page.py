"""Timing the page beside the usual demo: its start, its answer after pen up, and its memory."""

import statistics
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import zoo
from bench import browser, children, crowd, results, samples
from bench.results import Record
from zoo import console, machine, registry
from zoo.pen import hand

if TYPE_CHECKING:
    from playwright.sync_api import Browser

FORMAT = 1
FILE = "page.json"
_OUR_PAD = "canvas#sketch"
_STROKES = 5  # For each visit.

# The time from the pen's lifting to the answer's next change, by the browser's own clock.
_STOPWATCH = """() => {
    window.waited = null;
    const anyChange = { childList: true, characterData: true, subtree: true };
    addEventListener("pointerup", ({ timeStamp }) => {
        new MutationObserver((_, watcher) => {
            window.waited = performance.now() - timeStamp;
            watcher.disconnect();
        }).observe(document.querySelector("#answer"), anyChange);
    }, { once: true, capture: true });
}"""


def measure(rounds: int) -> Record:
    visits: dict[str, list[Record]] = {"ours": [], "usual": []}
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        model = Path(folder, "model.keras")
        zoo.load("lenet5_relu").save(model)
        pages = {
            "ours": (children.command("demo"), _OUR_PAD),
            "usual": (children.command("bench.usual_demo", model), "#pad canvas"),
        }
        for command, _ in pages.values():
            with browser.serving(command):  # To warm the disk's cache.
                pass
        for number in range(rounds):
            console.errors.print(f"Round {number + 1} of {rounds}")
            for name, (command, canvas) in pages.items():
                with browser.serving(command, GRADIO_TEMP_DIR=folder) as server:
                    waits = _visit(chromium, server.url, canvas, number)
                    memory = round(server.process.memory_info().rss / 1e6)
                start = round(server.start_seconds, 3)
                visits[name].append(
                    {"start_seconds": start, "waits_ms": waits, "memory_mb": memory}
                )
    with browser.serving(children.command("demo")) as server:
        in_public = crowd.measure(server, registry.DEFAULT)
    versions = machine.versions("gradio", "keras", "tensorflow", "ai-edge-litert")
    return {"machine": results.this_machine(), "versions": versions, **visits, "crowd": in_public}


def _visit(chromium: "Browser", url: str, selector: str, seed: int) -> list[float]:
    rng = np.random.default_rng(seed)
    waits = []
    with chromium.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.goto(url)
        canvas = page.locator(selector).first
        canvas.wait_for()
        if selector != _OUR_PAD:
            page.get_by_role("button", name="Brush").click()
        page.wait_for_timeout(2000)  # Nobody draws the moment that a page appears.
        for _ in range(_STROKES):
            stroke = samples.placed(hand.digit(int(rng.choice([2, 3, 6])), rng)[:1], rng)[0]
            page.evaluate(_STOPWATCH)
            browser.draw(canvas, [0.15 + 0.7 * stroke[::3]])
            page.wait_for_function("window.waited", polling=100)
            waits.append(round(page.evaluate("window.waited"), 1))
            page.wait_for_timeout(600)
    return waits


def readable(found: Record) -> pd.DataFrame:
    def medians(visits: list[Record]) -> dict[str, float]:
        later = [wait for visit in visits for wait in visit["waits_ms"][1:]]
        return {
            "Start, ms": 1e3 * statistics.median(visit["start_seconds"] for visit in visits),
            "First stroke: pen up to answer, ms": statistics.median(
                v["waits_ms"][0] for v in visits
            ),
            "Later strokes, ms": statistics.median(later),
            "Server's memory, MB": statistics.median(visit["memory_mb"] for visit in visits),
        }

    ours, usual = medians(found["ours"]), medians(found["usual"])
    return pd.DataFrame(
        {
            "Median": name,
            "This page": f"{ours[name]:,.0f}",
            "The usual demo": f"{usual[name]:,.0f}",
            "Ratio": f"{usual[name] / ours[name]:.1f}x",
        }
        for name in ours
    )
