"""MNIST, by Yann LeCun, Corinna Cortes and Christopher Burges, from NIST's data.

The test set and a calibration sample ship in `zoo/data`. The training set is downloaded by Keras,
or read from the folder that `MNIST_DIR` names.
"""

import contextlib
import functools
import math
import os
import struct
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zoo import files
from zoo.errors import ZooError

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]

SIDE = 28
DIGITS = 10
NOT_A_DIGIT, SEVERAL = DIGITS, DIGITS + 1  # The further classes that a net may have.
_DATA = Path(__file__).parent / "data"
_WAY_OUT = "Set MNIST_DIR to a folder with intact copies of MNIST's IDX files, gzipped or not."


class Examples(NamedTuple):
    images: Pixels
    labels: NDArray[np.uint8]

    def take(self, which: slice | NDArray[np.intp] | NDArray[np.bool_]) -> "Examples":
        return Examples(self.images[which], self.labels[which])


def joined(*parts: Examples) -> Examples:
    return Examples(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def as_input(images: Pixels) -> Floats:
    """What every Keras model here takes: float32 `(N, 28, 28, 1)` in [0, 1]."""
    return np.divide(images[..., None], 255, dtype=np.float32)


@functools.cache
def test_set() -> Examples:
    return _read_examples(_DATA, "t10k")


def calibration_images() -> Pixels:
    """The first 500 training images, which set the ranges of int8 activations."""
    return _read_idx(_DATA / "calibration-images-idx3-ubyte.gz", (SIDE, SIDE))


def training_set() -> Examples:
    if folder := os.environ.get("MNIST_DIR"):
        return _read_examples(Path(folder).expanduser(), "train")
    import keras

    try:
        with contextlib.redirect_stdout(sys.stderr):
            (images, labels), _ = keras.datasets.mnist.load_data()
    except Exception as error:  # Keras reports a failed download as a bare Exception.
        raise ZooError(
            f"Could not download MNIST: {error}\nCheck the network and try again. Or: {_WAY_OUT}"
        ) from error
    return Examples(images, labels)


def _read_examples(folder: Path, split: str) -> Examples:
    images = _read_idx(_find(folder, f"{split}-images", "idx3"), (SIDE, SIDE))
    labels_file = _find(folder, f"{split}-labels", "idx1")
    labels = _read_idx(labels_file, ())
    if len(labels) != len(images) or labels.max() >= DIGITS:
        raise ZooError(
            f"{labels_file} does not hold a digit for each of {len(images):,} images. {_WAY_OUT}"
        )
    return Examples(images, labels)


def _find(folder: Path, stem: str, kind: str) -> Path:
    # Some unpackers turn the dash into a dot, or put each file in a folder of its own name.
    pattern = f"{stem}[-.]{kind}-ubyte*"
    for path in sorted(folder.glob(pattern)) + sorted(folder.glob(f"*/{pattern}")):
        if path.is_file():
            return path
    raise ZooError(f"There is no {stem}-{kind}-ubyte in {folder}. {_WAY_OUT}")


def _read_idx(path: Path, item_shape: tuple[int, ...]) -> Pixels:
    header = struct.Struct(f">{2 + len(item_shape)}I")
    try:
        data = files.read_unzipped(path)
        magic, count, *shape = header.unpack_from(data)
    except (OSError, EOFError, zlib.error, struct.error) as error:
        raise ZooError(f"{path} is damaged: {error}. {_WAY_OUT}") from error
    if magic != 0x801 + len(item_shape) or tuple(shape) != item_shape or count == 0:
        raise ZooError(f"{path} is damaged: its header is not MNIST's. {_WAY_OUT}")
    expected = header.size + count * math.prod(item_shape)
    if len(data) != expected:
        raise ZooError(f"{path} is damaged: {len(data):,} bytes, not {expected:,}. {_WAY_OUT}")
    return np.frombuffer(data, np.uint8, offset=header.size).reshape(count, *item_shape)
