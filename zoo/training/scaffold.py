"""The net as it is trained: logits out, with batch normalisation that folds away afterwards."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from zoo import graph
from zoo.layers import Tensor
from zoo.recipe import Recipe


class Scaffold:
    """`net` is trained in place of `plain`, and `fold` hands the weights back."""

    def __init__(self, plain: keras.Model, recipe: Recipe) -> None:
        self._recipe = recipe
        self._twins: list[tuple[keras.Layer, keras.Layer, keras.Layer | None]] = []
        self.net = keras.Model(plain.inputs[0], plain.outputs[0])  # `plain` stays uncompiled.
        if recipe.batch_norm or recipe.precision != "float32":
            self._last = self.net.layers[-1]
            self.net = graph.rewired(self.net, self._call_twin)

    def _call_twin(self, layer: keras.Layer, *args: Any, **kwargs: Any) -> Tensor:
        if layer is self._last:
            return layer(*args, **kwargs)
        dtype = "mixed_bfloat16" if self._recipe.precision == "bfloat16" else "float32"
        config = {**layer.get_config(), "dtype": dtype}
        normalised = (
            self._recipe.batch_norm
            and isinstance(layer, layers.Conv2D | layers.Dense)
            and layer.use_bias
        )
        if normalised:
            config |= {"activation": None, "use_bias": False}
        twin = type(layer).from_config(config)
        x = twin(*args, **kwargs)
        twin.set_weights(layer.get_weights()[: len(twin.weights)])
        norm = None
        if normalised:
            norm = FusedBatchNorm(dtype=dtype)
            x = layers.Activation(layer.activation, dtype=dtype)(norm(x))
        self._twins.append((layer, twin, norm))
        return x

    def fold(self) -> None:
        for layer, twin, norm in self._twins:
            weights = twin.get_weights()
            if norm is not None:
                gamma, beta, mean, variance = norm.get_weights()
                gain = gamma / np.sqrt(variance + norm.epsilon)
                weights = [weights[0] * gain, beta - mean * gain]
            layer.set_weights(weights)


class FusedBatchNorm(layers.BatchNormalization):
    """Batch normalisation in one TensorFlow kernel, where Keras's layer takes a dozen."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(momentum=0.9, **kwargs)

    def call(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        if not training or len(inputs.shape) != 4:
            return super().call(inputs, training=training)
        outputs, mean, variance = tf.compat.v1.nn.fused_batch_norm(
            inputs, self.gamma.value, self.beta.value, epsilon=self.epsilon
        )
        for moving, latest in ((self.moving_mean, mean), (self.moving_variance, variance)):
            moving.assign(self.momentum * moving.value + (1 - self.momentum) * latest)
        return outputs
