"""The plot of a run's learning curves."""

from pathlib import Path

from matplotlib.figure import Figure

from zoo import files
from zoo.runs import Run


def save(run: Run, path: Path) -> None:
    figure = Figure(figsize=(9, 3.6))
    figure.subplots_adjust(left=0.08, right=0.98, bottom=0.14, wspace=0.22)
    figure.suptitle(f"{run.variant}, seed {run.seed}", parse_math=False)
    left, right = figure.subplots(1, 2)
    steps = [entry["step"] for entry in run.history]
    left.plot(steps, [entry["loss"] for entry in run.history], ".-")
    left.set(xlabel="Step", ylabel="Training loss", ylim=0)
    right.plot(steps, [100 * entry["accuracy"] for entry in run.history], ".-", label="training")
    checks = {e["step"]: 100 * held for e in run.history if (held := e["validation_accuracy"])}
    if checks:
        right.plot(list(checks), list(checks.values()), "s--", label="validation")
    right.set(xlabel="Step", ylabel="Accuracy, %")
    right.legend(loc="lower right")
    with files.whole(path) as draft:
        figure.savefig(draft, dpi=100)
