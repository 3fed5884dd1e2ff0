"""Taking the paper out of a photo: its colour, its shadows, and the table around it."""

import cv2
import numpy as np

from zoo.mnist import Pixels

FAINTEST = 14  # Of 255: less contrast than this is the paper's own grain.
_SURVEY_SIDE = 400
_TABLE = 0.15  # Of the paper's light. Even the shadow of the sun leaves more.
_INK = 0.35  # Likewise. What is narrow and leaves less is no shadow indoors.
_WIDTHS = (1 / 64, 1 / 28, 1 / 12, 1 / 5, 1 / 2.5)  # Of the image: the pens that are tried.


def contrast(pixels: Pixels, is_shaded: bool) -> Pixels:
    """How far each pixel stands out from the paper around it, as a share of that paper's light.

    `is_shaded` takes the paper to be light, and all that comes in from the frame for a shadow.
    """
    if min(pixels.shape[:2]) > 150:
        pixels = cv2.GaussianBlur(pixels, (3, 3), 0)
    shrink = max(1.0, np.sqrt(pixels.shape[0] * pixels.shape[1]) / _SURVEY_SIDE)
    size = [max(1, round(side / shrink)) for side in pixels.shape[1::-1]]
    survey = shrunk(pixels, size)

    if not is_shaded and _is_light_on_dark(survey):  # Chalk on a board is read as its negative.
        pixels, survey = ~pixels, ~survey
    grounds = [_closed(survey, width) for width in _WIDTHS]
    if is_shaded:
        shade = _from_the_frame(grounds[0])
        # Made a little deeper, since a shadow is not evenly dark.
        grounds = [cv2.min(it, cv2.addWeighted(shade, 1.15, it, -0.15, 0)) for it in grounds]
    dark = np.array([_evidence(survey, ground) for ground in grounds])
    # The narrowest filter that holds all the strokes lets the least of the shadows through.
    enough = int(np.argmax(dark >= 0.8 * dark.max()))
    if enough and _is_blank(survey):  # All that a wide filter would find is shadows.
        enough = 0
    ground = grounds[min(enough + 1, len(grounds) - 1)]

    brightness = strongest_channel(ground)
    bright = float(np.percentile(brightness, 90))
    # Beyond the sheet, and along the edge of a hard shadow, the estimate is not to be trusted.
    step = slope_of(brightness)
    table = cv2.dilate((brightness < _TABLE * bright).view(np.uint8), np.ones((5, 5), np.uint8))
    ground[step > 12] = cv2.erode(ground, None)[step > 12]
    if not is_shaded:
        table |= _corners(survey, ground, step)
    ground[table > 0] = 0
    light = cv2.resize(ground, pixels.shape[1::-1])
    drop = cv2.subtract(light, pixels)
    if drop.ndim == 3:  # Yellow ink shows in one channel alone, and noise is least in grey.
        grey = cv2.cvtColor(drop, cv2.COLOR_RGB2GRAY)
        drop = cv2.addWeighted(strongest_channel(drop), 0.5, grey, 0.5, 0)
        light = cv2.resize(strongest_channel(ground), pixels.shape[1::-1])
    return cv2.divide(drop, light, scale=255)


def has_shadow(pixels: Pixels) -> bool:
    """Whether something dark, and too narrow to pass for paper, comes in from the frame."""
    step = max(1, round(np.sqrt(pixels.shape[0] * pixels.shape[1]) / 100))
    survey = cv2.medianBlur(_weakest_channel(pixels[::step, ::step]), 5)
    light = _from_the_frame(survey) / (_closed(survey, _WIDTHS[-1]) + 1.0)
    shaded = light[light < 0.85]
    return bool(len(shaded) > light.size / 500 and np.median(shaded) > _INK)


def _corners(survey: Pixels, ground: Pixels, step: Pixels) -> np.ndarray:
    """The tips of shadows and sheets. They are as narrow as strokes, but have paper on one side."""
    drop = strongest_channel(cv2.subtract(ground, survey))
    marks = (drop > max(20, 0.3 * drop.max())).view(np.uint8)
    count, labels = cv2.connectedComponents(marks)
    rim = marks > cv2.erode(marks, None)
    beside_step = cv2.dilate(step, None)[rim] > 0.6 * cv2.dilate(drop, None)[rim]
    rims, stepped = (np.bincount(labels[rim], weights, count) for weights in (None, beside_step))
    return cv2.dilate((stepped > 0.35 * rims)[labels].view(np.uint8), None) > 0


