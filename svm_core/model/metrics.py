"""How good predictions are. What is undefined, such as the recall of an absent class, is NaN."""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Bools, Floats, Ints


def share(flags: Bools) -> float:
    return float(flags.mean()) if len(flags) else math.nan


def confusion(truth: Ints, predicted: Ints | Floats, classes: int) -> Ints:
    """Counts, with a row for each true class and a column for each predicted one."""
    cells = classes * truth + predicted.astype(np.int64)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def recall(counts: Ints) -> Floats:
    """The share of each class that is called right."""
    return _ratio(counts.diagonal(), counts.sum(axis=1))


def precision(counts: Ints) -> Floats:
    """The share of each class's calls that are right."""
    return _ratio(counts.diagonal(), counts.sum(axis=0))


def balanced_error(counts: Ints) -> float:
    """The mean, over the classes that occur, of the share that is called wrong."""
    return 1 - float(np.nanmean(recall(counts))) if counts.any() else math.nan


@dataclass(frozen=True, eq=False)
class Curve:
    """What calling ``score >= threshold`` positive gives, as the threshold falls from infinity."""

    thresholds: Floats
    recall: Floats  # the true positive rate
    false_alarms: Floats  # the false positive rate
    precision: Floats  # 1 while nothing is called positive

    @property
    def auc(self) -> float:
        """The area under the ROC curve: the chance that a positive outscores a negative."""
        return float(np.trapezoid(self.recall, self.false_alarms))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:])


def curve(positive: Bools, scores: Floats) -> Curve:
    """The ROC and precision-recall curves, with a point for each distinct score."""
    levels, level_of_row = np.unique(-scores, return_inverse=True)
    hits, alarms = (
        np.bincount(level_of_row[rows] + 1, minlength=len(levels) + 1).cumsum()
        for rows in (positive, ~positive)
    )
    return Curve(
        thresholds=np.append(math.inf, -levels),
        recall=_ratio(hits, hits[-1]),
        false_alarms=_ratio(alarms, alarms[-1]),
        precision=np.append(1.0, _ratio(hits, hits + alarms)[1:]),
    )


def auc(positive: Bools, scores: Floats) -> float:
    return curve(positive, scores).auc if len(scores) else math.nan


def mean_auc(truth: Ints, scores: Floats, classes: Ints | list[int]) -> float:
    """The mean AUC of each class against the rest. ``scores`` has a column for each class."""
    areas = [auc(truth == label, column) for label, column in zip(classes, scores.T, strict=True)]
    return math.nan if np.isnan(areas).all() else float(np.nanmean(areas))


def rmse(target: Floats, predicted: Floats | Ints) -> float:
    return math.sqrt(np.mean((target - predicted) ** 2)) if len(target) else math.nan


def r_squared(target: Floats, predicted: Floats | Ints, weights: Floats | None = None) -> float:
    """The share of the target's variance that is explained."""
    if len(target) == 0 or np.ptp(target) == 0:
        return math.nan
    variance = np.average((target - np.average(target, weights=weights)) ** 2, weights=weights)
    return float(1 - np.average((target - predicted) ** 2, weights=weights) / variance)


def _ratio(part: Ints, whole: Ints) -> Floats:
    with np.errstate(invalid="ignore"):
        return part / whole
