"""A bound on what all of a process's visitors hold together."""

import gc
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Protocol

import numpy as np

SMALL = 1_000_000  # bytes; the seats bound such visitors, so they are left in peace


class Holder(Protocol):
    def shed(self) -> int | None:
        """Drop what can be had again, and say what is left; None while too busy for that."""


class Budget:
    def __init__(self, limit: float) -> None:
        self.limit = limit  # bytes
        self._held: dict[Holder, int] = {}  # the longest idle first
        self._shed: set[Holder] = set()

    @property
    def used(self) -> int:
        return sum(self._held.values())

    def record(self, holder: Holder, size: int) -> None:
        """Note what one who was just active holds. The others make room for it."""
        self.release(holder)
        self._held[holder] = size
        self.make_room(sparing=holder)

    def release(self, holder: Holder) -> None:
        self._held.pop(holder, None)
        self._shed.discard(holder)

    def make_room(self, sparing: Holder | None = None) -> bool:
        """Shed until the use is under the limit. Returns whether that was possible."""
        excess = self.used - self.limit
        for holder, size in self._held.items():
            if excess < 0:
                break
            worth_asking = size > SMALL and holder is not sparing and holder not in self._shed
            if worth_asking and (left := holder.shed()) is not None:
                self._held[holder] = left
                self._shed.add(holder)
                excess -= size - left
        return excess < 0


def deep_size(root: object, without: Iterable[object] = ()) -> int:
    """The bytes of all the data that ``root`` reaches, a suspended solve or study included."""
    seen, waiting, total = set(map(id, without)), [root], 0
    while waiting:
        item = waiting.pop()
        # Code would lead to every module.
        if id(item) in seen or callable(item) or isinstance(item, ModuleType):
            continue
        seen.add(id(item))
        if not isinstance(item, np.ndarray):
            total += sys.getsizeof(item)
            waiting += gc.get_referents(item)
        elif isinstance(item.base, np.ndarray):
            waiting.append(item.base)
        else:
            total += item.nbytes
    return total
