"""Accelerator: where the Gram matrix has low rank, start from a solution of the primal."""

import math

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver import rows
from svm_core.solver.jit import jit
from svm_core.solver.lagrangian import minimise
from svm_core.solver.problem import Problem

MAX_RANK = 50
MIN_POINTS = 100
SAMPLE = 200
WORTHWHILE = 1000  # below this N C, the ascent is done sooner than a factor


@jit()
def _pivoted_cholesky(form: rows.Form, points: Floats, accuracy: float, G: Floats) -> int:
    """Fill rows of G by pivoted Cholesky until K − G'G is below ``accuracy``. Returns how many."""
    residual, factors = rows.diagonal(form, points), np.empty(len(G))
    for rank in range(len(G)):
        pivot = 0
        for n in range(len(residual)):
            pivot = n if residual[n] > residual[pivot] else pivot
        if residual[pivot] <= accuracy:
            return rank
        row, inverse = G[rank], 1.0 / math.sqrt(residual[pivot])
        rows.fill_row(form, points, 0, points, pivot, row)
        for k in range(rank):
            factors[k] = -G[k, pivot]
        rows.add_rows(row, factors[:rank], G)
        for n in range(len(row)):
            row[n] *= inverse
            residual[n] -= row[n] ** 2
    return len(G)


def _factor(problem: Problem) -> Floats | None:
    """G with K ≈ G'G, if few rows will do. The larger C is, the closer it must be."""
    form, points = problem.dual.form, problem.dual.points
    if problem.explicit:
        return points if len(points) <= MAX_RANK else None
    if len(problem.y) * problem.C < WORTHWHILE:
        return None
    accuracy = max(1e-14 * problem.largest_entry, min(1e-4, 0.03 / problem.C))
    # A sample first, which shows cheaply if the rank is too high.
    for some in (points[:, :: 1 + len(problem.y) // SAMPLE].copy(), points):
        G = np.empty((MAX_RANK + 1, some.shape[1]))
        rank = _pivoted_cholesky(form, some, accuracy, G)
        if rank > MAX_RANK:
            return None
    return G[:rank]


def low_rank_start(problem: Problem) -> bool:
    """Load a near-optimal point into a fresh problem, if this method suits it."""
    y, dual = problem.y, problem.dual
    if math.isinf(problem.C) or not problem.kernel.convex or len(y) < MIN_POINTS:
        return False
    if (G := _factor(problem)) is None:
        return False
    features, beta = np.empty((len(G) + 1, len(y))), np.zeros(len(y))
    features[:-1], features[-1] = G, 1.0
    minimise(dual._replace(points=features, beta=beta, gradient=y.copy()), problem.C)
    support = (beta != 0).nonzero()[0]
    problem.move(support, beta[support])
    problem.restore_balance()
    return True
