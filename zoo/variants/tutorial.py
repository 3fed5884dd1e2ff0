"""The nets of the TensorFlow 1 tutorials, each as its recipe leaves it."""

from dataclasses import replace

from zoo.recipe import Recipe
from zoo.registry import Published, Variant, register

_CONVNET = "zoo.nets.convnet:convnet"
_ADAM = Recipe(rate=1e-4, batch=50, loss="summed", epsilon=1e-8)
_DEEP_MNIST = 'TensorFlow 1 tutorial "Deep MNIST for Experts"'

register(
    Variant(
        "softmax",
        _CONVNET,
        replace(_ADAM, rate=1e-3, batch=100, steps=10_000, log_every=1000),
        {"filters": (), "units": (), "init": "zeros"},
        summary="One dense layer: the baseline that every convnet must beat.",
        origin=_DEEP_MNIST,
        year=2015,
        parameters=7_850,
        departures="The tutorials declare it and never train it, so the recipe is ours.",
    )
)

deep_mnist = register(
    Variant(
        "deep_mnist",
        _CONVNET,
        replace(_ADAM, steps=20_000),
        {
            "filters": (32, 64),
            "units": (1024,),
            "dropout": 0.5,
            "init": "truncated_normal",
            "bias": 0.1,
        },
        summary="A LeNet some fifty times the original's size, with dropout.",
        origin=_DEEP_MNIST,
        year=2015,
        parameters=3_274_634,
        published=Published(0.992, _DEEP_MNIST),
        departures="The loss is computed from logits, where the tutorial's can give NaN.",
    )
)

register(
    replace(
        deep_mnist,
        name="deep_mnist_short",
        recipe=replace(_ADAM, steps=3_000, loss="mean"),
        summary="deep_mnist, stopped after 3,000 of its 20,000 steps.",
        origin="A TensorFlow 1 tutorial derived from Deep MNIST",
        published=None,
    )
)

register(
    replace(
        deep_mnist,
        name="deep_mnist_valid",
        recipe=replace(_ADAM, steps=10_000, log_every=1000),
        options={**deep_mnist.options, "padding": "valid"},
        summary="deep_mnist with unpadded convolutions, at a third of the size.",
        origin="A TensorFlow 1 tutorial derived from Deep MNIST",
        parameters=1_111_946,
        published=None,
        departures="The tutorial sizes its dense layer for padded convolutions and cannot run as "
        "printed. Ours follows the padding: 4x4x64.",
    )
)

register(
    Variant(
        "lenet5_relu",
        _CONVNET,
        replace(_ADAM, rate=1e-3, batch=60, steps=2_000),
        {"init": "truncated_normal", "init_deviation": 0.2, "bias": 0.1},
        summary="LeNet-5's widths with ReLU, max pooling and padding, briefly trained.",
        origin="A TensorFlow 1 tutorial on LeNet-5",
        year=2016,
        parameters=107_786,
    )
)

register(
    Variant(
        "lenet5_deeper",
        _CONVNET,
        replace(_ADAM, steps=1_500),
        {
            "filters": (6, 16, 16),
            "units": (120, 84, 42),
            "init": "normal",
            "bias": 1.0,
            "bias_init": "normal",
        },
        summary="lenet5_relu with two more layers, and under-trained by its recipe.",
        origin="A TensorFlow 1 tutorial on LeNet-5",
        year=2016,
        parameters=117_352,
    )
)
