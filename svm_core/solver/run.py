"""The ascent, in rounds: pick the variables that matter, solve for them, update the rest.

A working set fits the CPU's caches and has short rows, and the other variables pay only for the
net change of a round. The rounds keep to one budget, and pause after each slice of it.
"""

from collections.abc import Iterator

import numpy as np

from svm_core.arrays import Ints
from svm_core.solver.ascent import ascend
from svm_core.solver.certificate import resolution
from svm_core.solver.gram import row_cost
from svm_core.solver.newton import newton_cost
from svm_core.solver.pairs import extremes
from svm_core.solver.problem import RESOLVABLE, Problem
from svm_core.solver.program import Solution
from svm_core.solver.selection import working_set

# Work is counted, not timed, so that results repeat. A unit takes one or two nanoseconds.
SLICE = 20_000_000
ROUND = 150_000_000  # the most work for a working set, since a round cannot be interrupted
ROUND_OVERHEAD = 30_000
FUNDING = 3  # Newton steps may take this many times the work of the pair steps
FAR = 0.05  # a violation at which the optimum is still far
# The share of the violation at which a round ends, where the next would undo finer work.
SHARE_WHEN_FAR, SHARE_WHEN_PARTIAL = 0.2, 0.03


class Run:
    def __init__(self, problem: Problem, budget: int) -> None:
        self.problem, self.budget = problem, budget
        self._slice = max(SLICE, 4000 * len(problem.X))  # enough rounds to repay the row cache
        self._pause_at = budget - self._slice
        self.arrived = False  # whether the last climb reached its tolerance
        self._credit = 0
        self._best: Solution | None = None

    def climb(self, tolerance: float) -> Iterator[None]:
        """Ascend until the KKT conditions hold to ``tolerance``, or a stop. Yields to pause."""
        problem, dual = self.problem, self.problem.dual
        self.arrived = False
        while not (self.unbounded or self.collapsed):
            i, j, violation = extremes(dual)
            free = problem.survey()
            target = max(tolerance * problem.unit, resolution(dual.beta, dual.diagonal, free))
            self.arrived = not violation > target
            if self.arrived or self.budget <= 0:
                break
            if self.budget <= self._pause_at:
                self._pause_at = self.budget - self._slice
                problem.gram.release()
                yield None
            self._round(free, (i, j), violation, target)

    def _round(self, free: Ints, pair: tuple[int, int], violation: float, target: float) -> None:
        problem, gram, count = self.problem, self.problem.gram, len(self.problem.rows)
        members, work_before = working_set(problem, free, pair, salt=self.budget), gram.work
        part, cache = problem.restrict(members), gram.among(problem.rows[members])
        size = len(members)
        taken = int(np.count_nonzero((part.low < part.beta) & (part.beta < part.high)))
        limit = min(ROUND, size * (30 * size + count) + 3 * newton_cost(taken, size) + 10**5)
        goal = 0.5 * target
        if violation > FAR * problem.unit:
            goal = max(goal, SHARE_WHEN_FAR * violation)
        elif taken < len(free):
            goal = max(goal, SHARE_WHEN_PARTIAL * violation)
        steps, work, self._credit, lasting = ascend(part, cache, goal, limit, self._credit, FUNDING)
        work += int(cache.misses[0]) * row_cost(cache.points)
        del cache  # before the update takes memory of its own
        problem.move(members, part.beta, lasting)
        problem.iterations += steps
        self.budget -= work + gram.work - work_before + 8 * count + ROUND_OVERHEAD

    def best(self) -> Solution:
        """The solution with the lowest primal objective so far. The dual's own path wanders."""
        solution = self.problem.certify()
        if self._best is None or not self._best.primal < solution.primal:
            self._best = solution
        return self._best

    @property
    def unbounded(self) -> bool:
        """By weak duality, any hard margin is then under a millionth of the data's size."""
        problem = self.problem
        return problem.boundless and not abs(problem.objective) < problem.cap / 20

    @property
    def collapsed(self) -> bool:
        """With no linear term to pull on it, w has shrunk to nothing."""
        problem = self.problem
        if problem.spread or not (size := sum(map(abs, problem.program.totals))):
            return False
        return -2 * problem.objective * RESOLVABLE <= problem.largest_entry * size**2
