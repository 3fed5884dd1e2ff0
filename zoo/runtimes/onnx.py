"""ONNX Runtime."""

from pathlib import Path

from zoo import mnist
from zoo.runtimes.runner import Opener, Session
from zoo.sources import Source


def model_file(source: Source, precision: str = "float32") -> Path:
    def write(path: Path) -> None:
        from zoo import convert

        if precision == "int8":
            convert.onnx_int8(model_file(source), path)
        else:
            convert.onnx(source.served(), path)

    return source.derived(f"{precision}.onnx", write)


def opener(source: Source, precision: str) -> Opener:
    import onnxruntime

    path = model_file(source, precision)

    def open_session(batch: int, threads: int) -> Session:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        return lambda images: session.run(None, {"image": mnist.as_input(images)})[0]

    return open_session
