"""What `svm-lab fit` found, as JSON and as text."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_core.analysis.evaluation.validation import Sample, Validated
from svm_core.arrays import Floats, Ints
from svm_core.model import metrics
from svm_core.model.fit import BOUND, Fit
from svm_core.model.kernels import Linear
from svm_core.model.outcomes import Cure
from svm_core.model.predictor import Machine, Predictor
from svm_core.model.spec import MULTI_CLASS
from svm_core.tables import FileData
from svm_core.tables.text import counted, listed, printable, quoted

_MAX_LISTED = 50
_MAX_MATRIX_CLASSES = 20  # A wider confusion matrix is of no use on a terminal.
_NAME_WIDTH = 17


@dataclass(frozen=True, eq=False)
class Report:
    data: FileData
    train: Sample
    test: Sample  # May be empty.
    predictor: Predictor
    folds: int | None
    validated: Validated | None

    @property
    def task(self) -> str:
        return self.predictor.spec.task

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.data.class_names

    @cached_property
    def test_predicted(self) -> Ints | Floats:
        with np.errstate(all="ignore"):  # A polynomial may overflow away from its points.
            return self.predictor.predict(self.test.X)

    @cached_property
    def confusion(self) -> Ints | None:
        if self.task != "classes" or not len(self.test):
            return None
        truth = self.test.target.astype(np.int64)
        return metrics.confusion(truth, self.test_predicted, len(self.class_names))

    @cached_property
    def auc(self) -> float:
        if self.confusion is None or len(self.class_names) != 2:
            return math.nan
        with np.errstate(all="ignore"):
            return metrics.auc(self.test.target == 1, self.predictor.decisions(self.test.X)[:, 0])

    @cached_property
    def _fault(self) -> str:
        """Why a converged fit is of no use, if it is not."""
        predictor, faults = self.predictor, []
        if not predictor.converged:
            return ""
        if any(machine.fit.flat for machine in predictor.machines):
            faults.append("w = 0" if len(predictor.machines) == 1 else "a machine has w = 0")
        if self.task == "classes" and np.ptp(predictor.predicted) == 0:
            name = self.class_names[int(predictor.predicted[0])]
            faults.append(f"it predicts {quoted(name)} at every training row")
        return " and ".join(faults)

    @property
    def message(self) -> str:
        tried = [Cure.STANDARDIZE] if self.predictor.spec.standardize else []
        outcome = self.predictor.worst.message_without(*tried)
        return f"{outcome} But the fit is useless: {self._fault}." if self._fault else outcome

    def scores(self) -> dict[str, dict[str, float]]:
        """For each of "train", "test" and "cv" that there is: errors, or RMSE and R²."""
        pairs = {"train": (self.train.target, self.predictor.predicted)}
        if len(self.test):
            pairs["test"] = (self.test.target, self.test_predicted)
        if self.validated:
            pairs["cv"] = (self.train.target, self.validated.predicted)
        if self.task != "regression":
            return {part: {"errors": int((y != guess).sum())} for part, (y, guess) in pairs.items()}
        return {
            part: {
                "rmse": metrics.rmse(y.astype(float), guess),
                "r2": metrics.r_squared(y.astype(float), guess),
            }
            for part, (y, guess) in pairs.items()
        }

    def warnings(self) -> list[str]:
        """What a reader of the JSON alone should not miss."""
        verdict = "" if self.predictor.converged and not self._fault else self.message
        return [line for line in (self.data.left_out_summary, *self._notes(), verdict) if line]

    def as_json(self) -> dict[str, Any]:
        data, predictor, scores = self.data, self.predictor, self.scores()
        machines = predictor.machines

        def by_machine(value: Callable[[Fit], Any]) -> Any:
            values = [value(machine.fit) for machine in machines]
            return values if len(values) > 1 else values[0]

        return {
            "model": predictor.spec.formulation.name,
            "n_points": len(self.train),
            "n_support": len(predictor.support),
            "n_bound": int((predictor.status == BOUND).sum()),
            "n_support_by_class": self._by_class(predictor.support),
            "n_test": len(self.test),
            **{
                f"{part}_{score}": _finite(scores.get(part, {}).get(score, math.nan))
                for score in ("errors", "rmse", "r2")
                for part in ("train", "test", "cv")
            },
            "cv_converged": bool(self.validated.converged) if self.validated else None,
            "confusion": None if self.confusion is None else self.confusion.tolist(),
            "auc": _finite(self.auc),
            "machines": [*map(self._sides, machines)] if self.task == "classes" else None,
            "intercept": by_machine(lambda fit: _finite(fit.intercept)),
            "coef": by_machine(_weights) if isinstance(predictor.spec.kernel, Linear) else None,
            "margin": by_machine(_margin),
            "dual": by_machine(lambda fit: _finite(fit.dual)),
            "gap": _finite(predictor.gap),
            "converged": predictor.converged,
            "n_iter": int(sum(machine.fit.iterations for machine in machines)),
            "message": self.message,
            "standardized": predictor.spec.standardize,
            "sheet": data.choice.sheet,
            "features": data.feature_names,
            "label": data.label_name,
            "classes": self.class_names or None,
            "unused_columns": [name for name, _ in data.left_out],
            "skipped_rows": data.skipped_rows,
        }

    def as_text(self) -> str:
        facts = self._data_facts() | self._model_facts() | self._score_facts() | self._fit_facts()
        lines = [f"{name:<{_NAME_WIDTH}}{value}" for name, value in facts.items() if value]
        return "\n".join([*lines, *self._matrix_lines(), *self._notes(), self.message])

    def _notes(self) -> list[str]:
        notes = [self.data.skipped_summary] if self.data.skipped_summary else []
        if self.validated and not self.validated.converged:
            notes.append("Some of the folds' fits stopped early, so their score is not certified.")
        return notes

    def _data_facts(self) -> dict[str, str]:
        data, features = self.data, listed(self.data.feature_names, _MAX_LISTED)
        role = {"classes": "Label", "regression": "Target", "novelty": "Label (unused)"}[self.task]
        facts = {
            "Sheet": printable(str(data.choice.sheet or "")),
            "Features": f"{features} (standardised)"
            if self.predictor.spec.standardize
            else features,
            "Label" if data.choice.positive else role: printable(data.label_name or ""),
            "Not used": listed([f"{name} ({why})" for name, why in data.left_out]),
        }
        sizes = self._by_class(np.arange(len(self.train))) or []
        classes = [
            f"{printable(name, 40)} ({counted(size, 'point')})"
            for name, size in zip(self.class_names, sizes, strict=False)
        ]
        if len(classes) == 2:
            return facts | {"Positive": classes[1], "Negative": classes[0]}
        return facts | {"Classes": listed(classes) or listed(self.class_names)}

    def _model_facts(self) -> dict[str, str]:
        spec, machines = self.predictor.spec, self.predictor.machines
        settings = [
            f"{name} = {getattr(part, name):g}"
            for part in (spec.kernel, spec.formulation)
            for name in part.parameters()
        ]
        facts = {
            "Model": spec.formulation.title,
            "Kernel": ", ".join([spec.kernel.name, *settings]),
        }
        if len(machines) > 1:
            facts["Model"] += (
                f", {MULTI_CLASS[spec.multi_class].lower()}: {len(machines):,} machines"
            )
        elif self.task == "classes" and "C" not in spec.formulation.parameters():
            facts["Equivalent C"] = f"{machines[0].fit.C:.6g}"
        if isinstance(spec.class_weight, tuple):
            pairs = zip(self.class_names, spec.class_weight, strict=True)
            facts["Class weights"] = listed([f"{name} = {weight:g}" for name, weight in pairs])
        elif spec.class_weight:
            facts["Class weights"] = spec.class_weight
        if (self.train.weights != 1).any():
            facts["Row weights"] = "from the file"
        n_bound = (self.predictor.status == BOUND).sum()
        facts["Support vectors"] = f"{len(self.predictor.support):,} ({n_bound:,} at the bound)"
        if len(machines) > 1:
            facts["  in each class"] = listed(self._by_class(self.predictor.support) or [])
        return facts

    def _score_facts(self) -> dict[str, str]:
        facts = {}
        for part, scores in self.scores().items():
            title = {"train": "Training", "test": "Test", "cv": "CV"}[part]
            count = len(self.test if part == "test" else self.train)
            if self.task == "regression":
                name = f"{title} RMSE"
                facts[name] = f"{scores['rmse']:.6g} on {counted(count, 'point')}"
                facts[name] += f", R² {scores['r2']:.4f}" if math.isfinite(scores["r2"]) else ""
            else:
                name = f"{title} {'outside' if self.task == 'novelty' else 'errors'}"
                facts[name] = f"{scores['errors']:,} of {count:,} ({scores['errors'] / count:.1%})"
            if part == "cv":
                facts[name] += ", leave-one-out" if self.folds == count else f", {self.folds} folds"
        return facts | {"Test AUC": f"{self.auc:.5f}" if math.isfinite(self.auc) else ""}

    def _fit_facts(self) -> dict[str, str]:
        if len(self.predictor.machines) > 1:
            return {"Worst gap": f"{self.predictor.gap:.1e}"}
        fit = self.predictor.machines[0].fit
        weights = [f"{weight:.6g}" for weight in _weights(fit) or () if weight is not None]
        has_margin = self.task == "classes" and _margin(fit) is not None
        facts = {
            "Weights": listed(weights, _MAX_LISTED),
            "Intercept": f"{fit.intercept:.6g}",
            "Margin": f"{fit.margin:.6g}" if has_margin else "",
            "Dual objective": f"{fit.dual:.7g}",
            "Duality gap": f"{fit.gap:.1e}",
        }
        # Where the kernel is not positive semi-definite there is no feature space to measure in.
        return facts if fit.kernel.convex else facts | {"Margin": "", "Duality gap": ""}

    def _matrix_lines(self) -> list[str]:
        if self.confusion is None or len(self.class_names) > _MAX_MATRIX_CLASSES:
            return []
        names = [printable(name, 20) for name in self.class_names]
        rows = [["", *names]]
        rows += [[name, *map(str, row)] for name, row in zip(names, self.confusion, strict=True)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.rjust, row, widths)) for row in rows)
        heading = f"{'Test confusion':<{_NAME_WIDTH}}true classes down, predicted across"
        return [heading, *(" " * _NAME_WIDTH + line for line in lines)]

    def _by_class(self, rows: Ints) -> list[int] | None:
        if self.task != "classes":
            return None
        labels = self.train.target[rows].astype(np.int64)
        return [int(count) for count in np.bincount(labels, minlength=len(self.class_names))]

    def _sides(self, machine: Machine) -> list[str | None]:
        negative = None if machine.negative is None else self.class_names[machine.negative]
        return [negative, self.class_names[machine.positive]]


def _margin(fit: Fit) -> float | None:
    return None if fit.flat else _finite(fit.margin)


def _weights(fit: Fit) -> list[float | None] | None:
    if isinstance(fit.kernel, Linear) and fit.weights is not None:
        return [_finite(weight) for weight in fit.weights]
    return None


def _finite(value: float) -> float | None:
    """JSON has no infinity or NaN. A count stays an int."""
    if not math.isfinite(value):
        return None
    return value if isinstance(value, int) else float(value)
