import keras
import numpy as np
import onnx
import pytest
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter

import zoo
from zoo import exporting

FILES = {"keras": "m.keras", "savedmodel": "m", "litert": "m.tflite", "onnx": "m.onnx"}
# Between them, these hold every kind of layer in the zoo.
KINDS = ["lenet_1989", "lenet4_boosted", "lenet5", "lenet_sketch", "lenet_tiny", "keras_convnet"]


def test_the_exported_variants_cover_every_kind_of_layer():
    def kinds(names):
        return {layer["kind"] for name in names for layer in zoo.Source.find(name).layers()}

    assert kinds(zoo.names()) - kinds(KINDS) <= {"AveragePooling2D"}


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize("name", KINDS)
def test_an_export_matches_keras_with_one_named_input_and_output(name, form, tmp_path):
    path = tmp_path / FILES[form]
    assert zoo.export(name, form, path).largest_difference <= 1e-4
    if form == "keras":
        model = keras.saving.load_model(path)
        assert not any(isinstance(layer, keras.layers.Dropout) for layer in model.layers)
        names = [model.layers[0].name], model.output_names
    elif form == "savedmodel":
        (signature,) = tf.saved_model.load(str(path)).signatures.values()
        names = list(signature.structured_input_signature[1]), list(signature.structured_outputs)
    elif form == "litert":
        (signature,) = Interpreter(str(path)).get_signature_list().values()
        names = signature["inputs"], signature["outputs"]
    else:
        graph = onnx.load(path).graph
        names = [value.name for value in graph.input], [value.name for value in graph.output]
    assert names == (["image"], ["probabilities"])


def test_int8_prints_its_change_in_accuracy(command, tmp_path):
    path = tmp_path / "m.tflite"
    status, out, _ = command(
        "zoo", "export", "lenet5", "--format", "litert", "--int8", "--out", path
    )
    assert status == 0
    assert abs(float(out.split("a change of ")[1].split()[0])) < 0.3
    assert np.int8 in {tensor["dtype"] for tensor in Interpreter(str(path)).get_tensor_details()}


def test_a_file_that_fails_its_check_is_not_kept(tmp_path, monkeypatch):
    path = tmp_path / "m.tflite"
    path.write_text("mine")
    monkeypatch.setattr(exporting, "TOLERANCE", 0)
    with pytest.raises(zoo.ZooError, match="not kept"):
        zoo.export("lenet1", "litert", path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_nothing_is_replaced_unasked_and_never_a_folder_of_other_things(tmp_path):
    (tmp_path / "m.onnx").write_text("mine")
    with pytest.raises(zoo.UsageError, match="--overwrite"):
        zoo.export("softmax", "onnx", tmp_path / "m.onnx")
    with pytest.raises(zoo.UsageError, match="is a folder"):
        zoo.export("softmax", "savedmodel", tmp_path, overwrite=True)
    assert (tmp_path / "m.onnx").read_text() == "mine"
