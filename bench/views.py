"""The tables of a benchmark run, which the files, the docs and the page all show."""

import pandas as pd

from bench import scores, timing
from bench.results import Record, Results
from bench.tables import figure
from zoo.mnist import DIGITS

_COLUMNS = [
    "model", "runtime", "status", "parameters", "multiply_adds", "size_bytes", "training_seconds",
    "accuracy", "accuracy_low", "accuracy_high", "errors", "published_accuracy", "log_loss",
    "calibration_error", "latency_us", "latency_p99_us", "latency_spread", "images_per_second",
    "throughput_spread", "load_ms", "peak_memory_mb", "batch", "threads", "streams",
    "latency_threads", "message",
]  # fmt: skip


def flat(results: Results) -> pd.DataFrame:
    """A row of plain numbers for each model and runtime."""
    rows = [results.model(row["model"]) | row | _derived(row) for row in results.rows]
    whole = ["parameters", "multiply_adds", "size_bytes", "errors", "batch", "threads", "streams"]
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype=object)
    return table.astype(dict.fromkeys([*whole, "latency_threads"], "Int64")).astype(object)


def _derived(row: Record) -> Record:
    if row["status"] != "ok":
        return {}
    return {
        "accuracy_low": row["accuracy_interval"][0],
        "accuracy_high": row["accuracy_interval"][1],
        "errors": len(row["misread"]),
        "latency_spread": round(timing.spread(row["latency_rounds"]), 4),
        "throughput_spread": round(timing.spread(row["throughput_rounds"]), 4),
    }


def leaders(results: Results) -> list[Record]:
    """For each model, its facts and its leading row in one record."""
    return [model | row for model in results.models if (row := results.leading(model["model"]))]


def pareto_front(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The points that no other beats on both counts, where less is better."""
    front: list[tuple[float, float]] = []
    for point in sorted(points):
        if not front or point[1] < front[-1][1]:
            front.append(point)
    return front


def leaderboard(results: Results, rows: list[Record] | None = None) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": row["model"],
            "Runtime": row["runtime"],
            "Accuracy, %": percent(row["accuracy"]),
            "95% interval": " to ".join(map(percent, row["accuracy_interval"])),
            "Published, %": percent(model.get("published_accuracy")),
            "Parameters": figure(model.get("parameters"), ","),
            "Latency, µs": figure(row["latency_us"], ",.1f"),
            "Images/s": figure(row["images_per_second"], ",.0f"),
        }
        for row in (leaders(results) if rows is None else rows)
        for model in [results.model(row["model"])]
    )


def quality(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": row["model"],
            "Errors": len(row["misread"]),
            "Log loss": figure(row["log_loss"], ".4f"),
            "Calibration error, %": percent(row["calibration_error"]),
            "Multiply-adds": figure(row["multiply_adds"], ","),
            "Weights, kB": figure(row["size_bytes"] / 1e3, ",.0f"),
            "Training, s": figure(row["training_seconds"], ",.0f"),
        }
        for row in leaders(results)
    )


def robustness(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"Model": row["model"], "Clean": percent(row["accuracy"])}
        | {name.title(): percent(accuracy) for name, accuracy in row["robustness"].items()}
        for row in leaders(results)
        if "robustness" in row
    )


def times(rows: list[Record]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": row["model"],
            "Runtime": row["runtime"],
            "Accuracy, %": percent(row["accuracy"]),
            "Latency, µs": figure(row["latency_us"], ",.1f"),
            "99th, µs": figure(row["latency_p99_us"], ",.1f"),
            "Images/s": figure(row["images_per_second"], ",.0f"),
            "Spread": figure(timing.spread(row["throughput_rounds"]), ".0%"),
            "Batch, threads, streams": "{batch}, {threads}, {streams}".format(**row),
            "Load, ms": figure(row["load_ms"], ",.0f"),
            "Memory, MB": figure(row["peak_memory_mb"], ","),
        }
        for row in rows
    )


def brief_times(rows: list[Record]) -> pd.DataFrame:
    return times(rows).reindex(
        columns=["Model", "Accuracy, %", "Latency, µs", "Images/s", "Spread"]
    )


def fast_against_stock(results: Results) -> pd.DataFrame:
    """Each ratio is against whichever stock runtime did best at that measure, in the same run."""
    rows = []
    for fast in results.measured(runtime="fast"):
        stock = [row for row in results.measured(fast["model"]) if row is not fast]
        if not stock:
            continue
        batched = max(stock, key=lambda row: row["images_per_second"])
        single = min(stock, key=lambda row: row["latency_us"])
        exact = results.leading(fast["model"]) or fast
        rows.append(
            {
                "Model": fast["model"],
                "fast, images/s": figure(fast["images_per_second"], ",.0f"),
                "Best stock, images/s": "{images_per_second:,.0f} ({runtime})".format(**batched),
                "Throughput": f"{fast['images_per_second'] / batched['images_per_second']:.1f}x",
                "One image": f"{single['latency_us'] / fast['latency_us']:.1f}x",
                "Accuracy, points": f"{100 * (fast['accuracy'] - exact['accuracy']):+.2f}",
            }
        )
    return pd.DataFrame(rows)


def not_measured(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": row["model"],
            "Runtime": row["runtime"],
            "Status": row["status"],
            "Why": row["message"],
        }
        for row in results.rows
        if row["status"] != "ok"
    )


def by_digit(row: Record) -> pd.DataFrame:
    """The confusion matrix, with each digit's recall and precision."""
    matrix = scores.confusion(row)
    precision, recall = scores.precision_and_recall(matrix)
    table = pd.DataFrame(matrix, columns=[f"as {digit}" for digit in range(DIGITS)])
    table.insert(0, "Digit", range(DIGITS))
    table["Recall, %"], table["Precision, %"] = (list(map(percent, s)) for s in (recall, precision))
    return table


def percent(share: float | None) -> str:
    return "" if share is None else figure(100 * share, ".2f")
