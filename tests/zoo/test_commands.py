import pytest

import zoo


def test_list_names_every_variant(command):
    status, out, _ = command("zoo", "list")
    assert status == 0
    assert [line.split()[0] for line in out.splitlines()[1:]] == zoo.names()


def test_show_gives_layers_costs_recipe_and_origin(command):
    out = command("zoo", "show", "lenet5_relu").out
    multiply_adds = 28 * 28 * 25 * 6 + 14 * 14 * 150 * 16 + 784 * 120 + 120 * 84 + 84 * 10
    for expected in ("107,786", f"{multiply_adds:,}", "14x14x16", "steps=2000", "Origin: A Tensor"):
        assert expected in out


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["show", "lenet6"], "lenet5_relu"),
        (["train", "lenet6", "--out", "unused"], "lenet5_relu"),
        (["predict", "a.png", "--runtime", "gpu"], "litert"),
        (["export", "lenet5", "--format", "pb", "--out", "unused"], "savedmodel"),
    ],
)
def test_a_wrong_name_is_a_wrong_call_that_lists_the_right_ones(command, arguments, told):
    status, out, err = command("zoo", *arguments)
    assert (status, out) == (2, "")
    assert told in err
