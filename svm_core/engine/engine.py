"""Requests in, frames out: edit, solve a slice, draw. Plain code that one worker runs at a time.

A frame has ``steps``, a patch of the scene for each request that changed it, from which the browser
makes its undo history; ``patch``, for all else that it shows; and the editor's events.
"""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from svm_core.engine import chooser, protocol
from svm_core.engine.editor import Course, Editor
from svm_core.engine.fitter import Fitter
from svm_core.engine.steps import Steps
from svm_core.engine.view_runner import ViewRunner
from svm_core.engine.wire import Mirror, decode, encode_section
from svm_core.errors import InputError
from svm_core.render.lesson_card import lesson_card
from svm_core.render.picture import Painter, point_size
from svm_core.render.view import Drawing
from svm_core.scene.request import Message, parse
from svm_core.views import VIEWS

PROGRESS_PAUSE = 0.4  # seconds between pictures of an unfinished fit
NOTHING = Drawing([])


class Engine:
    def __init__(self, course: Course) -> None:
        self.editor = Editor(course)
        self._runners: dict[str, ViewRunner] = {}
        self._steps = Steps()
        self._mirror = Mirror()
        self._painter = Painter()
        self._view_sections: dict[str, tuple[bytes, Any]] = {}
        self._moving = False  # a gesture is under way
        self._uploading = False
        self._rival_shown = True  # or it may be, for all that this engine knows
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
        self._uploading = op == protocol.Chunk.op
        before = self.editor.scene
        try:
            request = parse(message)
            protocol.carry_out(request, self.editor)
            refused = False
        except InputError as error:
            self.editor.events["error"] = str(error)
        finally:
            # The browser waits to hear which scene these two leave, whatever becomes of them.
            if op in (protocol.Start.op, protocol.Restore.op):
                self._steps.add(self.editor.scene, op=op, refused=refused)
            elif request is not None and self.editor.scene is not before:
                self._steps.add(self.editor.scene, op=op, gesture=request.gesture)

    def _forget_drawn(self) -> None:
        self._mirror, self._painter, self._view_sections = Mirror(), Painter(), {}
        self._rival_shown = True

    def _events(self, **more: Any) -> bytes:
        events, self.editor.events = {**self.editor.events, **more}, {}
        return b"".join(encode_section(*event) for event in events.items())

    def _draw(self) -> bytes:
        snapshot, editor = self.editor.snapshot(), self.editor
        scene, choosing = snapshot.scene, chooser.is_open(snapshot.scene)
        slugs = {"view": "" if choosing or scene.view == "compare" else scene.view}
        # With no rival, Compare is only a menu, which can wait until the hand rests.
        has_rival = scene.options.get("compare.rival", "none") != "none"
        if has_rival or self._rival_shown or not self._moving:
            slugs["compare"] = "compare"
        self._rival_shown = has_rival
        # A hidden view has no runner, so it computes and keeps nothing.
        self._runners = {
            slug: self._runners.get(slug) or ViewRunner(VIEWS[slug])
            for slug in slugs.values()
            if slug in VIEWS
        }
        drawings, sections = {"view": NOTHING, "compare": NOTHING}, dict.fromkeys(slugs)
        for name, slug in slugs.items():
            if slug in self._runners:
                drawings[name], encoded = self._runners[slug].draw(snapshot, name)
                sections[name] = self._view_section(name, encoded)
        lesson = editor.course.lessons.get(scene.lesson[0]) if scene.lesson else None
        numbers = {**drawings["compare"].numbers, **drawings["view"].numbers}
        sections |= {
            "points": {
                "size": point_size(snapshot),
                "places": snapshot.places.astype(np.float32) if snapshot.shows_scores else None,
            },
            "lesson": lesson and lesson_card(lesson, snapshot, numbers),
            "file": chooser.blocks(scene, editor.files) if choosing else None,
            **self._painter.sections(snapshot, shown=drawings["view"].shown, moving=self._moving),
        }
        self._drawn_at = time.monotonic()
        frame = encode_section("patch", self._mirror.patch(sections))
        return frame + encode_section("wanted", digest) if (digest := editor.lacking) else frame

    def _view_section(self, name: str, encoded: bytes) -> Any:
        """Read back from its bytes, which makes a copy: a study may go on writing to its arrays."""
        known = self._view_sections.get(name)
        if known is None or known[0] != encoded:
            known = self._view_sections[name] = encoded, decode(encoded)[name]
        return known[1]
