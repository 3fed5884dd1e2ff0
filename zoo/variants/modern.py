"""The LeNets that people meet today."""

from zoo.recipe import Recipe
from zoo.registry import Published, Variant, register

_CONVNET = "zoo.nets.convnet:convnet"

register(
    Variant(
        "lenet_caffe",
        _CONVNET,
        Recipe(
            optimizer="sgd",
            rate=0.01,
            schedule="inverse",
            batch=64,
            steps=10_000,
            l2=5e-4,
            bias_rate=2,
            holdout="none",
        ),
        {
            "filters": (20, 50),
            "units": (500,),
            "padding": "valid",
            "activate_convolutions": False,
            "init": "caffe",
            "input_scale": 255 / 256,
        },
        summary='Caffe\'s example, which papers on pruning call "LeNet-5".',
        origin="Caffe's MNIST example",
        year=2014,
        parameters=431_080,
        published=Published(0.9897, "The log of Caffe's MNIST example"),
        departures="The images are shuffled for each pass.",
    )
)

register(
    Variant(
        "lenet5_textbook",
        _CONVNET,
        Recipe(batch=64, epochs=20, schedule="one_cycle"),
        {"border": 2, "padding": "valid", "pooling": "average", "activation": "tanh"},
        summary="LeNet-5 as courses teach it: tanh, average pooling, all links, softmax.",
        origin="Textbooks and courses",
        year=2018,
        parameters=61_706,
        departures="No recipe is canonical. Ours is Adam for 20 epochs, with a rate that peaks at "
        "the usual 0.001.",
    )
)

register(
    Variant(
        "keras_convnet",
        _CONVNET,
        Recipe(batch=128, epochs=15, holdout="last"),
        {"filters": (32, 64), "units": (), "kernel": 3, "padding": "valid", "dropout": 0.5},
        summary="Keras's own example: two 3x3 convolutions and dropout.",
        origin='Keras\'s example "Simple MNIST convnet"',
        year=2020,
        parameters=34_826,
        published=Published(0.9922, 'Keras\'s example "Simple MNIST convnet"'),
    )
)
