"""A search over settings: each is scored by cross-validation, and on training and test points.

It fills in a ledger of losses: NaN until a fit has run, and infinite if it did not converge. It
skips what is filled in, so it can be stopped and resumed.
"""

import hashlib
import math
from collections.abc import Generator, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from svm_core.analysis.evaluation.validation import Sample, lone_class, rows_that_matter
from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model import metrics, sampling
from svm_core.model.kernels import RBF
from svm_core.model.predictor import Predictor, Spec

FOLDS = 5
MAX_FOLDED = 600  # points that cross-validation takes
TOLERANCE = 1e-6
NEARLY_AS_GOOD = 0.1  # of the least loss
WORK_PER_POINT = 400_000  # each fit's budget, in the solver's units
PRICES = tuple(10.0**power for power in range(-3, 6))  # for labels, or a target of unit spread
NUS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
BANDWIDTHS = (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20)  # for data of about unit spread
# The losses of each task, in the ledger's order. "auc" is kept as 1 − AUC.
SCORES = {"classes": ("error", "balanced", "auc"), "regression": ("rmse",), "novelty": ("outside",)}
TRAINING, TEST = -2, -1  # the ledger's slots after the folds', both filled by the fit of all rows


def in_units_of(data: Floats, values: Sequence[float]) -> tuple[float, ...]:
    """The values, moved by whole powers of ten to the spread of the data's widest column."""
    spread = max(float(np.max(data.std(axis=0))), 1e-50)
    decades = round(math.log10(spread)) if np.ptp(data, axis=0).any() else 0
    return tuple(float(f"{value:f}e{decades}") for value in values)


def fold_count(spec: Spec, target: Ints | Floats) -> int:
    """As many as leave each class in every fold. Fewer than two will not do."""
    if spec.task != "classes":
        return min(FOLDS, len(target))
    sizes = np.bincount(target.astype(np.int64))
    sizes = sizes[sizes > 0]
    return int(min(FOLDS, sizes.min())) if len(sizes) > 1 else 0


def losses(predictor: Predictor, sample: Sample) -> list[float]:
    """In the order of SCORES."""
    with np.errstate(all="ignore"):  # a polynomial may overflow away from its points
        decisions = predictor.decisions(sample.X)
        predicted = predictor.tally(decisions)[0]
        if predictor.spec.task == "regression":
            return [metrics.rmse(sample.target.astype(float), predicted)]
        if predictor.spec.task == "novelty":
            return [float(np.mean(predicted < 0))]
        truth = sample.target.astype(np.int64)
        counts = metrics.confusion(truth, predicted, max(truth.max(), predictor.classes[-1]) + 1)
        area = metrics.mean_auc(truth, predictor.rank(decisions), predictor.classes)
    return [float(np.mean(predicted != truth)), metrics.balanced_error(counts), 1 - area]


def train_within_budget(
    spec: Spec, sample: Sample, start: Predictor | None = None
) -> Generator[None, None, Predictor | None]:
    """Yields after each slice of work. None if it does not converge, or if ν is infeasible."""
    budget = WORK_PER_POINT * max(len(sample), 200)
    try:
        for predictor in sample.train_steps(spec, start=start, tol=TOLERANCE, budget=budget):  # noqa: B007
            yield None
    except InputError:
        return None
    return predictor if predictor.converged else None


@lru_cache(maxsize=256)
def _ledger(job: Hashable, shape: tuple[int, ...]) -> Floats:
    """A memo. Its entries depend on nothing but ``job``, so all who ask for it may share it."""
    return np.full(shape, np.nan)


def _digest(*samples: Sample) -> bytes:
    digest = hashlib.sha256()
    for sample in samples:
        digest.update(repr(sample.X.shape).encode())
        for array in (sample.X, sample.target, sample.weights):
            digest.update(array.tobytes())
    return digest.digest()


