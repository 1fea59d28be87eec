"""The Panel component: it starts the page's modules and carries messages both ways."""

from functools import cache, partial
from typing import Any

import panel as pn
import param
from bokeh.document import Document
from panel.custom import JSComponent
from panel.models.esm import ESMEvent

from svm_core.engine.editor import Course
from svm_core.engine.session import Session
from svm_core.server import assets, nagle

HELLO = "hello"  # boot.js repeats it until it gets an empty frame


class LabComponent(JSComponent):
    # The bundle itself, since here we have no route to serve it from.
    bundle_source = param.String()
    own_page = param.Boolean(doc="Whether it may use the address bar and the whole keyboard.")

    # _esm, _handle_msg and _send_msg are JSComponent's documented hooks.
    _esm = assets.read("js/boot.js")

    def __init__(self, course: Course, **params: Any) -> None:
        super().__init__(margin=0, **params)  # type: ignore[no-untyped-call]
        self._session = Session(course, self._send)
        self._page: Document | None = None
        self._closed = False

    def fill(self, document: Document) -> None:
        self._page = self.server_doc(document, title="SVM Lab", location=False)

    def _send(self, frame: bytes) -> None:
        if self._page is None:
            self._send_msg(frame)
            return
        # On a server, _send_msg strands a message that is sent while another is being written.
        event = ESMEvent(model=self._page.roots[0], data=frame)  # type: ignore[no-untyped-call]
        self._page.add_next_tick_callback(partial(self._page.callbacks.send_event, event))

    def _server_event(self, doc: Document, event: Any) -> None:
        # Private to Panel, whose version updates a busy indicator at more cost than a whole fit.
        self._handle_msg(event.data)

    def _handle_msg(self, data: Any) -> None:
        # Panel may deliver a message after its socket has closed, which would restart the work.
        if data == HELLO:
            self._send(b"")
        elif not self._closed:
            self._session.receive(data)

    def close(self) -> None:
        self._closed = True
        self._session.close()

    @property
    def session(self) -> Session:
        return self._session


@cache
def _offer() -> tuple[Course, str]:
    course = Course(assets.lessons())
    return course, assets.bundle(course)


def build_page() -> None:
    """Fill the current session's document, under `panel serve`."""
    course, source = _offer()
    nagle.disable()
    document = pn.state.curdoc
    assert document is not None
    lab = LabComponent(course, bundle_source=source, own_page=True, sizing_mode="stretch_both")
    lab.fill(document)
    document.template = assets.page_template()
    # The page comes back by reloading, which also survives a restart of the server.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    document.on_session_destroyed(lambda _: lab.close())
