"""Which points a round of the ascent works on."""

import numpy as np

from svm_core.numerics import Floats, Ints
from svm_core.numerics.jit import jit
from svm_core.numerics.solver.dual import Dual, Marks, marked, new_marks

SIDE = 96  # points taken from each bound


@jit()
def _mark_largest(scores: Floats, wanted: int, chosen: Marks) -> None:
    """Mark about ``wanted`` of the largest scores that are not NaN, found by bisection."""
    lower, upper = np.inf, -np.inf
    for score in scores:
        lower, upper = score if score < lower else lower, score if score > upper else upper
    enough = len(scores)
    for _ in range(40):
        middle, count = 0.5 * (lower + upper), 0
        for n in range(len(scores)):
            count += scores[n] >= middle
        if count < wanted:
            upper = middle
        else:
            lower, enough = middle, count
        if enough <= wanted + wanted // 4 or lower >= upper:
            break
    # Among ties, as at the start, take every so-manyth: files often come sorted.
    stride, seen = max(1, enough // wanted), 0
    for n in range(len(scores)):
        if scores[n] >= lower:
            seen += 1
            if scores[n] > upper or seen % stride == 0:
                chosen[n] = 1


@jit()
def working_set(dual: Dual, free: Ints) -> Ints:
    """The free points, and from each bound those that most want to leave it."""
    count = len(dual.beta)
    side = max(SIDE, len(free) // 2)
    if len(free) + 3 * side >= count:
        return np.arange(count)
    chosen, scores = new_marks(count), np.empty(count)
    for sign, bound in ((1.0, dual.low), (-1.0, dual.high)):
        for n in range(count):
            scores[n] = sign * dual.gradient[n] if dual.beta[n] == bound[n] else np.nan
        _mark_largest(scores, side, chosen)
    for n in free:
        chosen[n] = 1
    return marked(chosen)
