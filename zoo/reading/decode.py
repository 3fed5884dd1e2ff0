"""From a file, a PIL image or an array to upright 8-bit pixels of a workable size."""

import contextlib
import io
import math
import os
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image

from zoo.errors import UsageError, ZooError
from zoo.files import PathLike
from zoo.mnist import Pixels

MOST_BYTES = 50_000_000
MOST_PIXELS = 120_000_000
FORMATS = ("PNG", "JPEG", "HEIF", "AVIF", "WEBP", "TIFF", "BMP", "GIF", "PPM")
_WORKING_PIXELS = 3_200_000  # A 12-megapixel photo is read at half its width.
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Picture = PathLike | io.BytesIO | Image.Image | NDArray[Any]

pillow_heif.register_heif_opener()


class Decoded(NamedTuple):
    pixels: Pixels  # (height, width) of grey, or (height, width, 3 or 4) of RGB or RGBA.
    scale: float  # Pixels of the original for each of these.


def decode(picture: Picture, name: str = "") -> Decoded:
    """Errors call the picture `name`, or else by its path."""
    if isinstance(picture, np.ndarray):
        return _from_image(_from_array(picture), "The array")
    if isinstance(picture, Image.Image):
        return _from_image(picture, getattr(picture, "filename", "") or "The image")
    if not isinstance(picture, str | os.PathLike | io.BytesIO):
        raise UsageError(f"Give a path, a PIL image or an array, not {type(picture).__name__}.")
    name = name or ("The file" if isinstance(picture, io.BytesIO) else os.fspath(picture))
    with _open(picture, name) as image:
        return _from_image(image, name, own=True)


def images_in(folder: str) -> list[str]:
    """The image files in a folder and below it, by their endings. Hidden ones are left out."""
    endings = {end for end, kind in Image.registered_extensions().items() if kind in FORMATS}
    found = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return [
        os.path.join(folder, path)  # noqa: PTH118  This keeps the folder as it was given.
        for path in sorted(found)
        if path.suffix.lower() in endings and not any(part[0] == "." for part in path.parts)
    ]


def _open(file: PathLike | io.BytesIO, name: str) -> Image.Image:
    try:
        if isinstance(file, io.BytesIO):
            size = len(file.getvalue())
        elif Path(file).is_dir():
            raise ZooError(f"{name} is a folder, and no image in it was named or found.")
        else:
            size = Path(file).stat().st_size
        if size > MOST_BYTES:
            raise ZooError(
                f"{name} is {size / 1e6:.1f} MB. The limit is {MOST_BYTES / 1e6:.0f} MB."
            )
        if size == 0:
            raise ZooError(f"{name} is empty.")
        with warnings.catch_warnings(action="ignore"):  # Of size and of EXIF: both are handled.
            return Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise _too_many_pixels(name) from error
    except Image.UnidentifiedImageError as error:
        raise ZooError(
            f"{name} is not an image, or is damaged. Use PNG, JPEG, HEIC, WebP, TIFF, BMP or GIF."
        ) from error
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or f"it is cut off or damaged ({error})"
        raise ZooError(f"Cannot read {name}: {reason}.") from error


def _too_many_pixels(name: str) -> ZooError:
    return ZooError(f"{name} has more than {MOST_PIXELS // 10**6} megapixels, which is the limit.")


def _from_image(image: Image.Image, name: str, own: bool = False) -> Decoded:
    pixels, longest = math.prod(image.size), max(image.size)
    if pixels > MOST_PIXELS:
        raise _too_many_pixels(name)
    if pixels == 0:
        raise UsageError(f"{name} has no pixels.")
    if own and (shrink := _shrink_factor(image)) > 1:
        image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
    try:
        _load(image)
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise ZooError(f"{name} is cut off or damaged: {error}".strip()) from error
    turn = _turn(image)
    image = _eight_bit(image, name)
    if (shrink := _shrink_factor(image)) > 1:
        image = image.reduce(shrink)
    if turn is not None:
        image = image.transpose(turn)
    return Decoded(np.asarray(image), longest / max(image.size))


def _load(image: Any) -> None:
    # Pillow maps an uncompressed file that it knows by name, and then garbles a turned TIFF.
    filename, image.filename = getattr(image, "filename", ""), ""
    try:
        image.load()
    finally:
        image.filename = filename


def _shrink_factor(image: Image.Image) -> int:
    return math.ceil(
        max(math.sqrt(math.prod(image.size) / _WORKING_PIXELS), max(image.size) / 16e3)
    )


def _turn(image: Image.Image) -> Image.Transpose | None:
    # `exif_transpose` writes the EXIF back, and so fails on damage far from the orientation.
    if "exif" in image.info or "xmp" in image.info:
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            return _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return None


def _eight_bit(image: Image.Image, name: str) -> Image.Image:
    if image.mode[0] in "IF":  # Pillow would clip these at 255, and they state no range.
        values = np.asarray(image, np.float32)
        if not np.isfinite(values).all():
            raise ZooError(f"{name} has pixels that are NaN or infinite.")
        values = values - values.min(initial=0)
        return Image.fromarray(cv2.convertScaleAbs(values, alpha=255 / (values.max() or 1)))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return (
        image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")
    )


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))) or (
        min(array.shape[:2]) < 5
    ):
        raise UsageError(
            f"The array's shape, {array.shape}, is not one image's. Give (height, width) or "
            "(height, width, 1, 3 or 4), at least 5 pixels a side."
        )
    if array.size > 4 * MOST_PIXELS:
        raise _too_many_pixels("The array")
    if array.dtype == np.uint16 and array.max() > 255:
        array = (array >> 8).astype(np.uint8)
    elif array.dtype.kind in "iu" and array.min() == 0 and array.max() == 1:
        array = array.astype(bool)
    return Image.fromarray(as_bytes(array))


def as_bytes(array: NDArray[Any]) -> Pixels:
    """Integers from 0 to 255, floats from 0 to 1, or booleans, as uint8."""
    if array.dtype == np.uint8:
        return array
    if array.dtype.kind not in "iufb":
        raise UsageError(f"The array holds {array.dtype}, not numbers.")
    top = 255 if array.dtype.kind in "iu" else 1
    slack = 1e-4 if array.dtype.kind == "f" else 0
    if array.size and not (array.min() >= -slack and array.max() <= top + slack):
        raise UsageError(
            f"The array's range is ambiguous: {array.dtype} from {array.min():g} to "
            f"{array.max():g}. Give uint8 from 0 to 255, or floats from 0 to 1."
        )
    return (
        array.astype(np.uint8) if top == 255 else np.rint(array * np.float32(255)).astype(np.uint8)
    )
