"""Who gets a seat, and what a visitor may send, whichever way the messages travel."""

import logging
import multiprocessing
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from svm_core.engine.editor import Course
from svm_core.engine.memory import Budget
from svm_core.engine.session import Session

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 1_000_000  # files come in chunks
MAX_UNREAD_BYTES = 16_000_000
LONG_MESSAGE = 20_000  # characters


class Admission:
    """The seats and the memory of one process, and a head count that all the processes share."""

    def __init__(self, max_visitors: int, megabytes: float, processes: int = 1) -> None:
        self.max_visitors, self.budget = max_visitors, Budget(megabytes * 1e6)
        self._counts = multiprocessing.RawArray("i", processes)
        self._process = 0

    def open_in(self, process: int) -> None:
        """Start with empty seats, also in the place of a process that died."""
        self._process = process
        self._counts[process] = 0

    @property
    def visitors(self) -> int:
        return sum(self._counts[:])

    @property
    def full(self) -> bool:
        return self._counts[self._process] >= self.max_visitors or not self.budget.make_room()

    def seat(self) -> None:
        self._counts[self._process] += 1

    def vacate(self) -> None:
        self._counts[self._process] -= 1


@dataclass
class Allowance:
    """A token bucket."""

    per_second: float
    burst: float
    _spent: float = 0.0
    _since: float = field(default_factory=time.monotonic)

    def spend(self, amount: float) -> bool:
        now = time.monotonic()
        self._spent = max(0.0, self._spent - (now - self._since) * self.per_second) + amount
        self._since = now
        return self._spent <= self.burst


class Transport(Protocol):
    def carry(self, frame: bytes, gone: Callable[[], None]) -> None:
        """Send a frame, and call ``gone`` once the server holds it no longer."""

    def hang_up(self, reason: str) -> None: ...


class Seat:
    """A visitor's session, for as long as they stay and keep within the limits."""

    def __init__(self, course: Course, admission: Admission, transport: Transport) -> None:
        self._admission, self._transport = admission, transport
        # The page sends at most 100 messages a second.
        self._messages = Allowance(per_second=150, burst=300)
        self._characters = Allowance(per_second=2e6, burst=45e6)
        # Seconds of parsing long messages, for which every other visitor waits.
        self._parsing = Allowance(per_second=0.1, burst=0.1)
        self._unread_bytes = 0
        self.session = Session(course, self._send, admission.budget)
        self.taken = True
        admission.seat()

    def receive(self, message: object) -> None:
        if not self.taken:
            return
        if not isinstance(message, str):
            self._expel("A message must be text")
        elif len(message) > MAX_MESSAGE_BYTES:
            self._expel("A message is too long")
        elif not (self._messages.spend(1) and self._characters.spend(len(message))):
            self._expel("Too many messages")
        else:
            began = time.thread_time()
            self.session.receive(message)
            if len(message) > LONG_MESSAGE and not self._parsing.spend(time.thread_time() - began):
                self._expel("Too many long messages")

    def leave(self) -> None:
        if self.taken:
            self.taken = False
            self.session.close()
            self._admission.vacate()

    def _send(self, frame: bytes) -> None:
        def gone() -> None:
            self._unread_bytes -= len(frame)

        if self._unread_bytes > MAX_UNREAD_BYTES:
            self._expel("The answers are not being read")
            return
        self._unread_bytes += len(frame)
        self._transport.carry(frame, gone)

    def _expel(self, reason: str) -> None:
        log.warning("Sent a visitor away: %s", reason)
        self.leave()
        self._transport.hang_up(reason)
