"""Cross-validation: what fits that never saw a row predict for it.

The page, the command, the search and the learning curve all go through ``Validator``. Each fit is
trained from its own rows alone, so it learns its scaling, γ and class weights afresh.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.model import sampling
from svm_core.model.fit import FREE, IDLE
from svm_core.model.formulations import InfeasibleNu
from svm_core.model.machines import divide
from svm_core.model.predictor import KernelCache, Predictor, train_steps
from svm_core.model.spec import Spec
from svm_core.model.steps import finish
from svm_core.model.tasks import Target, Task

FOLDS = 5
MAX_REPEATS = 100
WORK_PER_ROW = 400_000  # in the solver's units


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows to train or test on, in the data's own units."""

    X: Floats
    target: Target
    weights: Floats

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, rows: Ints | Bools) -> "Sample":
        return Sample(self.X[rows], self.target[rows], self.weights[rows])

    def train_steps(self, spec: Spec) -> Generator[Predictor, None, Predictor]:
        weights = None if np.all(self.weights == 1) else self.weights
        return train_steps(spec, self.X, self.target, sample_weight=weights)


@dataclass(frozen=True, eq=False)
class Split:
    """A sample, and the rows of it that a fit does not see."""

    sample: Sample
    held: Ints

    @classmethod
    def of(cls, training: Sample, test: Sample) -> "Split":
        parts = zip(vars(training).values(), vars(test).values(), strict=True)
        sample = Sample(*map(np.concatenate, parts))
        return cls(sample, np.arange(len(training), len(sample)))

    @cached_property
    def weights(self) -> Floats:
        """Held rows stay in at weight 0, so that all splits ask for the same kernel values."""
        weights = self.sample.weights.copy()
        weights[self.held] = 0.0
        return weights

    @property
    def seen(self) -> Ints:
        return np.delete(np.arange(len(self.sample)), self.held)


