"""Fitting all the machines of a model: together where they are small, else one at a time."""

import math
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit, Outcome, without_boundary
from svm_core.model.instance import Instance
from svm_core.model.machines import Division, Machine
from svm_core.model.steps import finish
from svm_core.model.training import Training, certified
from svm_core.solver.batch import Batch, Job
from svm_core.solver.cores import alone, spread, stream
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.program import SLICE, Program, Solution

SETUP_WORK = 300_000  # what even the smallest fit costs, in the solver's units
BATCHED_WORK = 30_000  # and one in a batch


class Ensemble:
    def __init__(
        self,
        X: Floats,
        division: Division,
        tol: float,
        budget: int | None,
        shared: KernelCache | None,
    ) -> None:
        self.X, self.parts, self.members = X, division.parts, division.members
        self.tol, self.budget, self.shared = tol, budget, shared
        self._starts: list[Fit | None] = [None] * len(self.parts)
        self._final: dict[int, Fit] = {}  # by the part's place
        self._interim: dict[int, Fit] = {}

    def start_from(self, machines: Sequence[Machine], may_keep: bool) -> None:
        """A machine whose problem is unchanged may be kept, and the others start warm."""
        earlier = {(machine.positive, machine.negative): machine.fit for machine in machines}
        for n, part in enumerate(self.parts):
            self._starts[n] = old = earlier.get((part.positive, part.negative))
            if old and may_keep and _answers(old, part.instance):
                self._final[n] = old

    def machines(self) -> tuple[Machine, ...]:
        """As they stand. One whose turn has not come has f = 0."""
        for n in self._left():
            if n not in self._interim:
                self._interim[n] = without_boundary(self.parts[n].instance, Outcome.RUNNING)
        fits = self._interim | self._final
        return tuple(part.fitted(fits[n]) for n, part in enumerate(self.parts))

    def _left(self) -> list[int]:
        return [n for n in range(len(self.parts)) if n not in self._final]

    def steps(self) -> Iterator[None]:
        """Yields between slices of work, except that pairs hurry for a caller that is no page."""
        together = self.members is not None and not self._final
        if self.members is not None and alone():
            list(self._together() if together else ())
            left = self._left()
            fits = list(spread(lambda n: finish(self._training(n, None)), left))
            self._final.update(zip(left, fits, strict=True))
            return
        if together:
            yield from self._together()
        yield from self._in_turn()

    def _training(self, n: int, shared: KernelCache | None) -> Generator[Fit, None, Fit]:
        training = Training(self.parts[n].instance, self.tol, self.budget, shared)
        return training.steps(self._starts[n])

    def _in_turn(self) -> Iterator[None]:
        shared, work = self.shared, 0
        if len(self.parts) > 1:  # against the rest, all have one matrix; but each pair has its own
            shared = (shared or KernelCache()) if self.members is None else None
        for n in self._left():
            if work > SLICE:
                yield None
                work = 0
            steps = self._training(n, shared)
            try:
                while True:
                    self._interim[n] = next(steps)
                    yield None
                    work = 0
            except StopIteration as stop:
                self._final[n] = fit = stop.value
            work += SETUP_WORK + len(fit.y) * self.X.shape[1] * min(fit.iterations, len(fit.y))

    def _together(self) -> Iterator[None]:
        """Settle those pairs that one ascent from cold certifies."""
        model, kernel = self.parts[0].instance.formulation, self.parts[0].instance.kernel
        assert self.members is not None
        with np.errstate(all="ignore"):
            batch = Batch(kernel, self.X, self.members)
        if not batch.suits or math.isinf(model.price):
            return
        yield from batch.open(self.shared)

        def stated(job: Job) -> tuple[Job, list[Ints], list[Program]]:
            parts = self.parts[job.first : job.first + len(job.others)]
            programs = [model.program(p.instance.y, p.instance.sample_weight) for p in parts]
            return job, [part.rows for part in parts], programs

        @np.errstate(all="ignore")
        def solved(statement: tuple[Job, list[Ints], list[Program]]) -> Iterator[Solution]:
            return batch.solve(*statement, self.tol / 8)

        # The Python for each pair stays on this thread, so that threads seldom pass the GIL.
        work, results = 0.0, stream(solved, map(stated, batch.jobs))
        for job, solutions in zip(batch.jobs, results, strict=True):
            with np.errstate(all="ignore"):
                for n, solution in enumerate(solutions, job.first):
                    if fit := certified(self.parts[n].instance, solution, self.tol):
                        self._final[n] = fit
            work += BATCHED_WORK * len(job.others) + job.entries * (1 + batch.tiles.cost / 4)
            if work > SLICE and len(self._final) < len(self.parts):
                yield None
                work = 0.0


def _answers(fit: Fit, instance: Instance) -> bool:
    """Whether the fit is the final answer to this very problem."""
    return (
        fit.outcome is not Outcome.RUNNING
        and (fit.formulation, fit.kernel) == (instance.formulation, instance.kernel)
        and np.array_equal(fit.X, instance.X)
        and np.array_equal(fit.y, instance.y)
        and np.array_equal(fit.sample_weight, instance.sample_weight)
    )
