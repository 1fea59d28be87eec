"""Requests in, frames out: edit, solve a slice, draw. Plain code that one worker runs at a time.

A frame has ``steps``, a patch of the scene for each request that changed it, from which the browser
makes its undo history; ``patch``, for all else that it shows; and the editor's events.
"""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from svm_core.engine import protocol
from svm_core.engine.editor import Course, Editor
from svm_core.engine.fitter import Fitter
from svm_core.engine.steps import Steps
from svm_core.engine.view_runner import Drawn, ViewRunner
from svm_core.engine.wire import Mirror, encode_section
from svm_core.errors import InputError
from svm_core.render import own_kernel
from svm_core.render.lesson_card import lesson_card
from svm_core.render.picture import Painter, point_size
from svm_core.render.view import Options
from svm_core.scene.edits.showing import SetOptions
from svm_core.scene.request import Message, parse
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.views import VIEWS, offered

PROGRESS_PAUSE = 0.4  # seconds between pictures of an unfinished fit


class Engine:
    def __init__(self, course: Course) -> None:
        self.editor = Editor(course)
        self._runners: dict[str, ViewRunner] = {}
        self._steps = Steps()
        self._mirror = Mirror()
        self._painter = Painter()
        self._moving = False  # a gesture is under way
        self._hurried = False  # and it is not one of the open view's own
        self._uploading = False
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
        # A chunk changes nothing, and may come before the scene that this server is to have.
        idle = not requests or (self._uploading and not self._steps)
        drawn = b"" if idle else self._draw()
        return self._steps.take() + drawn + self._events(ack=ack)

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

    def show(self, scene: Scene) -> bytes:
        """The frame of a scene that came from outside the page. It is one step to undo."""
        self.editor.scene = self.editor.at_rest = scene
        self._steps.add(scene, op=protocol.Open.op)
        return self._steps.take() + self._draw()

    def recover(self) -> bytes:
        """Forget all but the scene; the next request works everything out anew.

        Returns the steps that a fault kept from going out, which its answer must carry.
        """
        self.editor.fitter, self._runners = Fitter(), {}
        self._forget_drawn()
        return self._steps.take()

    def carry_out(self, message: Message) -> None:
        """A refusal leaves the scene as it was, and goes out with the next answer."""
        op, request, refused = message.get("op"), None, True
        if op == protocol.Start.op:  # a page that has nothing yet
            self._steps = Steps()
            self._forget_drawn()
        if op != protocol.Resize.op:
            self._moving = message.get("live") is True
            self._hurried = self._moving and op not in (protocol.Act.op, SetOptions.op)
        self._uploading = op == protocol.Chunk.op
        before = self.editor.scene
        try:
            request = parse(message)
            protocol.carry_out(request, self.editor)
            refused = False
        except InputError as error:
            if isinstance(asker := message.get("asker"), str) and asker:
                self.editor.events["refused"] = {"asker": asker, "text": str(error)}
            else:
                self.editor.events["error"] = str(error)
        finally:
            # The browser waits to hear which scene these two leave, whatever becomes of them.
            if op in (protocol.Start.op, protocol.Restore.op):
                self._steps.add(self.editor.scene, op=op, refused=refused)
            elif request is not None and self.editor.scene is not before:
                self._steps.add(self.editor.scene, op=op, gesture=request.gesture)

    def _forget_drawn(self) -> None:
        self._mirror, self._painter = Mirror(), Painter()

    def _events(self, **more: Any) -> bytes:
        events, self.editor.events = {**self.editor.events, **more}, {}
        return b"".join(encode_section(*event) for event in events.items())

    def _draw(self) -> bytes:
        snapshot, editor = self.editor.snapshot(), self.editor
        scene = snapshot.scene
        drawn = self._draw_views(snapshot, scene.view)
        opened = drawn.get(scene.view)
        numbers = {
            name: value for each in drawn.values() for name, value in each.drawing.numbers.items()
        }
        lesson = editor.course.lessons.get(scene.lesson[0]) if scene.lesson else None
        shown = opened.drawing.shown if opened else None
        sections = {
            "view": opened
            and {
                "slug": scene.view,
                "blocks": opened.blocks,
                "overlay": opened.overlay,
                "caption": opened.drawing.caption,
            },
            "lingering": [
                mark for each in drawn.values() if each is not opened for mark in each.overlay
            ],
            "points": {
                "size": point_size(snapshot),
                "places": snapshot.places.astype(np.float32) if snapshot.shows_scores else None,
            },
            "own": own_kernel.section(snapshot),
            "lesson": lesson and lesson_card(lesson, snapshot, numbers),
            **self._painter.sections(snapshot, shown=shown, moving=self._moving),
        }
        if not (self._moving and "offered" in self._mirror):
            sections["offered"] = offered(snapshot)
        self._drawn_at = time.monotonic()
        return encode_section("patch", self._mirror.patch(sections))

    def _draw_views(self, snapshot: Snapshot, opened: str) -> dict[str, Drawn]:
        """The open view comes last. A hidden one has no runner, so it costs nothing."""
        with_options = {name.partition(".")[0] for name in snapshot.scene.options}
        slugs = [
            slug
            for slug, view in VIEWS.items()
            if slug in with_options and slug != opened and view.lingers(Options(snapshot, slug))
        ]
        self._runners = {
            slug: self._runners.get(slug) or ViewRunner(VIEWS[slug])
            for slug in (*slugs, opened)
            if slug in VIEWS
        }
        return {
            slug: runner.draw(snapshot, hurried=self._hurried)
            for slug, runner in self._runners.items()
        }
