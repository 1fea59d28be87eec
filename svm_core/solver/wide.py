"""The kernel matrix of points with many features: rows by matrix products, in a cache.

Where the whole matrix does not fit in float64, rows are kept in float32. That only steers the
ascent: ``blur`` says how far the gradient may then be off, and ``product`` gives the true one.
"""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.solver import rows
from svm_core.solver.dual import EPSILON, RowCache
from svm_core.solver.gram import Gram, full_cache
from svm_core.solver.tiles import HEIGHT, WIDTH, Tiles, spans

CACHE_BYTES = 80_000_000  # for rows and a working set's matrix; tiles take the rest of 96 MB
MAX_PAUSED = 2  # paused fits that may keep their rows, in the whole process
SINGLE_EPSILON = float(np.finfo(np.float32).eps)
MAX_SINGLE_LOOSENESS = 1000
LARGE_SET = 2000  # beyond it, a working set's matrix may be float32 too
LARGEST_SINGLE_SET = 4000
SINGLE_RANGE = (1e-20, 1e20)


class RowStore:
    """Rows of the matrix. The one longest unused gives way."""

    def __init__(self, count: int, kind: type) -> None:
        width = count * np.dtype(kind).itemsize
        # A multiple of 8, so that its end can be seen as float64.
        size = min(CACHE_BYTES, count * width + 8 * count * count) // 8 * 8
        self._memory = np.empty(size, np.uint8)
        slots = min(count, size // width)
        self.rows: Floats = self._memory[: slots * width].view(kind).reshape(slots, count)
        self.slot_of, self._owner_of = np.full(count, -1), np.full(slots, -1)
        self._last_used, self._clock = np.zeros(slots, np.int64), 0
        self.usable = slots

    def lend(self, size: int, kind: type) -> Floats:
        """A square table at the end of the memory, whose rows there are given up."""
        first = len(self._memory) - np.dtype(kind).itemsize * size * size
        if first < 0:  # more variables than points
            return np.empty((size, size), kind)
        self.usable = min(len(self.rows), first // self.rows[0].nbytes)
        self._evict(np.arange(self.usable, len(self.rows)))
        return self._memory[first:].view(kind).reshape(size, size)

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


_paused: "WeakKeyDictionary[WideGram, RowStore]" = WeakKeyDictionary()
_paused_lock = threading.Lock()


class WideGram(Gram):
    def __init__(self, tiles: Tiles) -> None:
        X, form = tiles.X, tiles.form
        super().__init__(form, X.T)
        self.tiles, self.rounding = tiles, EPSILON * tiles.looseness
        self.single = (
            8 * len(X) ** 2 > CACHE_BYTES
            and tiles.looseness < MAX_SINGLE_LOOSENESS
            and SINGLE_RANGE[0] < self.sizes.max() < SINGLE_RANGE[1]
            and SINGLE_RANGE[0] < X.max() - X.min() < SINGLE_RANGE[1] ** 0.5
        )
        self._blurred = np.zeros(len(X))  # the weights that float32 rows have added up
        self._store: RowStore | None = None

    @property
    def largest_set(self) -> int:  # type: ignore[override]
        return LARGEST_SINGLE_SET if self.single else Gram.largest_set

    @property
    def _kind(self) -> type:
        return np.float32 if self.single else np.float64

    @property
    def blur(self) -> float:
        """The entries' errors are independent, so they add in squares."""
        squares = float(self.sizes.max() * (self._blurred**2 @ self.sizes))
        return float(SINGLE_EPSILON * (3 + self.tiles.looseness) * squares**0.5)

    def forget_blur(self, for_good: bool = False) -> None:
        self._blurred[:] = 0.0
        if for_good and self.single:
            self.single, self._store = False, None

    def _count_work(self, entries: int, single: bool) -> None:
        self.work += entries * (24 + len(self.points) // (2 if single else 1)) // 24

    def _open(self) -> RowStore:
        if self._store is None:
            with _paused_lock:
                self._store = _paused.pop(self, None)
            self._store = self._store or RowStore(len(self.sizes), self._kind)
        return self._store

    def release(self) -> None:
        with _paused_lock:
            if self._store is not None:
                _paused[self], self._store = self._store, None
            for oldest in list(_paused)[:-MAX_PAUSED]:
                del _paused[oldest]

    def among(self, which: Ints) -> RowCache:
        store, tiles, kind = self._open(), self.tiles, self._kind
        table = store.lend(len(which), kind if len(which) > LARGE_SET else np.float64)
        slots = store.slot_of[which]
        if len(self.sizes) <= min(1.5 * len(which), store.usable):  # whole rows cost little more
            store.touch(slots[slots >= 0])
            self._load(np.unique(which[slots < 0]))
            slots = store.slot_of[which]
        rows.gather(store.rows, slots, which, table)
        if len(missing := (slots < 0).nonzero()[0]):
            for across in spans(len(which), WIDTH):
                right = tiles.own(which[across], kind)
                for down in spans(len(missing), HEIGHT):
                    left = tiles.left(tiles.own(which[missing[down]], kind))
                    table[missing[down], across] = tiles.tile(left, right)
        self._count_work(len(missing) * len(which), self.single)
        self.work += len(which) ** 2
        return full_cache(table)

    def update(self, which: Ints, weights: Floats) -> Floats:
        store, count = self._open(), len(self.sizes)
        store.usable = len(store.rows)  # the working set's matrix is done with
        net = np.bincount(which, weights, count)
        which, sums = (net != 0).nonzero()[0], np.zeros(count)
        if self.single:
            self._blurred += net
        cached = store.slot_of[which] >= 0
        slots, missing = store.slot_of[which[cached]], which[~cached]
        store.touch(slots)
        rows.add_chosen(sums, net[which[cached]], store.rows, slots)
        for down in spans(len(missing), min(HEIGHT, store.usable)):
            rows.add_chosen(sums, net[missing[down]], store.rows, self._load(missing[down]))
        self.work += len(which) * count // 3
        return sums

    def _load(self, points: Ints) -> Ints:
        """Compute these distinct points' rows. Returns their slots."""
        store, tiles, kind = self._open(), self.tiles, self._kind
        slots = store.claim(points)
        for down in spans(len(points), HEIGHT):
            left = tiles.left(tiles.own(points[down], kind))
            for across in spans(len(self.sizes), WIDTH):
                store.rows[slots[down], across] = tiles.tile(left, tiles.own(across, kind))
        self._count_work(len(points) * len(self.sizes), self.single)
        return slots

    def product(self, which: Ints, weights: Floats) -> Floats:
        self._count_work(len(which) * (len(self.sizes) - len(which) // 4), single=False)
        return self.tiles.product(np.bincount(which, weights, len(self.sizes)))  # type: ignore[arg-type]
