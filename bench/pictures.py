"""Images for pages and reports."""

import base64
import io

import cv2
import numpy as np
from PIL import Image

from zoo.mnist import Pixels


def png(pixels: Pixels) -> bytes:
    return bytes(cv2.imencode(".png", pixels)[1])


def png_address(pixels: Pixels) -> str:
    return _address("image/png", png(pixels))


def photo_address(image: Image.Image) -> str:
    """JPEG, unless that would lose transparency or smudge a tiny image."""
    kind = "png" if image.has_transparency_data or image.width < 200 else "jpeg"
    content = io.BytesIO()
    image.save(content, kind, compress_level=1)
    return _address(f"image/{kind}", content.getvalue())


def svg_address(text: str) -> str:
    return _address("image/svg+xml", text.encode())


def mosaic(tiles: Pixels, columns: int, gap: int = 1, fill: int = 255) -> Pixels:
    """Equal grey images in rows, with lines between them."""
    columns = min(columns, len(tiles))
    tiles = np.pad(tiles, ((0, -len(tiles) % columns), (0, gap), (0, gap)), constant_values=fill)
    _, height, width = tiles.shape
    sheet = tiles.reshape(-1, columns, height, width).swapaxes(1, 2).reshape(-1, columns * width)
    return sheet[: len(sheet) - gap, : sheet.shape[1] - gap]


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
