"""Who gets in, and what a socket may send."""

import json
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from bokeh.protocol.message import Message
from bokeh.server.session import ServerSession
from bokeh.server.util import check_allowlist
from bokeh.util.token import get_session_id
from panel.io.server import DocHandler, WSHandler

from svm_core.server import assets
from svm_core.server.component import end_session

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 1_000_000  # files come in chunks
POLICY_VIOLATION, TRY_LATER = 1008, 1013


@dataclass
class Admission:
    """The process's seats. Handlers find it in the application's setting ``admission``."""

    max_visitors: int
    allowed_origins: Sequence[str]
    seated: dict[str, "Socket"] = field(default_factory=dict)  # by session id

    @property
    def full(self) -> bool:
        return len(self.seated) >= self.max_visitors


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


def _is_plain(fragment: str) -> bool:
    """Whether it is JSON with no models, arrays or compressed bytes, which Bokeh would build."""

    def check(entries: dict[str, Any]) -> None:
        if entries.get("type") not in (None, "event", "map"):
            raise ValueError

    try:
        json.loads(fragment, object_hook=check)
    except (ValueError, RecursionError):
        return False
    return True


class Socket(WSHandler):
    """One socket to a session, ever, so that knowing a session's id gives no way into it.

    Tokens are not signed: a replica takes the socket of a page that another one served.
    """

    # Bokeh keeps a session for a while after its visitor has left.
    vacated: ClassVar[WeakValueDictionary[str, ServerSession]] = WeakValueDictionary()
    session_id = ""

    @property
    def admission(self) -> Admission:
        admission: Admission = self.settings["admission"]
        return admission

    @property
    def has_seat(self) -> bool:
        return self.admission.seated.get(self.session_id) is self

    def check_origin(self, origin: str) -> bool:
        """The page's own origin, under whatever name, and those that were allowed."""
        host = origin.partition("://")[2].lower()
        if host == self.request.host.lower() or check_allowlist(
            host, self.admission.allowed_origins
        ):
            return True
        log.warning("Refused a socket from %.100r; see --allowed-origins", origin)
        return False

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        try:
            self.session_id = str(get_session_id(subprotocols[1]))
        except (LookupError, ValueError, TypeError):
            return None
        return super().select_subprotocol(subprotocols)

    def open(self, *args: Any, **kwargs: Any) -> None:
        name = self.session_id
        if not name or name in self.admission.seated or name in self.vacated:
            self.close(POLICY_VIOLATION, "Load the page for a session of your own")
        elif self.admission.full:
            self.close(TRY_LATER, "The lab is full")
        else:
            # A message has three parts, and the page sends at most 100 a second.
            self.parts, self.characters = Allowance(450, 900), Allowance(2e6, 45e6)
            super().open(*args, **kwargs)  # type: ignore[no-untyped-call]
            self.admission.seated[name] = self

    async def on_message(self, fragment: str | bytes) -> None:
        if not self.has_seat:
            return
        if not (self.parts.spend(1) and self.characters.spend(len(fragment))):
            self.expel("Too many messages")
        elif not (isinstance(fragment, str) and _is_plain(fragment)):
            self.expel("A malformed message")
        else:
            await super().on_message(fragment)

    async def send_message(self, message: Message[Any]) -> None:
        # The page never reads Bokeh's receipt for a request, and each is three more packets.
        if message.msgtype != "OK":
            await super().send_message(message)

    def expel(self, reason: str) -> None:
        log.warning("Closed a socket: %s", reason)
        self.vacate()
        self.close(POLICY_VIOLATION, reason)

    def vacate(self) -> None:
        if self.has_seat:
            del self.admission.seated[self.session_id]
        if self.connection is not None:
            self.vacated[self.session_id] = self.connection.session
            end_session(self.connection.session.document)

    def on_close(self) -> None:
        self.vacate()
        super().on_close()


class Page(DocHandler):
    async def get(self, *args: Any, **kwargs: Any) -> None:
        if self.settings["admission"].full:
            self.set_status(503)
            self.set_header("Retry-After", "15")
            self.set_header("Cache-Control", "no-store")
            self.write(assets.read("html/full.html"))
            return
        # With these, whoever wrote a link could choose the session of whoever follows it.
        for name in ("bokeh-session-id", "bokeh-token"):
            self.request.arguments.pop(name, None)
        self.request.headers.pop("Bokeh-Session-Id", None)
        await super().get(*args, **kwargs)  # type: ignore[misc]
