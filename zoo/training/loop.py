"""The one training loop."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from zoo import graph, mnist
from zoo.errors import UsageError, ZooError
from zoo.mnist import DIGITS, Examples
from zoo.recipe import Recipe
from zoo.runs import Entry
from zoo.training import boosting, feed, objective
from zoo.training.checkpoint import Checkpoint
from zoo.training.scaffold import Scaffold

_VALIDATIONS = 15  # For each net, at most: one costs as much as 30 steps or so.
_SAVING_SHARE = 0.02  # Of the time, at most.
_HARD_EXAMPLES = 100_000


@dataclass(frozen=True)
class Progress:
    entry: Entry
    total_steps: int
    accuracy_on: Callable[[Examples], float]  # Of the net as it is at this step.


Watcher = Callable[[Progress], None]


def fit(
    model: keras.Model,
    recipe: Recipe,
    seed: int,
    training: Examples,
    validation: Examples | None,
    checkpoint: Path,
    watcher: Watcher | None,
) -> list[Entry]:
    """Train `model` in place, from `checkpoint` if that exists, and return the history."""
    whole = graph.up_to_logits(model)
    if whole is None:
        raise UsageError('A builder must end its model with layers.Activation("softmax").')
    nets = boosting.members(model) or [whole]
    if recipe.scribbles and whole.output_shape[-1] == DIGITS:
        raise UsageError("scribbles needs a model with a not-a-digit class, such as lenet_sketch.")
    saved = Checkpoint.open(checkpoint) if checkpoint.exists() else None
    steps = recipe.total_steps(len(training.labels))
    log = _Log(model, recipe, steps, len(nets), validation, checkpoint, watcher)
    if saved:
        log.resume(saved.history)
        model.set_weights(saved.weights)

    for stage, plain in enumerate(nets):
        done = log.step - stage * steps
        if done > steps:
            continue
        examples, feeding = training, recipe
        if stage:
            wanted = min(_HARD_EXAMPLES, steps * recipe.batch)
            examples = boosting.hard_examples(nets[:stage], training, recipe, seed, wanted)
            feeding = Recipe(batch=recipe.batch)  # Another distortion would make them easy.
        keras.utils.set_random_seed(seed + stage)
        scaffold = Scaffold(plain, recipe)
        net = scaffold.net
        net.compile(
            objective.optimizer(recipe, steps),
            objective.loss(recipe),
            metrics=[keras.metrics.SparseCategoricalAccuracy("accuracy")],
            jit_compile=False,  # XLA's convolutions are slower on a CPU.
        )
        net.optimizer.build(net.trainable_variables)
        if saved and done:
            for variable, value in zip(_state(net), saved.state, strict=True):
                variable.assign(value)
        if done < steps:
            data = feed.batches(examples, feeding, (seed, stage), done, steps)
            net.fit(data, steps_per_epoch=steps - done, shuffle=False, verbose=0, callbacks=[log])
        scaffold.fold()
    if not all(np.isfinite(weights).all() for weights in model.get_weights()):
        raise _diverged(log.step, recipe)
    return log.history


def scorer(net: keras.Model) -> Callable[[Examples], float]:
    """A function that gives the net's accuracy, and is traced once."""
    forward = tf.function(lambda x: net(x, training=False), autograph=False, reduce_retracing=True)

    def accuracy(examples: Examples) -> float:
        parts = np.split(examples.images, range(250, len(examples.images), 250))
        scores = np.concatenate([forward(mnist.as_input(part)) for part in parts])
        return float(np.mean(scores[:, :DIGITS].argmax(1) == examples.labels))

    return accuracy


def _state(net: keras.Model) -> list[keras.Variable]:
    return [*net.trainable_variables, *net.non_trainable_variables, *net.optimizer.variables]


def _diverged(step: int, recipe: Recipe) -> ZooError:
    return ZooError(
        f"The loss turned NaN or infinite by step {step:,}, so training stopped. "
        f"Try a rate below {recipe.rate:g}, or smaller initial weights."
    )


class _Log(keras.callbacks.Callback):
    """Every `log_every` steps: add to the history, save a checkpoint, tell the watcher."""

    def __init__(
        self,
        whole_model: keras.Model,
        recipe: Recipe,
        steps: int,
        stages: int,
        validation: Examples | None,
        checkpoint: Path,
        watcher: Watcher | None,
    ) -> None:
        super().__init__()
        self._whole_model, self._recipe, self._validation = whole_model, recipe, validation
        self._steps, self._total_steps = steps, steps * stages
        self._checkpoint, self._watcher = checkpoint, watcher
        self._validate_every = recipe.log_every * math.ceil(steps / recipe.log_every / _VALIDATIONS)
        self._started = self._save_after = time.perf_counter()
        self.history: list[Entry] = []
        self.step = 0

    def resume(self, history: list[Entry]) -> None:
        self.history, self.step = history, history[-1]["step"]
        self._started -= history[-1]["seconds"]

    def on_train_begin(self, logs: Any = None) -> None:
        self._accuracy_on = scorer(self.model)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self.step += 1
        step_of_net = self.step % self._steps
        if step_of_net % self._recipe.log_every:
            return
        if not math.isfinite(logs["loss"]):
            raise _diverged(self.step, self._recipe)
        validation_accuracy = None
        if self._validation and step_of_net % self._validate_every == 0:
            validation_accuracy = self._accuracy_on(self._validation)
        entry = Entry(
            step=self.step,
            seconds=round(time.perf_counter() - self._started, 2),
            loss=round(float(logs["loss"]), 5),
            accuracy=round(float(logs["accuracy"]), 5),
            validation_accuracy=validation_accuracy,
        )
        self.history.append(entry)
        self.model.reset_metrics()
        if (now := time.perf_counter()) >= self._save_after:
            state = [variable.numpy() for variable in _state(self.model)]
            Checkpoint(self.history, self._whole_model.get_weights(), state).save(self._checkpoint)
            self._save_after = now + (time.perf_counter() - now) / _SAVING_SHARE
        if self._watcher:
            paused = time.perf_counter()
            self._watcher(Progress(entry, self._total_steps, self._accuracy_on))
            self._started += time.perf_counter() - paused
