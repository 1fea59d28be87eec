"""A trained model of any kind: its scaling, and one machine or several.

The page, the command, cross-validation and the estimators all train through here.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.model.fit import Fit, Outcome, expansion_of, without_boundary
from svm_core.model.instance import Instance
from svm_core.model.machines import Division, Machine, Part, divide
from svm_core.model.rule import Rule
from svm_core.model.scaling import Scaling
from svm_core.model.spec import Spec
from svm_core.model.steps import finish
from svm_core.model.training import TOLERANCE, Training, certified
from svm_core.solver.batch import Batch, Job
from svm_core.solver.cores import spread, threads
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.matrix.tiles import spans
from svm_core.solver.program import SLICE

__all__ = ["KernelCache", "Machine", "Predictor", "Spec", "train", "train_steps"]

SETUP_WORK = 300_000  # what even the smallest fit costs, in the solver's units
BATCHED_WORK = 30_000  # and one in a batch


@dataclass(frozen=True, eq=False)
class Predictor:
    """Its ``rule`` predicts. The rest is what it was trained on, and how that went."""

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
            return self._supports[0]
        return np.bincount(np.concatenate(self._supports), minlength=1).nonzero()[0]

    @cached_property
    def _supports(self) -> list[Ints]:
        return [machine.rows.take(machine.fit.support) for machine in self.machines]

    @cached_property
    def rule(self) -> Rule:
        place = np.zeros(len(self.X), np.int64)
        place[self.support] = np.arange(len(self.support))
        fits, columns = [m.fit for m in self.machines], [place[own] for own in self._supports]
        expansion = expansion_of(fits, self.X[self.support], columns)
        return Rule(self.spec, self.scaling, self.classes, expansion)

    @property
    def _have_every_row(self) -> bool:
        return all(len(machine.rows) == len(self.X) for machine in self.machines)

    @cached_property
    def predicted(self) -> Ints | Floats:
        """What it predicts for the training rows."""
        return finish(self.predicted_steps())

    def predicted_steps(self) -> Generator[None, None, Ints | Floats]:
        """Work out ``predicted`` in slices, as far as can be from the values that the fits hold."""
        if len(self.machines) == 1 and self._have_every_row:
            return self.spec.task.read(self.machines[0].fit.values, self.classes)
        if "predicted" in vars(self):
            return self.predicted
        if self._have_every_row:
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
        vars(self)["predicted"] = predicted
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

    def rank(self, decisions: Floats) -> Floats:
        return self.rule.rank(decisions)

    def tally(self, decisions: Floats) -> tuple[Ints | Floats, Bools]:
        return self.rule.tally(decisions)


def train(*arguments: Any, **options: Any) -> Predictor:
    return finish(train_steps(*arguments, **options))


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
    parts = division.parts
    earlier = {(m.positive, m.negative): m.fit for m in start.machines} if start else {}
    starts = [earlier.get((part.positive, part.negative)) for part in parts]
    fits: dict[int, Fit] = {}  # by the part's place
    if start is not None and (start.tol, start.budget) == (tol, budget):
        fits = {n: old for n, old in enumerate(starts) if old and _answers(old, parts[n].instance)}

    def so_far() -> Predictor:
        for n, part in enumerate(parts):
            if n not in fits:
                fits[n] = without_boundary(part.instance, Outcome.RUNNING)
        machines = tuple(part.fitted(fits[n]) for n, part in enumerate(parts))
        return Predictor(spec, scaling, scaled, target, division.classes, machines, tol, budget)

    # With threads the caller is not a page, and has no use for a picture of every slice.
    hurried = len(parts) > 1 and threads() > 1
    if division.members and not fits:
        for _ in _fit_together(scaled, division, fits, tol, shared):
            if not hurried:
                yield so_far()
    if len(parts) > 1 and not division.members:
        shared = shared or KernelCache()

    def steps(n: int) -> Generator[Fit, None, Fit]:
        own = None if division.members else shared
        return Training(parts[n].instance, tol, budget, own).steps(starts[n])

    left = [n for n in range(len(parts)) if n not in fits or _is_running(fits[n])]
    if hurried and division.members:
        fits.update(zip(left, [*spread(lambda n: finish(steps(n)), left)], strict=True))
        left = []
    work = 0  # since the last yield
    for n in left:
        if work > SLICE:
            yield so_far()
            work = 0
        for _ in _recorded(steps(n), fits, n):
            yield so_far()
            work = 0
        count = len(parts[n].rows)
        work += SETUP_WORK + count * scaled.shape[1] * min(fits[n].iterations, count)
    yield (predictor := so_far())
    return predictor


def _recorded(steps: Generator[Fit, None, Fit], fits: dict[int, Fit], n: int) -> Iterator[None]:
    """Keep each fit that the steps yield, and the one that they return."""
    try:
        while True:
            fits[n] = next(steps)
            yield None
    except StopIteration as stop:
        fits[n] = stop.value


def _fit_together(
    X: Floats, division: Division, fits: dict[int, Fit], tol: float, shared: KernelCache | None
) -> Iterator[None]:
    """Put in ``fits`` those pairs that one ascent certifies. Yields after each slice of work."""
    members, parts, model = division.members, division.parts, division.parts[0].instance
    assert members is not None
    with np.errstate(all="ignore"):
        batch = Batch(model.kernel, X, members)
    if not batch.suits or np.isinf(model.formulation.price):
        return
    yield from batch.open(shared)

    def solved(job: Job) -> dict[int, Fit]:
        first = job.own * (2 * len(members) - job.own - 3) // 2 + job.others.start - 1
        own: list[Part] = parts[first : first + len(job.others)]
        instances = [part.instance for part in own]
        programs = [model.formulation.program(each.y, each.sample_weight) for each in instances]
        with np.errstate(all="ignore"):
            solutions = batch.solve(job, [part.rows for part in own], programs, tol / 8)
            found = [certified(*pair, tol) for pair in zip(instances, solutions, strict=True)]
        return {first + n: fit for n, fit in enumerate(found) if fit}

    work = 0.0
    for found in spread(solved, batch.jobs):
        fits.update(found)
        work += sum(BATCHED_WORK + len(fit.y) ** 2 * batch.tiles.cost for fit in found.values())
        if (work > SLICE or not found) and len(fits) < len(parts):
            yield None
            work = 0.0


def _is_running(fit: Fit) -> bool:
    return fit.outcome is Outcome.RUNNING


def _answers(fit: Fit, instance: Instance) -> bool:
    """Whether the fit is the final answer to this very problem."""
    return (
        not _is_running(fit)
        and (fit.formulation, fit.kernel) == (instance.formulation, instance.kernel)
        and np.array_equal(fit.y, instance.y)
        and np.array_equal(fit.sample_weight, instance.sample_weight)
        and np.array_equal(fit.X, instance.X)
    )
