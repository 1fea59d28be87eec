"""What `svm-lab fit` found, as JSON and as text."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_core.analysis.evaluation.validation import Sample, Validated
from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.cli.problem import Problem
from svm_core.model import metrics
from svm_core.model.fit import BOUND, Fit
from svm_core.model.formulations import Ability
from svm_core.model.kernels import KERNELS, RBF, Linear, Mapped
from svm_core.model.outcomes import Cure
from svm_core.model.predictor import Machine, Predictor
from svm_core.model.spec import MULTI_CLASS
from svm_core.model.tasks import Score, Task
from svm_core.tables import FileData
from svm_core.tables.text import counted, listed, printable, quoted

_MAX_LISTED = 50
_MAX_MATRIX_CLASSES = 20  # A wider confusion matrix is of no use on a terminal.
_NAME_WIDTH = 18


@dataclass(frozen=True, eq=False)
class Report:
    problem: Problem
    predictor: Predictor
    folds: int | None
    validated: Validated | None

    @property
    def data(self) -> FileData:
        return self.problem.data

    @property
    def train(self) -> Sample:
        return self.problem.train

    @property
    def test(self) -> Sample:
        return self.problem.test

    @property
    def task(self) -> Task:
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
        if not self.task.has_classes or not len(self.test):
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
            faults.append("w = 0" if len(predictor.machines) == 1 else "a classifier has w = 0")
        if self.task.has_classes and np.ptp(predictor.predicted) == 0:
            name = self.class_names[int(predictor.predicted[0])]
            faults.append(f"it predicts {quoted(name)} at every training row")
        return " and ".join(faults)

    @property
    def message(self) -> str:
        tried = [Cure.STANDARDIZE] if self.predictor.spec.scaler else []
        outcome = self.predictor.message_without(*tried)
        return f"{outcome} But the fit is useless: {self._fault}." if self._fault else outcome

    @cached_property
    def scores(self) -> dict[str, Score]:
        """For each of "train", "test" and "cv" that there is."""
        scores = {"train": self.task.score(self.train.target, self.predictor.predicted)}
        if len(self.test):
            scores["test"] = self.task.score(self.test.target, self.test_predicted)
        if self.validated:
            scores["cv"] = self.task.score(self.validated.target, self.validated.predicted)
        return scores

    def warnings(self) -> list[str]:
        """What a reader of the JSON alone should not miss."""
        verdict = "" if self.predictor.certified and not self._fault else self.message
        return [line for line in (self.data.left_out_summary, *self._notes(), verdict) if line]

    def as_json(self) -> dict[str, Any]:
        data, predictor, scores = self.data, self.predictor, self.scores
        machines, test_file = predictor.machines, self.problem.test_file
        figures = {part: score.figures for part, score in scores.items()}

        def by_machine(value: Callable[[Fit], Any]) -> Any:
            values = [value(machine.fit) for machine in machines]
            return values if len(values) > 1 else values[0]

        return {
            "model": predictor.spec.formulation.name,
            "parameters": {name: _finite(value) for name, value in self._parameters.items()},
            "n_points": len(self.train),
            "n_support": len(predictor.support),
            "n_bound": int((predictor.status == BOUND).sum()),
            "n_support_by_class": self._by_class(predictor.support),
            "n_test": len(self.test),
            **{
                f"{part}_{score}": _finite(figures.get(part, {}).get(score, math.nan))
                for score in ("errors", "rmse", "r2")
                for part in ("train", "test", "cv")
            },
            "cv_converged": bool(self.validated.converged) if self.validated else None,
            "confusion": None if self.confusion is None else self.confusion.tolist(),
            "auc": _finite(self.auc),
            "machines": [*map(self._sides, machines)] if self.task.has_classes else None,
            "intercept": by_machine(lambda fit: _finite(fit.intercept)),
            "coef": by_machine(_weights)
            if isinstance(predictor.spec.kernel, Linear | Mapped)
            else None,
            "margin": by_machine(_margin),
            "dual": by_machine(lambda fit: _finite(fit.dual)),
            "gap": _finite(predictor.gap),
            "converged": predictor.converged,
            "n_iter": int(sum(machine.fit.iterations for machine in machines)),
            "message": self.message,
            "standardized": predictor.spec.standardize,
            "sheet": data.choice.sheet,
            "features": self.problem.coding.names,
            "label": data.label_name,
            "classes": self.class_names or None,
            "unused_columns": [name for name, _ in data.left_out],
            "skipped_rows": data.skipped_rows,
            "skipped_test_rows": test_file.skipped_rows if test_file else (),
            "notes": self._notes(),
        }

    def as_text(self) -> str:
        facts = self._data_facts() | self._model_facts() | self._score_facts() | self._fit_facts()
        lines = [f"{name + ' ':<{_NAME_WIDTH}}{value}" for name, value in facts.items() if value]
        return "\n".join([*lines, *self._matrix_lines(), *self._notes(), self.message])

    def _notes(self) -> list[str]:
        notes = list(self.problem.notes)
        if self.validated and not self.validated.converged:
            notes.append("Some of the folds' fits stopped early, so their score is not certified.")
        return notes

    def _data_facts(self) -> dict[str, str]:
        data, scaler = self.data, self.predictor.spec.scaler
        columns = zip(data.feature_names, self.problem.coding.seen, strict=True)
        names = [f"{name} ({len(levels)} levels)" if levels else name for name, levels in columns]
        role = "Label" if data.choice.positive else self.task.label_role
        facts = {
            "Sheet": printable(str(data.choice.sheet or "")),
            "Features": listed(names, _MAX_LISTED) + (f"; {scaler.adjective}" if scaler else ""),
            role: printable(data.label_name or ""),
            "Not used": listed([f"{name} ({why})" for name, why in data.left_out]),
            "Gaps": self._filled_gaps(),
        }
        sizes = self._by_class(np.arange(len(self.train))) or []
        classes = [
            f"{printable(name, 40)} ({counted(size, 'point')})"
            for name, size in zip(self.class_names, sizes, strict=False)
        ]
        if len(classes) == 2:
            return facts | {"Positive": classes[1], "Negative": classes[0]}
        return facts | {"Classes": listed(classes) or listed(self.class_names)}

    def _filled_gaps(self) -> str:
        if not self.predictor.spec.fill_gaps:
            return ""
        counts = np.isnan(self.train.X).sum(axis=0) + np.isnan(self.test.X).sum(axis=0)
        columns = zip(self.problem.coding.names, counts, strict=True)
        gaps = listed([f"{count:,} in {name}" for name, count in columns if count])
        return gaps and f"{gaps}; filled with the training mean"

    @cached_property
    def _parameters(self) -> dict[str, float]:
        """As they were used, with γ beside the RBF kernel's σ."""
        spec = self.predictor.spec
        values = spec.parameters
        return values | (
            {"gamma": 0.5 / values["sigma"] ** 2} if isinstance(spec.kernel, RBF) else {}
        )

    def _model_facts(self) -> dict[str, str]:
        spec, machines = self.predictor.spec, self.predictor.machines
        model, kernel = spec.formulation, spec.kernel
        own = [f"{name} = {getattr(model, name):g}" for name in model.parameters()]
        others = [
            f"{n} = {v:g}" for n, v in self._parameters.items() if n not in model.parameters()
        ]
        name = kernel.name if type(kernel) in KERNELS.values() else printable(kernel.formula, 200)
        facts = {
            "Model": ", ".join([model.title, *own]),
            "Kernel": ", ".join([name, *others]) + (" (from the data)" if spec.gamma_rule else ""),
        }
        if len(machines) > 1:
            way = MULTI_CLASS[spec.multi_class].lower()
            facts["Model"] += f", {way}: {len(machines):,} classifiers"
        elif model.can(Ability.MARGINS) and "C" not in model.parameters():
            facts["Equivalent C"] = f"{machines[0].fit.C:.6g}"
        if isinstance(spec.class_weight, tuple):
            pairs = zip(self.class_names, spec.class_weight, strict=True)
            facts["Class weights"] = listed([f"{name} = {weight:g}" for name, weight in pairs])
        elif spec.class_weight:
            facts["Class weights"] = spec.class_weight
        if (self.train.weights != 1).any():
            column = self.data.selection.weight
            named = "from the file" if column is None else self.data.table.column_name(column)
            facts["Row weights"] = printable(named)
        n_bound = (self.predictor.status == BOUND).sum()
        facts["Support vectors"] = f"{len(self.predictor.support):,} ({n_bound:,} at the bound)"
        if len(machines) > 1:
            facts["  in each class"] = listed(self._by_class(self.predictor.support) or [])
        return facts

    def _score_facts(self) -> dict[str, str]:
        facts = {}
        for part, score in self.scores.items():
            title = {"train": "Training", "test": "Test", "cv": "CV"}[part]
            (name, first), *others = score.facts(lambda value: f"{value:.6g}")
            texts = [f"{first} on {counted(score.rows, 'point')}", *map(" ".join, others)]
            if part == "cv":
                texts.append("leave-one-out" if self.folds == score.rows else f"{self.folds} folds")
            facts[f"{title} {name}"] = ", ".join(texts)
        return facts | {"Test AUC": f"{self.auc:.5f}" if math.isfinite(self.auc) else ""}

    def _fit_facts(self) -> dict[str, str]:
        if len(self.predictor.machines) > 1:
            return {"Worst gap": f"{self.predictor.gap:.1e}"}
        fit = self.predictor.machines[0].fit
        weights = [f"{weight:.6g}" for weight in _weights(fit) or () if weight is not None]
        if weights and self.problem.coding.indicators and isinstance(fit.kernel, Linear):
            weights = [
                f"{w} ({n})" for w, n in zip(weights, self.problem.coding.names, strict=False)
            ]
        finds_tube = self.task.has_target and "epsilon" not in self._parameters
        has_margin = self.task.has_classes and _margin(fit) is not None
        facts = {
            "Coefficients": listed(weights, _MAX_LISTED),
            "Epsilon found": f"{fit.epsilon:.6g}" if finds_tube else "",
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
        heading = f"{'Test confusion':<{_NAME_WIDTH}}actual classes down, predicted across"
        return [heading, *(" " * _NAME_WIDTH + line for line in lines)]

    def _by_class(self, rows: Ints) -> list[int] | None:
        if not self.task.has_classes:
            return None
        labels = self.train.target[rows].astype(np.int64)
        return [int(count) for count in np.bincount(labels, minlength=len(self.class_names))]

    def _sides(self, machine: Machine) -> list[str | None]:
        negative = None if machine.negative is None else self.class_names[machine.negative]
        return [negative, self.class_names[machine.positive]]


def _margin(fit: Fit) -> float | None:
    return None if fit.flat else _finite(fit.margin)


def _weights(fit: Fit) -> list[float | None] | None:
    if isinstance(fit.kernel, Linear | Mapped) and fit.weights is not None:
        return [_finite(weight) for weight in fit.weights]
    return None


def _finite(value: float) -> float | None:
    """JSON has no infinity or NaN. A count stays an int."""
    if not math.isfinite(value):
        return None
    return value if isinstance(value, int) else float(value)
