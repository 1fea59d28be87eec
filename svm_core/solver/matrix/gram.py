"""The kernel matrix of a problem's points, as the ascent asks for it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator
from functools import partial

import numpy as np

from svm_core.arrays import Floats, Ints, Singles
from svm_core.solver.ascent.dual import CACHE_ENTRIES, RowCache, cached_product, new_cache
from svm_core.solver.matrix import rows
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.matrix.tiles import Kernel, spans
from svm_core.solver.program import EPSILON, SLICE

OWN_ROWS = 160  # that a fit on few features keeps for one slice, if it shares none


class Gram(ABC):
    largest_set = math.isqrt(CACHE_ENTRIES)  # for ``among``
    largest_triangle = 0
    rounding = EPSILON  # of an entry, relative to the largest
    single = False  # whether ``product`` goes by float32 rows
    single_rounding = 0.0  # of an entry in those
    work = 0  # done so far
    row_cost: float  # the work of one row
    diagonal: Floats
    sizes: Floats  # |k(x, z)| is at most the root of sizes[x] sizes[z]

    @abstractmethod
    def among(self, which: Ints, for_newton: bool = False) -> RowCache:
        """The matrix of some of the points. Newton steps need it in float64."""

    def triangle(self, which: Ints, scale: float) -> Singles:
        """The same, scaled and packed. It lasts until the next ``product``."""
        raise NotImplementedError

    @abstractmethod
    def product(self, which: Ints, weights: Floats) -> Floats:
        """K[:, which] @ weights, at once and perhaps by float32 rows: for a few points."""

    def product_steps(self, which: Ints, weights: Floats) -> Generator[None, None, Floats]:
        """K[:, which] @ weights, in float64 and in slices."""
        sums = np.zeros(len(self.sizes))
        for some in spans(len(which), 1 + int(SLICE // (1 + self.row_cost))):
            if some.start:
                yield None
            sums += self.product(which[some], weights[some])
        return sums

    @property
    def float32_error(self) -> float:
        """How far the sum of all products may be off, beyond float64's rounding."""
        return 0.0

    def forget_updates(self, for_good: bool = False) -> None:  # noqa: B027
        """The products so far are discarded. ``for_good`` asks for float64 from now on."""

    def release(self) -> None:  # noqa: B027
        """The fit pauses or ends, so give back what is cached."""


class RowGram(Gram):
    """One row at a time, in compiled loops. Rows are cheap, so only a shared cache keeps them."""

    def __init__(self, form: rows.Form, points: Floats) -> None:
        self.form, self.points = form, points  # (D, N)
        self.diagonal = self.sizes = rows.diagonal(form, points)
        if form.offset < 0:
            self.sizes = rows.diagonal(form._replace(offset=-form.offset), points)
        self.row_cost = 0 if form.shape == rows.DOT else points.shape[1] * (1 + len(points) / 4)
        self.shared: KernelCache | None = None
        self._borrowed: RowCache | None = None

    def share(self, cache: KernelCache, kernel: Kernel) -> None:
        """Keep the rows there, if all of them fit."""
        count = len(self.sizes)
        if 8 * count * count <= cache.share:

            def make() -> RowCache:
                """NumPy asks for huge pages, and Numba does not."""
                cache = new_cache(self.form, self.points, count * count)
                return cache._replace(table=np.empty(cache.table.shape))

            self._borrow = partial(
                cache.borrow, kernel, self.points, "rows", 8 * count * count, make
            )
            self.shared = cache

    def row_cache(self) -> RowCache:
        if self.shared is None:
            return new_cache(
                self.form, self.points, min(CACHE_ENTRIES // 2, OWN_ROWS * len(self.sizes))
            )
        self._borrowed = self._borrowed or self._borrow()
        return self._borrowed

    def release(self) -> None:
        if self.shared and self._borrowed:
            self.shared.give_back(self._borrowed)
            self._borrowed = None

    def among(self, which: Ints, for_newton: bool = False) -> RowCache:
        points = self.points.take(which, axis=1)
        self.work += len(which) ** 2 * (1 + len(points) // 24)
        if self.form.shape == rows.DOT:
            return full_cache(points.T @ points)
        table = np.empty((len(which), len(which)))
        rows.fill_rows(self.form, points, points, table, np.arange(len(which)), 0)
        return full_cache(table)

    def product(self, which: Ints, weights: Floats) -> Floats:
        if self.form.shape == rows.DOT:
            self.work += self.points.size
            return rows.linear_product(self.points, which, weights)
        if self.shared:
            return cached_product(self.row_cache(), which, weights, len(which))[0]
        self.work += int(len(which) * self.row_cost)
        sums = np.zeros(len(self.sizes))
        rows.add_expansion(self.form, self.points, self.points, which, weights, sums)
        return sums


def full_cache(table: Floats) -> RowCache:
    """A cache that has every row already, and so needs no points."""
    slots, nothing = np.arange(len(table)), np.empty((0, 0))
    return RowCache(rows.Form(rows.DOT), nothing, table, slots, slots, np.zeros(1, np.int64))
