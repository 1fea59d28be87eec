"""A trained model of any kind: its scaling, and one machine or several.

The page, the command, cross-validation and the estimators all train through here.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.model import voting
from svm_core.model.fit import Fit, Outcome
from svm_core.model.scaling import Scaling
from svm_core.model.spec import Part, Spec
from svm_core.model.training import TOLERANCE, fit_steps, unstarted
from svm_core.solver.run import SLICE

__all__ = ["Machine", "Predictor", "Spec", "train", "train_steps"]

SETUP_WORK = 300_000  # what even the smallest fit costs, in the solver's units
MAX_DECISIONS = 4_000_000  # held at once while predicting: 100 classes have 4,950 for each row
OUTSIDE_INSIDE = np.array([-1, 1])


@dataclass(frozen=True, eq=False)
class Machine:
    """One SVM. Regression and one-class have a single one, with ``positive`` 0."""

    positive: int
    negative: int | None  # None: all the other classes
    rows: Ints  # of the predictor's X
    fit: Fit


@dataclass(frozen=True, eq=False)
class Predictor:
    """Predicts a class index, a number, or for one-class +1 inside and −1 outside."""

    spec: Spec
    scaling: Scaling
    X: Floats  # scaled
    target: Ints | Floats
    classes: Ints  # the indices that have weight; empty unless it classifies
    machines: tuple[Machine, ...]
    tol: float = TOLERANCE
    budget: int | None = None

    @cached_property
    def worst(self) -> Fit:
        """The fit that is furthest from solved, which speaks for the whole."""
        if len(self.machines) == 1:
            return self.machines[0].fit
        fits = (machine.fit for machine in self.machines)
        return max(fits, key=lambda fit: (_is_running(fit), not fit.converged, fit.gap))

    @property
    def converged(self) -> bool:
        return self.worst.converged

    @property
    def running(self) -> bool:
        return _is_running(self.worst)

    @property
    def outcome(self) -> Outcome:
        return self.worst.outcome

    @property
    def message(self) -> str:
        return self.worst.message

    @property
    def gap(self) -> float:
        return max(machine.fit.gap for machine in self.machines)

    @cached_property
    def status(self) -> Ints:
        """For each row: BOUND in any machine, else FREE in any, else IDLE."""
        if len(self.machines[0].rows) == len(self.X) and len(self.machines) == 1:
            return self.machines[0].fit.status
        status = np.zeros(len(self.X), dtype=np.int64)
        for machine in self.machines:
            status[machine.rows] = np.maximum(status[machine.rows], machine.fit.status)
        return status

    @cached_property
    def support(self) -> Ints:
        """The rows that are a support vector of any machine."""
        if len(self.machines) == 1:
            return self.machines[0].rows.take(self.machines[0].fit.support)
        return np.flatnonzero(self.status)

    @cached_property
    def predicted(self) -> Ints | Floats:
        """What it predicts for the training rows, from the values that the fits already hold."""
        if len(self.machines) == 1 and len(self.machines[0].rows) == len(self.X):
            return self._read(self.machines[0].fit.values)
        if all(len(machine.rows) == len(self.X) for machine in self.machines):
            return self.tally(np.column_stack([m.fit.values for m in self.machines]))[0]
        # One against one. A row that wins every vote in which its class stands needs no others.
        doubtful = ~np.isin(self.target, self.classes)
        for machine in self.machines:
            doubtful[machine.rows[machine.fit.misclassified]] = True
        predicted = self.target.copy()
        predicted[doubtful] = self._predict_scaled(self.X[doubtful])
        return predicted

    def decisions(self, Z: Floats) -> Floats:
        """(rows, machines): each machine's f. Here and below, Z is in the data's own units."""
        return self._decisions_scaled(self._scaled(Z))

    def scores(self, Z: Floats) -> Floats:
        """(rows, classes): higher is likelier. Two classes have −f and f."""
        return np.concatenate([self.rank(self.decisions(chunk)) for chunk in self._chunks(Z)])

    def predict(self, Z: Floats) -> Ints | Floats:
        return self._predict_scaled(self._scaled(Z))

    def rank(self, decisions: Floats) -> Floats:
        """The ``scores`` that these decisions give."""
        if len(self.machines) == 1:
            return np.column_stack([-decisions, decisions])
        if self.spec.multi_class == "ovr":
            return decisions
        return voting.vote_scores(decisions, len(self.classes))

    def tally(self, decisions: Floats) -> tuple[Ints | Floats, Bools]:
        """The predictions that these decisions give, and where classes tied for them."""
        if len(self.machines) > 1:
            by_vote = self.spec.multi_class == "ovo"
            scores = voting.votes(decisions, len(self.classes)) if by_vote else decisions
            winner, tied = voting.winners(scores)
            return self.classes[winner], tied
        return self._read(decisions[:, 0]), np.zeros(len(decisions), dtype=bool)

    def _read(self, values: Floats) -> Ints | Floats:
        """What a lone machine predicts. f = 0 is on the positive side."""
        if self.spec.task == "regression":
            return values
        sides = self.classes if self.spec.task == "classes" else OUTSIDE_INSIDE
        return sides.take(values >= 0)

    def _scaled(self, Z: Floats) -> Floats:
        return self.scaling.apply(Z) if self.spec.standardize else Z

    def _chunks(self, Z: Floats) -> list[Floats]:
        return np.array_split(Z, 1 + len(Z) * len(self.machines) // MAX_DECISIONS)

    def _decisions_scaled(self, Z: Floats) -> Floats:
        return np.array([machine.fit.decision(Z) for machine in self.machines]).T

    def _predict_scaled(self, Z: Floats) -> Ints | Floats:
        parts = [self.tally(self._decisions_scaled(chunk))[0] for chunk in self._chunks(Z)]
        return np.concatenate(parts)  # type: ignore[return-value]


def train(
    spec: Spec,
    X: Floats,
    target: Ints | Floats,
    *,
    sample_weight: Floats | None = None,
    start: Predictor | None = None,
    tol: float = TOLERANCE,
    budget: int | None = None,
) -> Predictor:
    """The last of ``train_steps``."""
    steps = train_steps(
        spec, X, target, sample_weight=sample_weight, start=start, tol=tol, budget=budget
    )
    return deque(steps, maxlen=1)[0]


def train_steps(
    spec: Spec,
    X: Floats,
    target: Ints | Floats,
    *,
    sample_weight: Floats | None = None,
    start: Predictor | None = None,
    tol: float = TOLERANCE,
    budget: int | None = None,
) -> Iterator[Predictor]:
    """The best so far after each slice of work, then the final one. To cancel, stop asking.

    A machine of ``start`` whose problem is unchanged is kept, and the others start warm.
    ``budget`` is for each machine. The result keeps the arrays, so do not change them.
    """
    scaling = spec.scaling(X, sample_weight)
    scaled = scaling.apply(X) if spec.standardize else X
    classes, parts = spec.divide(scaled, target, sample_weight)
    earlier = {(m.positive, m.negative): m.fit for m in start.machines} if start else {}
    same_limits = start is not None and (start.tol, start.budget) == (tol, budget)
    machines: dict[Part, Machine] = {}

    def keep(part: Part, fit: Fit) -> None:
        machines[part] = Machine(part.positive, part.negative, part.rows, fit)

    def so_far() -> Predictor:
        for part in parts:
            if part not in machines:
                keep(part, unstarted(spec.formulation, spec.kernel, part.X, part.y, part.weights))
        in_order = tuple(machines[part] for part in parts)
        return Predictor(spec, scaling, scaled, target, classes, in_order, tol, budget)

    touched = []
    for part in parts:
        old = earlier.get((part.positive, part.negative))
        if old is not None and same_limits and _answers(old, spec, part):
            keep(part, old)
        else:
            touched.append((part, old))

    work = 0  # since the last yield
    for part, old in touched:
        if work > SLICE:
            yield so_far()
            work = 0
        for fit in fit_steps(
            spec.formulation, spec.kernel, part.X, part.y,
            sample_weight=part.weights, start=old, tol=tol, budget=budget,
        ):  # fmt: skip
            keep(part, fit)
            if _is_running(fit):
                yield so_far()
                work = 0
        work += SETUP_WORK + part.X.size * min(fit.iterations, len(part.y))
    yield so_far()


def _is_running(fit: Fit) -> bool:
    return fit.outcome is Outcome.RUNNING


def _answers(fit: Fit, spec: Spec, part: Part) -> bool:
    """Whether the fit is the final answer to this very problem."""
    return (
        not _is_running(fit)
        and (fit.kernel, fit.formulation) == (spec.kernel, spec.formulation)
        and np.array_equal(fit.X, part.X)
        and np.array_equal(fit.y, part.y)
        and bool(np.all(fit.sample_weight == (1 if part.weights is None else part.weights)))
    )
