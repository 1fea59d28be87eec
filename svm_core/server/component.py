"""The Panel component: it starts the page's modules and carries messages both ways."""

from functools import cache, partial
from typing import Any
from urllib.parse import quote
from weakref import WeakKeyDictionary

import panel as pn
import param
from bokeh.core.templates import get_env
from bokeh.document import Document
from panel.custom import JSComponent
from panel.models.esm import ESMEvent

from svm_core.engine.editor import Course
from svm_core.engine.session import Session
from svm_core.server import assets, nagle

LABS: WeakKeyDictionary[Document, "LabComponent"] = WeakKeyDictionary()


class LabComponent(JSComponent):
    # The bundle's address, or the bundle itself where we have no route to serve it from.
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
        if not self._closed:
            self._session.receive(data)

    def close(self) -> None:
        self._closed = True
        self._session.close()

    @property
    def session(self) -> Session:
        return self._session


@cache
def _template() -> Any:
    return get_env().from_string(
        assets.read("html/index.html"), {"icon": quote(assets.read("icon.svg"))}
    )


@cache
def _default_offer() -> tuple[Course, str]:
    course = Course(assets.lessons())
    return course, assets.bundle(course)


def build_page(offer: tuple[Course, str] | None = None) -> None:
    """Fill the current session's document. ``offer`` is a course and its bundle's source."""
    course, source = offer or _default_offer()
    nagle.disable()
    document = pn.state.curdoc
    assert document is not None
    lab = LabComponent(course, bundle_source=source, own_page=True, sizing_mode="stretch_both")
    lab.fill(document)
    document.template = _template()
    # The page comes back by reloading, which also survives a restart of the server.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    LABS[document] = lab
    document.on_session_destroyed(lambda _: end_session(document))


def end_session(document: Document) -> None:
    if (lab := LABS.pop(document, None)) is not None:
        lab.close()
