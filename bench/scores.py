"""How well a model's probabilities fit the test set's labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from zoo import mnist
from zoo.mnist import DIGITS, Floats

_BINS = 15


def score(probabilities: Floats) -> dict[str, Any]:
    """What only the probabilities can tell. The rest follows from the misread images."""
    labels = mnist.test_set().labels
    answers = probabilities.argmax(axis=1)
    wrong = np.flatnonzero(answers != labels)
    given_to_truth = probabilities[np.arange(len(labels)), labels].astype(float)
    return {
        "accuracy": 1 - len(wrong) / len(labels),
        "log_loss": round(float(-np.log(given_to_truth.clip(1e-7)).mean()), 5),
        "calibration_error": round(
            calibration_error(probabilities.max(axis=1), answers == labels), 5
        ),
        "misread": wrong.tolist(),
        "misread_as": "".join(map(str, answers[wrong])),
    }


def calibration_error(confidence: Floats, right: NDArray[np.bool_]) -> float:
    """The gap between confidence and accuracy, averaged over 15 equal bins by their counts."""
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def interval(right: int, total: int) -> list[float]:
    """Wilson's 95% interval."""
    from scipy import stats

    return [round(end, 5) for end in stats.binomtest(right, total).proportion_ci(method="wilson")]


def confusion(row: dict[str, Any]) -> NDArray[np.intp]:
    """Counts, with a row for each true digit and a column for each answer."""
    labels = mnist.test_set().labels
    answers = labels.copy()
    answers[row["misread"]] = list(map(int, row["misread_as"]))
    return np.bincount(DIGITS * labels + answers, minlength=DIGITS**2).reshape(DIGITS, DIGITS)


def precision_and_recall(matrix: NDArray[np.intp]) -> tuple[NDArray[Any], NDArray[Any]]:
    with np.errstate(invalid="ignore"):  # A digit that is never the answer has no precision.
        return matrix.diagonal() / matrix.sum(axis=0), matrix.diagonal() / matrix.sum(axis=1)
