"""What a model can be asked to learn, and how its answers are scored and named."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model import metrics

Target = Ints | Floats  # class indices, or numbers
INSIDE, OUTSIDE = 1, -1


@dataclass(frozen=True, eq=False)
class Score:
    """How predictions did on some rows. With no rows, shares and means are NaN."""

    task: "Task"
    rows: int
    figures: Mapping[str, float]  # by the keys of Task.figures; a count is an int
    loss: float  # the one number to compare fits by: a share of the rows, or the RMSE
    wrong: Ints  # the rows that are misclassified, or outside

    def facts(self, write: Callable[[float], str], shares: bool = True) -> list[tuple[str, str]]:
        """Such as ("errors", "3 (1.5%)"). ``write`` words a number that is no count."""

        def text(value: float) -> str:
            if not isinstance(value, int):
                return write(value)
            share = f"{100 * self.loss:.1f}".removesuffix(".0")
            return f"{value:,} ({share}%)" if shares and self.rows else f"{value:,}"

        return [(self.task.figures[key], text(value)) for key, value in self.figures.items()]


@dataclass(frozen=True)
class Script:
    """The exported script's source code for a task. It has ``model``, ``svm``, ``X`` and ``y``."""

    score: str  # the first of the task's figures
    values: str  # the method that gives f
    size: str  # the scale on which f matters, given the lab's own as ``lab_f``
    remark: str = ""  # on the score


class Task:
    name: ClassVar[str]  # in scenes, frames and read_dataset
    title: ClassVar[str]
    first_model: ClassVar[str]  # what a file of this task opens with
    has_classes: ClassVar[bool] = False
    has_target: ClassVar[bool] = False  # y is a number, and f predicts it
    wanted: ClassVar[str] = "points"  # what a fit needs
    label_role: ClassVar[str]  # what the file's label column is to it
    value_name: ClassVar[str] = "f(x)"
    legend: ClassVar[Mapping[str, str]] = {}  # for each mark whose name is not a classifier's
    levels: ClassVar[tuple[float, ...]]  # the values of f that are drawn as lines
    figures: ClassVar[Mapping[str, str]]  # each key of a Score, and its title
    losses: ClassVar[Mapping[str, str]]  # what a search may go by, and its title
    script: ClassVar[Script]

    @property
    def supervised(self) -> bool:
        """Whether it learns from y, so that a lower loss is a better model."""
        return self.has_classes or self.has_target

    def strata(self, target: Target) -> Target:
        """The groups whose shares a sample or a held-out set keeps."""
        return target if self.has_classes else np.zeros(len(target))

    def fold_order(self, target: Target) -> Target:
        """What rows are sorted by before they are dealt into folds."""
        return target if self.supervised else np.zeros(len(target))

    def read(self, values: Floats, classes: Ints) -> Target:
        """What a lone machine predicts from its f. f = 0 is on the positive side."""
        raise NotImplementedError

    def slack(self, y: Floats, values: Floats, tube: float) -> Floats:
        raise NotImplementedError

    def score(self, target: Target, predicted: Target) -> Score:
        raise NotImplementedError

    def measure(
        self, target: Target, predicted: Target, ranks: Floats, classes: Ints
    ) -> dict[str, float]:
        """Each of ``losses``. ``ranks`` has a column for each of ``classes``."""
        return dict.fromkeys(self.losses, self.score(target, predicted).loss)

    def _counted(self, is_wrong: np.ndarray) -> Score:
        wrong = is_wrong.nonzero()[0]
        share = len(wrong) / len(is_wrong) if len(is_wrong) else math.nan
        return Score(self, len(is_wrong), {"errors": len(wrong)}, share, wrong)


class Classification(Task):
    name, title, first_model, label_role = "classes", "Classes", "svc", "Label"
    has_classes, wanted, levels = True, "points of both classes", (-1.0, 0.0, 1.0)
    figures: ClassVar = {"errors": "errors"}
    losses: ClassVar = {"error": "Error", "balanced": "Balanced error", "auc": "AUC"}
    script = Script(
        "int(np.sum(model.predict(X) != y))", "decision_function", "np.abs(lab_f).max(initial=1)"
    )

    def read(self, values: Floats, classes: Ints) -> Ints:
        return classes.take(values >= 0)

    def slack(self, y: Floats, values: Floats, tube: float) -> Floats:
        return np.maximum(0.0, 1.0 - y * values)

    def score(self, target: Target, predicted: Target) -> Score:
        return self._counted(predicted != target)

    def measure(
        self, target: Target, predicted: Target, ranks: Floats, classes: Ints
    ) -> dict[str, float]:
        """As a loss, "auc" is 1 − AUC."""
        truth = target.astype(np.int64)
        counts = metrics.confusion(truth, predicted, max(truth.max(), classes[-1]) + 1)
        return {
            "error": self.score(target, predicted).loss,
            "balanced": metrics.balanced_error(counts),
            "auc": 1 - metrics.mean_auc(truth, ranks, classes),
        }


class Regression(Task):
    name, title, first_model, label_role = "regression", "Regression", "svr", "Target"
    has_target, value_name, levels = True, "prediction", ()
    legend: ClassVar = {"boundary": "Prediction", "margins": "Tube, ±ε", "free": "On the tube"}
    figures: ClassVar = {"rmse": "RMSE", "r2": "R²"}
    losses: ClassVar = {"rmse": "RMSE"}
    script = Script(
        'float(f"{np.sqrt(np.mean((model.predict(X) - y) ** 2)):.4g}")',
        "predict",
        "(np.ptp(y) or 1)",
    )

    def read(self, values: Floats, classes: Ints) -> Floats:
        return values

    def slack(self, y: Floats, values: Floats, tube: float) -> Floats:
        return np.maximum(0.0, np.abs(y - values) - tube)

    def score(self, target: Target, predicted: Target) -> Score:
        truth = np.asarray(target, dtype=float)
        with np.errstate(all="ignore"):  # a polynomial may overflow away from its points
            rmse, r2 = metrics.rmse(truth, predicted), metrics.r_squared(truth, predicted)
        return Score(self, len(truth), {"rmse": rmse, "r2": r2}, rmse, np.zeros(0, np.int64))


class Novelty(Task):
    name, title, first_model, label_role = "novelty", "One-class", "one-class", "Label (unused)"
    levels = (0.0,)
    legend: ClassVar = {"errors": "Outlier", "free": "On the boundary", "bound": "α at its cap"}
    figures: ClassVar = {"errors": "outliers"}
    losses: ClassVar = {"outside": "Share outside"}
    script = Script(
        "int(np.sum(model.decision_function(X) < -1e-6 * abs(svm.intercept_[0])))",
        "decision_function",
        "np.abs(lab_f).max(initial=abs(svm.intercept_[0]))",
        "Points on the boundary, where f is 0 but for rounding, are inside.",
    )

    def read(self, values: Floats, classes: Ints) -> Ints:
        return np.where(values >= 0, INSIDE, OUTSIDE)

    def slack(self, y: Floats, values: Floats, tube: float) -> Floats:
        return np.maximum(0.0, -values)

    def score(self, target: Target, predicted: Target) -> Score:
        """Every row is meant to be inside, whatever its label."""
        return self._counted(predicted != INSIDE)


CLASSES, REGRESSION, NOVELTY = Classification(), Regression(), Novelty()
TASKS: dict[str, Task] = {task.name: task for task in (CLASSES, REGRESSION, NOVELTY)}
