"""Cross-validation: what fits that never saw a row predict for it. Each scales its own rows."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import InputError
from svm_core.model import sampling
from svm_core.model.fit import FREE, Outcome
from svm_core.model.formulations import CSVC, SVR
from svm_core.model.predictor import Predictor, Spec, train_steps
from svm_core.model.training import TOLERANCE


@dataclass(frozen=True, eq=False)
class Validated:
    """For each row, what a fit that never saw it predicts."""

    predicted: Ints | Floats
    converged: bool  # every one of those fits


def cross_validate(
    spec: Spec,
    X: Floats,
    target: Ints | Floats,
    folds: int,
    *,
    sample_weight: Floats | None = None,
    seed: int = 0,
    tol: float = TOLERANCE,
) -> Validated:
    steps = cross_validate_steps(
        spec, X, target, folds, sample_weight=sample_weight, seed=seed, tol=tol
    )
    while True:
        try:
            next(steps)
        except StopIteration as finished:
            validated: Validated = finished.value
            return validated


def cross_validate_steps(
    spec: Spec,
    X: Floats,
    target: Ints | Floats,
    folds: int,
    *,
    sample_weight: Floats | None = None,
    seed: int = 0,
    tol: float = TOLERANCE,
) -> Generator[float, None, Validated]:
    """Yields the share done after each slice of work. As many folds as rows is leave-one-out."""
    if not 2 <= folds <= len(X):
        raise InputError(f"{len(X):,} rows make from 2 to {len(X):,} folds, not {folds:,}.")
    sample = Sample(X, target, np.ones(len(X)) if sample_weight is None else sample_weight)
    dealt = sampling.folds(np.zeros(len(X)) if spec.task == "novelty" else target, folds, seed)
    predicted = np.zeros(len(X), dtype=float if spec.task == "regression" else np.int64)
    wanted, whole, converged = np.arange(folds), None, True
    if folds == len(X):
        for whole in train_steps(spec, X, target, sample_weight=sample_weight, tol=tol):  # noqa: B007
            yield 0.0
        assert whole is not None
        predicted[:], wanted = whole.predicted, dealt[rows_that_matter(whole)]
    for done, fold in enumerate(wanted):
        held = dealt == fold
        rest = sample[~held]
        if (only := lone_class(spec, rest)) is not None:
            predicted[held] = only
            continue
        for predictor in rest.train_steps(spec, start=whole, tol=tol):  # noqa: B007
            yield done / len(wanted)
        predicted[held] = predictor.predict(X[held])
        converged &= predictor.converged
    return Validated(predicted, converged)


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows to train or test on, in the data's own units."""

    X: Floats
    target: Ints | Floats
    weights: Floats

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, rows: Ints | Bools) -> "Sample":
        return Sample(self.X[rows], self.target[rows], self.weights[rows])

    def train_steps(
        self, spec: Spec, *, start: Predictor | None, tol: float, budget: int | None = None
    ) -> Iterator[Predictor]:
        weights = None if np.all(self.weights == 1) else self.weights
        return train_steps(
            spec, self.X, self.target, sample_weight=weights, start=start, tol=tol, budget=budget
        )


def lone_class(spec: Spec, sample: Sample) -> int | None:
    """The only class left to predict, if a fold has taken the others."""
    if spec.task != "classes":
        return None
    classes = spec.classes(sample.target.astype(np.int64), sample.weights)
    return int(classes[0]) if len(classes) == 1 else None


def rows_that_matter(whole: Predictor) -> Ints:
    """The rows whose leaving out may change the fit.

    Without an idle point the optimum stays, provided that the others' problem does too, and that
    free support vectors pin b. Scaling, balanced weights and ν all count the rows.
    """
    spec = whole.spec
    stays = (
        isinstance(spec.formulation, CSVC | SVR)
        and not spec.standardize
        and spec.class_weight != "balanced"
        and whole.outcome is Outcome.SOLVED
        and all(FREE in machine.fit.status for machine in whole.machines)
    )
    return whole.support if stays else np.arange(len(whole.X))
