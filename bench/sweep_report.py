"""A sweep's table and plot."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench import sweep, tables
from bench.sweep import Outcome
from zoo import files


def summary(outcomes: list[Outcome]) -> pd.DataFrame:
    """A row for each variant and setting. The intervals are Student's, at 95%, over seeds."""
    from scipy import special

    trials = pd.DataFrame(outcomes).astype({"validation_accuracy": float})
    groups = trials.groupby("label", sort=False)
    table = groups.agg(
        seeds=("seed", "size"), parameters=("parameters", "first"), seconds=("seconds", "mean")
    )
    reach = special.stdtrit(table.seeds - 1, 0.975) / np.sqrt(table.seeds)
    for split in ("validation", "test"):
        scores = groups[f"{split}_accuracy"]
        table[f"{split}_mean"], table[f"{split}_sd"] = scores.mean(), scores.std()
        table[f"{split}_interval"] = reach * scores.std()
    return table.reset_index(names="trial")


def stored(folder: Path) -> pd.DataFrame:
    """The readable table of a sweep that was written to `folder`."""
    return readable(pd.read_csv(folder / "sweep.csv"))


def readable(table: pd.DataFrame) -> pd.DataFrame:
    shown = {
        "Trial": table.trial,
        "Seeds": table.seeds,
        "Parameters": table.parameters.map("{:,}".format),
    }
    for split in ("validation", "test"):
        means, intervals = table[f"{split}_mean"], table[f"{split}_interval"]
        if means.notna().any():
            shown[f"{split.title()} accuracy, %"] = [
                tables.figure(100 * mean, ".2f") + tables.figure(100 * interval, ".2f", " ± ")
                for mean, interval in zip(means, intervals, strict=True)
            ]
    shown["Test sd, points"] = [tables.figure(100 * sd, ".2f") for sd in table.test_sd]
    shown["Training, s"] = table.seconds.map("{:,.0f}".format)
    return pd.DataFrame(shown)


def _save_plot(table: pd.DataFrame, path: Path) -> None:
    from bench import plots  # The page shows the table, and has no need of matplotlib.

    split = "validation" if table.validation_mean.notna().all() else "test"
    figure, axes = plots.canvas(height=1.2 + 0.28 * len(table))
    errors, reach = 100 * (1 - table[f"{split}_mean"]), 100 * table[f"{split}_interval"].fillna(0)
    axes.errorbar(errors, range(len(table)), xerr=reach, fmt="o", capsize=3)
    axes.set_yticks(range(len(table)), table.trial, parse_math=False)
    axes.set(xlabel=f"{split.title()} error, %: mean and 95% interval", xlim=0)
    axes.invert_yaxis()
    with files.whole(path) as draft:
        figure.savefig(draft, dpi=110)


def write(outcomes: list[Outcome], out: Path) -> str:
    """Write the JSON, the CSV, the Markdown and the plot, and return the Markdown."""
    files.write_json(out / sweep.SUMMARY, {"trials": outcomes}, sweep.FORMAT)
    table = summary(outcomes)
    tables.write_csv(table, out / "sweep.csv")
    text = tables.markdown(readable(table))
    files.write_text(out / "sweep.md", text + "\n")
    _save_plot(table, out / "sweep.png")
    return text
