import sys

import pytest
from playwright.sync_api import expect

from bench import browser
from tests.conftest import ROOT

expect.set_options(timeout=10_000)


@pytest.fixture(scope="package")
def uploads(tmp_path_factory):
    return tmp_path_factory.mktemp("uploads")


@pytest.fixture(scope="package")
def server(uploads):
    with browser.serving(
        [sys.executable, str(ROOT / "app.py")], GRADIO_TEMP_DIR=str(uploads)
    ) as served:
        yield served


@pytest.fixture
def visit(chromium, server):
    """Open the page. Afterwards, no script may have failed, and no request left the server."""
    contexts, problems = [], []

    def open_page(query="", url=server.url, **options):
        context = chromium.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on(
            "request", lambda r: r.url.startswith((url, "data:", "blob:")) or problems.append(r.url)
        )
        page.goto(url + query)
        expect(page.locator("#answer")).to_have_text("Draw a digit or a number")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
