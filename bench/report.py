"""Writing a benchmark run out: JSON, CSV, Markdown, and one self-contained HTML page."""

from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from bench import pictures, plots, tables, views
from bench.results import Results
from zoo import files, mnist

_MISREAD_SHOWN = 60


def sections(results: Results) -> dict[str, pd.DataFrame]:
    found = {
        "Accuracy on the 10,000 test images": views.leaderboard(results),
        "Quality and cost": views.quality(results),
        "Accuracy on spoiled images, %": views.robustness(results),
        "The fast runtime against the best stock runtime": views.fast_against_stock(results),
        "Every model and runtime": views.times(results.measured()),
        "Not measured": views.not_measured(results),
    }
    return {heading: table for heading, table in found.items() if not table.empty}


def markdown(results: Results) -> str:
    parts = ["# Benchmark results", tables.escaped(results.provenance())]
    for heading, table in sections(results).items():
        parts += [f"## {heading}", tables.markdown(table)]
    if results.warnings:
        lines = (f"- {tables.escaped(warning)}" for warning in results.warnings)
        parts += ["## Noisy timings", "\n".join(lines)]
    return "\n\n".join(parts) + "\n"


def write_tables(results: Results, out: Path) -> None:
    results.save(out)
    tables.write_csv(views.flat(results), out / "results.csv")
    files.write_text(out / "results.md", markdown(results))


def write_html(results: Results, out: Path) -> None:
    images, labels = mnist.test_set()
    models: list[dict[str, Any]] = []
    for row in views.leaders(results):
        rows = results.measured(row["model"])
        misread = zip(row["misread"][:_MISREAD_SHOWN], row["misread_as"], strict=False)
        models.append(
            {
                **row,
                "by_digit": views.by_digit(row),
                "batches": pictures.svg_address(plots.svg(plots.throughput_against_batch(rows))),
                "shown": [(pictures.png_address(~images[n]), labels[n], got) for n, got in misread],
            }
        )
    overview = {
        "Error against latency": plots.error_against_latency,
        "Error against parameters": plots.error_against_parameters,
    }
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True).render(
        results=results,
        sections=sections(results),
        models=models,
        plots={
            title: pictures.svg_address(plots.svg(plot(results)))
            for title, plot in overview.items()
            if models
        },
    )
    files.write_text(out / "report.html", page)
