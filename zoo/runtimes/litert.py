"""LiteRT, the runtime of the page and the default."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from numpy.typing import NDArray

from zoo import sources
from zoo.mnist import Floats, Pixels, as_input
from zoo.quiet import native_output_hidden
from zoo.runtimes.runner import Opener, Session
from zoo.sources import Source

# LiteRT leaves a signature with this prefix unprepared, so it costs no memory until it is used.
LAYERS_SIGNATURE = "VALIDATION:layers"

Inspector = Callable[[Pixels], dict[str, Floats]]
_TO_UNIT = np.float32(1 / 255)


def model_file(source: Source, precision: str = "float32") -> Path:
    def write(path: Path) -> None:
        from zoo import convert

        (convert.litert_int8 if precision == "int8" else convert.page_file)(source.served(), path)

    return source.derived("int8.tflite" if precision == "int8" else sources.PAGE_FILE, write)


def opener(source: Source, precision: str) -> Opener:
    path = model_file(source, precision)

    def open_session(batch: int, threads: int) -> Session:
        def fill(images: Pixels, tensor: Floats) -> None:
            np.multiply(images, _TO_UNIT, out=tensor[..., 0])

        return session(path, threads, fill)

    return open_session


def inspector(source: Source) -> Inspector:
    """A function from one image to each layer's output, in order, and the first one's "filters"."""
    with native_output_hidden():
        # Without XNNPACK the weights are not packed a second time.
        resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        interpreter = Interpreter(str(model_file(source)), experimental_op_resolver_type=resolver)
    signature = interpreter.get_signature_runner(LAYERS_SIGNATURE)

    def inspect(image: Pixels) -> dict[str, Floats]:
        outputs = signature(image=as_input(image[None]))
        return {key.split("_", 1)[-1]: outputs[key] for key in sorted(outputs)}

    return inspect


def session(
    path: Path, threads: int, fill: Callable[[NDArray[Any], Floats], None]
) -> Callable[[NDArray[Any]], Floats]:
    """Run the file's first signature on inputs that `fill` writes into its input tensor."""
    with native_output_hidden():
        interpreter = Interpreter(str(path), num_threads=threads)
        interpreter.allocate_tensors()
    (entrance,), (exit_,) = interpreter.get_input_details(), interpreter.get_output_details()
    tensor = interpreter.tensor(entrance["index"])
    size = entrance["shape"][0]

    def run(inputs: NDArray[Any]) -> Floats:
        nonlocal size
        if len(inputs) != size:
            size = len(inputs)
            interpreter.resize_tensor_input(entrance["index"], [size, *entrance["shape"][1:]])
            interpreter.allocate_tensors()
        fill(inputs, tensor())
        interpreter.invoke()
        scores: Floats = interpreter.get_tensor(exit_["index"])
        return scores

    return run
