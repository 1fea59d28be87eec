"""The server behind `svm-lab serve`."""

import asyncio
import gc
import hashlib
import signal
import sys
import webbrowser

from panel.io.server import get_server
from tornado.web import RequestHandler

from svm_core.errors import InputError
from svm_core.ui import assets, gate
from svm_core.ui.component import build_page
from svm_core.ui.desk import Course


class Liveness(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"alive": True, "visitors": len(gate.Socket.seated)})

    head = get


class Bundle(RequestHandler):
    def initialize(self, text: str) -> None:
        self.text = text

    def get(self) -> None:
        self.set_header("Content-Type", "application/json")
        self.set_header("Cache-Control", "max-age=31536000, immutable")  # its address has its hash
        self.write(self.text)


async def serve(
    course: Course, address: str, port: int, prefix: str, max_visitors: int, browser: bool
) -> None:
    """Serve until SIGINT or SIGTERM."""
    bundle = assets.bundle(course)
    source = f"assets/bundle.json?v={hashlib.sha256(bundle.encode()).hexdigest()[:12]}"

    def page() -> None:
        build_page((course, source))

    gate.install(max_visitors)
    try:
        server = get_server(
            {"/": page},
            address=address,
            port=port,
            prefix=prefix,
            location=False,
            static_dirs={"assets": str(assets.STATIC)},
            extra_patterns=[
                ("/liveness", Liveness),
                (r"/assets/bundle\.json", Bundle, {"text": bundle}),
            ],
            compress_response=True,
            websocket_max_message_size=gate.MAX_MESSAGE_BYTES,
            check_unused_sessions_milliseconds=2000,
            keep_alive_milliseconds=20_000,
            include_headers=[],
            include_cookies=[],
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {address} port {port}: {error.strerror}.") from error
    server.start()
    # Python's defaults let a worker hold the GIL for 5 ms, and scan every module in each collection.
    sys.setswitchinterval(0.001)
    gc.freeze()
    host = (
        "localhost"
        if address in ("0.0.0.0", "::", "")
        else f"[{address}]"
        if ":" in address
        else address
    )
    url = f"http://{host}:{server.port}{server.prefix}/"
    print(f"SVM Lab is running at {url}", flush=True)
    if browser:
        await asyncio.to_thread(webbrowser.open, url)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    await stop.wait()
    server.stop()
