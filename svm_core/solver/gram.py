"""The kernel matrix of some points, never held whole: by compiled rows, or by NumPy's blocks."""

import math
from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows
from svm_core.solver.dual import RowCache, add_cached

CACHE_ENTRIES = 8_000_000  # 64 MB, held only while a working set is being solved
FULL_ROWS = 160  # cached over all the points, in at most half as much again
BLOCK_ENTRIES = 250_000  # of one call to a kernel's NumPy formula
NUMPY_COST = 10  # the work of one such entry
REACH = 9.0  # a Gaussian's reach ends where it has fallen to exp(−REACH)


class Kernel(Protocol):
    @property
    def convex(self) -> bool: ...
    @property
    def form(self) -> rows.Form | None: ...
    def gram(self, X: Floats, Z: Floats) -> Floats: ...
    def features(self, X: Floats) -> Floats | None: ...


class Gram(ABC):
    points: Floats  # (D, N)
    diagonal: Floats
    sizes: Floats  # |k(x, z)| is at most the root of sizes[x] sizes[z]
    reach = math.inf  # the squared distance beyond which the kernel is all but 0
    work = 0  # done so far

    @abstractmethod
    def among(self, which: Ints) -> RowCache:
        """The matrix of some of the points."""

    @abstractmethod
    def expansion(self, centres: Floats, weights: Floats) -> Floats:
        """Σ weights k(centres, x) at each point x. The centres are by coordinate too."""

    def product(self, which: Ints, weights: Floats) -> Floats:
        """K[:, which] @ weights."""
        return self.expansion(self.points.take(which, axis=1), weights)

    def update(self, which: Ints, weights: Floats, lasting: Ints) -> Floats:
        """``product``, where the rows which[lasting] will soon be wanted again."""
        return self.product(which, weights)

    def release(self) -> None:  # noqa: B027
        """Give up what is cached."""

    def distances(self, point: int) -> Floats:
        """Squared, from each point."""
        return sum((along - along[point]) ** 2 for along in self.points)  # type: ignore[return-value]


class RowGram(Gram):
    """One row at a time, in compiled loops."""

    def __init__(self, form: rows.Form, points: Floats) -> None:
        self.form, self.points = form, points
        self.sizes = self.diagonal = rows.diagonal(form, points)
        if form.offset < 0:  # which hides the values' size
            self.sizes = rows.diagonal(form._replace(offset=-form.offset), points)
        if form.shape == rows.GAUSSIAN:
            self.reach = REACH / form.scale
        self._full: RowCache | None = None

    def among(self, which: Ints) -> RowCache:
        return new_cache(self.form, self.points.take(which, axis=1), CACHE_ENTRIES)

    def expansion(self, centres: Floats, weights: Floats) -> Floats:
        sums = np.zeros(self.points.shape[1])
        if self.form.shape == rows.DOT:
            rows.add_rows(sums, centres @ weights, self.points)
            self.work += self.points.size
        else:
            rows.add_expansion(self.form, self.points, centres, weights, sums)
            self.work += int(np.count_nonzero(weights)) * row_cost(self.points)
        return sums

    def update(self, which: Ints, weights: Floats, lasting: Ints) -> Floats:
        if self.form.shape == rows.DOT:
            return self.product(which, weights)
        count = self.points.shape[1]
        if self._full is None:
            entries = min(CACHE_ENTRIES // 2, FULL_ROWS * count)
            self._full = new_cache(self.form, self.points, entries)
        cache, sums, rest = self._full, np.zeros(count), weights.copy()
        misses = int(cache.misses[0])
        if len(lasting) >= len(cache.table):  # each would push out another
            lasting = lasting[:0]
        added = add_cached(cache, which, rest, lasting, sums)
        self.work += added * count // 4 + (int(cache.misses[0]) - misses) * row_cost(self.points)
        return sums + self.product(which, rest) if rest.any() else sums

    def release(self) -> None:
        self._full = None


class BlockGram(Gram):
    """A block at a time, for a kernel that has only its NumPy formula."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self.kernel, self.X, self.points = kernel, X, X.T
        pieces = np.array_split(X, 1 + len(X) // 32)
        self.diagonal = np.concatenate([kernel.gram(piece, piece).diagonal() for piece in pieces])
        self.sizes = np.abs(self.diagonal)

    def among(self, which: Ints) -> RowCache:
        self.work += NUMPY_COST * len(which) ** 2
        points, table = self.X[which], np.empty((len(which), len(which)))
        for block in blocks(len(which), len(which)):
            table[block] = self.kernel.gram(points[block], points)
        return full_cache(table)

    def expansion(self, centres: Floats, weights: Floats) -> Floats:
        used = weights != 0
        self.work += NUMPY_COST * int(used.sum()) * len(self.X)
        return expansion(self.kernel, self.X, centres.T[used], weights[used])


def expansion(kernel: Kernel, Z: Floats, centres: Floats, weights: Floats) -> Floats:
    """Σ weights k(centres, z) at each row z of Z."""
    sums, form = np.zeros(len(Z)), kernel.form
    if form is not None:
        rows.add_expansion(form, rows.by_coordinate(Z), rows.by_coordinate(centres), weights, sums)
    elif len(weights):
        for block in blocks(len(Z), len(weights)):
            sums[block] = kernel.gram(Z[block], centres) @ weights
    return sums


def blocks(count: int, width: int) -> list[slice]:
    height = max(1, BLOCK_ENTRIES // width)
    return [slice(first, first + height) for first in range(0, count, height)]


def row_cost(points: Floats) -> int:
    """The work of one compiled kernel row over these points."""
    return int(points.shape[1] * (1 + len(points) // 4))


def new_cache(form: rows.Form, points: Floats, entries: int) -> RowCache:
    count = points.shape[1]
    slots = max(2, min(count, entries // count))
    slot_of, owner_of, misses = np.full(count, -1), np.full(slots, -1), np.zeros(1, np.int64)
    return RowCache(form, points, np.empty((slots, count)), slot_of, owner_of, misses)


def full_cache(table: Floats) -> RowCache:
    """A cache that has every row already, and so needs no points."""
    slots, nothing = np.arange(len(table)), np.empty((0, 0))
    return RowCache(rows.Form(rows.DOT), nothing, table, slots, slots, np.zeros(1, np.int64))
