"""The ways to run a model. Each takes uint8 images and gives probabilities."""

import importlib.util
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from zoo import machine
from zoo.errors import UsageError
from zoo.runtimes.runner import Opener, Runner, Settings
from zoo.sources import Source

DEFAULT = "litert"
_MOST_STREAMS = 16


@dataclass(frozen=True)
class Runtime:
    module: str  # In this package, with `opener(source, precision)`.
    precision: str = "float32"
    extra: str = ""  # What installs it, if the project's own dependencies do not.
    batch: int = 64
    batches_per_call: int = 1
    threads: Literal["any", "all", "one"] = "any"  # What one batch can use.

    def settings(self, batch: int | None = None, threads: int = 1) -> Settings:
        """Settings that use every core: as streams, where one session does not take them all."""
        cores = machine.cores()
        threads = {"any": threads, "all": cores, "one": 1}[self.threads]
        return Settings(batch or self.batch, threads, min(_MOST_STREAMS, cores // threads))

    def lone_threads(self) -> list[int]:
        """The threads that one image can be given, the default first."""
        cores = machine.cores()
        # `fast` knows when a net is too small to share, where the others would be slowed.
        choices = {"any": [1, cores], "all": [cores], "one": [cores, 1]}[self.threads]
        return list(dict.fromkeys(choices))

    def runner(self, opener: Opener, settings: Settings, lone_threads: int | None = None) -> Runner:
        lone_threads = lone_threads or self.lone_threads()[0]
        return Runner(opener, settings, self.batches_per_call, lone_threads)


RUNTIMES = {
    # A call of `predict` costs tens of milliseconds, so each is given many batches.
    "keras": Runtime("predict", batch=256, batches_per_call=64, threads="all"),
    "tf-function": Runtime("function", batch=256, threads="all"),
    "litert": Runtime("litert"),
    "litert-int8": Runtime("litert", "int8"),
    "onnxruntime": Runtime("onnx", extra="onnx"),
    "onnxruntime-int8": Runtime("onnx", "int8", "onnx"),
    "openvino": Runtime("openvino", extra="openvino"),
    "openvino-bf16": Runtime("openvino", "bfloat16", "openvino"),
    "openvino-int8": Runtime("openvino", "int8", "openvino"),
    "fast": Runtime("fast", "int8", batch=256, threads="one"),
}
_IMPORTS = {"": (), "onnx": ("tf2onnx", "onnxruntime"), "openvino": ("tf2onnx", "openvino", "nncf")}


def find(name: str) -> Runtime:
    if name not in RUNTIMES:
        raise UsageError(f"There is no runtime {name!r}. Choose from: {', '.join(RUNTIMES)}.")
    return RUNTIMES[name]


def missing(name: str) -> str:
    """How to install the runtime, or "" if it is installed."""
    runtime = find(name)
    if all(importlib.util.find_spec(package) for package in _IMPORTS[runtime.extra]):
        return ""
    return f'{name} is not installed. In the checkout, run: pip install ".[{runtime.extra}]"'


def opener(source: Source, name: str) -> Opener:
    """Import the runtime and, on first use, convert the model for it."""
    if advice := missing(name):
        raise UsageError(advice)
    runtime = RUNTIMES[name]
    found: Opener = import_module(f"{__name__}.{runtime.module}").opener(source, runtime.precision)
    return found


def start(source: Source, name: str = DEFAULT) -> Runner:
    runtime = find(name)
    return runtime.runner(opener(source, name), runtime.settings())
