"""The ascent, in rounds: pick the variables that matter, solve for them, update the rest.

A working set fits the CPU's caches and has short rows, and the other variables pay only for the
net change of a round. The rounds keep to one budget, and pause after each slice of it.
"""

from collections.abc import Iterator

from svm_core.solver.ascent.block_rounds import TINY, BlockRounds
from svm_core.solver.ascent.dual import CACHE_ENTRIES
from svm_core.solver.ascent.row_rounds import Goal, Variables, row_rounds
from svm_core.solver.matrix.gram import RowGram
from svm_core.solver.matrix.tiles import MANY_FEATURES
from svm_core.solver.problem import RESOLVABLE, Problem
from svm_core.solver.program import SLICE, Solution

NEWTON_SHARE = 2  # Newton steps may take this many times the work of the pair steps


class Run:
    def __init__(self, problem: Problem, budget: int, may_collapse: bool = True) -> None:
        self.problem, self.budget, self._may_collapse = problem, budget, may_collapse
        self.arrived = False  # whether the last climb reached its tolerance
        self._slice = max(SLICE, 4000 * len(problem.X))  # enough rounds to repay the row cache
        self._pause_at = budget - self._slice
        self._since_newton = 0
        self._best: Solution | None = None
        wide_linear = problem.explicit and problem.X.shape[1] >= MANY_FEATURES
        by_rows = isinstance(problem.gram, RowGram) and len(problem.rows) > TINY and not wide_linear
        self._blocks = None if by_rows else BlockRounds(problem)

    def climb(self, tolerance: float) -> Iterator[None]:
        """Ascend until the KKT conditions hold to ``tolerance``, or a stop. Yields to pause."""
        self.arrived = False
        while self.budget > 0 and not self.arrived:
            if self.budget <= self._pause_at:
                self._pause_at = self.budget - self._slice
                yield None
            # A hard margin is watched after every round, since its dual may grow for ever.
            allowance = 1 if self.problem.boundless else self.budget - max(0, self._pause_at)
            self.arrived, work = self._rounds(tolerance, allowance)
            self.budget -= work
            if self._blocks and self._blocks.refinement_due:
                yield from self._blocks.refine()
            if self.unbounded or self.collapsed:
                self.arrived = False
                return

    def _rounds(self, tolerance: float, allowance: int) -> tuple[bool, int]:
        if self._blocks:
            return self._blocks.run(tolerance, allowance)
        problem, dual, gram = self.problem, self.problem.dual, self.problem.gram
        assert isinstance(gram, RowGram)
        state = Variables(
            problem.table, dual.edges, dual.biases, problem.rows, problem.sums, problem.spread
        )
        goal = Goal(tolerance, allowance, NEWTON_SHARE, CACHE_ENTRIES, gram.shared is not None)
        arrived, effort, moved = row_rounds(state, gram.row_cache(), goal, self._since_newton)
        problem.iterations += effort.steps
        problem.note_movement(moved)
        self._since_newton = effort.since_newton
        return arrived, effort.work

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
        size = sum(map(abs, problem.program.totals))
        if problem.spread or not (size and self._may_collapse):
            return False
        return -2 * problem.objective * RESOLVABLE <= problem.largest_entry * size**2
