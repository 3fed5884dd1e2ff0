"""Building and loading Keras models."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import layers, ops

import zoo.layers  # noqa: F401  Registers the layers that a saved model may hold.
from zoo import graph, mnist, registry, settings
from zoo.errors import UsageError, ZooError
from zoo.mnist import DIGITS, SIDE
from zoo.sources import Source


def build(name: str, **options: Any) -> keras.Model:
    variant = registry.variant(name)
    chosen = settings.builder_options(variant, options)
    try:
        model = variant.resolve_builder()(**chosen)
    except ValueError as error:
        reason = next(
            filter(None, reversed(str(error).split("Arguments received")[0].splitlines()))
        )
        raise UsageError(f"{name} cannot be built with these settings: {reason}") from error
    _check_shapes(model, name)
    if isinstance(model, keras.Sequential):
        model = graph.rewired(model, lambda layer, x: layer(x))
    model.name = name
    return model


def load(source: Source) -> keras.Model:
    if source.shipped and source.run:
        return _load_shipped(source.name, source.run.options, source.weights)
    try:
        model = keras.saving.load_model(source.weights, compile=False, safe_mode=True)
    except Exception as error:  # A damaged archive can fail in any of Keras's parts.
        reason = str(error).strip().splitlines()[0][:400]
        raise ZooError(f"Keras cannot open {source.name} in safe mode: {reason}") from error
    _check_shapes(model, source.name)
    return model if source.run else _giving_probabilities(model, source.name)


def _load_shipped(name: str, options: dict[str, Any], path: Path) -> keras.Model:
    model = build(name, **options)
    with np.load(path) as stored:
        model.set_weights([stored[key].astype("float32") for key in stored.files])
    return model


def _check_shapes(model: keras.Model, name: str) -> None:
    takes, gives = getattr(model, "input_shape", None), getattr(model, "output_shape", None)
    wanted = (None, SIDE, SIDE, 1), (None, DIGITS)
    if not all(
        isinstance(shape, tuple) and shape[1:] == right[1:]
        for shape, right in zip((takes, gives), wanted, strict=True)
    ):
        raise UsageError(
            f"{name} takes {takes} and gives {gives}. "
            f"A model here must take {wanted[0]} and give {wanted[1]}."
        )


def _giving_probabilities(model: keras.Model, name: str) -> keras.Model:
    """Many models leave the softmax to the loss, or end in ten sigmoids. Their outputs tell."""
    if model.input_shape[0] is not None:
        model = graph.for_inference(model)  # This frees the batch size.
    sample = model(mnist.as_input(mnist.calibration_images()[:64]), training=False)
    sample = ops.convert_to_numpy(sample).astype("float32")
    if not np.isfinite(sample).all():
        raise ZooError(f"{name} gives NaN or infinite outputs.")
    bounded = sample.min() >= 0 and sample.max() <= 1
    if bounded and np.allclose(sample.sum(axis=1), 1, atol=1e-2):
        return model
    scores = ops.log(model.outputs[0] + 1e-30) if bounded else model.outputs[0]
    softmax = layers.Activation("softmax", name="added_softmax")
    return keras.Model(model.inputs[0], softmax(scores), name=model.name)
