"""Proof that no hard margin exists: a point in both classes' convex hulls, in feature space.

Such a witness is a weight λ >= 0 for each point, with Σ λ y φ = 0, Σ λ y = 0 and Σ λ = 1 (Bennett
and Bredensteiner 2000). Floating point finds one; error bounds or exact fractions then check it.
"""

import math
from collections.abc import Generator
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.kernels import Kernel, Linear, Polynomial
from svm_core.solver.matrix.tiles import spans
from svm_core.solver.program import EPSILON, SLICE

MAX_MONOMIALS = 250
MAX_ENTRIES = 10_000_000  # monomials times points
MAX_EXACT_WORK = 40_000  # equations × unknowns² × degree, which is about half a second
NUDGE = 1e-6
SLICE_ENTRIES = 300_000  # of a matrix that is built or factored between two pauses

Monomials = list[tuple[int, ...]]  # the columns that each one multiplies


def proves_inseparable(kernel: Kernel, X: Floats, y: Floats) -> Generator[None, None, bool]:
    """False only means that no witness was found. Yields after each slice of work."""
    X = X + 0.0  # which makes −0 and 0 one place
    if {row.tobytes() for row in X[y > 0]} & {row.tobytes() for row in X[y < 0]}:
        return True
    if kernel.form is None and (features := kernel.features(X)) is not None:  # a typed map
        kernel, X = Linear(), features.T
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
    scaled, A = moved / np.where(sizes, sizes, 1.0), np.empty((len(monomials) + 2, len(y)))
    for some in spans(len(y), SLICE_ENTRIES // len(A)):
        if some.start:
            yield None
        A[:, some] = _equations(scaled[some], y[some], monomials)
    whitened = yield from _whitened(A)
    target = np.append(np.zeros(len(whitened) - 1), 1.0)
    witness = yield from _nonnegative_solution(whitened, target)
    if _surely_positive(A, witness, degree):
        return True
    if np.abs(whitened @ witness - target).max() > NUDGE:
        return False  # the hulls are apart
    # A witness of too few points, such as a centre between two opposite ones, holds only up to
    # rounding. The mean of two for targets on either side of it has points to spare.
    nudge = NUDGE * np.append(np.cos(np.arange(1, len(target)) ** 2), 0.0)
    above = yield from _nonnegative_solution(whitened, target + nudge)
    below = yield from _nonnegative_solution(whitened, target - nudge)
    if _surely_positive(A, (above + below) / 2, degree):
        return True
    chosen = witness.nonzero()[0]
    if len(A) * len(chosen) ** 2 * degree > MAX_EXACT_WORK:
        return False
    exact = np.vectorize(Fraction, otypes=[object])
    return (yield from _exactly_solvable(_equations(exact(X[chosen]), exact(y[chosen]), monomials)))


def _equations(X: Floats, y: Floats, monomials: Monomials) -> Floats:
    """A, such that a witness solves A λ = (0, …, 0, 1)."""
    return np.array([*(y * X[:, term].prod(axis=1) for term in monomials), y, y * y])


def _whitened(A: Floats) -> Generator[None, None, Floats]:
    """The same equations, with orthogonal rows but for the last. QR takes A a piece at a time."""
    pieces, R = list(spans(A.shape[1], SLICE_ENTRIES // len(A))), np.zeros((0, len(A) - 1))
    for some in pieces:
        R = np.linalg.qr(np.vstack([R, A[:-1, some].T]), mode="r")  # type: ignore[assignment]
        if len(pieces) > 1:
            yield None
    _, strengths, directions = np.linalg.svd(R, full_matrices=False)
    kept = strengths > 1e-13 * strengths[0]
    mixing = directions[kept] / strengths[kept, None] * math.sqrt(A.shape[1])
    whitened = np.ones((len(mixing) + 1, A.shape[1]))
    for some in pieces:
        whitened[:-1, some] = mixing @ A[:-1, some]
        if len(pieces) > 1:
            yield None
    return whitened


def _nonnegative_solution(A: Floats, target: Floats) -> Generator[None, None, Floats]:
    """Least squares with λ >= 0, by Lawson and Hanson's active set."""
    chosen: Ints = np.zeros(0, np.int64)
    weights: Any = np.zeros(0)
    work = 0
    for _ in range(5 * len(A)):
        pull = (target - A[:, chosen] @ weights) @ A
        pull[chosen] = 0.0
        if len(chosen) == len(A) or pull.max() < 1e-13:
            break
        chosen, weights = np.append(chosen, pull.argmax()), np.append(weights, 0.0)
        while True:
            best = np.linalg.lstsq(A[:, chosen], target)[0]
            if (work := work + A.size + 2 * len(A) * len(chosen) ** 2) > SLICE:
                yield None
                work = 0
            if best.min() >= 0:
                break
            # Go towards it until a weight reaches 0, and drop that column.
            negative = np.flatnonzero(best < 0)
            reach = weights[negative] / (weights - best)[negative]
            weights, gone = weights + reach.min() * (best - weights), negative[reach.argmin()]
            chosen, weights = np.delete(chosen, gone), np.delete(weights, gone)
        weights = best
    return np.bincount(chosen, weights, A.shape[1])  # type: ignore[return-value]


def _surely_positive(A: Floats, guess: Floats, degree: int) -> bool:
    """Whether a true witness lies so near the guess that its weights too are positive."""
    A, guess = A[:, guess > 0], guess[guess > 0]
    if len(guess) < len(A):
        return False
    inverse, identity = np.linalg.pinv(A), np.eye(len(A))
    guess = guess + inverse @ (identity[-1] - A @ guess)
    rounding = (len(guess) + 3 * degree) * EPSILON  # in A's entries, and in the products below
    defect = np.abs(identity - A @ inverse) + rounding * (np.abs(A) @ np.abs(inverse))
    residual = np.abs(identity[-1] - A @ guess) + rounding * (np.abs(A) @ np.abs(guess))
    # guess + inverse (A inverse)⁻¹ residual is exact, and that inverse has a norm below 2.
    reach = 2 * residual.max() * np.abs(inverse).sum(axis=1)
    return bool(defect.sum(axis=1).max() < 0.5 and (guess > reach).all())


def _exactly_solvable(A: Floats) -> Generator[None, None, bool]:
    """Whether Gauss-Jordan elimination, in fractions, gives a solution with no negative weight."""
    system = np.column_stack([A, np.array([0] * (len(A) - 1) + [1], dtype=object)])
    rank = 0
    for column in range(A.shape[1]):
        if len(pivots := rank + np.flatnonzero(system[rank:, column])):
            system[[rank, pivots[0]]] = system[[pivots[0], rank]]
            row = system[rank] / system[rank, column]
            system -= np.outer(system[:, column], row)
            system[rank], rank = row, rank + 1
            if system.size > 100:
                yield None
    return not any(system[rank:, -1]) and all(system[:rank, -1] >= 0)
