"""The threads that all visitors share, and whose turn it is."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import ClassVar, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

LEAST_CHARGE = 1e-4  # seconds; a coarse clock may see no time pass
Result = TypeVar("Result")


class _Ticket(NamedTuple):
    start: float  # on the lane's clock
    granted: asyncio.Future[bool]


class Lane:
    """Gives turns by start-time fair queueing.

    A turn is due when the visitor's last one would have ended, on a clock that all share. So busy
    visitors get equal time, and one who has been idle, and now clicks, goes before them all.
    """

    # Whether brief work may skip the threads. Not until all is compiled: that is never brief.
    shortcut_open: ClassVar[bool] = False

    def __init__(self, threads: int, head_start: float = 0.0) -> None:
        """A turn has the lane to itself for ``head_start`` seconds, before another may join it."""
        self._head_start, self._shared_from = head_start, 0.0
        self._reminder: asyncio.TimerHandle | None = None
        self._threads, self._pool = threads, ThreadPoolExecutor(threads)
        self._waiting: dict[Hashable, _Ticket] = {}
        self._running: set[Hashable] = set()
        self._ends: WeakKeyDictionary[Hashable, float] = WeakKeyDictionary()
        self._clock = 0.0

    @asynccontextmanager
    async def turn(self, visitor: Hashable) -> AsyncIterator[bool]:
        """Wait for a turn. The value is False if the visitor withdrew meanwhile."""
        loop = asyncio.get_running_loop()
        start = self._ends[visitor] = max(self._clock, self._ends.get(visitor, 0.0))
        ticket = self._waiting[visitor] = _Ticket(start, loop.create_future())
        try:
            await asyncio.sleep(0)  # until all who ask in this pass of the loop have asked
            self._call_next()
            yield await ticket.granted
        finally:
            self._waiting.pop(visitor, None)
            self._running.discard(visitor)
            self._call_next()

    def withdraw(self, visitor: Hashable) -> None:
        if (ticket := self._waiting.pop(visitor, None)) and not ticket.granted.done():
            ticket.granted.set_result(False)

    async def run(self, visitor: Hashable, work: Callable[[], Result], *, brief: bool) -> Result:
        """Do a turn's work. If it is brief, the hop to a thread and back would be a fair part."""

        def timed() -> tuple[Result, float]:
            began = time.thread_time()  # not the wall's, which would charge for others' work
            return work(), time.thread_time() - began

        if brief and self.shortcut_open:
            result, seconds = timed()
        else:
            result, seconds = await asyncio.wrap_future(self._pool.submit(timed))
        self._ends[visitor] += max(seconds, LEAST_CHARGE)
        return result

    def _call_next(self) -> None:
        loop = asyncio.get_running_loop()
        if self._reminder:
            self._reminder.cancel()
        while self._waiting and len(self._running) < self._threads:
            if self._running and loop.time() < self._shared_from:
                self._reminder = loop.call_at(self._shared_from, self._call_next)
                return
            visitor = min(self._waiting, key=lambda each: self._waiting[each].start)
            ticket = self._waiting.pop(visitor)
            if not ticket.granted.done():
                self._clock = max(self._clock, ticket.start)
                self._running.add(visitor)
                self._shared_from = loop.time() + self._head_start
                ticket.granted.set_result(True)


# Cheap answers have threads of their own, so that no long job can hold them up. Long jobs
# come a slice at a time, and so take turns. The solver holds its row cache only during a slice,
# so the number of threads also bounds its memory. Reading a file cannot be sliced.
THREADS = {"quick": 3, "slow": 1, "small files": 2, "large files": 1}
# Two turns at once pass the GIL to and fro at each call into NumPy, which made a click among drags
# ten times slower. So another quick thread only stands in when the last is taking long.
HEAD_STARTS = {"quick": 0.025}  # seconds
_LANES: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[str, Lane]] = WeakKeyDictionary()


def lane(name: str) -> Lane:
    """The running event loop's. A server has one loop, but a Jupyter kernel may have several."""
    loop = asyncio.get_running_loop()
    if loop not in _LANES:
        _LANES[loop] = {each: Lane(THREADS[each], HEAD_STARTS.get(each, 0.0)) for each in THREADS}
    return _LANES[loop][name]
