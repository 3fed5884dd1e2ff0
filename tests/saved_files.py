"""One picture of "42", as people save it. Every interface must read each of them."""

import io

import numpy as np
from PIL import Image

from tests.helpers import ink

INK = ink("42")
TEXT = "42"
_TURNED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def encoded(image, kind="PNG", **options):
    content = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(
        content, kind, **options
    )
    return content.getvalue()


def coloured(pen, paper):
    cover = INK[..., None] / 255
    return Image.fromarray((cover * pen + (1 - cover) * paper).astype(np.uint8))


def in_alpha(level):
    return Image.fromarray(np.dstack([np.full_like(INK, level)] * 3 + [INK]))


def oriented(orientation, kind):
    image, exif = Image.fromarray(~INK), Image.Exif()
    exif[0x0112] = orientation
    return encoded(
        image.transpose(_TURNED[orientation]) if orientation > 1 else image,
        kind,
        exif=exif.tobytes(),
    )


def _palette():
    image = Image.fromarray((INK > 127).astype(np.uint8), "P")
    image.putpalette([0, 0, 0, 0, 0, 0])  # Black ink on a black that is transparent.
    return image


def _with_margin(colour):
    sheet = coloured((20, 20, 90), (190, 180, 160)).convert("RGBA")
    framed = Image.new("RGBA", (sheet.width + 80, sheet.height + 60), colour)
    framed.paste(sheet, (30, 20))
    return framed


SIXTEEN_BIT = (60_000 - INK / 255 * 55_000).astype(np.uint16)
READABLE = {
    "dark on light.png": encoded(~INK),
    "light on dark.png": encoded(INK),
    "yellow on white.png": encoded(coloured((250, 220, 0), (255, 255, 255))),
    "red on green.png": encoded(coloured((200, 30, 30), (30, 115, 30))),
    "black in alpha.png": encoded(in_alpha(0)),
    "white in alpha.png": encoded(in_alpha(255)),
    "grey with alpha.png": encoded(in_alpha(0).convert("LA")),
    "alpha.webp": encoded(in_alpha(255), "WEBP"),
    "palette.png": encoded(_palette(), transparency=0),
    "palette.gif": encoded(_palette(), "GIF", transparency=0, optimize=False),
    "transparent margin.png": encoded(_with_margin((0, 0, 0, 0))),
    "white margin.png": encoded(_with_margin("white")),
    "16-bit.png": encoded(SIXTEEN_BIT),
    "16-bit.tif": encoded(SIXTEEN_BIT, "TIFF"),
    "float.tif": encoded(INK / np.float32(255), "TIFF"),
    "1-bit.png": encoded(INK < 128),
    "fax.tif": encoded(INK < 128, "TIFF", compression="group4"),
    "cmyk.jpg": encoded(Image.fromarray(~INK).convert("CMYK"), "JPEG"),
    "smudged.jpg": encoded(~INK, "JPEG", quality=15),
    **{f"exif {n}.jpg": oriented(n, "JPEG") for n in range(1, 9)},
    **{f"exif 6.{kind.lower()}": oriented(6, kind) for kind in ("PNG", "WEBP", "TIFF", "HEIF")},
    "damaged exif.jpg": encoded(~INK, "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\xff\xffnonsense"),
    "not exif.png": encoded(~INK, exif=b"Exif\0\0nonsense"),
    "phone.HEIC": encoded(coloured((0, 0, 0), (230, 230, 230)), "HEIF"),
    **{f"plain.{kind.lower()}": encoded(~INK, kind) for kind in ("WEBP", "TIFF", "BMP", "GIF")},
    "really a png.JPG": encoded(~INK),
    "numéro à lire": encoded(~INK),
}

BLANK = {
    "white.png": encoded(np.full((200, 300), 255, np.uint8)),
    "black.png": encoded(np.zeros((28, 28), np.uint8)),
    "transparent.png": encoded(Image.new("RGBA", (200, 200))),
    "one pixel.png": encoded(Image.new("RGB", (1, 1))),
    "paper.jpg": encoded(
        (np.linspace(130, 210, 600) + np.random.default_rng(0).normal(0, 5, (500, 600))).astype(
            np.uint8
        ),
        "JPEG",
    ),
}

BROKEN = {
    "empty.png": b"",
    "cut off.png": encoded(~INK)[:300],
    "cut off.jpg": encoded(~INK, "JPEG")[:-900],
    "cut off.heic": READABLE["phone.HEIC"][:-300],
    "words.jpg": b"This is not an image.",
}
