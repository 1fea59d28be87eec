"""The lab as a Panel component, whose own channel carries the messages where no socket does."""

from collections.abc import Callable
from functools import partial
from typing import Any

import param
from bokeh.document import Document
from bokeh.model import Model
from panel.custom import JSComponent
from panel.models.esm import ESMEvent

from svm_core.engine.editor import Course
from svm_core.server import assets, nagle
from svm_core.server.admission import Admission, Seat

# The words of transports/component.js. It repeats HELLO until it gets an empty frame or a loss.
HELLO, FULL, LOST = "hello", "full", "lost"


class Component(JSComponent):
    """All its views share one seat, and so one scene.

    _esm, _handle_msg and _send_msg are JSComponent's documented hooks. _models, _cleanup and
    _server_event are private to Panel, and tests/server/test_component.py covers them.
    """

    bundle_source = param.String(doc="The page's files and tables, as JSON.")
    katex_address = param.String(doc="The address of KaTeX.")

    _esm = assets.read("js/boot.js") + "export { render };"

    def __init__(self, course: Course, admission: Admission, **params: Any) -> None:
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self._course, self._admission = course, admission
        self._seat: Seat | None = None
        nagle.disable()

    def carry(self, frame: bytes | str, gone: Callable[[], None] = lambda: None) -> None:
        def send(model: Model, document: Document, last: bool) -> None:
            document.callbacks.send_event(ESMEvent(model, frame))  # type: ignore[no-untyped-call]
            if last:
                gone()

        # On a server, _send_msg strands a message that is sent while another is being written.
        # A callback waits for that writing, and so also shows when a browser has stopped reading.
        views = self._served_views()
        for model, document in views:
            document.add_next_tick_callback(partial(send, model, document, model is views[-1][0]))
        if not views:
            self._send_msg(frame)
            gone()

    def hang_up(self, reason: str) -> None:
        self.carry(LOST)

    def _served_views(self) -> list[tuple[Model, Document]]:
        models = [model for model, _ in self._models.values()]
        return [(each, each.document) for each in models if _is_served(each.document)]

    def _take_seat(self) -> Seat:
        return Seat(self._course, self._admission, self)

    def leave(self) -> None:
        if self._seat:
            self._seat.leave()

    def _server_event(self, doc: Document, event: Any) -> None:
        # Panel's version updates a busy indicator, at more cost than a whole fit.
        self._handle_msg(event.data)

    def _handle_msg(self, data: Any) -> None:
        if data != HELLO:
            if self._seat:
                self._seat.receive(data)
        elif self._seat and self._seat.taken:
            self.carry(b"")
        elif self._admission.full:
            self.carry(FULL)
        else:
            self._seat = self._take_seat()
            self.carry(b"")

    def _cleanup(self, root: Model | None = None) -> None:
        super()._cleanup(root)
        if not self._models:
            self.leave()


def _is_served(document: Document | None) -> bool:
    return bool(document and document.session_context)
