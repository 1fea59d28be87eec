"""The kernel matrix of some points, never held whole: by compiled rows, or by NumPy's blocks."""

import math
from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows
from svm_core.solver.dual import CACHE_ENTRIES, EPSILON, RowCache, new_cache
from svm_core.solver.tiles import Tiles, spans

BLOCK_ENTRIES = 500_000  # times features, of one call to a kernel's NumPy formula
NUMPY_COST = 10  # the work of one such entry


class Kernel(Protocol):
    @property
    def convex(self) -> bool: ...
    @property
    def form(self) -> rows.Form | None: ...
    def gram(self, X: Floats, Z: Floats) -> Floats: ...
    def features(self, X: Floats) -> Floats | None: ...


class Gram(ABC):
    largest_set = math.isqrt(CACHE_ENTRIES)  # for ``among``
    rounding = EPSILON  # of an entry of ``product``, relative to the largest
    work = 0  # done so far

    def __init__(self, form: rows.Form, points: Floats) -> None:
        self.form, self.points = form, points  # (D, N)
        self.diagonal = rows.diagonal(form, points)
        # |k(x, z)| is at most the root of sizes[x] sizes[z]. A negative offset hides that size.
        self.sizes = self.diagonal
        if form.offset < 0:
            self.sizes = rows.diagonal(form._replace(offset=-form.offset), points)

    @abstractmethod
    def among(self, which: Ints) -> RowCache:
        """The matrix of some of the points."""

    @abstractmethod
    def product(self, which: Ints, weights: Floats) -> Floats:
        """K[:, which] @ weights."""

    def update(self, which: Ints, weights: Floats) -> Floats:
        """``product``, through the cache if there is one."""
        return self.product(which, weights)

    @property
    def blur(self) -> float:
        """How far the sum of all updates may be off, beyond float64's rounding."""
        return 0.0

    def forget_blur(self, for_good: bool = False) -> None:  # noqa: B027
        """The updates so far are discarded. ``for_good`` asks for sharp ones from now on."""

    def release(self) -> None:  # noqa: B027
        """The fit pauses, so give up what is cached."""


class RowGram(Gram):
    """One row at a time, in compiled loops."""

    def among(self, which: Ints) -> RowCache:
        points = self.points.take(which, axis=1)
        self.work += len(which) ** 2 * (1 + len(points) // 24)
        if self.form.shape == rows.DOT:
            return full_cache(points.T @ points)
        return new_cache(self.form, points, CACHE_ENTRIES)

    def product(self, which: Ints, weights: Floats) -> Floats:
        if self.form.shape == rows.DOT:
            self.work += self.points.size
            return rows.linear_product(self.points, which, weights)
        self.work += len(which) * self.points.size // 2
        sums = np.zeros(len(self.sizes))
        rows.add_expansion(self.form, self.points, self.points, which, weights, sums)
        return sums


class FormulaGram(Gram):
    """A block at a time, for a kernel that has only its NumPy formula."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self.kernel, self.X, self.points = kernel, X, X.T
        pieces = [X[some] for some in spans(len(X), 32)]
        self.diagonal = np.concatenate([kernel.gram(piece, piece).diagonal() for piece in pieces])
        self.sizes = np.abs(self.diagonal)

    def among(self, which: Ints) -> RowCache:
        self.work += NUMPY_COST * len(which) ** 2
        points, table = self.X[which], np.empty((len(which), len(which)))
        for block in spans(len(which), 1 + BLOCK_ENTRIES // points.size):
            table[block] = self.kernel.gram(points[block], points)
        return full_cache(table)

    def product(self, which: Ints, weights: Floats) -> Floats:
        self.work += NUMPY_COST * len(which) * len(self.X)
        return expansion(self.kernel, self.X, self.X[which], weights)


def expansion(kernel: Kernel, Z: Floats, centres: Floats, weights: Floats) -> Floats:
    """Σ weights k(centres, z) at each row z of Z."""
    sums, form = np.zeros(len(Z)), kernel.form
    if len(weights) == 0:
        return sums
    if form is None:
        for block in spans(len(Z), 1 + BLOCK_ENTRIES // centres.size):
            sums[block] = kernel.gram(Z[block], centres) @ weights
    elif tiles := Tiles.if_suited(form, centres):
        with np.errstate(all="ignore"):
            return tiles.expansion(Z, weights)
    else:
        points, which = rows.by_coordinate(Z), np.arange(len(weights))
        rows.add_expansion(form, points, rows.by_coordinate(centres), which, weights, sums)
    return sums


def full_cache(table: Floats) -> RowCache:
    """A cache that has every row already, and so needs no points."""
    slots, nothing = np.arange(len(table)), np.empty((0, 0))
    return RowCache(rows.Form(rows.DOT), nothing, table, slots, slots, np.zeros(1, np.int64))
