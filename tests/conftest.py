import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

# Before `zoo` is imported, so that the tests neither read nor fill the user's cache.
_cache = tempfile.TemporaryDirectory(prefix="lenet-zoo-tests-")
os.environ["LENET_ZOO_CACHE"] = _cache.name

from bench import browser, trials  # noqa: E402
from zoo import Classifier, mnist  # noqa: E402

ROOT = Path(__file__).parent.parent

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_ignore_collect(collection_path, config):
    """The benchmarks run under --benchmark-only, and nothing else does."""
    if collection_path.name.startswith("test_"):
        is_benchmark = collection_path.parent.name == "benchmarks"
        return is_benchmark != config.getoption("benchmark_only") or None
    return None


@pytest.fixture(scope="session", autouse=True)
def small_training_set(tmp_path_factory):
    """1,200 test images stand in for the training set, so that no test downloads it."""
    folder = tmp_path_factory.mktemp("mnist")
    for name, content in trials.packed(mnist.test_set().take(slice(1200))).items():
        (folder / name).write_bytes(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MNIST_DIR", str(folder))
        yield folder


@pytest.fixture(scope="session")
def reader():
    return Classifier()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `python -m PACKAGE ARGUMENTS` in this process, where TensorFlow is loaded only once."""

    def run(package, *arguments):
        monkeypatch.setattr(sys, "argv", [package, *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            __import__(f"{package}.cli").cli.main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def handwriting():
    folder = Path(os.environ.get("HANDWRITING_DIR", ROOT.parent / "shared" / "handwriting"))
    if not folder.is_dir():
        pytest.skip("Real handwriting is not in the repository. HANDWRITING_DIR names its folder.")
    return folder


@pytest.fixture(scope="module")
def chromium():
    if not browser.find_chromium():
        pytest.skip(browser.NO_BROWSER)
    with browser.chromium() as launched:
        yield launched
