"""Errors on points that a fit has not seen: cross-validation, a held-out set, leave-one-out.

The long jobs fill in a ledger, an array with one count of errors for each fit: NaN until it has
run, and infinite if it did not converge. They skip what is filled in, so they can be resumed.
"""

from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import InputError
from svm_core.model import sampling, training
from svm_core.model.fit import FREE, Fit, Outcome, predict
from svm_core.model.formulations import CSVC, SVR
from svm_core.model.kernels import RBF, Kernel
from svm_core.model.predictor import Predictor, Spec, train_steps
from svm_core.model.sampling import stable_order
from svm_core.model.scaling import Scaling
from svm_core.model.training import solve_steps

FOLDS = 5
HELD_OUT_SHARE = 0.3
TOLERANCE = 1e-6
WORK_PER_POINT = 400_000  # each fit's budget, in the solver's units
PRICES = np.array([10.0**power for power in range(-3, 6)])
BANDWIDTHS = np.array([0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20])  # for data of about unit spread


def smaller_class(y: Floats) -> int:
    return int(min((y > 0).sum(), (y < 0).sum()))


def stratified_folds(y: Floats, count: int) -> Ints:
    """Each row's fold: one class is dealt out like cards, then the other."""
    order = stable_order(len(y))
    folds = np.empty(len(y), dtype=np.int64)
    folds[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y)) % count
    return folds


def stratified_split(y: Floats) -> Bools:
    """Which rows to hold out. A class of two or more has points on both sides."""
    order, held = stable_order(len(y)), np.zeros(len(y), dtype=bool)
    for sign in (1, -1):
        members = order[y[order] == sign]
        held[members[: round(HELD_OUT_SHARE * len(members))]] = True
    return held


@lru_cache(maxsize=256)
def _ledger(job: Hashable, shape: tuple[int, ...]) -> Floats:
    """A memo. Its entries depend on nothing but ``job``, so all who ask for it may share it."""
    return np.full(shape, np.nan)


@dataclass(frozen=True, eq=False)
class Model:
    """A fit, and the scaling that it learnt from its training points alone."""

    scaling: Scaling
    fit: Fit

    def predict(self, Z: Floats) -> Floats:
        with np.errstate(all="ignore"):  # a polynomial may overflow away from its points
            return predict(self.fit.decision(self.scaling.apply(Z)))


def train(
    X: Floats, y: Floats, kernel: Kernel, C: float, standardize: bool, start: Fit | None = None
) -> Generator[None, None, Model]:
    scaling = Scaling.of(X) if standardize else Scaling.identity(X.shape[1])
    budget = WORK_PER_POINT * max(len(y), 200)
    for fit in solve_steps(scaling.apply(X), y, kernel, C, start, TOLERANCE, budget):  # noqa: B007
        yield None
    return Model(scaling, fit)


def _errors(model: Model, X: Floats, y: Floats) -> float:
    return float((model.predict(X) != y).sum()) if model.fit.converged else np.inf


def confusion(y: Floats, predicted: Floats) -> Ints:
    """Counts, with a row for each true class and a column for each predicted: +1, then −1."""
    return np.bincount(2 * (y < 0) + (predicted < 0), minlength=4).reshape(2, 2)


def bandwidths(X: Floats) -> Floats:
    """The σ worth trying, moved by whole powers of ten to the data's spread."""
    spread = max(float(X.std(axis=0).max()), 1e-50)
    decades = round(float(np.log10(spread))) if np.ptp(X, axis=0).any() else 0
    return np.array([float(f"{sigma}e{decades}") for sigma in BANDWIDTHS])


class Search:
    """Cross-validation over PRICES, and over σ if the kernel is RBF. Needs two of each class."""

    def __init__(self, X: Floats, y: Floats, kernel: Kernel, standardize: bool) -> None:
        self.X, self.y, self.standardize = X, y, standardize
        self.sigmas = bandwidths(X) if isinstance(kernel, RBF) else None
        self.kernels = (kernel,) if self.sigmas is None else tuple(map(RBF, self.sigmas.tolist()))
        self.folds = min(FOLDS, smaller_class(y))
        job = (X.tobytes(), y.tobytes(), self.kernels, standardize)
        self.ledger = _ledger(job, (len(self.kernels), len(PRICES), self.folds))

    def run(self) -> Iterator[None]:
        folds = stratified_folds(self.y, self.folds)
        starts: dict[tuple[int, int], Fit] = {}  # each fold's fit at the last C
        for row, column, fold in np.argwhere(np.isnan(self.ledger)).tolist():
            held = folds == fold
            model = yield from train(
                self.X[~held], self.y[~held], self.kernels[row], PRICES[column],
                self.standardize, starts.get((row, fold)),
            )  # fmt: skip
            starts[row, fold] = model.fit
            self.ledger[row, column, fold] = _errors(model, self.X[held], self.y[held])

    def error_rates(self, ledger: Floats) -> Floats:
        """A row for each kernel and a column for each C, from a copy of the ledger."""
        return np.asarray(ledger.sum(axis=2) / len(self.y))


def best_cell(rates: Floats) -> tuple[int, int] | None:
    """Of the cells with the least error, the smoothest: the smallest C, then the widest σ."""
    known = np.isfinite(rates)
    if not known.any():
        return None
    tied = np.argwhere(rates == rates[known].min()).tolist()
    row, column = min(tied, key=lambda cell: (cell[1], -cell[0]))
    return row, column


class LeaveOneOut:
    """Only support vectors need a new fit: without any other point, f stays, and gets it right."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        job = (fit.X.tobytes(), fit.y.tobytes(), fit.kernel, fit.C, fit.support.tobytes())
        self.ledger = _ledger(job, fit.support.shape)

    def run(self) -> Iterator[None]:
        fit = self.fit
        for slot in np.flatnonzero(np.isnan(self.ledger)):
            held = np.arange(len(fit.y)) == fit.support[slot]
            if smaller_class(fit.y[~held]) == 0:  # the other class is all that is left to predict
                self.ledger[slot] = 1
                continue
            model = yield from train(fit.X[~held], fit.y[~held], fit.kernel, fit.C, False, fit)
            self.ledger[slot] = _errors(model, fit.X[held], fit.y[held])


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
    tol: float = training.TOLERANCE,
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
    tol: float = training.TOLERANCE,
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
