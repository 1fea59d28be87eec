"""The server behind `svm-lab serve`."""

import asyncio
import gc
import signal
import sys
import webbrowser

from bokeh.server.urls import per_app_patterns
from panel.io.server import get_server
from tornado.web import RequestHandler

from svm_core.engine.editor import Course
from svm_core.errors import InputError
from svm_core.server import assets, nagle
from svm_core.server.admission import MAX_MESSAGE_BYTES, Admission, Page, Socket
from svm_core.server.component import build_page
from svm_core.server.downloads import Download, Downloads

BUNDLE = "assets/bundle.json"
PING_SECONDS = 45  # under the minute after which proxies drop a quiet socket


class Liveness(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"alive": True, "visitors": len(self.settings["admission"].seated)})

    head = get


def _url(address: str, port: int | None, prefix: str) -> str:
    host = "localhost" if address in ("0.0.0.0", "::", "") else address
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{prefix}/"


async def serve(
    course: Course, admission: Admission, address: str, port: int, prefix: str, browser: bool
) -> None:
    """Serve until Ctrl+C."""
    bundle = Download.of(BUNDLE, assets.bundle(course).encode())

    def page() -> None:
        build_page((course, f"{BUNDLE}?v={bundle.version}"))

    nagle.disable()
    # Replace Bokeh's routes, as Panel does. Its others would make sessions that take no seat.
    per_app_patterns[:] = [("/ws", Socket), ("/((?:assets|static)/.*)", Downloads), ("/?", Page)]
    try:
        server = get_server(
            {"/": page},  # type: ignore[dict-item]  # it fills the document itself
            address=address,
            port=port,
            prefix=prefix,
            location=False,
            extra_patterns=[("/liveness", Liveness)],
            admission=admission,
            made_files={BUNDLE: bundle},
            compress_response=True,
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            check_unused_sessions_milliseconds=2000,
            # Tornado's pings, unlike Bokeh's, free the seat of a laptop that was shut.
            websocket_ping_interval=PING_SECONDS,
            keep_alive_milliseconds=0,
            include_headers=[],
            include_cookies=[],
        )
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "that is no address"
        raise InputError(f"Cannot listen on {address} port {port}: {reason}.") from error
    server.start()
    # By default a worker holds the GIL for 5 ms, and each full collection scans every module.
    sys.setswitchinterval(0.001)
    gc.freeze()
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(stop.set))
    url = _url(address, server.port, prefix)
    print(f"SVM Lab is running at {url}", flush=True)
    if browser:
        await asyncio.to_thread(webbrowser.open, url)
    await stop.wait()
    server.stop()
