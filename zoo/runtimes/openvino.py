"""OpenVINO, on the ONNX file."""

from pathlib import Path

import openvino
from openvino.preprocess import PrePostProcessor

from zoo.mnist import SIDE, Floats, Pixels
from zoo.runtimes import onnx
from zoo.runtimes.runner import Opener, Session, padded
from zoo.sources import Source


def opener(source: Source, precision: str) -> Opener:
    def quantise(folder: Path) -> None:
        from zoo import convert

        folder.mkdir()
        convert.openvino_int8(onnx.model_file(source), folder / "model.xml")

    int8 = precision == "int8"
    path = (
        source.derived("openvino-int8", quantise) / "model.xml" if int8 else onnx.model_file(source)
    )
    core = openvino.Core()

    def open_session(batch: int, threads: int) -> Session:
        model = core.read_model(path)
        model.reshape([batch, SIDE, SIDE, 1])  # It is faster with a fixed shape, and fed uint8.
        steps = PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8)
        steps.input().preprocess().convert_element_type(openvino.Type.f32).scale(255.0)
        config: dict[str, object] = {
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": 1,
            "ENABLE_CPU_PINNING": False,
        }
        if not int8:
            config["INFERENCE_PRECISION_HINT"] = "bf16" if precision == "bfloat16" else "f32"
        request = core.compile_model(steps.build(), "CPU", config).create_infer_request()
        pixels, scores = request.get_input_tensor().data[..., 0], request.get_output_tensor().data

        def run(images: Pixels) -> Floats:
            pixels[:] = images
            request.infer(share_outputs=True)
            copied: Floats = scores.copy()
            return copied

        return padded(run, batch)

    return open_session