class Splits(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Split: ...


class Folds:
    """A split for each fold of each repeat. As many folds as rows is leave-one-out."""

    def __init__(
        self, spec: Spec, sample: Sample, count: int = FOLDS, repeats: int = 1, seed: int = 0
    ) -> None:
        self.sample = sample if sample.weights.all() else sample[sample.weights > 0]
        rows = len(self.sample)
        if not 2 <= count <= rows:
            raise InputError(f"{rows:,} rows make from 2 to {rows:,} folds, not {count:,}.")
        if not 1 <= repeats <= MAX_REPEATS:
            raise InputError(f"There may be from 1 to {MAX_REPEATS} repeats, not {repeats:,}.")
        self.count, self.leave_one_out = count, count == rows
        self.repeats = 1 if self.leave_one_out else repeats  # every deal would be the same
        target = self.sample.target
        self.dealt = [_deal(spec.task, target, count, seed + each) for each in range(self.repeats)]

    def __len__(self) -> int:
        return self.count * self.repeats

    def __getitem__(self, index: int) -> Split:
        repeat, fold = divmod(index, self.count)
        return Split(self.sample, np.flatnonzero(self.dealt[repeat] == fold))

    @property
    def sizes(self) -> Ints:
        return np.concatenate([np.bincount(dealt) for dealt in self.dealt])


def _deal(task: Task, target: Target, count: int, seed: int) -> Ints:
    order = task.fold_order(target)
    if task.has_target and seed:
        # A target's order leaves nothing to chance, so other seeds shuffle each round of the deal.
        order = np.argsort(np.argsort(order, kind="stable")) // count
    return sampling.folds(order, count, seed)


def usual_folds(spec: Spec, sample: Sample) -> int:
    """Five, or fewer if that puts every class into each fold."""
    rarest = rarest_class(spec, sample)
    return min(FOLDS, rarest if rarest > 1 else int(np.count_nonzero(sample.weights)))


def rarest_class(spec: Spec, sample: Sample) -> int:
    """How many rows it has. Without classes, all the rows are one."""
    strata = spec.task.strata(sample.target[sample.weights > 0])
    return int(np.unique(strata, return_counts=True)[1].min(initial=len(strata)))


# A class index, if the split has left only that class. The error, if the fit is refused.
Fitted = Predictor | int | InputError


@dataclass(frozen=True, eq=False)
class Trial:
    """One spec, fitted on one split."""

    spec_index: int
    split_index: int
    split: Split
    fitted: Fitted

    @property
    def converged(self) -> bool:
        fitted = self.fitted
        return fitted.converged if isinstance(fitted, Predictor) else isinstance(fitted, int)

    def predict(self, rows: Ints) -> Generator[None, None, tuple[Target, Floats | None]]:
        """The predictions and, if there was a fit, its decisions. Yields between slices of work."""
        fitted = self.fitted
        if isinstance(fitted, InputError):
            raise fitted
        if isinstance(fitted, int):
            return np.full(len(rows), fitted), None
        # A lone machine holds its f at every row already.
        size = fitted.rule.expansion.rows_per_slice if len(fitted.machines) > 1 else len(rows)
        parts = []
        for first in range(0, len(rows), size):
            if first:
                yield None
            parts.append(fitted.decisions_at(rows[first : first + size]))
        decisions = np.concatenate(parts)
        return fitted.tally(decisions)[0], decisions


class Validator:
    """Fits specs to splits, with the kernel values that they have in common worked out once.

    Unless it is ``patient``, a fit gets far less work than a lone one would, so that a hopeless
    corner of a grid does not hold up the rest.
    """

    def __init__(self, splits: Splits, *, patient: bool) -> None:
        self.splits, self._patient, self._shared = splits, patient, KernelCache()
        self.leaves_one_out = isinstance(splits, Folds) and splits.leave_one_out

    def trials(self, specs: Sequence[Spec], indices: Sequence[int]) -> Iterator[Trial | None]:
        """Each spec on each split of these indices, and None after each slice of a long fit.

        A fit starts from that of the spec before, so neighbours should differ little.
        """
        if self.leaves_one_out:
            yield from self._leaving_one_out(specs, indices)
            return
        for index in indices:
            split, fitted = self.splits[index], None
            for number, spec in enumerate(specs):
                fitted = yield from self._fit(spec, split, fitted)
                yield Trial(number, index, split, fitted)

    def _leaving_one_out(
        self, specs: Sequence[Spec], indices: Sequence[int]
    ) -> Iterator[Trial | None]:
        """Each fit starts from that of all the rows, which for most rows is the answer already."""
        all_rows, whole = Split(self.splits[0].sample, np.zeros(0, np.int64)), None
        for number, spec in enumerate(specs):
            whole = yield from self._fit(spec, all_rows, whole)
            idle = _idle_rows(whole)
            for index in indices:
                split, fitted = self.splits[index], whole
                if split.held[0] not in idle:
                    fitted = yield from self._fit(spec, split, whole)
                yield Trial(number, index, split, fitted)

    def _fit(self, spec: Spec, split: Split, start: Fitted | None) -> Generator[None, None, Fitted]:
        X, target = split.sample.X, split.sample.target
        if spec.task.has_classes:
            classes = spec.classes(target.astype(np.int64), split.weights)
            if len(classes) == 1:
                return int(classes[0])
        steps = train_steps(
            spec,
            X,
            target,
            sample_weight=split.weights,
            start=start if isinstance(start, Predictor) else None,
            budget=None if self._patient else _brief_budget(*X.shape),
            shared=self._shared,
        )
        try:
            for predictor in steps:
                if predictor.running:
                    yield None
        except InputError as error:
            return error
        return predictor


def _brief_budget(rows: int, features: int) -> int:
    return WORK_PER_ROW * max(200, rows, rows**2 // 5000) * max(1, features // 25)


def _idle_rows(whole: Fitted) -> set[int]:
    """The rows without which the optimum stays. Only free support vectors hold b in place."""
    if (
        isinstance(whole, Predictor)
        and whole.spec.ignores_idle_rows
        and whole.certified
        and all(FREE in machine.fit.status for machine in whole.machines)
    ):
        return set(np.flatnonzero(whole.status == IDLE).tolist())
    return set()


@dataclass(frozen=True, eq=False)
class Validated:
    """Each row's target, and what a fit that never saw it predicts: once for each repeat."""

    target: Target
    predicted: Target
    converged: bool  # every one of those fits


def cross_validate(spec: Spec, folds: Folds) -> Generator[float, None, Validated]:
    """Yields the share done after each slice of work."""
    _check_nu(spec, folds)
    rows = len(folds.sample)
    predicted = np.zeros((folds.repeats, rows), float if spec.task.has_target else np.int64)
    done, converged = 0, True
    for trial in Validator(folds, patient=True).trials([spec], range(len(folds))):
        if trial:
            held = trial.split.held
            predicted[trial.split_index // folds.count, held] = finish(trial.predict(held))[0]
            done, converged = done + 1, converged and trial.converged
        yield done / len(folds)
    target = cast(Target, np.tile(folds.sample.target, folds.repeats))
    return Validated(target, predicted.ravel(), converged)


def _check_nu(spec: Spec, folds: Folds) -> None:
    """Go by the most lopsided fold, so that the ν which a refusal names suits them all."""
    refusals, sample = [], folds.sample
    for index in range(len(folds) if "nu" in spec.parameters else 0):
        try:
            divide(spec, sample.X[:, :0], sample.target, folds[index].weights)
        except InfeasibleNu as refusal:
            refusals.append(refusal)
        except InputError:  # one class is left, which needs no fit
            pass
    if refusals:
        raise min(refusals, key=lambda refusal: refusal.largest)
