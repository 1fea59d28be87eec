"""The routes that the lab adds to Panel's server: the socket, its downloads, and `/liveness`."""

import logging
from asyncio import Future
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bokeh.server.views.auth_request_handler import AuthRequestHandler
from bokeh.settings import settings
from panel.io.server import origin_allowed
from tornado.web import HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from svm_core.server import assets
from svm_core.server.admission import MAX_MESSAGE_BYTES, Seat
from svm_core.server.downloads import Download, Downloads
from svm_core.server.site import Site

log = logging.getLogger(__name__)

PING_SECONDS = 45  # under the minute after which proxies drop a quiet socket
POLICY_VIOLATION = 1008


def say_full(handler: RequestHandler) -> None:
    """A proxy then tries another replica. The header tells this 503 from a proxy's own."""
    handler.set_status(503)
    handler.set_header("Retry-After", "15")


class Socket(AuthRequestHandler, WebSocketHandler):
    """Requests in as text, frames out as bytes, at a tenth of the cost of Bokeh's protocol."""

    application: Any  # Bokeh's
    max_message_size = MAX_MESSAGE_BYTES
    ping_interval = PING_SECONDS  # which frees the seat of a laptop that was shut

    def initialize(self, site: Site, any_name: bool) -> None:
        self._site, self._any_name = site, any_name
        self._seat: Seat | None = None

    async def prepare(self) -> None:
        await super().prepare()  # type: ignore[no-untyped-call]
        if not self.current_user:
            raise HTTPError(403)
        self._site.startup.follow()
        await self._site.startup.ready.wait()
        if self._site.admission.full:  # nothing is awaited from here until the seat is taken
            say_full(self)
            self.finish()

    def check_origin(self, origin: str) -> bool:
        allowed = settings.allowed_ws_origin() or self.application.websocket_origins
        if origin_allowed(origin, self.request, allowed, same_host=self._any_name):
            return True
        log.warning("Refused a socket from %.100r, which is no allowed origin", origin)
        return False

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)  # Nagle's algorithm would hold a drag to 20 replies a second
        self._seat = Seat(self._site.course, self._site.admission, self)

    def on_message(self, message: str | bytes) -> None:
        if self._seat:
            self._seat.receive(message)

    def on_close(self) -> None:
        if self._seat:
            self._seat.leave()
            self._seat = None

    def carry(self, frame: bytes, gone: Callable[[], None]) -> None:
        def written(writing: Future[None]) -> None:
            gone()
            with suppress(WebSocketClosedError):
                writing.result()

        with suppress(WebSocketClosedError):  # on_close is about to be called
            self.write_message(frame, binary=True).add_done_callback(written)

    def hang_up(self, reason: str) -> None:
        self.close(POLICY_VIOLATION, reason)


class Liveness(RequestHandler):
    def initialize(self, site: Site) -> None:
        self._site = site

    def get(self) -> None:
        site = self._site
        site.startup.follow()
        self.set_header("Cache-Control", "no-store")
        self.write({"alive": True, "visitors": site.admission.visitors, **site.startup.progress})

    head = get


def mount(site: Site, *, any_name: bool = False) -> list[Any]:
    """The routes, for Panel's ``extra_patterns``. From now on the site's page counts on them.

    With ``any_name``, a page may open the socket under whatever name it reached the server by.
    """
    site.startup.begin()
    downloads = {
        "bokeh.min.js": Download.of(
            "text/javascript", (assets.BOKEH / "bokeh.min.js").read_bytes()
        ),
        "katex.min.js": Download.of("text/javascript", assets.KATEX.read_bytes()),
        "icon.svg": Download.of("image/svg+xml", assets.read("icon.svg").encode()),
        "bundle.json": Download.of("application/json", site.bundle.encode(), guarded=True),
    }
    site.addresses = {name: f"assets/{name}?v={each.version}" for name, each in downloads.items()}
    return [
        ("/socket", Socket, {"site": site, "any_name": any_name}),
        ("/liveness", Liveness, {"site": site}),
        ("/assets/(.*)", Downloads, {"downloads": downloads}),
    ]
