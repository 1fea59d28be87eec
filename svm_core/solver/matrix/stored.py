"""The kernel matrix where its rows are dear, for many features or a formula: they are stored.

Where the whole matrix does not fit in float64, rows are kept in float32. That only steers the
ascent: ``float32_error`` says how far the gradient may be off, until it is computed afresh.
"""

import math
from collections.abc import Generator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats, Ints, Singles
from svm_core.solver.ascent.dual import RowCache
from svm_core.solver.cores import alone
from svm_core.solver.matrix import rows, triangles
from svm_core.solver.matrix.cache import KernelCache
from svm_core.solver.matrix.gram import Gram, full_cache
from svm_core.solver.matrix.tiles import Place, ProductTiles, Tiles, spans

SINGLE_EPSILON = float(np.finfo(np.float32).eps)
MAX_SINGLE_CANCELLATION = 1000
LARGE_SET = 2000  # beyond it, a working set's matrix may be float32 too
LARGEST_SINGLE_SET = 4000
STRIP = 256  # rows of a triangle that are computed together
SINGLE_RANGE = (1e-20, 1e20)


class RowStore:
    """Rows of the matrix. The one longest unused gives way."""

    def __init__(self, count: int, kind: type, size: int) -> None:
        width = count * np.dtype(kind).itemsize
        self._memory = np.empty(size, np.uint8)
        slots = min(count, size // width)
        self.rows: Floats = self._memory[: slots * width].view(kind).reshape(slots, count)
        self.slot_of, self._owner_of = np.full(count, -1), np.full(slots, -1)
        self._last_used, self._clock = np.zeros(slots, np.int64), 0
        self.usable = slots

    def lend(self, entries: int, kind: type) -> NDArray[Any]:
        """The end of the memory, whose rows there are given up."""
        first = len(self._memory) - np.dtype(kind).itemsize * entries
        if first < 0:  # more variables than points
            return np.empty(entries, kind)
        self.usable = min(len(self.rows), first // self.rows[0].nbytes)
        self._evict(np.arange(self.usable, len(self.rows)))
        return self._memory[first:].view(kind)

    def touch(self, slots: Ints) -> None:
        self._clock += 1
        self._last_used[slots] = self._clock

    def claim(self, points: Ints) -> Ints:
        """Slots for the rows of these distinct points."""
        slots = self._last_used[: self.usable].argsort(kind="stable")[: len(points)]
        self._evict(slots)
        self._owner_of[slots], self.slot_of[points] = points, slots
        self.touch(slots)
        return slots

    def _evict(self, slots: Ints) -> None:
        owners = self._owner_of[slots]
        self.slot_of[owners[owners >= 0]] = -1
        self._owner_of[slots], self._last_used[slots] = -1, 0


class StoredGram(Gram):
    def __init__(self, tiles: Tiles, cache: KernelCache) -> None:
        self.tiles, self.cache, self.rounding = tiles, cache, tiles.rounding
        self.diagonal, self.sizes, X = tiles.diagonal, tiles.sizes, tiles.X
        self.single = (
            8 * len(X) ** 2 > cache.share
            and isinstance(tiles, ProductTiles)
            and tiles.cancellation < MAX_SINGLE_CANCELLATION
            and SINGLE_RANGE[0] < self.sizes.max() < SINGLE_RANGE[1]
            and SINGLE_RANGE[0] < X.max() - X.min() < SINGLE_RANGE[1] ** 0.5
        )
        self.row_cost = len(X) * tiles.cost
        self._updates = np.zeros(len(X))  # the weights that float32 rows have added up
        self._store: RowStore | None = None

    @property
    def largest_set(self) -> int:  # type: ignore[override]
        return LARGEST_SINGLE_SET if self.single else Gram.largest_set

    @property
    def largest_triangle(self) -> int:  # type: ignore[override]
        """What the store holds, if nobody waits for the round to end."""
        return math.isqrt(self.cache.share // 2) - 1 if alone() else self.largest_set

    @property
    def _kind(self) -> type:
        return np.float32 if self.single else np.float64

    @property
    def single_rounding(self) -> float:  # type: ignore[override]
        return SINGLE_EPSILON * (3 + self.tiles.cancellation) if self.single else 0.0

    @property
    def float32_error(self) -> float:
        """The entries' errors are independent, so they add in squares."""
        if not self.single:
            return 0.0
        squares = float(self.sizes.max() * (self._updates**2 @ self.sizes))
        return float(self.single_rounding * squares**0.5)

    def forget_updates(self, for_good: bool = False) -> None:
        self._updates[:] = 0.0
        if for_good and self.single:
            self.release()
            self.single = False

    def _count_work(self, entries: int, single: bool) -> None:
        self.work += int(
            entries * (self.tiles.cost + 1) / 2 if single else entries * self.tiles.cost
        )

    def _open(self) -> RowStore:
        if self._store is None:
            count, kind = len(self.sizes), self._kind
            # With room for a working set's matrix, and a multiple of 8 to be seen as float64.
            size = min(self.cache.share, count * count * (np.dtype(kind).itemsize + 8)) // 8 * 8
            make = partial(RowStore, count, kind, size)
            self._store = self.cache.borrow(self.tiles.kernel, self.tiles.X, kind, size, make)
        return self._store

    def release(self) -> None:
        if self._store is not None:
            self.cache.give_back(self._store)
            self._store = None

    def among(self, which: Ints, for_newton: bool = False) -> RowCache:
        store, size = self._open(), len(which)
        large = size > (Gram.largest_set if for_newton else LARGE_SET)
        table = store.lend(size**2, self._kind if large else np.float64)
        if len(self.sizes) <= min(1.5 * size, store.usable):  # whole rows cost little more
            slots = store.slot_of[which]
            store.touch(slots[slots >= 0])
            self._load(np.unique(which[slots < 0]))
        return full_cache(self._block(which, which, table.reshape(size, size)))

    def triangle(self, which: Ints, scale: float) -> Singles:
        triangle = self._open().lend(triangles.entries(len(which)), np.float32)
        for some in spans(len(which), STRIP):
            down, across = which[some], which[: some.stop]
            strip = self._block(down, across, np.empty((len(down), len(across)), self._kind))
            triangles.pack(strip, np.arange(len(down)), np.arange(len(across)), scale, triangle)
        return triangle

    def _block(self, down: Ints, across: Ints, table: Floats) -> Floats:
        """Fill the table from the rows that are stored, and compute the rest."""
        store = self._open()
        slots = store.slot_of[down]
        rows.gather(store.rows, slots, across, table)
        if len(missing := (slots < 0).nonzero()[0]):
            self._fill(down[missing], across, Place(table, missing))
        self.work += table.size
        return table

    def product(self, which: Ints, weights: Floats) -> Floats:
        store, count = self._open(), len(self.sizes)
        store.usable = len(store.rows)  # the working set's matrix is done with
        net = np.bincount(which, weights, count)
        which, sums = (net != 0).nonzero()[0], np.zeros(count)
        if self.single:
            self._updates += net
        cached = store.slot_of[which] >= 0
        slots, missing = store.slot_of[which[cached]], which[~cached]
        store.touch(slots)
        rows.add_chosen(sums, net[which[cached]], store.rows, slots)
        for some in spans(len(missing), store.usable):
            rows.add_chosen(sums, net[missing[some]], store.rows, self._load(missing[some]))
        self.work += len(which) * count // 3
        return sums

    def _load(self, points: Ints) -> Ints:
        """Compute these distinct points' rows. Returns their slots."""
        store = self._open()
        slots = store.claim(points)
        self._fill(points, None, Place(store.rows, slots))
        return slots

    def _fill(self, down: Ints, across: Ints | None, place: Place) -> None:
        self.tiles.fill_rows(down, across, place, self._kind)
        self._count_work(len(down) * place.table.shape[1], self.single)

    def product_steps(self, which: Ints, weights: Floats) -> Generator[None, None, Floats]:
        if 8 * len(self.sizes) ** 2 <= self.cache.share:
            return super().product_steps(which, weights)
        return self.tiles.product_steps(np.bincount(which, weights, len(self.sizes)))  # type: ignore[arg-type]
