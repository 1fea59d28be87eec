"""Who gets in, and what a socket may send."""

import logging
import multiprocessing
import time
from asyncio import Future
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from bokeh.server.util import check_allowlist
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from svm_core.engine.editor import Course
from svm_core.engine.memory import Budget
from svm_core.engine.session import Session
from svm_core.server.startup import Startup

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 1_000_000  # files come in chunks
MAX_UNREAD_BYTES = 16_000_000
POLICY_VIOLATION, TRY_LATER = 1008, 1013


class Admission:
    """The seats and the memory of one process, and a head count that all the processes share."""

    def __init__(
        self, *, max_visitors: int, megabytes: int, allowed_origins: Sequence[str], processes: int
    ) -> None:
        self.max_visitors, self.allowed_origins = max_visitors, allowed_origins
        self.budget, self.processes = Budget(megabytes * 1e6), processes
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


class Socket(WebSocketHandler):
    """Requests in as text, frames out as bytes. Each socket has a session that ends with it."""

    def initialize(self, course: Course, admission: Admission, startup: Startup) -> None:
        self._course, self._admission, self._startup = course, admission, startup
        self._session: Session | None = None
        # The page sends at most 100 messages a second.
        self._messages = Allowance(per_second=150, burst=300)
        self._characters = Allowance(per_second=2e6, burst=45e6)
        self._unread_bytes = 0

    async def prepare(self) -> None:
        await self._startup.ready.wait()

    def check_origin(self, origin: str) -> bool:
        """The page's own origin, under whatever name, and those that were allowed."""
        host, allowed = origin.partition("://")[2].lower(), self._admission.allowed_origins
        if host == self.request.host.lower() or check_allowlist(host, allowed):
            return True
        log.warning("Refused a socket from %.100r; see --allowed-origins", origin)
        return False

    def open(self, *_: str, **__: str) -> None:
        if self._admission.full:
            self.close(TRY_LATER, "The lab is full")
            return
        self.set_nodelay(True)  # Nagle's algorithm would hold a drag to 20 replies a second
        self._admission.seat()
        self._session = Session(self._course, self._send, self._admission.budget)

    def on_message(self, message: str | bytes) -> None:
        if self._session is None:
            return
        if not (self._messages.spend(1) and self._characters.spend(len(message))):
            self._expel("Too many messages")
        elif isinstance(message, bytes):
            self._expel("A message must be text")
        else:
            self._session.receive(message)

    def on_close(self) -> None:
        if self._session is not None:
            self._session.close()
            self._session = None
            self._admission.vacate()

    def _send(self, frame: bytes) -> None:
        def written(writing: Future[None]) -> None:
            self._unread_bytes -= len(frame)
            with suppress(WebSocketClosedError):
                writing.result()

        if self._unread_bytes > MAX_UNREAD_BYTES:
            self._expel("The answers are not being read")
            return
        with suppress(WebSocketClosedError):  # on_close is about to be called
            self.write_message(frame, binary=True).add_done_callback(written)
            self._unread_bytes += len(frame)

    def _expel(self, reason: str) -> None:
        log.warning("Closed a socket: %s", reason)
        self.on_close()
        self.close(POLICY_VIOLATION, reason)
