"""Which variables a round of the ascent works on, where points have few features."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver.ascent.dual import CACHE_ENTRIES, Dual, Marks, marked, new_marks
from svm_core.solver.jit import inner, jit
from svm_core.solver.matrix import rows

FEW_BOUND, BOUND_PER_ROOT = 200, 8  # a sample has at least this many, and grows as √N
FEW_FREE = 300  # beyond it, a round takes only those that the worst pair's kernels reach
MAX_FREE = 2000
MAX_SIZE = math.isqrt(CACHE_ENTRIES)  # so that the cache holds every row
REACH = 9.0  # a Gaussian's reach ends where it has fallen to exp(−REACH)
VIOLATORS = 7 / 16  # the share of the sample for each direction; the rest lie near the margin
FEW_VIOLATORS = 0.4  # of the sample. With no more, the set probably holds all that will move.
GOLDEN = 2654435769  # 2³² over the golden ratio, whose multiples scatter evenly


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


@inner(allocates=False)
def _fill_violations(dual: Dual, rising: Floats, falling: Floats) -> None:
    """Each variable's KKT violation at its low bound, and at its high one; NaN if not there."""
    for group in range(len(dual.biases)):
        first, end, level = dual.edges[group], dual.edges[group + 1], dual.biases[group]
        beta, low, high = dual.beta[first:end], dual.low[first:end], dual.high[first:end]
        gradient, up, down = dual.gradient[first:end], rising[first:end], falling[first:end]
        for n in range(len(beta)):
            slope = gradient[n] - level
            up[n] = slope if beta[n] == low[n] else np.nan
            down[n] = -slope if beta[n] == high[n] else np.nan


@inner()
def _distances(points: Floats, i: int, j: int) -> Floats:
    """Each point's squared distance from the nearer of two."""
    to_i, to_j = np.zeros(points.shape[1]), np.zeros(points.shape[1])
    for d in range(len(points)):
        along, x, z = points[d], points[d, i], points[d, j]
        for n in range(len(along)):
            to_i[n] += (along[n] - x) * (along[n] - x)
            to_j[n] += (along[n] - z) * (along[n] - z)
    for n in range(len(to_i)):
        to_i[n] = min(to_i[n], to_j[n])
    return to_i


@inner()
def _keep_near(
    form: rows.Form, distances: Floats, point_of: Ints, free: Ints, violations: Floats, salt: int
) -> Ints:
    """The nearest free variables. The violations of those beyond them become NaN."""
    theirs, few, most = np.empty(len(free)), int(FEW_FREE), int(MAX_FREE)
    for k in range(len(free)):
        theirs[k] = distances[point_of[free[k]]]
    reach = REACH / form.scale if form.shape == rows.GAUSSIAN else np.inf
    radius = min(max(_radius(theirs, few), reach), _radius(theirs, most))
    for n in range(len(point_of)):
        if distances[point_of[n]] > radius:
            violations[0, n] = violations[1, n] = np.nan
    marks = new_marks(len(free))
    _mark_some(theirs, -1.0, radius, most, salt, marks)
    kept = marked(marks)
    for k in range(len(kept)):
        kept[k] = free[kept[k]]
    return kept


@jit()
def working_set(
    dual: Dual,
    form: rows.Form,
    points: Floats,
    point_of: Ints,
    free: Ints,
    pair: tuple[int, int],
    salt: int,
) -> tuple[Ints, bool]:
    """The worst pair, the free variables, a sample of the violators, and those near the margin.

    The worst violators alone would not do: they cluster, and one or two steps satisfy them all.
    Also returns whether the set probably holds every variable that has yet to move.
    """
    count, (i, j) = len(point_of), pair
    wanted, marks = max(FEW_BOUND, int(BOUND_PER_ROOT * math.sqrt(count))), new_marks(count)
    if len(free) <= FEW_FREE and len(free) + 1.5 * wanted >= count:
        for n in range(count):
            marks[n] = 1
        return marked(marks), True
    violations, local = np.empty((2, count)), free
    rising, falling = violations[0], violations[1]
    _fill_violations(dual, rising, falling)
    if len(free) > FEW_FREE:
        distances = _distances(points, point_of[i], point_of[j])
        local = _keep_near(form, distances, point_of, free, violations, salt)
    wanted, violators = max(wanted, min(len(local), MAX_SIZE - len(local))), 0
    for side in range(2):
        violators += _mark_some(violations[side], 0.0, np.inf, int(VIOLATORS * wanted), salt, marks)
    for n in range(count):  # both sides together, for those nearest the margin
        rising[n] = falling[n] if math.isnan(rising[n]) else rising[n]
    radius = _radius(rising, wanted - violators)
    _mark_some(rising, -radius, radius, wanted - violators, salt, marks)
    for n in local:
        marks[n] = 1
    marks[i] = marks[j] = 1
    return marked(marks), len(local) == len(free) and violators < FEW_VIOLATORS * wanted