def _is_light_on_dark(survey: Pixels) -> bool:
    grey = as_grey(survey)
    least = max(12, 0.18 * np.ptp(grey))  # Above the halo that a camera's sharpening leaves.
    # A median filter wipes out strokes, and leaves the edges of sheets and shadows alone.
    light = dark = 0.0
    for share in (1 / 90, 1 / 40, 1 / 14, 1 / 5):
        window = max(3, round(share * np.sqrt(grey.size)) | 1)
        ground, shortest = cv2.medianBlur(grey, window), min(1.5 * share, 0.16) * np.sqrt(grey.size)
        light += _stroke_energy(cv2.subtract(grey, ground), least, shortest)
        dark += _stroke_energy(cv2.subtract(ground, grey), least, shortest)
    if max(light, dark) > 2 * min(light, dark) + least**2 * np.sqrt(grey.size) / 4:
        return light > dark
    # A fat digit's holes are as narrow as its strokes, but the ground is what frames it.
    _, bright = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    return bool(edge_of(bright).mean() < 0.25)


def _is_blank(survey: Pixels) -> bool:
    weakest = _weakest_channel(survey)
    side = np.sqrt(weakest.size)
    marks = cv2.absdiff(weakest, cv2.medianBlur(weakest, max(3, round(side / 5) | 1)))
    return not _stroke_energy(marks, FAINTEST, side / 10)


def _stroke_energy(marks: Pixels, least: float, shortest: float) -> float:
    mask = marks > least
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    long = stats[:, 2:4].max(axis=1) > shortest
    # A lamp's glare on a whiteboard is as bright as chalk, but has no edge.
    sharp = cv2.min(marks, slope_of(marks))
    return float(np.square(sharp[mask][long[labels[mask]]], dtype=float).sum())


def shrunk(pixels: Pixels, size: list[int]) -> Pixels:
    """By averaging. OpenCV halves a picture far faster than it shrinks one by any other factor."""
    while len(pixels) >= 3 * size[1] and pixels.shape[1] >= 3 * size[0]:
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def box_of(mask: np.ndarray, margin: int = 0) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    rows = slice(max(0, top - margin), top + height + margin)
    return rows, slice(max(0, left - margin), left + width + margin)


def hull_of(mask: Pixels) -> Pixels:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.fillConvexPoly(np.zeros_like(mask), cv2.convexHull(np.concatenate(outlines)), 1)


def slope_of(pixels: Pixels) -> Pixels:
    """The range of levels among each pixel's neighbours."""
    return strongest_channel(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, None))


def edge_of(pixels: Pixels) -> Pixels:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def as_grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def strongest_channel(pixels: Pixels) -> Pixels:
    if pixels.ndim == 2:
        return pixels
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)


def _weakest_channel(pixels: Pixels) -> Pixels:
    """Ink of any colour is dark in it."""
    return ~strongest_channel(~pixels)


def _closed(pixels: Pixels, width: float) -> Pixels:
    """The image with every dark stroke narrower than `width` filled in from its sides."""
    side = max(3, round(width * np.sqrt(pixels.shape[0] * pixels.shape[1])) | 1)
    return cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))


def _from_the_frame(pixels: Pixels) -> Pixels:
    """Each pixel is as dark as the darkest way to it from the frame, so writing is filled in."""
    reached = pixels.copy()
    reached[1:-1, 1:-1] = 255
    stride = np.ones((5, 5), np.uint8)
    while not np.array_equal(further := cv2.max(cv2.erode(reached, stride), pixels), reached):
        reached = further
    return reached


def _evidence(pixels: Pixels, ground: Pixels) -> float:
    """How much sharp edge belongs to the dark marks that `ground` lacks."""
    marks = strongest_channel(cv2.subtract(ground, pixels))
    counts = cv2.calcHist([slope_of(marks)], [0], None, [256], [0, 256]).ravel()
    return float(counts @ np.arange(256.0) ** 3)
