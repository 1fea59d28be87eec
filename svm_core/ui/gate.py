"""Who gets in, and how much a socket may send."""

import logging
import time
from dataclasses import dataclass, field
from typing import Any, ClassVar

from bokeh.server.urls import per_app_patterns
from panel.io.server import DocHandler, WSHandler

from svm_core.ui import assets
from svm_core.ui.component import end_session

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 1_000_000  # files come in chunks
POLICY_VIOLATION, TRY_LATER = 1008, 1013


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


class Socket(WSHandler):
    max_visitors: ClassVar[int] = 0
    seated: ClassVar[set["Socket"]] = set()

    @classmethod
    def full(cls) -> bool:
        return len(cls.seated) >= cls.max_visitors

    def check_origin(self, origin: str) -> bool:
        """The page's own origin, under whatever name, and those on Bokeh's allow-list."""
        return origin.partition("://")[
            2
        ].lower() == self.request.host.lower() or super().check_origin(origin)

    def open(self, *args: Any, **kwargs: Any) -> None:
        if self.full():
            self.close(TRY_LATER, "The lab is full")
            return
        self.seated.add(self)
        self.set_nodelay(True)  # or Nagle's algorithm holds replies to 20 a second
        # A message has three parts, and the page sends at most 100 a second.
        self.parts, self.characters = Allowance(450, 900), Allowance(2e6, 45e6)
        super().open(*args, **kwargs)

    async def on_message(self, fragment: str | bytes) -> None:
        if self not in self.seated:
            return
        if (
            isinstance(fragment, str)
            and self.parts.spend(1)
            and self.characters.spend(len(fragment))
        ):
            await super().on_message(fragment)
        else:
            log.warning("Closed a socket that sent too much, or binary data")
            self.seated.discard(self)
            self.close(POLICY_VIOLATION, "Too many messages, or binary ones")

    def on_close(self) -> None:
        self.seated.discard(self)
        if self.connection is not None:
            end_session(self.connection.session.document)
        super().on_close()


class Page(DocHandler):
    async def get(self, *args: Any, **kwargs: Any) -> None:
        if Socket.full():
            self.set_status(503)
            self.set_header("Retry-After", "15")
            self.set_header("Cache-Control", "no-store")
            self.write(assets.read("full.html"))
        else:
            await super().get(*args, **kwargs)


def install(max_visitors: int) -> None:
    """Put our handlers in Bokeh's route table, as Panel does with its own."""
    Socket.max_visitors = max_visitors
    ours = {WSHandler: Socket, DocHandler: Page}
    per_app_patterns[:] = [(route[0], ours.get(route[1], route[1])) for route in per_app_patterns]
