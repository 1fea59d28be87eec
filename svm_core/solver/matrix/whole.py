"""The kernel matrix held whole, where it fits and most of its rows would be wanted anyway."""

import numpy as np

from svm_core.arrays import Floats, Ints, Singles
from svm_core.solver.ascent.dual import RowCache
from svm_core.solver.matrix import rows, triangles
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.matrix.gram import Gram, full_cache
from svm_core.solver.matrix.tiles import Tiles


class WholeGram(Gram):
    """One triangle is computed, and mirrored."""

    largest_set, largest_triangle = 2000, 4000  # 32 MB, on top of the cache's budget

    def __init__(self, tiles: Tiles, cache: KernelCache) -> None:
        self.tiles, self.cache, self.rounding = tiles, cache, tiles.rounding
        self.diagonal, self.sizes, self.row_cost = tiles.diagonal, tiles.sizes, len(tiles.X) / 3
        self._borrowed: list[Floats] | None = None

    @property
    def matrix(self) -> Floats:
        tiles, count = self.tiles, len(self.sizes)
        if self._borrowed is None:
            self._borrowed = self.cache.borrow(tiles.kernel, tiles.X, "whole", 8 * count**2, list)
        if not self._borrowed:
            self._borrowed.append(tiles.square(np.arange(count), np.empty((count, count))))
            self.work += int(count**2 * tiles.cost / 2)
        return self._borrowed[0]

    def release(self) -> None:
        if self._borrowed is not None:
            self.cache.give_back(self._borrowed)
            self._borrowed = None

    def among(self, which: Ints, for_newton: bool = False) -> RowCache:
        table = np.empty((len(which), len(which)))
        rows.gather(self.matrix, which, which, table)
        self.work += table.size
        return full_cache(table)

    def triangle(self, which: Ints, scale: float) -> Singles:
        triangle = np.empty(triangles.entries(len(which)), np.float32)
        triangles.pack(self.matrix, which, which, scale, triangle)
        return triangle

    def product(self, which: Ints, weights: Floats) -> Floats:
        sums = np.zeros(len(self.sizes))
        rows.add_chosen(sums, weights, self.matrix, which)
        self.work += int(len(which) * self.row_cost)
        return sums
