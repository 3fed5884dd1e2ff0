"""The figures in the README and the docs, generated from the reference results.

A page marks each place with `<!-- figures: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import zoo
from bench import (
    REFERENCE,
    crowd,
    handwriting,
    measure,
    page,
    race,
    results,
    sweep_report,
    tables,
    views,
)
from zoo import files, registry
from zoo.errors import UsageError

_ROOT = Path(__file__).parent.parent
_BLOCK = re.compile(r"(?<=<!-- figures: )([\w-]+) -->\n.*?(?=<!-- end -->)", re.DOTALL)


def outdated() -> Iterator[tuple[Path, str]]:
    """Each page whose figures differ from the reference's, and its text as it should be."""
    if not (_ROOT / "docs").is_dir():
        raise UsageError("The docs are in the checkout, and this is an installed copy.")
    for path in [_ROOT / "README.md", *sorted(_ROOT.glob("docs/*.md"))]:
        text = path.read_text(encoding="utf-8")
        fresh = _BLOCK.sub(lambda found: f"{found[1]} -->\n{_block(found[1])}\n", text)
        if fresh != text:
            yield path, fresh


def refresh() -> Iterator[Path]:
    for path, text in outdated():
        files.write_text(path, text)
        yield path


def _block(name: str) -> str:
    content = _FIGURES[name]()
    return content if isinstance(content, str) else tables.markdown(content)


def _page() -> dict[str, Any]:
    return files.read_json(REFERENCE / page.FILE, page.FORMAT)


def _handwriting() -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = files.read_json(REFERENCE / handwriting.FILE, handwriting.FORMAT)[
        "rows"
    ]
    return rows


def _published() -> pd.DataFrame:
    reference = results.reference()
    return pd.DataFrame(
        {
            "Variant": variant.name,
            "Parameters": f"{variant.parameters:,}",
            "Published, %": views.percent(
                variant.published.accuracy if variant.published else None
            ),
            "Reproduced, %": views.percent((reference.leading(variant.name) or {}).get("accuracy")),
            "Source": variant.published.source if variant.published else variant.origin,
            "Departures and guesses": variant.departures,
        }
        for variant in map(zoo.variant, zoo.names())
    )


def _default_on_handwriting() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Pictures": row["data"],
            "Count": f"{row['total']:,}",
            "Right, %": views.percent(row["right"] / row["total"]),
            "No digit, %": views.percent(row["refused"] / row["total"]),
            "Calibration error, %": views.percent(row["calibration_error"]),
        }
        for row in _handwriting()
        if (row["model"], row["method"]) == (registry.DEFAULT, handwriting.OURS)
    )


def _headline() -> str:
    reference = results.reference()
    right = {
        row["data"]: row["right"] / row["total"]
        for row in _handwriting()
        if (row["model"], row["method"]) == (registry.DEFAULT, handwriting.OURS)
    }
    start, _, later, _ = page.readable(_page()).to_dict("records")
    fast = views.fast_against_stock(reference).set_index("Model").loc[measure.FEATURED]
    best = max(views.leaders(reference), key=lambda row: row["accuracy"])
    return (
        f"- The default variant reads {right['digits_test']:.1%} of pen digits by writers that "
        f"it was not tuned on, and {right['digits_test, 5 digits']:.1%} of five-digit numbers. "
        f"It turns away {right['doodles']:.0%} of doodles.\n"
        f"- The page answers {later['This page']} ms after the pen lifts, {later['Ratio']} "
        f"sooner than the usual demo, and starts {start['Ratio']} sooner.\n"
        f"- The `fast` runtime runs `{measure.FEATURED}` at {fast['fast, images/s']} images a "
        f"second on {reference.machine['cores']} cores, {fast['Throughput']} the best stock "
        "runtime.\n"
        f"- The most accurate variant, `{best['model']}`, scores {best['accuracy']:.2%} on MNIST."
    )


_FIGURES: dict[str, Callable[[], str | pd.DataFrame]] = {
    "headline": _headline,
    "published": _published,
    "machine": lambda: tables.escaped(results.reference().provenance()),
    "leaderboard": lambda: views.leaderboard(results.reference()),
    "runtimes": lambda: views.times(results.reference().measured(measure.FEATURED)).drop(
        columns="Model"
    ),
    "fast": lambda: views.fast_against_stock(results.reference()),
    "default-on-handwriting": _default_on_handwriting,
    "handwriting": lambda: handwriting.readable(
        [
            row
            for row in _handwriting()
            if row["method"] == handwriting.OURS or row["data"] == "digits_test"
        ]
    ),
    "page": lambda: page.readable(_page()),
    "crowd": lambda: crowd.readable(_page()["crowd"]),
    "race": lambda: race.readable(files.read_json(REFERENCE / race.FILE, race.FORMAT)["rows"]),
    "seeds": lambda: sweep_report.stored(REFERENCE / "seeds"),
    "study": lambda: sweep_report.stored(REFERENCE / "study"),
}
