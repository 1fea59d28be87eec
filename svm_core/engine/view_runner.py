"""A view at work for one visitor: its study, and a guard round its faults."""

import logging
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.engine.wire import encode_section
from svm_core.render.blocks import Note
from svm_core.render.marks import in_file_units
from svm_core.render.view import Drawing, Options, Studied, View
from svm_core.scene.snapshot import Snapshot

log = logging.getLogger(__name__)
RESTART_PAUSE = 0.25  # seconds between fresh starts of a study, which leaves a drag its frames


class ViewRunner:
    def __init__(self, view: View) -> None:
        self.view = view
        self.studied = Studied()
        self._study: Iterator[Any] | None = None
        self._subject: tuple[Any, ...] | None = None  # X, y and key
        self._may_start = 0.0
        self._fresh = False
        self._fault = ""

    @property
    def delay(self) -> float | None:
        """Seconds until the study wants its next slice; None if it wants none."""
        if self._study is None:
            return None
        return max(0.0, self._may_start - time.monotonic()) if self._fresh else 0.0

    def study(self) -> bool:
        """Run one slice. Returns whether there is something new to draw."""
        if self._study is None:
            return False
        if self._fresh:
            self._fresh, self._may_start = False, time.monotonic() + RESTART_PAUSE
        try:
            value = next(self._study)
        except StopIteration:
            self._study = None
            return False
        except Exception as error:
            self._study, self._fault = None, self._report(error)
            return True
        if value is not None:
            self.studied = Studied(value)
        return value is not None

    def draw(self, snapshot: Snapshot, section: str) -> tuple[Drawing, bytes]:
        """The drawing and its encoding. A fault becomes a message, and the canvas goes on."""
        options = Options(snapshot, self.view.slug)
        try:
            self._follow(snapshot, options)
            if not self._fault:
                with np.errstate(all="ignore"):
                    drawing = self.view.draw(snapshot, options, self.studied)
                return drawing, self._encode(drawing, snapshot, section)
            fault = self._fault
        except Exception as error:
            fault = self._report(error)
        drawing = Drawing([Note(fault, "warning")])
        return drawing, self._encode(drawing, snapshot, section)

    def _follow(self, snapshot: Snapshot, options: Options) -> None:
        """Start the study again if what it depends on has changed."""
        solving = snapshot.state == "solving"
        key = None if solving else self.view.study_key(snapshot, options)
        scene, old = snapshot.scene, self._subject
        subject = (scene.X, scene.y, (scene.settings.standardize, key))
        if old and old[0] is subject[0] and old[1] is subject[1] and old[2] == subject[2]:
            return
        self._subject, self._fresh, self._fault = subject, True, ""
        self._study = None if key is None else iter(self.view.study(snapshot, options))
        self.studied = replace(self.studied, stale=self.studied.value is not None)

    def _encode(self, drawing: Drawing, snapshot: Snapshot, section: str) -> bytes:
        overlay = drawing.overlay
        if snapshot.scene.settings.standardize:
            overlay = [in_file_units(mark, snapshot.scaling) for mark in overlay]
        shown = {"blocks": drawing.blocks, "overlay": overlay, "caption": drawing.caption}
        return encode_section(section, {"slug": self.view.slug, **shown})

    def _report(self, error: Exception) -> str:
        log.error("The %s view failed", self.view.slug, exc_info=error)
        return f"This view failed ({type(error).__name__}). The canvas is not affected."
