"""Kernel values that are kept between the slices of a fit, and from one fit to the next."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar, cast
from weakref import WeakSet

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.matrix.tiles import Kernel

BUDGET = 160_000_000  # bytes, for all the caches of the process
SHARE = BUDGET // 2  # so that two threads or two visitors keep theirs
MAX_ENTRIES = 32  # in one cache, each of which is looked at in turn

Values = TypeVar("Values")


@dataclass(eq=False)
class _Entry:
    kernel: Kernel
    X: Floats
    layout: Hashable
    size: int
    values: Any
    returned: int | None = None  # when; None while it is lent


_caches: "WeakSet[KernelCache]" = WeakSet()
_lock = threading.Lock()
_clock = count()


class KernelCache:
    """Fits that are given the same cache share the values of equal kernels on equal points.

    The values live as long as it does, unless those of a later fit need the room.
    """

    def __init__(self, share: int | None = None) -> None:
        self.share = share or SHARE  # the most for one matrix
        self._entries: list[_Entry] = []

    def borrow(
        self, kernel: Kernel, X: Floats, layout: Hashable, size: int, make: Callable[[], Values]
    ) -> Values:
        """The values as the last borrower left them, or else new ones of ``size`` bytes."""
        with _lock:
            for entry in self._entries:
                suits = entry.returned is not None and entry.layout == layout
                if suits and entry.kernel == kernel and _same(entry.X, X):
                    entry.returned = None
                    return cast(Values, entry.values)
            _caches.add(self)
            self._make_room(size)
            self._entries.append(_Entry(kernel, X, layout, size, values := make()))
            return values

    def give_back(self, values: object) -> None:
        with _lock:
            for entry in self._entries:
                if entry.values is values:
                    entry.returned = next(_clock)

    def _make_room(self, size: int) -> None:
        held = [(entry, cache) for cache in _caches for entry in cache._entries]
        excess = size + sum(entry.size for entry, _ in held) - BUDGET
        idle = [pair for pair in held if pair[0].returned is not None]
        for entry, cache in sorted(idle, key=lambda pair: pair[0].returned or 0):
            if excess > 0 or (cache is self and len(self._entries) >= MAX_ENTRIES):
                cache._entries.remove(entry)
                excess -= entry.size


def _same(X: Floats, Z: Floats) -> bool:
    return X is Z or (np.array_equal(X[0], Z[0]) and np.array_equal(X, Z))
