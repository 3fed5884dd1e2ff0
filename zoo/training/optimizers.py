"""The optimisers that Keras lacks, or has in a slower form."""

import math
from typing import Any

import keras
import tensorflow as tf
from keras import ops

from zoo.layers import Tensor

_NARROW = 36  # Inputs or outputs. Muon does not suit a net's first and last layers.
_QUINTIC = 3.4445, -4.775, 2.0315  # Jordan et al.'s polynomial, which lifts small values quickly.
_ITERATIONS = 4


class FusedAdam(keras.optimizers.Adam):
    """Keras's Adam in one TensorFlow kernel for each variable: quicker to trace and to run."""

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        index = self._get_variable_index(variable)
        step = ops.cast(self.iterations + 1, "float32")
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].value.handle,
            v=self._velocities[index].value.handle,
            beta1_power=tf.pow(self.beta_1, step),
            beta2_power=tf.pow(self.beta_2, step),
            lr=learning_rate,
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=gradient,
        )


class Muon(FusedAdam):
    """Jordan et al.'s Muon for wide layers, and Adam for the rest.

    Keras's own Muon leaves convolutions to Adam.
    """

    def __init__(self, precision: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._precision = precision

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        shape = math.prod(variable.shape[:-1]), variable.shape[-1]
        if min(shape) <= _NARROW:
            super().update_step(gradient, variable, learning_rate)
            return
        momentum = self._momentums[self._get_variable_index(variable)].value
        momentum.assign(self.beta_1 * momentum + gradient)
        step = self._orthogonalised(tf.reshape(gradient + self.beta_1 * momentum, shape))
        size = 0.2 * math.sqrt(max(shape))  # That of Adam's steps, so that one rate suits both.
        variable.assign_sub(learning_rate * size * tf.reshape(step, variable.shape))

    def _orthogonalised(self, matrix: Tensor) -> Tensor:
        """With its singular values near 1, by Newton-Schulz iteration."""
        if matrix.shape[0] > matrix.shape[1]:
            return tf.transpose(self._orthogonalised(tf.transpose(matrix)))
        first, third, fifth = _QUINTIC
        x = tf.cast(matrix / (tf.norm(matrix) + self.epsilon), self._precision)
        for _ in range(_ITERATIONS):
            gram = tf.matmul(x, x, transpose_b=True)
            x = first * x + (third * gram + fifth * (gram @ gram)) @ x
        return tf.cast(x, "float32")
