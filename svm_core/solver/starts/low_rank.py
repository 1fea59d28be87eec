"""Accelerator: where the Gram matrix has low rank, start from a solution of the primal."""

import math
from collections.abc import Generator

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.jit import jit
from svm_core.solver.matrix import rows
from svm_core.solver.matrix.gram import RowGram
from svm_core.solver.matrix.tiles import spans
from svm_core.solver.problem import Problem
from svm_core.solver.program import SLICE
from svm_core.solver.starts.lagrangian import minimise

MAX_RANK = 50
MIN_POINTS = 100
MAX_STEPS = 400
SAMPLE = 200
WORTHWHILE = 1000  # below this N C, the ascent is done sooner than a factor


@jit()
def _pivoted_cholesky(
    form: rows.Form, points: Floats, residual: Floats, accuracy: float, G: Floats
) -> int:
    """Fill rows of G by pivoted Cholesky until K − G'G is below ``accuracy``. Returns how many."""
    factors = np.empty(len(G))
    for rank in range(len(G)):
        pivot = 0
        for n in range(len(residual)):
            pivot = n if residual[n] > residual[pivot] else pivot
        if residual[pivot] <= accuracy:
            return rank
        row, inverse = G[rank], 1.0 / math.sqrt(residual[pivot])
        rows.fill_row(form, points, np.int64(0), points, pivot, row)  # type: ignore[arg-type]
        for k in range(rank):
            factors[k] = -G[k, pivot]
        rows.add_rows(row, factors[:rank], G)
        for n in range(len(row)):
            row[n] *= inverse
            residual[n] -= row[n] * row[n]
    return len(G)


def _factor(problem: Problem, gram: RowGram) -> Floats | None:
    """G with K ≈ G'G, if few rows will do. The larger C is, the closer it must be."""
    if problem.explicit:
        return gram.points.take(problem.rows, axis=1) if len(gram.points) <= MAX_RANK else None
    count, price = len(problem.rows), problem.cap / problem.spread
    if count * price < WORTHWHILE:
        return None
    accuracy = max(1e-14 * problem.largest_entry, min(1e-4, 0.03 / price))
    # A sample first, which shows cheaply if the rank is too high.
    for some in (problem.rows[:: 1 + count // SAMPLE], problem.rows):
        G, points = np.empty((MAX_RANK + 1, len(some))), gram.points.take(some, axis=1)
        rank = _pivoted_cholesky(gram.form, points, gram.diagonal[some], accuracy, G)
        if rank > MAX_RANK:
            return None
    return G[:rank]


def low_rank_start(problem: Problem) -> Generator[None, None, bool]:
    """Load a near-optimal point into a fresh problem whose total is 0, if this method suits it."""
    count, gram = len(problem.rows), problem.gram
    if problem.boundless or not (problem.kernel.convex and problem.spread) or count < MIN_POINTS:
        return False
    if not isinstance(gram, RowGram) or (G := _factor(problem, gram)) is None:
        return False
    features, beta = np.empty((len(G) + 1, count)), np.zeros(count)
    features[:-1], features[-1] = G, 1.0
    trial = problem.dual._replace(beta=beta, gradient=problem.program.linear.copy())
    stiffness, steps = 0.5 * problem.cap / problem.spread, 1 + SLICE // (features.size + 20 * count)
    model, aim = np.zeros(len(features)), stiffness * trial.gradient
    for some in spans(MAX_STEPS, steps):
        if not (
            stiffness := minimise(trial, features, model, aim, stiffness, some.stop - some.start)
        ):
            break
        yield None
    yield from problem.load(beta)
    problem.restore_balance()
    return True