class Search:
    """A column for each value of C or ν, and a row for each σ (one, None, if it has none).

    ``folded`` asks for cross-validation, and ``whole`` for the fit that adopting a cell gives.
    """

    def __init__(
        self,
        spec: Spec,
        training: Sample,
        test: Sample,
        *,
        prices: Sequence[float],
        sigmas: Sequence[float] | None,
        folded: bool = True,
        whole: bool = False,
    ) -> None:
        self.task, self.training, self.test = spec.task, training, test
        self.prices, self.sigmas = prices, sigmas
        changes: list[dict[str, Any]] = [{price_name(spec): price} for price in prices]
        self.specs = tuple(
            tuple(
                replace(spec, kernel=kernel, formulation=replace(spec.formulation, **change))
                for change in changes
            )
            for kernel in ([spec.kernel] if sigmas is None else map(RBF, sigmas))
        )
        self.folds = fold_count(spec, training.target)
        self.sample = _stand_in(spec, training)
        self.dealt = sampling.folds(_strata(spec, self.sample), self.folds)
        self.slots = [*(range(self.folds) if folded else ()), *((TRAINING,) if whole else ())]
        shape = (len(self.specs), len(prices), self.folds + 2, len(SCORES[spec.task]))
        self.ledger = _ledger((_digest(training, test), self.specs), shape)

    def waiting(self, ledger: Floats) -> Ints:
        """The row, the column and the place in ``slots`` of each fit that has yet to run."""
        return np.argwhere(np.isnan(ledger[:, :, self.slots, 0]))

    @property
    def fits(self) -> int:
        return len(self.specs) * len(self.prices) * len(self.slots)

    def run(self) -> Iterator[None]:
        starts: dict[int, Predictor | None] = {}  # each slot's fit in the cell before
        for row, column, place in self.waiting(self.ledger).tolist():
            slot = self.slots[place]
            if slot == TRAINING:
                seen, scored = self.training, {TEST: self.test, TRAINING: self.training}
            else:
                held = self.dealt == slot
                seen, scored = self.sample[~held], {slot: self.sample[held]}
            start = starts.get(slot) if column or len(self.prices) == 1 else None
            starts[slot] = fitted = yield from train_within_budget(
                self.specs[row][column], seen, start
            )
            for entry, sample in scored.items():
                if len(sample):
                    self.ledger[row, column, entry] = losses(fitted, sample) if fitted else np.inf

    def table(self, ledger: Floats, score: str, slot: int | None = None) -> Floats:
        """Each cell's loss in a copy of the ledger: in one slot, or else over the folds."""
        entries = ledger[..., SCORES[self.task].index(score)]
        if slot is not None:
            return entries[..., slot]
        sizes = np.bincount(self.dealt)
        return np.asarray((entries[..., : self.folds] * sizes).sum(axis=-1) / sizes.sum())


def price_name(spec: Spec) -> str:
    """The parameter that trades the margin against violations."""
    return "C" if "C" in spec.formulation.parameters() else "nu"


def _strata(spec: Spec, sample: Sample) -> Floats | Ints:
    return np.zeros(len(sample)) if spec.task == "novelty" else sample.target


def _stand_in(spec: Spec, training: Sample) -> Sample:
    """At most MAX_FOLDED rows, weighted so that each class weighs what it does in the whole.

    Unweighted, the same C would buy less, and an even sample would hide that at a small C the
    slightly larger class takes everything.
    """
    if len(training) <= MAX_FOLDED:
        return training
    groups = training.target.astype(np.int64) if spec.task == "classes" else None
    everyone = np.zeros(len(training), dtype=np.int64)
    rows = sampling.stratified_sample(everyone if groups is None else groups, MAX_FOLDED, FOLDS)
    if groups is None or spec.class_weight == "balanced":
        groups = everyone
    sample = training[rows]
    whole, part = np.bincount(groups, training.weights), np.bincount(groups[rows], sample.weights)
    return replace(sample, weights=sample.weights * whole[groups[rows]] / part[groups[rows]])


def best_cell(table: Floats) -> tuple[int, int] | None:
    """Of the cells with the least loss, the one furthest from a worse cell or the grid's edge.

    If that leaves several, it is the nearest to the middle of all that are nearly as good.
    """
    known = np.isfinite(table)
    if not known.any():
        return None
    least = table[known].min()
    tied = known & (table <= least + 1e-9 * abs(least) + 1e-12)
    rim = np.minimum(np.array(table.shape) - 1, 1)  # a curve has no edge above or below
    outside = np.argwhere(~np.pad(tied, np.column_stack([rim, rim]))) - rim
    cells = np.argwhere(tied)
    depth = np.linalg.norm(cells[:, None] - outside, axis=2).min(axis=1, initial=math.inf)
    good = np.argwhere(tied | (table <= least * (1 + NEARLY_AS_GOOD)))
    off_centre = np.linalg.norm(cells - good.mean(axis=0), axis=1)
    row, column = cells[np.lexsort([off_centre, -depth])[0]].tolist()
    return row, column


class LeaveOneOut:
    """A ledger of how each row that matters is missed when left out: 0 or 1, or by how much."""

    def __init__(self, whole: Predictor, training: Sample) -> None:
        self.whole, self.training = whole, training
        self.rows = np.intersect1d(rows_that_matter(whole), np.flatnonzero(training.weights))
        self.ledger = _ledger((_digest(training), whole.spec, self.rows.tobytes()), self.rows.shape)

    def run(self) -> Iterator[None]:
        spec, everyone = self.whole.spec, np.arange(len(self.training))
        for slot in np.flatnonzero(np.isnan(self.ledger)):
            held = everyone == self.rows[slot]
            rest = self.training[~held]
            if lone_class(spec, rest) is not None:  # the other class is all that it can predict
                self.ledger[slot] = 1
                continue
            fitted = yield from train_within_budget(spec, rest, self.whole)
            self.ledger[slot] = losses(fitted, self.training[held])[0] if fitted else np.inf

    def loss(self, ledger: Floats) -> float:
        """The share that is missed, or the RMSE, from a copy of the ledger."""
        counted = self.training.weights > 0
        if self.whole.spec.task != "regression":
            return float(ledger.sum() / counted.sum())
        misses = np.abs(self.whole.predicted - self.training.target)
        misses[self.rows] = ledger
        return math.sqrt(np.mean(misses[counted] ** 2))
