"""Each of the papers' layers against a case worked out without Keras."""

import itertools

import numpy as np
import pytest

import zoo
from zoo.layers import LinkedConv2D, RadialBasis, ScaledTanh, Subsampling, UnitBias


def applied(layer, inputs, *weights):
    inputs = np.asarray(inputs, "f")
    layer(inputs)
    if weights:
        layer.set_weights([np.asarray(values, "f") for values in weights])
    return np.asarray(layer(inputs))


def test_scaled_tanh_fixes_one_and_tends_to_its_amplitude():
    found = applied(ScaledTanh(), [[-1, 0, 1, 50]])
    np.testing.assert_allclose(found, [[-1, 0, 1, 1.7159]], atol=1e-4)


def test_subsampling_sums_scales_and_shifts_each_map():
    maps = np.stack([[[1, 2], [3, 4]], [[0, 1], [0, 1]]], axis=-1)[None]
    assert applied(Subsampling(), maps, [0.5, -1], [1, 3]).ravel().tolist() == [6, 1]
    doubled = applied(Subsampling(copies=2), maps, [1, 2, 3, 4], [0, 0, 0, 1])
    assert doubled.ravel().tolist() == [10, 20, 6, 9]


@pytest.mark.parametrize(("side", "stride"), [(5, 1), (6, 2), (2, 1)])
def test_a_linked_map_reads_only_its_links(side, stride):
    rng = np.random.default_rng(0)
    table = [[0], [2, 1], [0, 1, 2]]
    maps, kernels, bias = rng.normal(size=(side, side, 3)), rng.normal(size=(6, 2, 2)), [1, 2, 3]
    steps = (side - 2) // stride + 1
    expected = np.zeros((steps, steps, 3)) + bias
    links = [(source, to) for to, sources in enumerate(table) for source in sources]
    for ((source, to), kernel), y, x in itertools.product(
        zip(links, kernels, strict=True), range(steps), range(steps)
    ):
        expected[y, x, to] += (maps[y * stride :, x * stride :, source][:2, :2] * kernel).sum()
    found = applied(LinkedConv2D(table, 2, stride), maps[None], kernels, bias)
    np.testing.assert_allclose(found[0], expected, atol=1e-5)


def test_each_unit_has_its_own_bias():
    found = applied(UnitBias(), np.ones((1, 1, 2, 2)), [[[1, 2], [3, 4]]])
    assert found.ravel().tolist() == [2, 3, 4, 5]


def test_the_nearest_fixed_centre_scores_highest():
    layer = RadialBasis([[1, 1], [-1, 1]])
    assert applied(layer, [[1, 3]]).tolist() == [[-4, -8]]
    assert not layer.trainable_weights


def test_lenet5_has_the_papers_shapes_and_counts():
    model = zoo.build("lenet5")
    paper = {
        "C1": ((28, 28, 6), 156),
        "S2": ((14, 14, 6), 12),
        "C3": ((10, 10, 16), 1_516),
        "S4": ((5, 5, 16), 32),
        "C5": ((1, 1, 120), 48_120),
        "F6": ((84,), 10_164),
        "logits": ((10,), 840),
    }
    layers = {name: model.get_layer(name) for name in paper}
    assert {name: (it.output.shape[1:], it.count_params()) for name, it in layers.items()} == paper
    assert 0.9 * 2.4 / 400 < np.abs(layers["C5"].kernel).max() <= 2.4 / 400
    assert 0.9 * 2.4 / 75 < np.abs(layers["C3"].kernel[:18]).max() <= 2.4 / 75 + 1e-8
