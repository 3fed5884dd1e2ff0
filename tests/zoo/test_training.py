import json
import shutil
import subprocess
import time
from pathlib import Path

import keras
import numpy as np
import pytest

import zoo
from bench import children
from tests.helpers import ink
from zoo import graph, machine, mnist
from zoo.pen import generated
from zoo.pen.tracing import retraced
from zoo.reading.normalise import normalise
from zoo.recipe import Recipe
from zoo.training import boosting, feed, objective

IMAGES, LABELS = mnist.test_set().take(slice(-500, None))
BRIEF = {"steps": 40, "log_every": 10, "batch": 32}


def weights(run):
    return np.concatenate([array.ravel() for array in zoo.load(run).get_weights()])


def interrupt_at(step):
    def watch(progress):
        if progress.entry["step"] == step:
            raise KeyboardInterrupt

    return watch


def test_the_command_trains_logs_and_saves_a_run_that_works_as_a_name(command, tmp_path):
    status, out, err = command(
        "zoo",
        "train",
        "lenet5_relu",
        "--out",
        tmp_path,
        "--set",
        "steps=250",
        "--set",
        "units=32,16",
    )
    assert status == 0
    assert "step 100/250" in err
    assert "training accuracy" in err
    assert "Test accuracy" in out
    assert [entry["step"] for entry in zoo.Run.open(tmp_path).history] == [100, 200, 250]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert zoo.load(tmp_path).get_layer("dense2").units == 16
    assert np.mean(zoo.Classifier(tmp_path).probabilities(IMAGES).argmax(1) == LABELS) > 0.7
    assert "units=[32, 16]" in command("zoo", "show", tmp_path).out


@pytest.mark.parametrize(
    ("name", "settings", "stop"),
    [
        ("lenet5_relu", {"dropout": 0.3, "shift": 2, "elastic": 1, "batch_norm": True}, 20),
        ("lenet5_relu", {"rotate": 20, "taper": 0.9, "smoothing": 0.1, "sharpness": 2}, 20),
        ("lenet_300_100", {"optimizer": "muon", "weight_decay": 0.1}, 20),
        ("lenet_caffe", {"filters": "4,4", "units": "16"}, 40),
        ("lenet4_boosted", {"init": "glorot"}, 60),
    ],
)
def test_an_interrupted_run_ends_as_the_unbroken_one(name, settings, stop, tmp_path, monkeypatch):
    monkeypatch.setattr("zoo.training.loop._SAVING_SHARE", np.inf)  # A checkpoint at each entry.
    whole = zoo.train(name, tmp_path / "whole", seed=3, **BRIEF, **settings)
    with pytest.raises(KeyboardInterrupt):
        zoo.train(
            name, tmp_path / "broken", seed=3, watcher=interrupt_at(stop), **BRIEF, **settings
        )
    with pytest.raises(zoo.UsageError, match="--resume"):
        zoo.load(tmp_path / "broken")
    resumed = zoo.train(name, tmp_path / "broken", resume=True)
    np.testing.assert_array_equal(weights(tmp_path / "broken"), weights(tmp_path / "whole"))
    assert [e["loss"] for e in resumed.history] == [e["loss"] for e in whole.history]


def test_a_killed_run_resumes_past_a_half_written_checkpoint(tmp_path):
    out = tmp_path / "killed"
    train = children.command(
        "zoo", "train", "softmax", "--out", out, "--set", "steps=3000", "--set", "log_every=50"
    )
    with subprocess.Popen(train, env=children.environment(), stderr=subprocess.DEVNULL) as process:
        while not (out / "checkpoint.npz").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    (out / ".draft-x").mkdir()
    (out / ".draft-x" / "checkpoint.npz").write_bytes(b"PK half")
    zoo.train("softmax", out, resume=True)
    zoo.train("softmax", tmp_path / "whole", steps=3000, log_every=50)
    np.testing.assert_array_equal(weights(out), weights(tmp_path / "whole"))
    assert not list(out.glob(".draft-*"))


