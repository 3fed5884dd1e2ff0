"""Our own nets. They were designed on validation data, then refitted on all 60,000 images."""

from dataclasses import replace

from zoo.recipe import Recipe
from zoo.registry import Variant, register

_STACK = "zoo.nets.stack:stack"
_RECIPE = Recipe(schedule="one_cycle", batch_norm=True, holdout="none", log_every=500)

register(
    Variant(
        "lenet_sketch",
        _STACK,
        replace(
            _RECIPE,
            optimizer="muon",
            rate=0.005,
            batch=256,
            epochs=6,
            weight_decay=0.1,
            smoothing=0.1,
            sharpness=1.8,
            pen_digits=480_000,
            tracings=10,
            scribbles=450_000,
            shift=1.5,
            scale=0.1,
            squeeze=0.08,
            shear=0.15,
            rotate=8,
            elastic=0.5,
            taper=0.2,
        ),
        {
            "plan": "32c5v pool 64c3 64c3 pool 96c3 112c3v 160c3v mean",
            "not_a_digit": True,
            "several": True,
        },
        summary="Trained on MNIST and generated strokes to read real hands and refuse doodles.",
        origin="LeNet Zoo",
        year=2027,
        parameters=371_900,
    )
)

register(
    Variant(
        "lenet_max",
        _STACK,
        replace(
            _RECIPE,
            optimizer="muon",
            rate=0.003,
            epochs=75,
            weight_decay=0.2,
            smoothing=0.4,
            sharpness=3.4,
            precision="bfloat16",
            tracings=1,
            shift=2,
            scale=0.12,
            squeeze=0.08,
            shear=0.15,
            rotate=12,
            elastic=0.5,
            taper=0.3,
        ),
        {"plan": "32c5v 48c3/2 64c3v 96c3v 128c3v 128c3v 192c3v mean"},
        summary="Seven convolutions, trained on distorted and retraced digits, for accuracy.",
        origin="LeNet Zoo",
        year=2027,
        parameters=579_418,
    )
)

register(
    Variant(
        "lenet_fast",
        _STACK,
        replace(_RECIPE, rate=0.025, epochs=1, smoothing=0.15, precision="bfloat16", log_every=100),
        {"plan": "32c6/2v pool 64c3v 128"},
        summary="Built to be trained: it reaches 99% in one pass over MNIST.",
        origin="LeNet Zoo",
        year=2027,
        parameters=152_170,
    )
)

register(
    Variant(
        "lenet_tiny",
        _STACK,
        replace(_RECIPE, rate=0.02, epochs=40, weight_decay=0.02, shift=1, scale=0.07, rotate=7),
        {"plan": "12c5/2 20s3v 24s3v 24s3/2 26s3v 18s3 mean"},
        summary="Separable convolutions that beat LeNet-5 with a fifteenth of its parameters.",
        origin="LeNet Zoo",
        year=2027,
        parameters=3_956,
    )
)
