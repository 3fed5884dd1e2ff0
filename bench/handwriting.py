"""Scoring variants on labelled pictures, beside the two methods that most demos use."""

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

import zoo
from bench import scores, tables, views
from bench.results import Record
from bench.samples import Sample
from zoo import console, files
from zoo.errors import ZooError
from zoo.mnist import SIDE, Pixels
from zoo.reading.decode import decode
from zoo.reading.finder import find_in_pixels

FORMAT = 1
FILE = "handwriting.json"
OURS, SHRINK, CROP = "read", "shrink the pad", "crop to the ink"
_MISTAKES_SHOWN = 200
_TILE = 112


@dataclass
class _Tally:
    right: int = 0
    refused: int = 0
    confidences: list[tuple[float, bool]] = field(default_factory=list)
    mistakes: list[tuple[Sample, str]] = field(default_factory=list)

    def add(self, sample: Sample, answer: str, confidence: float | None = None) -> None:
        self.right += answer == sample.label
        self.refused += not answer
        if answer != sample.label:
            self.mistakes.append((sample, answer))
        if answer and sample.label and confidence is not None:
            self.confidences.append((confidence, answer == sample.label))


def evaluate(
    name: str, samples: list[Sample], classifiers: list[zoo.Classifier], out: Path
) -> tuple[list[Record], int]:
    """A row for each model and method, and how many pictures could not be opened.

    The sheet and the list of mistakes are the first model's.
    """
    with_baselines = all(len(sample.label) == 1 for sample in samples)
    methods = (OURS, SHRINK, CROP) if with_baselines else (OURS,)
    tallies = {(reader, method): _Tally() for reader in classifiers for method in methods}
    total = 0
    with console.progress_bar() as bar:
        for sample in bar.track(samples, description=name):
            try:
                decoded = decode(sample.picture())
                found = find_in_pixels(decoded)
                usual = _usual_inputs(decoded.pixels) if with_baselines else {}
            except ZooError as error:
                console.errors.print(f"Error: {error}")
                continue
            total += 1
            for reader in classifiers:
                reading = reader.read_found(found)
                tallies[reader, OURS].add(
                    sample, reading.text.replace("\n", ""), reading.confidence
                )
                for method, image in usual.items():
                    tallies[reader, method].add(sample, str(reader.probabilities([image]).argmax()))
    if not total:
        raise ZooError(f"No picture in {name} could be opened.")
    _write_mistakes(tallies[classifiers[0], OURS].mistakes, out, name)
    rows = [
        {
            "data": name,
            "model": reader.source.name,
            "checksum": reader.source.checksum,
            "method": method,
            "total": total,
            "right": tally.right,
            "refused": tally.refused,
            "calibration_error": _calibration(tally.confidences),
        }
        for (reader, method), tally in tallies.items()
    ]
    return rows, len(samples) - total


def _calibration(confidences: list[tuple[float, bool]]) -> float | None:
    if not confidences:
        return None
    confidence, right = map(np.array, zip(*confidences, strict=True))
    return round(scores.calibration_error(confidence, right), 5)


def _usual_inputs(pixels: Pixels) -> dict[str, Pixels]:
    """The whole picture at 28x28; and a square around its ink, with MNIST's margin."""
    grey = np.asarray(Image.fromarray(pixels).convert("L"))
    ink = ~grey if np.median(grey) > 127 else grey
    _, mask = cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)
    left, top, width, height = cv2.boundingRect(mask)
    side = max(1, round(max(width, height) * 1.4))
    square = np.zeros((side, side), np.uint8)
    place = square[(side - height) // 2 :, (side - width) // 2 :]
    place[:height, :width] = (ink * mask)[top : top + height, left : left + width]
    return {
        method: cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        for method, image in ((SHRINK, ink), (CROP, square))
    }


def _write_mistakes(mistakes: list[tuple[Sample, str]], out: Path, name: str) -> None:
    listed = [(sample.name, sample.label, answer) for sample, answer in mistakes]
    table = pd.DataFrame(listed, columns=["picture", "label", "read"])
    tables.write_csv(table, out / f"mistakes-{name}.csv")
    shown = mistakes[:_MISTAKES_SHOWN]
    sheet = Image.new("RGB", (10 * _TILE, max(1, -(-len(shown) // 10)) * _TILE), "white")
    pen = ImageDraw.Draw(sheet)
    if not shown:
        pen.text((8, 8), "No mistakes", "black")
    for place, (sample, answer) in enumerate(shown):
        left, top = place % 10 * _TILE, place // 10 * _TILE
        picture = Image.fromarray(decode(sample.picture()).pixels).convert("RGBA")
        picture.thumbnail((_TILE - 4, _TILE - 18))
        sheet.paste(picture, (left + 2, top + 2), picture)
        pen.text(
            (left + 4, top + _TILE - 15), f"{sample.label or 'none'} as {answer or 'none'}", "black"
        )
    with files.whole(out / f"mistakes-{name}.png") as draft:
        sheet.save(draft)


def readable(rows: list[Record]) -> pd.DataFrame:
    """Percent right: a row for each model, and a column for each set of pictures and method."""
    table: dict[str, Record] = {}
    for row in rows:
        column = row["data"] + (
            f" ({row['total']:,})" if row["method"] == OURS else f", {row['method']}"
        )
        cells = table.setdefault(row["model"], {"Model": row["model"]})
        cells[column] = views.percent(row["right"] / row["total"])
    return pd.DataFrame(table.values())


def write(rows: list[Record], out: Path) -> str:
    """Write the JSON, the CSV and the Markdown, and return the Markdown."""
    files.write_json(out / FILE, {"rows": rows}, FORMAT)
    flat = pd.DataFrame(rows).drop(columns="checksum")
    tables.write_csv(flat.assign(accuracy=flat.right / flat.total), out / "handwriting.csv")
    text = tables.markdown(readable(rows))
    files.write_text(out / "handwriting.md", text + "\n")
    return text