def test_a_run_is_replaced_only_when_asked_and_seeds_differ(tmp_path):
    zoo.train("softmax", tmp_path, **BRIEF)
    first = weights(tmp_path)
    with pytest.raises(zoo.UsageError, match="holds a run already"):
        zoo.train("softmax", tmp_path, seed=1, **BRIEF)
    with pytest.raises(zoo.UsageError, match="began with steps=40"):
        zoo.train("softmax", tmp_path, resume=True, steps=80)
    with pytest.raises(zoo.UsageError, match="a run of softmax, not of lenet5"):
        zoo.train("lenet5", tmp_path, resume=True)
    np.testing.assert_array_equal(weights(tmp_path), first)
    zoo.train("softmax", tmp_path, seed=1, overwrite=True, **BRIEF)
    assert not np.array_equal(weights(tmp_path), first)


def test_a_file_that_is_not_ours_is_not_replaced(tmp_path):
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(zoo.ZooError, match="did not write it"):
        zoo.train("softmax", tmp_path, **BRIEF)
    assert (tmp_path / "run.json").read_text() == "{}"


def test_a_diverging_run_stops_with_a_message(command, tmp_path):
    wild = ["--set", "optimizer=sgd", "--set", "rate=1e9", "--set", "log_every=10"]
    status, _, err = command("zoo", "train", "lenet5_relu", "--out", tmp_path, *wild)
    assert status == 1
    assert "NaN" in err
    assert not (tmp_path / "model.keras").exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("rat=1", "optimizer, rate"),
        ("optimizer=rmsprop", "'adam', 'muon' or 'sgd'"),
        ("rate=-1", "greater than 0"),
        ("rate=nan", "finite"),
        ("batch=many", "integer"),
        ("steps", "KEY=VALUE"),
        ("scribbles=10", "not-a-digit"),
    ],
)
def test_a_wrong_setting_is_a_wrong_call(command, tmp_path, setting, message):
    status, _, err = command("zoo", "train", "lenet5_relu", "--out", tmp_path, "--set", setting)
    assert status == 2
    assert message in err


def test_folding_batch_norm_keeps_what_was_learnt(tmp_path):
    seen = []
    examples = mnist.Examples(IMAGES, LABELS)
    small = {"epochs": 2, "batch": 32, "pen_digits": 300, "scribbles": 300, "tracings": 0}
    zoo.train(
        "lenet_sketch", tmp_path, watcher=lambda p: seen.append(p.accuracy_on(examples)), **small
    )
    answers = zoo.load(tmp_path)(mnist.as_input(IMAGES)).numpy().argmax(1)
    assert np.mean(answers == LABELS) == pytest.approx(seen[-1], abs=0.003)
    assert seen[-1] > 0.8


@pytest.mark.parametrize("shape", [(3, 3, 16, 48), (40, 90)])
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_muon_steps_about_as_far_along_weak_directions_as_along_strong(shape, precision):
    noise = np.random.default_rng(0).normal(size=shape).reshape(-1, shape[-1])
    left, _, right = np.linalg.svd(noise, full_matrices=False)
    gradient = left * np.geomspace(1, 0.03, len(right)) @ right
    kernel = keras.Variable(np.zeros(shape, "f"))
    muon = objective.optimizer(Recipe("muon", rate=1.0, precision=precision), steps=1)
    muon.apply([keras.ops.convert_to_tensor(gradient.reshape(shape), "float32")], [kernel])
    step = -kernel.numpy().reshape(gradient.shape)
    along = np.diag(left.T @ step @ right.T)
    assert 0 < along.max() < 2 * along.min()
    assert step.std() == pytest.approx(0.2, rel=0.2)


def test_several_digits_are_not_a_digit_to_a_net_with_no_class_for_them(tmp_path):
    small = {"plan": "16c5/2 pool 64", "steps": 150, "precision": "float32", "tracings": 0}
    zoo.train("lenet_sketch", tmp_path, several=False, pen_digits=300, scribbles=1000, **small)
    model = graph.with_not_a_digit(zoo.load(tmp_path))
    (scores,) = model(mnist.as_input(normalise(ink("42"))[None]))
    assert scores.shape == (11,)
    assert scores[10] > 0.5


def test_generated_digits_are_legible_and_hold_styles_that_mnist_lacks():
    images, labels = generated(2400, 0, seed=1)
    read = zoo.Classifier("lenet_max").probabilities(images).argmax(1)
    assert 0.75 < np.mean(read == labels) < 0.95
    assert np.bincount(labels).min() == 150


def test_rare_shapes_are_traced_more_often():
    images = np.array([normalise(ink(digit)) for digit in "1" * 40 + "00"])
    traced = retraced(mnist.Examples(images, np.ones(42, np.uint8)), 5, seed=0).images
    assert len(traced) == 5 * 42
    assert np.mean(traced[:, 14, 14] == 0) > 0.35  # Only a 0 is hollow.


