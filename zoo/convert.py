"""Writing a Keras model in other runtimes' formats."""

import contextlib
import io
import logging
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from zoo import graph, machine, mnist
from zoo.layers import Tensor
from zoo.quiet import native_output_hidden
from zoo.runtimes.litert import LAYERS_SIGNATURE

INPUT, OUTPUT = "image", "probabilities"


def savedmodel(model: keras.Model, path: Path, signatures: dict[str, Any] | None = None) -> None:
    module = tf.Module()
    module.weights = [variable.value for variable in model.variables]
    tf.saved_model.save(module, str(path), signatures or {"serving_default": _function(model)})


def litert(model: keras.Model, path: Path) -> None:
    _litert(model, path)


def litert_int8(model: keras.Model, path: Path) -> None:
    """Weights and activations in int8; the input and the output stay float32."""
    _litert(
        model,
        path,
        optimizations=[tf.lite.Optimize.DEFAULT],
        representative_dataset=lambda: ([batch] for batch in _calibration_batches()),
    )


def page_file(model: keras.Model, path: Path, float16: bool = False) -> None:
    """LiteRT with a second signature, for the page to look inside without TensorFlow."""
    filters = graph.first_filters(model)
    constants = {} if filters is None else {"filters": filters}
    # The converter sorts them by name, and a plain interpreter runs the first.
    signatures = {
        "MAIN": _function(model),
        LAYERS_SIGNATURE: _function(graph.layer_outputs(model), **constants),
    }
    halving = {
        "optimizations": [tf.lite.Optimize.DEFAULT],
        "target_spec": tf.lite.TargetSpec(supported_types=[tf.float16]),
    }
    _litert(model, path, signatures, **(halving if float16 else {}))


def onnx(model: keras.Model, path: Path) -> None:
    import tf2onnx

    function = _function(model)
    with _quietly():
        proto, _ = tf2onnx.convert.from_function(function, function.input_signature, opset=17)
    for value in (*proto.graph.input, *proto.graph.output):
        value.type.tensor_type.shape.dim[0].dim_param = "batch"
    path.write_bytes(proto.SerializeToString())


def onnx_int8(float_file: Path, path: Path) -> None:
    from onnxruntime import quantization

    class Calibration(quantization.CalibrationDataReader):
        batches = iter(_calibration_batches())

        def get_next(self) -> dict[str, mnist.Floats] | None:
            return next(({INPUT: batch} for batch in self.batches), None)

    with _quietly(), tempfile.TemporaryDirectory() as folder:
        prepared = Path(folder, "prepared.onnx")
        quantization.quant_pre_process(float_file, prepared, skip_symbolic_shape=True)
        quantization.quantize_static(
            prepared,
            path,
            Calibration(),
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
            reduce_range=not machine.has("vnni"),  # Full-range weights overflow in AVX2.
        )


def openvino_int8(onnx_file: Path, path: Path) -> None:
    """By OpenVINO's own quantiser, NNCF. It writes `path`, an .xml, and a .bin beside it."""
    with _quietly():
        import nncf
        import openvino

        images = nncf.Dataset([image[None] for batch in _calibration_batches() for image in batch])
        quantised = nncf.quantize(openvino.Core().read_model(onnx_file), images, subset_size=500)
        openvino.save_model(quantised, path, compress_to_fp16=False)


def _function(model: keras.Model, **constants: Tensor) -> Any:
    def serve(image: Tensor) -> dict[str, Tensor]:
        outputs = model(image, training=False)
        named = outputs if isinstance(outputs, dict) else {OUTPUT: outputs}
        return named | {name: tf.constant(value) for name, value in constants.items()}

    signature = [tf.TensorSpec((None, *model.input_shape[1:]), tf.float32, INPUT)]
    return tf.function(serve, input_signature=signature, autograph=False)


def _litert(
    model: keras.Model, path: Path, signatures: dict[str, Any] | None = None, **options: Any
) -> None:
    with _quietly(), tempfile.TemporaryDirectory() as folder:
        savedmodel(model, Path(folder), signatures)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        vars(converter).update(options)
        path.write_bytes(converter.convert())


def _calibration_batches() -> list[mnist.Floats]:
    return list(mnist.as_input(mnist.calibration_images()).reshape(-1, 50, 28, 28, 1))


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The converters narrate at length. What goes wrong still arrives as an exception."""
    logging.disable(logging.WARNING)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            contextlib.redirect_stdout(io.StringIO()),
            native_output_hidden(),
        ):
            yield
    finally:
        logging.disable(logging.NOTSET)
