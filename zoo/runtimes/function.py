"""The Keras model, traced by `tf.function`."""

import tensorflow as tf

from zoo.mnist import SIDE
from zoo.runtimes.onednn import never_alone
from zoo.runtimes.runner import Opener
from zoo.sources import Source


def opener(source: Source, precision: str) -> Opener:
    model = source.served()
    traced = tf.function(
        lambda images: model(tf.cast(images[..., None], tf.float32) / 255, training=False),
        autograph=False,
    ).get_concrete_function(tf.TensorSpec((None, SIDE, SIDE), tf.uint8))
    return lambda batch, threads: never_alone(lambda images: traced(tf.constant(images)).numpy())
