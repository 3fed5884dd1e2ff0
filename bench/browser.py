"""Serving a page on loopback, and drawing on it in Chromium. The tests use this too."""

import contextlib
import http.client
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import psutil

from bench import children
from zoo.errors import UsageError, ZooError
from zoo.strokes import Stroke

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Locator

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
NO_BROWSER = f"This needs a browser on PATH, as one of: {', '.join(_NAMES)}."


class Server(NamedTuple):
    url: str
    process: psutil.Popen
    start_seconds: float  # From the launch of the process to the page's first response.


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextlib.contextmanager
def chromium() -> Iterator["Browser"]:
    try:
        from playwright.sync_api import sync_playwright
    except ImportError as error:
        raise UsageError('This needs Playwright. In the checkout: pip install ".[dev]"') from error
    if not (path := find_chromium()):
        raise UsageError(NO_BROWSER)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@contextlib.contextmanager
def serving(command: list[str], **variables: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = children.environment(GRADIO_SERVER_PORT=str(port), **variables)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' starts have compiled files.
    environment.pop("GRADIO_SERVER_NAME", None)
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = psutil.Popen(command, env=environment, stdout=log, stderr=subprocess.STDOUT)
        try:
            while not _answers(port):
                if (status := process.poll()) is not None or time.perf_counter() - started > 180:
                    log.seek(0)
                    raise ZooError(
                        f"The page did not start: {children.last_words(log.read(), status)}"
                    )
                time.sleep(0.01)
            yield Server(f"http://127.0.0.1:{port}", process, time.perf_counter() - started)
        finally:
            with contextlib.suppress(psutil.Error):
                for member in [*process.children(recursive=True), process]:
                    member.kill()
            process.wait()


def _answers(port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as server:
        try:
            server.request("GET", "/")
            return server.getresponse().status == 200
        except OSError:
            return False


def draw(canvas: "Locator", strokes: list[Stroke], lift: bool = True) -> None:
    """With the mouse. The strokes lie in a unit square, which is centred on the canvas."""
    box, mouse = canvas.bounding_box(), canvas.page.mouse
    assert box is not None
    size = np.array([box["width"], box["height"]])
    corner = np.array([box["x"], box["y"]]) + (size - size.min()) / 2
    for stroke in strokes:
        first, *rest = (corner + np.asarray(stroke) * size.min()).tolist()
        mouse.move(*first)
        mouse.down()
        for point in rest:
            mouse.move(*point)
        if lift or stroke is not strokes[-1]:
            mouse.up()
