"""Exporting a model, and checking the file in its own stock runtime before it is kept."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter

from zoo import convert, files, graph, mnist, runtimes
from zoo.convert import INPUT, OUTPUT
from zoo.errors import UsageError, ZooError
from zoo.mnist import Floats
from zoo.quiet import native_output_hidden
from zoo.sources import Source

TOLERANCE = 1e-4
_FLOAT_IMAGES = 1_000
Predictor = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Check:
    """How the exported file compared with Keras, on test images."""

    images: int
    largest_difference: float
    accuracy: float
    keras_accuracy: float


def export(source: Source, form: str, out: Path, int8: bool, overwrite: bool) -> Check:
    if form not in _FORMATS:
        raise UsageError(f"There is no format {form!r}. Choose from: {', '.join(_FORMATS)}.")
    if int8 and form != "litert":
        raise UsageError("int8 goes with the format litert.")
    if form == "keras" and out.suffix != ".keras":
        raise UsageError(f"Keras opens only files whose names end in .keras, not {out.name}.")
    if form == "onnx" and (advice := runtimes.missing("onnxruntime")):
        raise UsageError(advice)
    _check_vacant(out, form, overwrite)

    original = source.load()
    write, reopen = _FORMATS[form]
    with files.whole(out) as draft:
        (convert.litert_int8 if int8 else write)(graph.for_inference(original), draft)
        check = _compare(reopen(draft), original, None if int8 else _FLOAT_IMAGES)
        if not int8 and not check.largest_difference <= TOLERANCE:
            raise ZooError(
                f"The {form} file differs from Keras by {check.largest_difference:.1e}, "
                f"more than {TOLERANCE:.0e}, and was not kept."
            )
        if out.is_dir():
            shutil.rmtree(out)
    return check


def _check_vacant(out: Path, form: str, overwrite: bool) -> None:
    if out.is_dir():
        empty = not any(out.iterdir())
        if form != "savedmodel" or not (empty or (out / "saved_model.pb").exists()):
            raise UsageError(f"{out} is a folder. Name the export itself, such as {out / 'model'}.")
        if empty:
            return
    elif out.exists() and form == "savedmodel":
        raise UsageError(f"{out} is a file, and a SavedModel is a folder.")
    if out.exists() and not overwrite:
        raise UsageError(f"{out} exists. Choose another name, or add --overwrite.")


def _compare(predict: Predictor, original: keras.Model, count: int | None) -> Check:
    images, labels = mnist.test_set().take(slice(count))
    inputs = mnist.as_input(images)
    expected = original.predict(inputs, 250, verbose=0)
    # Batches of 1, 249 and 250 prove that the size is free.
    batches = np.split(inputs, [1, *range(250, len(inputs), 250)])
    found = np.concatenate([predict(batch) for batch in batches])
    accuracies = (float(np.mean(scores.argmax(1) == labels)) for scores in (found, expected))
    return Check(len(labels), float(np.abs(found - expected).max()), *accuracies)


def _open_keras(path: Path) -> Predictor:
    predict: Predictor = keras.saving.load_model(path).predict_on_batch
    return predict


def _open_savedmodel(path: Path) -> Predictor:
    loaded = tf.saved_model.load(str(path))
    return lambda batch: loaded.signatures["serving_default"](**{INPUT: batch})[OUTPUT].numpy()


def _open_litert(path: Path) -> Predictor:
    def predict(batch: Floats) -> Floats:
        with native_output_hidden():
            scores: Floats = signature(**{INPUT: batch})[OUTPUT]
        return scores

    signature = Interpreter(model_content=path.read_bytes()).get_signature_runner()
    return predict


def _open_onnx(path: Path) -> Predictor:
    import onnxruntime

    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return lambda batch: session.run([OUTPUT], {INPUT: batch})[0]


_FORMATS: dict[str, tuple[Callable[[keras.Model, Path], None], Callable[[Path], Predictor]]] = {
    "keras": (keras.Model.save, _open_keras),
    "savedmodel": (convert.savedmodel, _open_savedmodel),
    "litert": (convert.litert, _open_litert),
    "onnx": (convert.onnx, _open_onnx),
}
