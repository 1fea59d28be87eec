"""A trained model of any kind: its scaling, and one machine or several.

The page, the command, cross-validation and the estimators all train through here.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.caching import cached_property
from svm_core.model.ensemble import Ensemble
from svm_core.model.expansion import Expansion
from svm_core.model.fit import Fit, Outcome, expand
from svm_core.model.machines import Machine, divide
from svm_core.model.outcomes import Cure, has_room_for_nu
from svm_core.model.rule import Reader, Rule
from svm_core.model.spec import Spec
from svm_core.model.steps import finish
from svm_core.model.training import TOLERANCE
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.matrix.tiles import spans

__all__ = ["KernelCache", "Machine", "Predictor", "Spec", "train_steps"]


@dataclass(frozen=True, eq=False)
class Predictor(Reader):
    """Its ``rule`` predicts. The rest is what it was trained on, and how that went."""

    X: Floats  # scaled
    target: Ints | Floats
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
    def certified(self) -> bool:
        """Converged, and on a dual that is known to be convex."""
        return self.outcome is Outcome.SOLVED

    @property
    def running(self) -> bool:
        return _is_running(self.worst)

    @property
    def outcome(self) -> Outcome:
        return self.worst.outcome

    @property
    def message(self) -> str:
        return self.message_without()

    def message_without(self, *cures: Cure) -> str:
        """As a fit's, but ν can rise only if it can for every machine."""
        if Cure.HIGHER_NU in self.worst.cures and not all(
            has_room_for_nu(m.fit) for m in self.machines
        ):
            cures = (*cures, Cure.HIGHER_NU)
        return self.worst.message_without(*cures)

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
        return self._expanded[0]

    @cached_property
    def _expanded(self) -> tuple[Ints, Expansion]:
        return expand([m.fit for m in self.machines], self.X, [m.rows for m in self.machines])

    @cached_property
    def rule(self) -> Rule:
        return Rule(self.spec, self.scaling, self.classes, self._expanded[1])

    @property
    def _have_every_row(self) -> bool:
        return all(len(machine.rows) == len(self.X) for machine in self.machines)

    @cached_property
    def predicted(self) -> Ints | Floats:
        """What it predicts for the training rows."""
        return finish(self._predicting())

    def predicted_steps(self) -> Iterator[None]:
        """Work out ``predicted`` in slices, as far as can be from the values that the fits hold."""
        if "predicted" not in vars(self):
            vars(self)["predicted"] = yield from self._predicting()

    def _predicting(self) -> Generator[None, None, Ints | Floats]:
        if self._have_every_row:
            if len(self.machines) == 1:
                return self.spec.task.read(self.machines[0].fit.values, self.classes)
            return self.tally(self.decisions_at(np.arange(len(self.X))))[0]
        # One against one. A row that wins every vote in which its class stands needs no others.
        wins = np.zeros(len(self.X), np.int64)
        for machine in self.machines:
            wins[machine.rows] += (machine.fit.values >= 0) == (machine.fit.y > 0)
        doubtful, predicted = (wins < len(self.classes) - 1).nonzero()[0], self.target.copy()
        for some in spans(len(doubtful), self.rule.expansion.rows_per_slice):
            if some.start:
                yield None
            predicted[doubtful[some]] = self.tally(self.decisions_at(doubtful[some]))[0]
        return predicted

    def decisions_at(self, rows: Ints | Bools) -> Floats:
        """(rows, machines): each machine's f at rows of X, also at those of weight 0."""
        if self._have_every_row:
            return np.array([machine.fit.values[rows] for machine in self.machines]).T
        return self.rule.expansion.decisions(self.X[rows])

    def decisions(self, Z: Floats) -> Floats:
        return self.rule.decisions(Z)

    def scores(self, Z: Floats) -> Floats:
        return self.rule.scores(Z)

    def predict(self, Z: Floats) -> Ints | Floats:
        return self.rule.predict(Z)


def train_steps(
    spec: Spec,
    X: Floats,
    target: Ints | Floats,
    *,
    sample_weight: Floats | None = None,
    start: Predictor | None = None,
    tol: float = TOLERANCE,
    budget: int | None = None,
    shared: KernelCache | None = None,
) -> Generator[Predictor, None, Predictor]:
    """The best so far after each slice of work, then the final one, which it also returns.

    A machine of ``start`` whose problem is unchanged is kept, and the others start warm.
    ``budget`` is for each machine. The result keeps the arrays, so do not change them.
    """
    spec, scaling, scaled = spec.prepare(np.asarray(X, dtype=float), sample_weight)
    division = divide(spec, scaled, target, sample_weight)
    ensemble = Ensemble(scaled, division, tol, budget, shared)
    if start is not None:
        ensemble.start_from(start.machines, may_keep=(start.tol, start.budget) == (tol, budget))

    def so_far() -> Predictor:
        machines = ensemble.machines()
        return Predictor(spec, scaling, division.classes, scaled, target, machines, tol, budget)

    for _ in ensemble.steps():
        yield so_far()
    yield (predictor := so_far())
    return predictor


def _is_running(fit: Fit) -> bool:
    return fit.outcome is Outcome.RUNNING
