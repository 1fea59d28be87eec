"""A program as the compiled loops see it, and its bounded cache of kernel rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats, Ints
from svm_core.solver.jit import inner, jit
from svm_core.solver.matrix import rows

CACHE_ENTRIES = 8_000_000  # 64 MB, held only while a working set is being solved

Marks = NDArray[np.uint8]


class Dual(NamedTuple):
    diagonal: Floats
    low: Floats
    high: Floats
    beta: Floats
    gradient: Floats  # linear − K beta. At the optimum, that of a free variable is its group's b.
    edges: Ints  # group g is the variables from edges[g] to edges[g + 1]
    biases: Floats  # each group's b, as last estimated


class RowCache(NamedTuple):
    form: rows.Form
    points: Floats  # (D, N)
    table: Floats
    slot_of: Ints  # per point; -1 if its row is absent
    owner_of: Ints  # per slot
    misses: Ints  # one counter, whose remainder is the next slot to fill


@inner()
def dual_of(table: Floats, edges: Ints, biases: Floats) -> Dual:
    return Dual(table[0], table[1], table[2], table[3], table[4], edges, biases)


@jit()
def new_marks(count: int) -> Marks:
    marks = np.empty(8 * (count // 8 + 1), np.uint8)
    for n in range(len(marks)):
        marks[n] = 0
    return marks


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
def free_variables(beta: Floats, low: Floats, high: Floats) -> Ints:
    marks = new_marks(len(beta))
    for n in range(len(beta)):
        marks[n] = (low[n] < beta[n]) & (beta[n] < high[n])
    return marked(marks)


@inner(allocates=False)
def group_of(edges: Ints, n: int) -> int:
    group = 0
    while edges[group + 1] <= n:
        group += 1
    return group


@jit()
def new_cache(form: rows.Form, points: Floats, entries: int) -> RowCache:
    count = points.shape[1]
    slots = max(2, min(count, entries // count))
    indices = np.empty(count + slots + 1, np.int64)
    for n in range(len(indices)):
        indices[n] = -1 if n < count + slots else 0
    table = np.empty((slots, count))
    return RowCache(form, points, table, indices[:count], indices[count:-1], indices[-1:])


@inner(allocates=False)
def load_row(cache: RowCache, i: int, keep: int) -> int:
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
        rows.fill_row(cache.form, cache.points, np.int64(0), cache.points, i, cache.table[slot])  # type: ignore[arg-type]
    return cache.slot_of[i]  # type: ignore[no-any-return]


@jit()
def cached_product(cache: RowCache, which: Ints, weights: Floats, kept: int) -> tuple[Floats, int]:
    """K[:, which] @ weights, and the work of it. The first ``kept`` rows must fit in the cache."""
    form, points, count = cache.form, cache.points, cache.points.shape[1]
    if form.shape == rows.DOT:
        return rows.linear_product(points, which, weights), points.size
    sums, work = np.zeros(count), 0
    for k in range(len(which)):
        work += count // 4 if cache.slot_of[which[k]] >= 0 else rows.row_cost(points)
        if k < kept:
            load_row(cache, which[k], which[k])
    slots, factors, rest = (
        np.empty(len(which), np.int64),
        np.empty(len(which)),
        np.zeros(len(which)),
    )
    found = 0
    for k in range(len(which)):
        if cache.slot_of[which[k]] >= 0:
            slots[found], factors[found], found = cache.slot_of[which[k]], weights[k], found + 1
        else:
            rest[k] = weights[k]
    rows.add_chosen(sums, factors[:found], cache.table, slots)
    rows.add_expansion(form, points, points, which, rest, sums)
    return sums, work