def test_distortion_tapers_off_over_the_last_steps():
    recipe = Recipe(batch=1024, shift=3, taper=0.5)
    same = mnist.Examples(IMAGES[[0] * 9], LABELS[[0] * 9])
    clean = [
        np.isclose(images, mnist.as_input(IMAGES[:1])).all(axis=(1, 2, 3)).mean()
        for images, _ in feed.batches(same, recipe, (0,), 0, 80)
    ]
    by_quarter = np.reshape(clean, (4, -1)).mean(axis=1)
    np.testing.assert_allclose(by_quarter, [0, 0, 0.25, 0.75], atol=0.06)


def test_sharpness_gives_back_the_confidence_that_smoothing_takes(tmp_path):
    confidence = {}
    for sharpness in (1, 3):
        run = tmp_path / str(sharpness)
        zoo.train("softmax", run, steps=300, rate=0.01, smoothing=0.4, sharpness=sharpness)
        confidence[sharpness] = np.median(np.max(zoo.load(run)(mnist.as_input(IMAGES)), axis=1))
    assert confidence[1] < 0.64
    assert confidence[3] > 0.9


def test_tracings_are_the_training_digits_in_other_pens():
    plain, validation = feed.split(Recipe(), 0)
    training, same_validation = feed.split(Recipe(tracings=2), 0)
    traced = training.take(slice(len(plain.labels), None))
    np.testing.assert_array_equal(validation.images, same_validation.images)
    assert len(plain.labels) < len(traced.labels) <= 2 * len(plain.labels)
    assert not np.array_equal(traced.images[0], traced.images[1])
    answers = zoo.Classifier("lenet5_distorted").probabilities(traced.images).argmax(1)
    assert np.mean(answers == traced.labels) > 0.97


def test_caffes_step_adds_decay_to_the_gradient_and_doubles_the_bias_rate():
    layer = keras.layers.Dense(1, kernel_initializer="ones", bias_initializer="ones")
    layer.build((None, 1))
    optimizer = objective.optimizer(zoo.variant("lenet_caffe").recipe, 10_000)
    optimizer.apply([np.ones((1, 1), "f"), np.ones(1, "f")], layer.trainable_weights)
    kernel, bias = (array.item() for array in layer.get_weights())
    assert (1 - kernel, 1 - bias) == pytest.approx((0.01 * 1.0005, 0.02 * 1.0005), rel=1e-4)


def test_our_adam_is_keras_adam():
    found = []
    for optimizer in (objective.optimizer(Recipe(), 3), keras.optimizers.Adam()):
        variable = keras.Variable([1.0, -2.0])
        for gradient in ([0.5, 1], [-1, 3], [0.1, 0]):
            optimizer.apply([keras.ops.array(gradient, "float32")], [variable])
        found.append(variable.numpy())
    np.testing.assert_allclose(*found, rtol=1e-6)


def test_boosting_picks_half_wrong_and_then_disagreements():
    nets = boosting.members(zoo.load("lenet4_boosted"))
    recipe, examples = zoo.variant("lenet4_boosted").recipe, mnist.Examples(IMAGES, LABELS)

    def answers(net, chosen):
        return np.argmax(net(mnist.as_input(chosen.images)), axis=1)

    second = boosting.hard_examples(nets[:1], examples, recipe, 0, 100)
    assert np.mean(answers(nets[0], second) == second.labels) == pytest.approx(0.5, abs=0.05)
    third = boosting.hard_examples(nets[:2], examples, recipe, 0, 100)
    assert np.mean(answers(nets[0], third) != answers(nets[1], third)) > 0.9


def test_a_run_and_a_checkpoint_of_format_1_still_open(tmp_path):
    stored = Path(__file__).parent.parent / "stored"
    assert np.mean(zoo.Classifier(stored / "run-1").probabilities(IMAGES).argmax(1) == LABELS) > 0.5
    shutil.copytree(stored / "unfinished-1", tmp_path, dirs_exist_ok=True)
    assert [
        entry["step"]
        for entry in zoo.train("lenet1", tmp_path, resume=True, threads=machine.cores()).history
    ] == [
        30,
        60,
    ]


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "model.keras").touch()
    (tmp_path / "run.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(zoo.ZooError, match="newer LeNet Zoo"):
        zoo.load(tmp_path)
