"""The Look inside tab: feature maps, filters, and the pixels that decided the answer."""

import functools
import itertools
import math
import threading
from typing import Any

import cv2
import numpy as np

import zoo
from bench import pictures
from demo import messages
from demo.menu import Menu
from demo.messages import Probe
from zoo import distortion
from zoo.mnist import SIDE, Floats, Pixels
from zoo.runtimes import litert

_PATCH, _PATCH_STEP = 4, 2
_MOST_MAPS = 64
_lock = threading.Lock()


def look(menu: Menu, probe: Probe) -> dict[str, Any]:
    classifier = menu.classifier(probe.variant)
    images = distortion.moved(messages.pixels(probe.image)[None], probe.shift, 0, probe.turn)
    image = distortion.noisy(images, probe.noise, np.random.default_rng(0))[0]
    probabilities = classifier.probabilities([image])[0]
    with _lock:
        outputs = _inspector(menu, probe.variant)(image)
    filters = outputs.pop("filters", None)
    return {
        "image": pictures.png_address(image),
        "answer": int(probabilities.argmax()),
        "confidence": float(probabilities.max()),
        "importance": pictures.png_address(_importance(classifier, image, probabilities)),
        "filters": None if filters is None else _sheet(filters, signed=True),
        "layers": [
            {"name": name, "shape": list(output.shape[1:]), "maps": _layer_sheet(output[0])}
            for name, output in outputs.items()
        ],
    }


@functools.lru_cache(1)  # Each holds a second copy of its model's weights.
def _inspector(menu: Menu, name: str) -> litert.Inspector:
    return litert.inspector(menu.source(name))


def _importance(classifier: zoo.Classifier, image: Pixels, probabilities: Floats) -> Pixels:
    """How far the answer's log-odds fall when the patch around each inked pixel is blanked."""
    answer = probabilities.argmax()

    def odds(scores: Floats) -> float:
        return math.log(
            (float(scores[answer]) + 1e-38) / (float(np.delete(scores, answer).sum()) + 1e-38)
        )

    falls, covers = np.zeros((2, SIDE, SIDE))
    for top, left in itertools.product(range(0, SIDE - _PATCH + 1, _PATCH_STEP), repeat=2):
        patch = slice(top, top + _PATCH), slice(left, left + _PATCH)
        if image[patch].any():
            blanked = image.copy()
            blanked[patch] = 0
            falls[patch] += odds(probabilities) - odds(classifier.probabilities([blanked])[0])
            covers[patch] += 1
    falls = (falls / covers.clip(1)).clip(0) * (image / 255)
    heat = cv2.applyColorMap(
        cv2.convertScaleAbs(falls, alpha=255 / (falls.max() or 1)), cv2.COLORMAP_INFERNO
    )
    return np.maximum(heat, image[..., None] // 5)


def _layer_sheet(output: Floats) -> dict[str, Any]:
    if output.ndim == 3 and math.prod(output.shape[:2]) > 1:
        return _sheet(np.moveaxis(output, 2, 0))
    units = output.ravel()
    columns = len(units) if len(units) <= 16 else math.ceil(math.sqrt(12 * len(units)))
    rows = np.pad(units, (0, -len(units) % columns), "minimum").reshape(1, -1, columns)
    return _sheet(rows)


def _sheet(maps: Floats, signed: bool = False) -> dict[str, Any]:
    """Grey tiles, from the lowest value in black to the highest in white."""
    shown = np.nan_to_num(maps[:_MOST_MAPS].astype("f"))
    reach = np.abs(shown).max()
    low, high = (-reach, reach) if signed else (shown.min(), shown.max())
    tiles = np.rint(255 * (shown - low) / (high - low or 1)).astype(np.uint8)
    columns = 16 if len(tiles) > 16 or tiles.shape[2] < 12 else 8
    sheet = pictures.mosaic(tiles, columns, fill=128 if not signed else 255)
    return {
        "address": pictures.png_address(sheet),
        "width": sheet.shape[1],
        "shown": len(tiles),
        "of": len(maps),
    }
