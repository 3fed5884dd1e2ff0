"""LeCun's nets. Their settings were chosen with 5,000 images held out, then refitted on all."""

from dataclasses import replace

from zoo.recipe import Recipe
from zoo.registry import Published, Variant, register

_PAPER = "LeCun, Bottou, Bengio and Haffner, Proc. IEEE 86(11), 1998"
_ADAM = Recipe(rate=5e-3, schedule="one_cycle", batch=64, epochs=20, holdout="none", log_every=500)
_DISTORTED = replace(_ADAM, shift=1.5, scale=0.1, squeeze=0.1, shear=0.2)
_OPTIMISER = (
    "Adam on batches, with a one-cycle rate, stands in for single examples at rates scaled by "
    "curvature."
)

register(
    Variant(
        "lenet_1989",
        "zoo.nets.lecun:lenet_1989",
        replace(_ADAM, epochs=23, loss="squared"),
        summary="The first convnet trained by backpropagation, built to read postcodes.",
        origin="LeCun et al. 1989, as Karpathy's lecun1989-repro reads it",
        year=1989,
        parameters=9_760,
        published=Published(0.9591, "Karpathy's lecun1989-repro, trained on 7,291 MNIST images"),
        departures=f"{_OPTIMISER} It trains on all 60,000 images, so the published figure is a "
        "floor and no equal contest. H2's wiring is Karpathy's guess, and the weights start "
        "Glorot-uniform. The outputs' tanh is applied in the loss, and a softmax gives the "
        "probabilities.",
    )
)

register(
    Variant(
        "lenet1",
        "zoo.nets.lecun:lenet1",
        replace(_ADAM, rate=0.01),
        summary="The first LeNet with subsampling layers, and the smallest net here.",
        origin="LeCun et al. 1990, read second-hand",
        year=1990,
        parameters=2_578,
        published=Published(0.983, _PAPER),
        departures=f"{_OPTIMISER} The loss is cross-entropy. The scaled tanh and the starting "
        "weights are borrowed from LeNet-5.",
    )
)

lenet4 = register(
    Variant(
        "lenet4",
        "zoo.nets.lecun:lenet4",
        replace(_ADAM, weight_decay=0.03),
        summary="A reconstruction of the step between LeNet-1 and LeNet-5.",
        origin=_PAPER,
        year=1995,
        parameters=16_998,
        published=Published(0.989, _PAPER),
        departures="A reconstruction: the paper gives the widths and about 17,000 parameters, and "
        f"the wiring of C3 and C5 is our guess. {_OPTIMISER} The loss is cross-entropy, with "
        "weight decay.",
    )
)

register(
    replace(
        lenet4,
        name="lenet4_boosted",
        builder="zoo.nets.lecun:lenet4_boosted",
        recipe=replace(
            _ADAM, epochs=15, weight_decay=0.02, shift=3, scale=0.2, squeeze=0.18, shear=0.4
        ),
        summary="Three reconstructed LeNet-4s, each trained on what the earlier ones find hard.",
        parameters=50_994,
        published=Published(0.993, _PAPER),
        departures="As lenet4. The second and third nets each train on about 100,000 examples "
        "filtered from distortions whose sizes are our guess. The logits are what is summed.",
    )
)

lenet5 = register(
    Variant(
        "lenet5",
        "zoo.nets.lecun:lenet5",
        replace(_ADAM, loss="discriminative", rate=2e-3, weight_decay=0.1),
        summary="The real LeNet-5: a connection table, trainable subsampling and RBF outputs.",
        origin=_PAPER,
        year=1998,
        parameters=60_000,
        published=Published(0.9905, _PAPER),
        departures=f"{_OPTIMISER} Weight decay is added. The ten 7x12 pictures are our own "
        "drawings, and the loss's constant logit, -1, is our guess.",
    )
)

register(
    replace(
        lenet5,
        name="lenet5_distorted",
        recipe=replace(_DISTORTED, loss="discriminative", rate=2e-3, weight_decay=0.05),
        summary="LeNet-5, trained on shifted, scaled, squeezed and sheared digits.",
        published=Published(0.992, _PAPER),
        departures="As lenet5. The distortions are drawn afresh for each pass, and their sizes "
        "are our guess.",
    )
)

register(
    Variant(
        "lenet_300_100",
        "zoo.nets.convnet:convnet",
        replace(_ADAM, rate=2e-3, smoothing=0.1, weight_decay=0.05),
        {"filters": (), "units": (300, 100)},
        summary="No convolutions: the dense net that LeNet-5 was measured against.",
        origin=_PAPER,
        year=1998,
        parameters=266_610,
        published=Published(0.9836, "Han et al. 2015; the 1998 paper has 96.95%"),
        departures=f"{_OPTIMISER} It uses ReLU and cross-entropy, with label smoothing and weight "
        "decay.",
    )
)
