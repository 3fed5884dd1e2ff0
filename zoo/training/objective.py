"""A recipe's loss, rate schedule and optimiser."""

import math
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf
from keras import ops

from zoo.layers import Tensor
from zoo.recipe import Recipe
from zoo.training.optimizers import FusedAdam, Muon

# The paper adds a constant logit -j to the negated distances, and gives no value for j. It pulls
# the right picture's distance below j; two of our pictures are at least 48 apart.
_RUBBISH_LOGIT = -1.0
_WARM_UP = 0.2


def loss(recipe: Recipe) -> Callable[[Tensor, Tensor], Tensor]:
    """The loss of each example, from its logits. Keras takes the mean."""

    def of_each(labels: Tensor, logits: Tensor) -> Tensor:
        classes = logits.shape[-1]
        if recipe.sharpness != 1:
            logits = logits / recipe.sharpness
        # To a net with no class for several digits, they are simply not a digit.
        labels = ops.minimum(ops.cast(ops.reshape(labels, [-1]), "int32"), classes - 1)
        targets = ops.one_hot(labels, classes)
        targets = targets * (1 - recipe.smoothing) + recipe.smoothing / classes
        if recipe.loss == "squared":
            return ops.mean(ops.square(ops.tanh(logits) - (2 * targets - 1)), axis=-1)
        if recipe.loss == "discriminative":
            logits = ops.pad(logits, ((0, 0), (0, 1)), constant_values=_RUBBISH_LOGIT)
            targets = ops.pad(targets, ((0, 0), (0, 1)))
        entropy = ops.categorical_crossentropy(targets, logits, from_logits=True)
        return entropy * recipe.batch if recipe.loss == "summed" else entropy

    return of_each


class Schedule(keras.optimizers.schedules.LearningRateSchedule):
    def __init__(self, recipe: Recipe, steps: int) -> None:
        self.recipe = recipe
        self.steps = steps

    def __call__(self, step: Tensor) -> Tensor:
        step = ops.cast(step, "float32")
        if self.recipe.schedule == "inverse":  # Caffe's "inv" policy, as its example sets it.
            return self.recipe.rate * ops.power(1 + 1e-4 * step, -0.75)
        done = (step + 0.5) / self.steps
        falling = 0.5 + 0.5 * ops.cos(math.pi * ops.relu(done - _WARM_UP) / (1 - _WARM_UP))
        return self.recipe.rate * ops.minimum(done / _WARM_UP, falling)


def optimizer(recipe: Recipe, steps: int) -> keras.Optimizer:
    base: Any = {"adam": FusedAdam, "muon": Muon, "sgd": keras.optimizers.SGD}[recipe.optimizer]

    class Optimizer(base):
        def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
            gradient = tf.convert_to_tensor(gradient)
            if recipe.l2:
                gradient += recipe.l2 * variable
            if recipe.bias_rate != 1 and variable.name.endswith("bias:0"):
                learning_rate = learning_rate * recipe.bias_rate
            super().update_step(gradient, variable, learning_rate)

    own: dict[str, Any] = {"beta_1": recipe.momentum, "epsilon": recipe.epsilon}
    if recipe.optimizer == "sgd":
        own = {"momentum": recipe.momentum}
    elif recipe.optimizer == "muon":
        own["precision"] = recipe.precision
    chosen = Optimizer(
        learning_rate=recipe.rate if recipe.schedule == "constant" else Schedule(recipe, steps),
        weight_decay=recipe.weight_decay or None,
        **own,
    )
    chosen.exclude_from_weight_decay(var_names=["bias", "beta", "gamma", "coefficient"])
    return chosen
