"""The loops that pick a working set's bound variables."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.dual import Dual, Marks, marked, new_marks
from svm_core.solver.jit import inner, jit

GOLDEN = 2654435769  # 2³² over the golden ratio, whose multiples scatter evenly
VIOLATORS = 7 / 16  # the share of the sample for each direction; the rest lie near the margin


@inner(allocates=False)
def _count(values: Floats, low: float, high: float) -> int:
    count = 0
    for n in range(len(values)):
        count += (low < values[n]) & (values[n] <= high)
    return count


@inner(allocates=False)
def _radius(values: Floats, wanted: int) -> float:
    """A distance from 0 within which about ``wanted`` values lie, or more if they tie."""
    near, far = 2.0**-128, 2.0**128
    for _ in range(12):
        middle = math.sqrt(near * far)
        enough = _count(values, -middle, middle) >= wanted
        near, far = (near, middle) if enough else (middle, far)
    return far


@inner(allocates=False)
def _mark_some(
    values: Floats, low: float, high: float, wanted: int, salt: int, marks: Marks
) -> int:
    """Mark about ``wanted`` of the values in a range, scattered by a hash. Returns how many."""
    count = _count(values, low, high)
    share = np.uint32(min(1.0, wanted / max(count, 1)) * 0xFFFFFFFF)
    for n in range(len(values)):
        lucky = np.uint32(np.uint32(n + salt) * np.uint32(GOLDEN)) <= share
        marks[n] |= (low < values[n]) & (values[n] <= high) & lucky
    return min(count, wanted)


@jit()
def urges(dual: Dual) -> Floats:
    """How much each variable wants to rise from its low bound, and to fall from its high one.

    NaN where it is not at that bound.
    """
    both = np.empty((2, len(dual.beta)))
    for group in range(len(dual.biases)):
        first, end, level = dual.edges[group], dual.edges[group + 1], dual.biases[group]
        beta, low, high = dual.beta[first:end], dual.low[first:end], dual.high[first:end]
        gradient, rising, falling = dual.gradient[first:end], both[0][first:end], both[1][first:end]
        for n in range(len(beta)):
            urge = gradient[n] - level
            rising[n] = urge if beta[n] == low[n] else np.nan
            falling[n] = -urge if beta[n] == high[n] else np.nan
    return both


@jit()
def choose(both: Floats, free: Ints, i: int, j: int, wanted: int, salt: int) -> Ints:
    """The given variables, and ``wanted`` more: violators, and those nearest the margin."""
    rising, falling, marks, spare = both[0], both[1], new_marks(both.shape[1]), wanted
    for side in range(2):
        spare -= _mark_some(both[side], 0.0, np.inf, int(VIOLATORS * wanted), salt, marks)
    for n in range(len(rising)):
        rising[n] = falling[n] if math.isnan(rising[n]) else rising[n]
    radius = _radius(rising, spare)
    _mark_some(rising, -radius, radius, spare, salt, marks)
    for n in free:
        marks[n] = 1
    marks[i] = marks[j] = 1
    return marked(marks)
