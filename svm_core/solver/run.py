"""The ascent on one problem: within one budget, a slice at a time."""

import math
from collections.abc import Generator

from svm_core.model.fit import Fit, Outcome
from svm_core.solver.ascent import ascend
from svm_core.solver.dual import CACHE_ENTRIES
from svm_core.solver.newton import FUNDING
from svm_core.solver.problem import Problem

# Work is counted, not timed, so that results repeat. A unit takes one or two nanoseconds.
SLICE = 20_000_000


class Run:
    def __init__(self, problem: Problem, budget: int) -> None:
        self.problem, self.budget = problem, budget
        self._slice = max(SLICE, 4000 * len(problem.y))  # enough rounds to repay the row cache
        self._pause_at = budget - self._slice
        self._credit = 0
        self._best: Fit | None = None

    def climb(self, tolerance: float) -> Generator[Fit, None, bool]:
        """Ascend until the KKT conditions hold to ``tolerance``; False if it had to stop."""
        problem = self.problem
        while self.budget > 0:
            if self.budget <= self._pause_at:
                self._pause_at = self.budget - self._slice
                yield self.best()
            # A hard margin is watched after every round, since its dual may grow for ever.
            allowance = 1 if math.isinf(problem.C) else self.budget - max(0, self._pause_at)
            done, steps, work, self._credit, moved = ascend(
                problem.dual, tolerance, allowance, self._credit, CACHE_ENTRIES, FUNDING
            )
            problem.iterations += steps
            problem.note_movement(moved)
            self.budget -= work
            if done or self.unbounded:
                return not self.unbounded
        return False

    def best(self) -> Fit:
        """The fit with the lowest primal objective so far. The dual's own path wanders."""
        fit = self.problem.certify(Outcome.RUNNING)
        if self._best is None or not self._best.primal < fit.primal:
            self._best = fit
        return self._best

    @property
    def unbounded(self) -> bool:
        """By weak duality, any hard margin is then under a millionth of the data's size."""
        problem = self.problem
        return math.isinf(problem.C) and not abs(problem.objective) < problem.cap / 20
