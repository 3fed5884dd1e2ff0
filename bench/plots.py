"""The plots of a benchmark run."""

import io
import itertools

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from bench import views
from bench.results import Record, Results

_LABEL_OFFSETS = [(6, 4), (6, -3), (6, -10), (-6, -3), (-6, 4), (-6, -10), (0, 8), (0, -14)]


def canvas(height: float = 4.8) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, height), layout="constrained")
    axes = figure.subplots()
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
    )
    return text.getvalue()


def error_against_latency(results: Results) -> Figure:
    rows = views.leaders(results)
    used = ", ".join(dict.fromkeys(row["runtime"] for row in rows))
    return _error_against(rows, "latency_us", f"Time for one image in {used}, µs")


def error_against_parameters(results: Results) -> Figure:
    return _error_against(views.leaders(results), "parameters", "Parameters")


def throughput_against_batch(rows: list[Record]) -> Figure:
    """Of one model. Batch 1 is a call for each image; the others are the best settings tried."""
    figure, axes = canvas(4.2)
    for row, marker in zip(rows, itertools.cycle("osD^vP*Xh<"), strict=False):
        rates = {1: 1e6 / row["latency_us"]}
        for batch, _, _, rate in row["tried"] or [[row["batch"], 0, 0, row["images_per_second"]]]:
            rates[batch] = max(rate, rates.get(batch, 0))
        axes.plot(*zip(*sorted(rates.items()), strict=True), marker=marker, label=row["runtime"])
    _logarithmic(axes, "Batch size", "Images a second", ticks=(1,))
    figure.legend(loc="outside right center", frameon=False)
    return figure


def _error_against(rows: list[Record], key: str, label: str) -> Figure:
    figure, axes = canvas()
    points = [(max(row[key], 1), max(100 * (1 - row["accuracy"]), 0.01)) for row in rows]
    front = views.pareto_front(points)
    axes.scatter(*zip(*points, strict=True), color="white", edgecolor="#555", zorder=2)
    axes.plot(*zip(*front, strict=True), "o-", drawstyle="steps-post", label="Pareto front")
    _logarithmic(axes, label, "Test error, %", ticks=(1, 2, 5))
    axes.margins(x=0.12)
    axes.legend(frameon=False, loc="upper right")
    _name_points(figure, axes, [row["model"] for row in rows], points)
    return figure


def _logarithmic(axes: Axes, across: str, up: str, ticks: tuple[int, ...]) -> None:
    axes.set(xscale="log", yscale="log", xlabel=across, ylabel=up)
    axes.yaxis.set_major_locator(LogLocator(subs=ticks))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axis.set_minor_formatter(NullFormatter())


def _name_points(
    figure: Figure, axes: Axes, names: list[str], points: list[tuple[float, float]]
) -> None:
    """Each name goes on the side of its point where it covers the least."""
    figure.draw_without_rendering()
    dots = axes.transData.transform(points)
    taken: list[Bbox] = []
    for name, point in zip(names, points, strict=True):
        options = []
        for right, up in _LABEL_OFFSETS:
            side = "left" if right > 0 else "right" if right < 0 else "center"
            text = axes.annotate(
                name,
                point,
                (right, up),
                textcoords="offset points",
                ha=side,
                size=8,
                parse_math=False,
            )
            box = text.get_window_extent()
            options.append(
                (box.count_overlaps(taken) + box.padded(3).count_contains(dots), text, box)
            )
        _, best, box = min(options, key=lambda option: option[0])
        taken.append(box)
        for _, text, _ in options:
            if text is not best:
                text.remove()
