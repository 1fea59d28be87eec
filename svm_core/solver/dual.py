"""The problem as the compiled loops see it, and its bounded cache of kernel rows.

With beta = y alpha, the dual is: maximise Σ y beta − ½ beta' K beta, subject to Σ beta = 0 and
low <= beta <= high. Its gradient is y − K beta, which equals b on the margin.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows
from svm_core.solver.jit import jit

EPSILON = float(np.finfo(float).eps)
CACHE_ENTRIES = 8_000_000  # 64 MB, held only while a working set is being solved

Marks = NDArray[np.uint8]


class Dual(NamedTuple):
    form: rows.Form
    points: Floats  # (D, N)
    diagonal: Floats
    low: Floats
    high: Floats
    beta: Floats
    gradient: Floats


class RowCache(NamedTuple):
    table: Floats
    slot_of: Ints  # per point; -1 if its row is absent
    owner_of: Ints  # per slot
    misses: Ints  # one counter, whose remainder is the next slot to fill


@jit()
def restrict(dual: Dual, members: Ints) -> Dual:
    """The same problem over some of the points, in compact copies; the rest stay fixed."""
    taken = np.empty((5, len(members)))
    for row, values in enumerate((dual.diagonal, dual.low, dual.high, dual.beta, dual.gradient)):
        for n in range(len(members)):
            taken[row, n] = values[members[n]]
    points = rows.take_columns(dual.points, members)
    return Dual(dual.form, points, taken[0], taken[1], taken[2], taken[3], taken[4])


@jit()
def new_marks(count: int) -> Marks:
    return np.zeros(8 * (count // 8 + 1), np.uint8)


@jit()
def marked(marks: Marks) -> Ints:
    """Where the marks are 1. They are few, so eight are passed over at a time."""
    found, count, words = np.empty(len(marks) + 1, np.int64), 0, marks.view(np.uint64)
    for word in range(len(words)):
        if words[word]:
            for n in range(8 * word, 8 * word + 8):
                found[count] = n
                count += marks[n]
    return found[:count]


@jit()
def free_points(dual: Dual) -> Ints:
    beta, low, high, marks = dual.beta, dual.low, dual.high, new_marks(len(dual.beta))
    for n in range(len(beta)):
        marks[n] = (low[n] < beta[n]) & (beta[n] < high[n])
    return marked(marks)


@jit()
def new_cache(count: int, entries: int) -> RowCache:
    slots = max(2, min(count, entries // count))
    table = np.empty((slots, count))
    return RowCache(table, np.full(count, -1), np.full(slots, -1), np.full(1, 0))


@jit(allocates=False)
def load_row(dual: Dual, cache: RowCache, i: int, keep: int) -> int:
    """The slot of row i. The oldest row gives way, unless it is that of point ``keep``."""
    if cache.slot_of[i] < 0:
        slots = len(cache.owner_of)
        if cache.owner_of[cache.misses[0] % slots] == keep:
            cache.misses[0] += 1
        slot = cache.misses[0] % slots
        cache.misses[0] += 1
        if cache.owner_of[slot] >= 0:
            cache.slot_of[cache.owner_of[slot]] = -1
        cache.owner_of[slot], cache.slot_of[i] = i, slot
        rows.fill_row(dual.form, dual.points, 0, dual.points, i, cache.table[slot])
    return int(cache.slot_of[i])
