"""`svm-lab serve`: Panel's server, with the lab's page and routes."""

import gc
import re
import signal
import socket
import ssl
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import nullcontext
from typing import Any

import panel as pn
from bokeh.settings import settings as bokeh_settings
from panel.io.server import DocHandler, Server, get_server
from tornado.process import task_id
from tornado.routing import Rule
from tornado.web import RedirectHandler, authenticated

from svm_core.errors import InputError
from svm_core.server import hosts, login, routes
from svm_core.server.admission import MAX_MESSAGE_BYTES
from svm_core.server.hosts import Place
from svm_core.server.page import build_page
from svm_core.server.processes import listen, tied_to_parent
from svm_core.server.site import Site

YOUNG_OBJECTS = 2000  # between two collections, as in Python 3.13


class Page(DocHandler):
    """Panel's, but that a full lab says so to a proxy, and that a login keeps the link."""

    def initialize(self, site: Site, **_: Any) -> None:
        self._site = site

    def get_login_url(self) -> str:
        return login.login_address(self.application.prefix, self.request)

    @authenticated
    async def get(self) -> None:
        # The page is the same when full, since it waits for a seat by itself.
        if self._site.admission.full:
            routes.say_full(self)
        await super().get()  # type: ignore[misc]

    head = get


def serve(settings: Namespace) -> None:
    """Serve until the process is ended."""
    site = Site.of(settings)
    chosen = login.panel_settings(settings.prefix) | _tls(settings.certfile, settings.keyfile)
    sockets = listen(settings.address, settings.port, settings.processes)
    patterns = routes.mount(site, any_name=True)
    # By default a thread holds the GIL for 5 ms, and each full collection scans every module.
    sys.setswitchinterval(0.001)
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    alone, on_interrupt = settings.processes == 1, signal.getsignal(signal.SIGINT)
    with nullcontext() if alone else tied_to_parent():
        server = _panel_server(site, settings, extra_patterns=patterns, **chosen)
    signal.signal(signal.SIGINT, on_interrupt)  # Panel's handler would wait for running fits

    worker, port = task_id() or 0, sockets[0][0].getsockname()[1]
    place = Place(settings.address, port, settings.prefix, "https" if settings.certfile else "http")
    _take_over(server, sockets[worker], site, place, settings.allowed_origins)
    site.admission.open_in(worker)
    if worker == 0:
        print(place.announcement(), flush=True)
    if alone and not settings.no_browser:
        threading.Thread(target=webbrowser.open, args=(place.own_url,), daemon=True).start()
    server.start()
    server.io_loop.add_callback(site.startup.follow)
    server.io_loop.start()


def _tls(certfile: str | None, keyfile: str | None) -> dict[str, Any]:
    if not certfile:
        if keyfile:
            raise InputError("--keyfile needs --certfile.")
        return {}
    try:  # for an error that names the files
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certfile, keyfile, password="")
    except OSError as error:
        unmatched = "they must be a certificate and its unencrypted key, in PEM form"
        reason = unmatched if isinstance(error, ssl.SSLError) else error.strerror
        files = " and ".join(filter(None, (certfile, keyfile)))
        raise InputError(f"Cannot serve HTTPS with {files}: {reason}.") from error
    return {"ssl_certfile": certfile, "ssl_keyfile": keyfile}


def _panel_server(site: Site, settings: Namespace, **more: Any) -> Server:
    """Returns in each worker. Its own port is a stand-in for that worker's sockets."""
    # Every page is written from one session. A visitor gets their own only by asking for Bokeh's
    # socket, which the page has no need of here.
    pn.config.reuse_sessions = True
    pn.config.session_key_func = lambda request: "the page"
    return get_server(
        lambda: build_page(site),  # type: ignore[arg-type]
        address="localhost",
        prefix=settings.prefix,
        root_path=f"{settings.prefix}/",
        num_procs=settings.processes,
        use_xheaders=True,  # so that behind a proxy with TLS, a login's cookie is for HTTPS
        include_headers=[],
        include_cookies=[],
        compress_response=True,
        websocket_ping_interval=routes.PING_SECONDS,
        websocket_max_message_size=2 * MAX_MESSAGE_BYTES,  # Bokeh's wrapping adds to it
        http_server_kwargs={"max_body_size": MAX_MESSAGE_BYTES},
        log_function=lambda _: None,
        **more,
    )


def _take_over(
    server: Server, sockets: list[socket.socket], site: Site, place: Place, allowed: list[str]
) -> None:
    """Give it our sockets, and the rules that must come before Panel's own routes."""
    application, http = server._tornado, server._http  # Bokeh has no public names for them
    http.stop()
    http.add_sockets(sockets)
    own = [*map(place.host, ("localhost", "127.0.0.1", "::1"))]
    bokeh_settings.allowed_ws_origin.set_value([*own, *allowed])
    root = re.escape(place.prefix)
    app = {"application_context": application.applications["/"], "bokeh_websocket_path": ""}
    rules: list[Any] = [
        (f"{root}/", Page, {"site": site, **app}),
        (f"{root}/sign-in", login.SignIn),
        (root, RedirectHandler, {"url": f"{place.prefix}/", "permanent": False}),
    ]
    if place.on_loopback:
        rules.insert(0, Rule(hosts.ForeignName([place.address, *allowed]), hosts.Refusal))
    application.add_handlers(".*", rules)
