"""Requests in, frames out: edit, solve a slice, draw. Plain code that one worker runs at a time."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from svm_core.engine import chooser, protocol
from svm_core.engine.editor import Course, Editor
from svm_core.engine.fitter import Fitter
from svm_core.engine.view_runner import ViewRunner
from svm_core.engine.wire import Encoder, encode_section
from svm_core.errors import InputError
from svm_core.model.fit import Fit
from svm_core.render import picture
from svm_core.render.lesson_card import lesson_card
from svm_core.render.view import Drawing
from svm_core.scene.request import Message, parse
from svm_core.scene.saving import to_link
from svm_core.scene.snapshot import Snapshot
from svm_core.views import VIEWS

PROGRESS_PAUSE = 0.4  # seconds between pictures of an unfinished fit


class Engine:
    def __init__(self, course: Course) -> None:
        self.editor = Editor(course)
        self._runners: dict[str, ViewRunner] = {}
        self._encoder = Encoder()
        self._pictured: tuple[Any, ...] = ()
        self._drawn_at = 0.0

    @property
    def delay(self) -> float | None:
        """Seconds until there is background work for ``advance``; None if there is none."""
        if self.editor.fitter.busy:
            return 0.0
        delays = [runner.delay for runner in self._runners.values()]
        return min((delay for delay in delays if delay is not None), default=None)

    def respond(self, requests: Sequence[Message], ack: int) -> bytes:
        """Carry out the requests in order, and draw only the last scene: the newest wins."""
        for request in requests:
            self.carry_out(request)
        frame = self._draw() if requests else b""
        if requests and not requests[-1].get("live"):  # mid-gesture, the browser keeps a journal
            frame += self._encoder.changes(
                {"link": encode_section("link", to_link(self.editor.scene))}
            )
            self.editor.events["saved"] = True
        events, self.editor.events = {**self.editor.events, "ack": ack}, {}
        return frame + b"".join(encode_section(*event) for event in events.items())

    def advance(self) -> bytes:
        """One slice of background work, and a frame if it is worth one."""
        if self.editor.snapshot().state == "solving":
            self.editor.fitter.advance()
            news = not self.editor.fitter.busy or time.monotonic() > self._drawn_at + PROGRESS_PAUSE
        else:
            news = False
            for runner in self._runners.values():
                news |= runner.delay == 0 and runner.study()
        return self._draw() if news else b""

    def recover(self) -> None:
        """After a fault, forget all but the scene; the next request works everything out anew."""
        self.editor.fitter, self._runners = Fitter(), {}
        self._encoder, self._pictured = Encoder(), ()

    def carry_out(self, message: Message) -> None:
        """A refusal leaves the scene as it was, and goes out with the next answer."""
        try:
            request = parse(message)
            if isinstance(request, protocol.Start):
                self._encoder, self._pictured = Encoder(), ()
            protocol.carry_out(request, self.editor)
        except InputError as error:
            self.editor.events["error"] = str(error)

    def _draw(self) -> bytes:
        snapshot, editor = self.editor.snapshot(), self.editor
        scene, sections = snapshot.scene, {}
        # A hidden view has no runner, so it computes and keeps nothing.
        slugs = {
            "view": "" if chooser.is_open(scene) or scene.view == "compare" else scene.view,
            "compare": "compare",
        }
        self._runners = {
            slug: self._runners.get(slug) or ViewRunner(VIEWS[slug])
            for slug in slugs.values()
            if slug in VIEWS
        }
        drawings = {}
        for name, slug in slugs.items():
            drawings[name], sections[name] = Drawing([]), encode_section(name, None)
            if slug in self._runners:
                drawings[name], sections[name] = self._runners[slug].draw(snapshot, name)
        lesson = editor.course.lessons.get(scene.lesson[0]) if scene.lesson else None
        numbers = {**drawings["compare"].numbers, **drawings["view"].numbers}
        plain = {
            "scene": {
                "settings": vars(scene.settings),
                "recipe": scene.recipe and asdict(scene.recipe),
                "names": {
                    "axes": [scene.data.column_names[n] for n in scene.axes],
                    "classes": scene.data.class_names,
                },
                "window": scene.window,
                "equal_axes": scene.equal_axes,
                "view": scene.view,
                "can": {"undo": bool(editor.history.done), "redo": bool(editor.history.undone)},
            },
            "points": {
                "X": np.ascontiguousarray(snapshot.places),
                "y": np.where(scene.data.labels > 0, 1, -1).astype(np.int8),
                "size": picture.point_size(snapshot),
            },
            "status": picture.read_out(snapshot, drawings["view"].shown),
            "lesson": lesson and lesson_card(lesson, snapshot, numbers),
            "file": chooser.blocks(scene, editor.files) if chooser.is_open(scene) else None,
            **self._picture(snapshot, drawings["view"].shown or snapshot.fit),
        }
        sections.update((name, encode_section(name, value)) for name, value in plain.items())
        self._drawn_at = time.monotonic()
        return self._encoder.changes(sections)

    def _picture(self, snapshot: Snapshot, fit: Fit | None) -> dict[str, Any]:
        """The sections that show a fit, unless they would be the same as last time."""
        pictured = (fit, snapshot.box, snapshot.pixels)
        if pictured == self._pictured:
            return {}
        self._pictured = pictured
        return {
            "field": picture.field_marks(snapshot, fit),
            "rings": picture.ring_marks(snapshot, fit),
            "values": fit and np.array([fit.alpha, fit.margins], dtype=np.float32),
        }
