import gzip
import hashlib
import shutil

import keras
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import zoo
from zoo import mnist

IMAGES = "train-images-idx3-ubyte.gz"


@pytest.fixture
def folder(small_training_set, tmp_path, monkeypatch):
    monkeypatch.setenv("MNIST_DIR", str(tmp_path))
    return shutil.copytree(small_training_set, tmp_path, dirs_exist_ok=True)


def test_the_shipped_test_set_is_the_original():
    header = b"".join(n.to_bytes(4) for n in (0x803, 10_000, 28, 28))
    digest = hashlib.sha256(header + mnist.test_set().images.tobytes()).hexdigest()
    assert digest == "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7"


@pytest.mark.parametrize("name", [IMAGES, "train-images-idx3-ubyte", "train-images.idx3-ubyte"])
def test_unzipped_files_are_read_under_their_usual_names(folder, name):
    content = gzip.decompress((folder / IMAGES).read_bytes())
    (folder / IMAGES).unlink()
    (folder / name).write_bytes(content)
    np.testing.assert_array_equal(mnist.training_set().images, mnist.test_set().images[:1200])


@given(share=st.floats(0, 0.999), zipped=st.booleans())
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_cut_off_file_is_named_with_the_way_out(folder, small_training_set, share, zipped):
    content = (small_training_set / IMAGES).read_bytes()
    content = content if zipped else gzip.decompress(content)
    (folder / IMAGES).write_bytes(content[: int(share * len(content))])
    with pytest.raises(zoo.ZooError, match=f"{IMAGES} is damaged.*MNIST_DIR"):
        mnist.training_set()


def test_a_missing_file_is_named(folder):
    (folder / IMAGES).unlink()
    with pytest.raises(zoo.ZooError, match="no train-images-idx3-ubyte in"):
        mnist.training_set()


def test_a_failed_download_gives_the_cause_and_the_way_out(monkeypatch, command, tmp_path):
    def fail():
        raise Exception("URL fetch failure: no route to host")

    monkeypatch.delenv("MNIST_DIR")
    monkeypatch.setattr(keras.datasets.mnist, "load_data", fail)
    status, _, err = command("zoo", "train", "softmax", "--out", tmp_path / "run")
    assert status == 1
    assert "no route to host" in err
    assert "MNIST_DIR" in err
