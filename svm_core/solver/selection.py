"""Which points a round of the ascent works on."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows
from svm_core.solver.certificate import bias
from svm_core.solver.dual import CACHE_ENTRIES, Dual, Marks, marked, new_marks
from svm_core.solver.jit import jit

FEW_BOUND = 200
FEW_FREE = 300  # beyond it, a round takes only those that the worst pair's kernels reach
MAX_FREE = 2000
MAX_SIZE = math.isqrt(CACHE_ENTRIES)  # so that the cache holds every row
REACH = 9.0  # a Gaussian's reach ends where it has fallen to exp(−REACH)


@jit()
def _count(values: Floats, low: float, high: float) -> int:
    count = 0
    for n in range(len(values)):
        count += (low < values[n]) & (values[n] <= high)
    return count


@jit()
def _radius(values: Floats, wanted: int) -> float:
    """A distance from 0 within which about ``wanted`` values lie, or more if they tie."""
    inner, outer = 2.0**-128, 2.0**128
    for _ in range(12):
        middle = math.sqrt(inner * outer)
        enough = _count(values, -middle, middle) >= wanted
        inner, outer = (inner, middle) if enough else (middle, outer)
    return outer


@jit()
def _mark_some(
    values: Floats, low: float, high: float, wanted: int, salt: int, marks: Marks
) -> int:
    """Mark about ``wanted`` of the values in a range, scattered by a hash. Returns how many."""
    count = _count(values, low, high)
    share = np.uint32(min(1.0, wanted / max(count, 1)) * 0xFFFFFFFF)
    for n in range(len(values)):
        lucky = np.uint32(np.uint32(n + salt) * np.uint32(2654435769)) <= share
        marks[n] |= (low < values[n]) & (values[n] <= high) & lucky
    return min(count, wanted)


@jit()
def _distances(points: Floats, i: int, j: int) -> Floats:
    """Each point's squared distance from the nearer of two."""
    to_i, to_j = np.zeros(points.shape[1]), np.zeros(points.shape[1])
    for d in range(len(points)):
        along, x, z = points[d], points[d, i], points[d, j]
        for n in range(len(along)):
            to_i[n] += (along[n] - x) ** 2
            to_j[n] += (along[n] - z) ** 2
    for n in range(len(to_i)):
        to_i[n] = min(to_i[n], to_j[n])
    return to_i


@jit()
def _keep_near(dual: Dual, free: Ints, i: int, j: int, urges: Floats, salt: int) -> Ints:
    """The free points round i and j. The urges of the points beyond them become NaN."""
    distances, theirs = _distances(dual.points, i, j), np.empty(len(free))
    for k, n in enumerate(free):
        theirs[k] = distances[n]
    reach = REACH / dual.form.scale if dual.form.shape == rows.GAUSSIAN else np.inf
    radius = min(max(_radius(theirs, FEW_FREE), reach), _radius(theirs, MAX_FREE))
    for side in range(2):
        for n in range(len(distances)):
            urges[side, n] = urges[side, n] if distances[n] <= radius else np.nan
    kept = new_marks(len(free))
    _mark_some(theirs, -1.0, radius, MAX_FREE, salt, kept)
    return free[marked(kept)]


@jit()
def working_set(dual: Dual, free: Ints, i: int, j: int, salt: int) -> Ints:
    """The worst pair, the free points, a sample of the violators, and points near the margin.

    The worst violators alone would not do: they cluster, and one or two steps satisfy them all.
    """
    beta, gradient, low, high, count = dual.beta, dual.gradient, dual.low, dual.high, len(dual.beta)
    wanted = max(FEW_BOUND, int(6 * math.sqrt(count)))
    if len(free) <= FEW_FREE and len(free) + 1.5 * wanted >= count:
        return np.arange(count)
    level = bias(dual)
    urges, marks = np.empty((2, count)), new_marks(count)
    rising, falling = urges[0], urges[1]
    for n in range(count):
        rising[n] = gradient[n] - level if beta[n] == low[n] else np.nan
        falling[n] = level - gradient[n] if beta[n] == high[n] else np.nan
    if len(free) > FEW_FREE:
        free = _keep_near(dual, free, i, j, urges, salt)
    spare = wanted = max(wanted, min(len(free), MAX_SIZE - len(free)))
    for side in range(2):
        spare -= _mark_some(urges[side], 0.0, np.inf, 7 * wanted // 16, salt, marks)
    for n in range(count):  # both sides together, for the points nearest the margin
        rising[n] = falling[n] if math.isnan(rising[n]) else rising[n]
    radius = _radius(rising, spare)
    _mark_some(rising, -radius, radius, spare, salt, marks)
    for n in free:
        marks[n] = 1
    marks[i] = marks[j] = 1
    return marked(marks)
