"""What `svm-lab serve` answers at each address. None of it needs Panel or a Bokeh session."""

import re
from importlib.metadata import version

from tornado.web import Application, RedirectHandler, RequestHandler

from svm_core.engine.editor import Course
from svm_core.server import assets
from svm_core.server.admission import MAX_MESSAGE_BYTES, Admission, Socket
from svm_core.server.downloads import Download, Downloads
from svm_core.server.startup import Startup

BUNDLE = "assets/bundle.json"
PING_SECONDS = 45  # under the minute after which proxies drop a quiet socket


class Status(RequestHandler):
    """An answer that tells how things stand just now."""

    def initialize(self, admission: Admission, startup: Startup) -> None:
        self.admission, self.startup = admission, startup

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")


class Liveness(Status):
    def get(self) -> None:
        self.write({"alive": True, "visitors": self.admission.visitors, **self.startup.progress})

    head = get


class Page(Status):
    def get(self) -> None:
        # The page is the same when full, since it waits for a seat by itself.
        if self.admission.full:
            self.set_status(503)
            self.set_header("Retry-After", "15")
        page = assets.page_template().render(
            self.settings["page"], full=self.admission.full, compiling=not self.startup.finished
        )
        self.write(page)

    head = get


def application(course: Course, admission: Admission, startup: Startup, prefix: str) -> Application:
    bundle = Download.of(BUNDLE, assets.bundle(course).encode())
    status = {"admission": admission, "startup": startup}
    root = re.escape(prefix)
    return Application(
        [
            (f"{root}/", Page, status),
            (f"{root}/socket", Socket, {"course": course, **status}),
            (f"{root}/liveness", Liveness, status),
            (f"{root}/((?:assets|static)/.*)", Downloads, {"made": {BUNDLE: bundle}}),
            (root, RedirectHandler, {"url": f"{prefix}/", "permanent": False}),
        ],
        page={
            "bundle": f"{BUNDLE}?v={bundle.version}",
            "bokehjs": f"static/js/bokeh.min.js?v={version('bokeh')}",
            "scripts": [assets.read("js/page.js"), assets.read("js/waiting.js")],
        },
        compress_response=True,
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        websocket_ping_interval=PING_SECONDS,  # which frees the seat of a laptop that was shut
        log_function=lambda _: None,
    )
