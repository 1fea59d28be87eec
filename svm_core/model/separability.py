"""Proof that no hard margin exists: a point in both classes' convex hulls, in feature space.

Such a witness is a weight λ >= 0 for each point, with Σ λ y φ = 0, Σ λ y = 0 and Σ λ = 1 (Bennett
and Bredensteiner 2000). Floating point finds one; error bounds or exact fractions then check it.
"""

import math
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.kernels import Kernel, Linear, Polynomial
from svm_core.model.lifted import Lifted
from svm_core.solver.dual import EPSILON

MAX_MONOMIALS = 250
MAX_ENTRIES = 10_000_000  # monomials times points
MAX_EXACT_WORK = 40_000  # equations × unknowns² × degree, which is about half a second

Monomials = list[tuple[int, ...]]  # the columns that each one multiplies


def proves_inseparable(kernel: Kernel, X: Floats, y: Floats) -> bool:
    """False only means that no witness was found."""
    X = X + 0.0  # which makes −0 and 0 one place
    if {row.tobytes() for row in X[y > 0]} & {row.tobytes() for row in X[y < 0]}:
        return True
    if isinstance(kernel, Lifted):
        kernel, X = Linear(), kernel.features(X).T
    if not isinstance(kernel, Linear | Polynomial):
        return False
    degree = kernel.degree if isinstance(kernel, Polynomial) else 1
    homogeneous = isinstance(kernel, Polynomial) and kernel.coef0 == 0 and degree > 1
    # Separability depends neither on the units nor, with every lower degree there, on the origin.
    moved = X if homogeneous else X - np.median(X, axis=0)
    sizes = np.abs(moved).max(axis=0)
    columns = np.flatnonzero(sizes).tolist()
    count = math.comb(len(columns) + degree, degree)
    if count > MAX_MONOMIALS or count * len(y) > MAX_ENTRIES:
        return False
    degrees = range(degree if homogeneous else 1, degree + 1)
    monomials = [term for d in degrees for term in combinations_with_replacement(columns, d)]
    A = _equations(moved / np.where(sizes, sizes, 1.0), y, monomials)
    chosen = _nonnegative_solution(A)
    if _surely_positive(A[:, chosen], degree):
        return True
    if len(A) * len(chosen) ** 2 * degree > MAX_EXACT_WORK:
        return False
    exact = np.vectorize(Fraction, otypes=[object])
    return _exactly_solvable(_equations(exact(X[chosen]), exact(y[chosen]), monomials))


def _equations(X: Floats, y: Floats, monomials: Monomials) -> Floats:
    """A, such that a witness solves A λ = (0, …, 0, 1)."""
    return np.array([*(y * X[:, term].prod(axis=1) for term in monomials), y, y * y])


def _nonnegative_solution(A: Floats) -> Ints:
    """The columns that least squares with λ >= 0 uses, by Lawson and Hanson's active set."""
    _, strengths, directions = np.linalg.svd(A[:-1], full_matrices=False)
    whitened = directions[strengths > 1e-13 * strengths[0]] * math.sqrt(A.shape[1])
    A = np.vstack([whitened, A[-1]])
    target = np.append(np.zeros(len(whitened)), 1.0)
    chosen, weights = np.zeros(0, np.int64), np.zeros(0)
    for _ in range(5 * len(A)):
        pull = (target - A[:, chosen] @ weights) @ A
        pull[chosen] = 0.0
        if len(chosen) == len(A) or pull.max() < 1e-13:
            break
        chosen, weights = np.append(chosen, pull.argmax()), np.append(weights, 0.0)
        while (best := np.linalg.lstsq(A[:, chosen], target)[0]).min() < 0:
            # Go towards it until a weight reaches 0, and drop that column.
            negative = np.flatnonzero(best < 0)
            reach = weights[negative] / (weights - best)[negative]
            weights, gone = weights + reach.min() * (best - weights), negative[reach.argmin()]
            chosen, weights = np.delete(chosen, gone), np.delete(weights, gone)
        weights = best
    return chosen


def _surely_positive(A: Floats, degree: int) -> bool:
    """Whether A is square, and its solution is positive by more than all rounding could change."""
    if A.shape[0] != A.shape[1]:
        return False
    inverse, identity = np.linalg.pinv(A), np.eye(len(A))
    rounding = (len(A) + 3 * degree) * EPSILON  # in A's entries, and in the product below
    defect = np.abs(identity - inverse @ A) + rounding * (np.abs(inverse) @ np.abs(A))
    # The true solution is guess + (I − inverse A) solution, which bounds its distance from guess.
    contraction, guess = defect.sum(axis=1).max(), inverse[:, -1]
    return bool(contraction < 0.5 and guess.min() > 2 * contraction * np.abs(guess).max())


def _exactly_solvable(A: Floats) -> bool:
    """Whether Gauss-Jordan elimination, in fractions, gives a solution with no negative weight."""
    system = np.column_stack([A, np.array([0] * (len(A) - 1) + [1], dtype=object)])
    rank = 0
    for column in range(A.shape[1]):
        if len(pivots := rank + np.flatnonzero(system[rank:, column])):
            system[[rank, pivots[0]]] = system[[pivots[0], rank]]
            row = system[rank] / system[rank, column]
            system -= np.outer(system[:, column], row)
            system[rank], rank = row, rank + 1
    return not any(system[rank:, -1]) and all(system[:rank, -1] >= 0)
