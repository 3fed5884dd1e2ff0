"""Our own nets. Their designs were chosen on validation data, then refitted on all 60,000 images."""

from dataclasses import replace

from zoo.recipe import Recipe
from zoo.registry import Variant, register

_STACK = "zoo.nets.stack:stack"
_RECIPE = Recipe(schedule="one_cycle", batch_norm=True, holdout="none", log_every=500)

register(Variant("lenet_x", _STACK, replace(_RECIPE, rate=0.01), {"plan": "16c5/2 32c3/2 128"}))

register(
    Variant(
        "lenet_sketch",
        _STACK,
        replace(
            _RECIPE,
            rate=0.006,
            epochs=6,
            weight_decay=0.05,
            precision="bfloat16",
            pen_digits=250_000,
            scribbles=90_000,
            shift=1.5,
            scale=0.1,
            squeeze=0.08,
            shear=0.1,
            rotate=5,
            elastic=0.5,
        ),
        {"plan": "32c5/2 48c3 pool 96c3v 96c3v 128", "not_a_digit": True, "dropout": 0.1},
        summary="Trained on MNIST and generated pen strokes to read real hands, and to refuse doodles.",
        origin="LeNet Zoo",
        year=2027,
        parameters=251_451,
    )
)
