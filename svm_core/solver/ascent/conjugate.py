"""Accelerator: Newton's step by conjugate gradients, where too many are free to factor.

Among many features the matrix is well conditioned, and a few dozen products with it do the work of
thousands of pair steps. It is held as one triangle in float32, which only steers.
"""

import math
from itertools import pairwise

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent.subproblem import ROUND
from svm_core.solver.cores import alone
from svm_core.solver.matrix.triangles import add_product
from svm_core.solver.problem import Problem

# The share of the slope that a step leaves: as float32 allows, or while the free set still changes.
FINE, ROUGH = 3e-5, 0.01
PATIENCE = 50  # products for one digit, beyond which pair steps are faster


class Face:
    """Some variables, with the others held where they are."""

    def __init__(self, problem: Problem, members: Ints) -> None:
        self.problem, self.members = problem, members
        ends = pairwise(members.searchsorted(problem.dual.edges).tolist())
        self._groups = [slice(first, end) for first, end in ends if first < end]
        self._triangle = problem.gram.triangle(problem.rows[members], 1 / problem.largest_entry)
        self._work = len(self._triangle)

    def _times(self, vector: Floats) -> Floats:
        total = np.zeros(len(vector), np.float32)
        add_product(self._triangle, vector.astype(np.float32), total)
        self._work += len(self._triangle) // 5
        return total.astype(float)

    def _along_equalities(self, vector: Floats) -> Floats:
        for group in self._groups:
            vector[group] -= vector[group].sum() / (group.stop - group.start)
        return vector

    def _solve(self, slope: Floats, goal: float) -> Floats:
        """K⁻¹ slope, until no residual is above the goal, or they fall too slowly."""
        step, residual, direction = np.zeros(len(slope)), slope.copy(), slope.copy()
        square = milestone = float(slope @ slope)
        waited, limit = 0, math.inf if alone() else ROUND
        while waited < PATIENCE and self._work < limit and np.abs(residual).max() > goal:
            bend = self._along_equalities(self._times(direction))
            if not (curvature := float(direction @ bend)) > 0:
                break
            step += square / curvature * direction
            residual -= square / curvature * bend
            before, square = square, float(residual @ residual)
            direction = residual + square / before * direction
            milestone, waited = (square, 0) if square < milestone / 100 else (milestone, waited + 1)
        return step

    def _better(self, tolerance: float) -> Floats | None:
        """The face's optimum, clipped to the box, if that is a gain."""
        _, low, high, beta, gradient = self.problem.table.take(self.members, axis=1)
        slope = self._along_equalities(gradient)
        if not (steepest := float(np.abs(slope).max())):
            return None
        slope /= steepest
        unit = steepest / self.problem.largest_entry  # of beta, in which steps are given
        settled = ((low < beta) & (beta < high)).all()
        step = self._solve(slope, max(tolerance / (2 * steepest), FINE if settled else ROUGH))
        after: Floats = (beta + unit * step).clip(low, high)
        for group in self._groups:  # what the walls held back is shared among the rest
            inside = (low[group] < after[group]) & (after[group] < high[group])
            after[group] -= inside * (after[group] - beta[group]).sum() / max(1, inside.sum())
        after = after.clip(low, high)
        step = (after - beta) / unit
        return after if step @ (slope - 0.5 * self._times(step)) > 0 else None

    def climb(self, tolerance: float) -> int:
        """Take one step, unless it would lose. Returns the work."""
        beta = self._better(tolerance)
        del self._triangle  # its memory was only lent
        if beta is not None:
            self.problem.move(self.members, beta)
            self.problem.restore_balance()
        return self._work
