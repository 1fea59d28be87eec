"""The loops that carry a solution over an edit of the points."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent.tidying import equal
from svm_core.solver.ascent.variables import BETA, GRADIENT, HIGH, LOW
from svm_core.solver.jit import jit


@jit()
def align(X: Floats, y: Floats, old_X: Floats, old_y: Floats) -> tuple[Ints, Ints, int, int]:
    """Match rows by position: all, if they are as many as before, or else the equal ends.

    Returns each row's old row (or -1), 1 where it differs from that, and the ends' lengths.
    """
    count, old_count = len(y), len(old_y)
    source, changed = np.empty(count, np.int64), np.empty(count, np.int64)
    if count == old_count:
        for n in range(count):
            source[n] = n if y[n] == old_y[n] else -1
            changed[n] = not (y[n] == old_y[n] and equal(X[n], old_X[n]))
        return source, changed, count, 0
    head, tail, shared = 0, 0, min(count, old_count)
    for n in range(shared):
        if y[n] != old_y[n] or not equal(X[n], old_X[n]):
            break
        head += 1
    for back in range(1, shared - head + 1):
        n, m = count - back, old_count - back
        if y[n] != old_y[m] or not equal(X[n], old_X[m]):
            break
        tail += 1
    for n in range(count):
        source[n] = n if n < head else n + old_count - count if n >= count - tail else -1
        changed[n] = source[n] < 0
    return source, changed, head, tail


@jit(allocates=False)
def usage(coefficients: Floats, weights: Floats, price: float) -> tuple[int, float, bool]:
    """How many are not 0, the largest for its weight, and whether any is at price × weight."""
    count, largest, any_bound = 0, 0.0, False
    for n in range(len(weights)):
        if coefficients[n] != 0.0:
            count, largest = count + 1, max(largest, abs(coefficients[n]) / weights[n])
            any_bound |= abs(coefficients[n]) >= price * weights[n]
    return count, largest, any_bound


@jit()
def carry(
    source: Ints,
    changed: Ints,
    weights: Floats,
    price: float,
    old: Floats,
    old_weights: Floats,
    old_price: float,
) -> tuple[Floats, Ints, Ints, int]:
    """Each coefficient keeps its share of its bound, so a bound one lands on its new bound exactly.

    Also returns the rows that are new, moved or reweighted; the old rows whose part of f no longer
    holds; and how many rows have no source.
    """
    coefficients, left = np.zeros(len(source)), np.empty(len(old))
    for m in range(len(old)):
        left[m] = old[m]
    fresh, gone = np.empty(len(source), np.int64), np.empty(len(old), np.int64)
    fresh_count, gone_count, unmatched = 0, 0, 0
    for n in range(len(source)):
        m = source[n]
        if m < 0:
            unmatched += 1
        elif old[m] != 0.0:
            coefficients[n] = old[m] / (old_price * old_weights[m]) * (price * weights[n])
        if changed[n] or weights[n] != old_weights[m]:
            fresh[fresh_count], fresh_count = n, fresh_count + 1
        else:
            left[m] = 0.0
    for m in range(len(old)):
        if left[m] != 0.0:
            gone[gone_count], gone_count = m, gone_count + 1
    return coefficients, fresh[:fresh_count], gone[:gone_count], unmatched


@jit(allocates=False)
def place(table: Floats, point_of: Ints, coefficients: Floats, sums: Floats) -> None:
    """Give a fresh table each point's coefficient, whose kernel sums these are."""
    beta, gradient, low, high = table[BETA], table[GRADIENT], table[LOW], table[HIGH]
    for n in range(len(point_of)):
        point = np.uint64(point_of[n])
        beta[n] = min(max(coefficients[point], low[n]), high[n])
        gradient[n] -= sums[point]
