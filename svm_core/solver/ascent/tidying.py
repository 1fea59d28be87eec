"""Leave no support vector that is only rounding, or that its twin can stand in for."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent.dual import Dual, free_variables, group_of
from svm_core.solver.jit import inner, jit

NEGLIGIBLE = 1e-11  # of the largest variable


@inner(allocates=False)
def _hash(point: Floats) -> int:
    key = 0
    for value in point:
        key = (key ^ np.float64(value + 0.0).view(np.int64)) * 6364136223846793005  # type: ignore[assignment]
        key ^= key >> 32
    return key


@inner(allocates=False)
def equal(x: Floats, z: Floats) -> bool:
    same = True
    for d in range(len(x)):
        same &= x[d] == z[d]
    return same


@inner()
def _merge_twins(dual: Dual, linear: Floats, X: Floats, point_of: Ints) -> None:
    """Equal points may share their beta in any way, and f stays as it is."""
    _, low, high, beta, _, edges, _ = dual
    free = free_variables(beta, low, high)
    holders = np.empty(2 * len(free), np.int64)  # a hash table of the variables with room left
    for slot in range(len(holders)):
        holders[slot] = -1
    for n in free:
        slot = _hash(X[point_of[n]]) % len(holders)
        while holders[slot] >= 0:
            twin = holders[slot]
            alike = linear[twin] == linear[n] and group_of(edges, twin) == group_of(edges, n)
            if alike and equal(X[point_of[twin]], X[point_of[n]]):
                both = beta[twin] + beta[n]
                beta[twin] = min(max(both, low[twin]), high[twin])
                beta[n] = min(max(both - beta[twin], low[n]), high[n])
                break
            slot = (slot + 1) % len(holders)
        if beta[n] != 0.0:
            holders[slot] = n


@jit()
def tidy(
    dual: Dual, linear: Floats, X: Floats, point_of: Ints, ceiling: float
) -> tuple[Ints, Floats]:
    """Merge twins. Returns the variables that only rounding keeps off a bound, and those bounds.

    Rounding goes by the largest variable, or by ``ceiling`` if that is less.
    """
    _merge_twins(dual, linear, X, point_of)
    _, low, high, beta, _, _, _ = dual
    free, largest = free_variables(beta, low, high), 0.0
    for value in beta:
        if abs(value) > largest:
            largest = abs(value)
    near, bounds, count = np.empty(len(free), np.int64), np.empty(len(free)), 0
    for n in free:
        bound = low[n] if beta[n] - low[n] < high[n] - beta[n] else high[n]
        if abs(beta[n] - bound) <= NEGLIGIBLE * min(largest, ceiling):
            near[count], bounds[count], count = n, bound, count + 1
    return near[:count], bounds[:count]
