"""A view at work for one visitor: its study, and a guard round its faults."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_core.arrays import Ints
from svm_core.engine.wire import decode, encode_section
from svm_core.render.blocks import Block, Chart, Note, Table
from svm_core.render.marks import Mark, in_file_units
from svm_core.render.view import Drawing, MachineView, Options, Studied, View
from svm_core.scene.snapshot import Snapshot

log = logging.getLogger(__name__)
RESTART_PAUSE = 0.25  # seconds between fresh starts of a study, which leaves a drag its frames
REDRAW_PAUSE = 0.35  # seconds between redraws of a view's blocks while the hand is on the canvas
WITHHELD = "Hidden with the solution. The Worksheet view can show it."


@dataclass(frozen=True)
class Drawn:
    """A drawing, and copies of its blocks and marks as plain data, which no study will write to."""

    drawing: Drawing
    blocks: list[Any]
    overlay: list[Any]

    @property
    def is_on_canvas(self) -> bool:
        columns = (column for mark in self.drawing.overlay for column in mark.data.values())
        return self.drawing.shown is not None or any(map(len, columns))


class ViewRunner:
    def __init__(self, view: View) -> None:
        self.view = view
        self.studied = Studied()
        self._study: Iterator[Any] | None = None
        self._subject: tuple[Any, ...] | None = None  # the data, and a key
        self._may_start = 0.0
        self._fresh = False
        self._fault = ""
        self._drawn: Drawn | None = None
        self._may_redraw = 0.0
        self._behind = False  # its blocks are of an earlier scene
        self._copies: dict[str, tuple[bytes, Any]] = {}

    @property
    def delay(self) -> float | None:
        """Seconds until it wants a turn of background work; None if it wants none."""
        now = time.monotonic()
        if self._behind:
            return max(0.0, self._may_redraw - now)
        if self._study is None:
            return None
        return max(0.0, self._may_start - now) if self._fresh else 0.0

    def study(self) -> bool:
        """Run one slice. Returns whether there is something new to draw."""
        if self._behind or self._study is None:
            return self._behind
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

    def draw(self, snapshot: Snapshot, *, hurried: bool) -> Drawn:
        """In a hurry, what is on the canvas follows every frame, and the blocks only some."""
        last = self._drawn
        self._behind = hurried and last is not None and time.monotonic() < self._may_redraw
        if last and self._behind and not last.is_on_canvas:
            return last
        try:
            drawing = self._drawing(snapshot)
            blocks = last.blocks if last and self._behind else self._copy("blocks", drawing.blocks)
            self._drawn = Drawn(drawing, blocks, self._copy("overlay", drawing.overlay))
        except Exception as error:  # it becomes a message, and the canvas goes on
            drawing = Drawing([Note(self._report(error), "warning")])
            self._drawn = Drawn(drawing, self._copy("blocks", drawing.blocks), [])
        if not self._behind:
            self._may_redraw = time.monotonic() + REDRAW_PAUSE
        return self._drawn

    def _drawing(self, snapshot: Snapshot) -> Drawing:
        options = Options(snapshot, self.view.slug)
        withheld = snapshot.scene.hides_solution and not self.view.safe_when_hidden
        obstacle = WITHHELD if withheld else self.view.obstacle(snapshot)
        self._follow(snapshot, options, idle=bool(obstacle))
        if self._fault:
            return Drawing([Note(self._fault, "warning")])
        return Drawing([Note(obstacle)]) if obstacle else self._draw(snapshot, options)

    def _draw(self, snapshot: Snapshot, options: Options) -> Drawing:
        with np.errstate(all="ignore"):
            drawing = self.view.draw(snapshot, options, self.studied)
        return _in_scene(drawing, snapshot) if isinstance(self.view, MachineView) else drawing

    def _follow(self, snapshot: Snapshot, options: Options, *, idle: bool) -> None:
        """Start the study again if what it depends on has changed."""
        scene = snapshot.scene
        key = (
            None if idle or snapshot.state == "solving" else self.view.study_key(snapshot, options)
        )
        settings = scene.settings
        chosen = (scene.inputs, scene.target_column, settings.multi_class, snapshot.machine_index)
        subject = (scene.data, chosen, settings.scaler, settings.fill_gaps, key)
        if subject == self._subject:
            return
        self._subject, self._fresh, self._fault = subject, True, ""
        self._study = None if key is None else iter(self.view.study(snapshot, options))
        self.studied = replace(self.studied, stale=self.studied.value is not None)

    def _copy(self, name: str, parts: Sequence[Block | Mark]) -> Any:
        """Read back from its bytes. It is the same object for as long as those are the same."""
        encoded = encode_section(name, parts)
        if name not in self._copies or self._copies[name][0] != encoded:
            self._copies[name] = encoded, decode(encoded)[name]
        return self._copies[name][1]

    def _report(self, error: Exception) -> str:
        log.error("The %s view failed", self.view.slug, exc_info=error)
        return f"This view failed ({type(error).__name__}). The canvas is not affected."


def _in_scene(drawing: Drawing, snapshot: Snapshot) -> Drawing:
    """A machine's drawing, with the scene's rows and the canvas's coordinates."""

    def scene_rows(rows: Ints | None) -> Ints | None:
        # A stale study may name rows that are gone. The page does not link those.
        return (
            rows
            if rows is None or not len(snapshot.rows)
            else snapshot.rows.take(rows, mode="clip")
        )

    def mark(drawn: Mark) -> Mark:
        return replace(drawn, points=scene_rows(drawn.points))

    def block(shown: Block) -> Block:
        if isinstance(shown, Chart):
            return replace(shown, marks=[*map(mark, shown.marks)], cells=scene_rows(shown.cells))
        return (
            replace(shown, points=scene_rows(shown.points)) if isinstance(shown, Table) else shown
        )

    blocks, overlay = [*map(block, drawing.blocks)], [*map(mark, drawing.overlay)]
    if snapshot.scene.settings.scaler and snapshot.planar:
        overlay = [in_file_units(drawn, snapshot.scaling) for drawn in overlay]
    if blocks and snapshot.predictor and len(snapshot.predictor.machines) > 1:
        negative, positive = snapshot.side_names()
        blocks.insert(
            0, Note(f"One classifier: {positive} (+1) against {negative} (−1).", "heading")
        )
    return replace(drawing, blocks=blocks, overlay=overlay)
