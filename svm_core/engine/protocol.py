"""The requests that need more than the scene, each with its handler. The rest are edits."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Base64Bytes, Field

from svm_core.engine import file_requests, formula_request
from svm_core.engine.command import Command
from svm_core.engine.editor import Editor
from svm_core.engine.exports import EXPORTS
from svm_core.engine.qr_code import qr_code
from svm_core.errors import InputError
from svm_core.render.pinning import pinned
from svm_core.render.view import Options
from svm_core.scene import presets, saving
from svm_core.scene.classes import with_classes_followed
from svm_core.scene.dataset import Dataset
from svm_core.scene.edits import Edit
from svm_core.scene.edits.showing import Frame, SetWindow
from svm_core.scene.lifetimes import Life
from svm_core.scene.links import brings_window
from svm_core.scene.request import REPLACED, Request
from svm_core.scene.saved_data import ARRAYS
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, Name, Option, one_of
from svm_core.tables import MAX_FILE_BYTES
from svm_core.tables.text import counted
from svm_core.views import VIEWS

# A request registers itself when its module is imported.
MODULES = (file_requests, formula_request)

MAX_UPLOAD = max(MAX_FILE_BYTES, saving.MAX_SCENE_BYTES)
Pixels = Annotated[float, Field(ge=1, le=1e5)]
Address = Annotated[str, Field(max_length=2000)]


def carry_out(request: Request, editor: Editor) -> None:
    assert isinstance(request, Edit | Command)
    before = editor.scene
    if isinstance(request, SetWindow | Frame) and before.view in VIEWS:
        before = VIEWS[before.view].anchored(before)
    scene = request.apply(before) if isinstance(request, Edit) else request.handle(editor)
    if scene is None and not isinstance(request, Settle):
        return
    scene = scene or before
    if request.reads_file and scene.data is not before.data:
        scene = replace(scene, private=True)
    if isinstance(request, Edit | Act):
        scene = with_classes_followed(scene, before)
    if scene.projection.picture == "score" and _scores_need_framing(request, editor, scene):
        scene = scene.framed(editor.snapshot(scene).extent)  # only the fit knows those places
    if request.replaces and (notice := _loss_notice(request.replaces, before, scene)):
        editor.events["notice"] = notice
    editor.scene = scene
    if not request.live:
        editor.at_rest = scene


def _scores_need_framing(request: Request, editor: Editor, scene: Scene) -> bool:
    """The scores move with the fit. The window follows them once the hand rests."""
    if isinstance(request, Start | Open):
        return not brings_window(request.link)
    if request.live or isinstance(request, SetWindow | Restore):
        return False
    return scene.window is not editor.scene.window or not scene.same_problem(editor.at_rest)


def _loss_notice(verb: str, before: Scene, after: Scene) -> str:
    """Nothing takes points away without saying so, but a preset's own are a click away."""
    old, new = before.data, after.data
    if verb != REPLACED:
        lost = len(old) - len(new)
    elif presets.is_unedited(before) and not old.test.any() and after.source is None:
        lost = 0
    else:
        lost = 0 if new.starts_with(old) else len(old)
    return f"{verb} {counted(lost, 'point')}." if lost else ""


class Start(Command):
    op, undo_step = "start", False
    link: str = ""

    def handle(self, editor: Editor) -> Scene | None:
        return editor.open_link(self.link) if self.link else None


class Open(Command):
    op, replaces, ends = "open", REPLACED, Life.STEP
    link: str

    def handle(self, editor: Editor) -> Scene:
        return editor.open_link(self.link)


class Settle(Command):
    """The end of a gesture."""

    op, undo_step, quiet = "settle", False, True


class Resize(Command):
    op, undo_step, replayed, quiet = "resize", False, False, True
    width: Pixels
    height: Pixels

    def handle(self, editor: Editor) -> None:
        editor.pixels = self.width, self.height


class Restore(Command):
    """The scene that the browser holds: after Undo or Redo, a lesson, or a lost connection."""

    op, ends = "restore", Life.STEP
    scene: dict[str, Any] | None = None  # None: it came in chunks, compressed
    head: Index = 0  # so many of the present rows stay before the scene's own
    tail: Index = 0  # and so many after them

    def handle(self, editor: Editor) -> Scene:
        if self.scene is None:
            scene = saving.inflate(editor.take_upload())
        else:
            scene = saving.from_document(self.scene)
        if self.head + self.tail == 0:
            return scene
        return replace(scene, data=self._with_kept_rows(scene.data, editor.scene.data))

    def _with_kept_rows(self, given: Dataset, present: Dataset) -> Dataset:
        stop = len(present) - self.tail
        if stop < self.head or given.X.shape[1] != present.X.shape[1]:
            raise InputError("The scene to restore does not match the present one.")
        arrays: dict[str, Any] = {}
        for name in ARRAYS:
            old = getattr(present, name)
            arrays[name] = np.concatenate([old[: self.head], getattr(given, name), old[stop:]])
        if arrays["labels"].max() >= len(given.class_names):
            raise InputError("The scene to restore lacks a class of the rows that it keeps.")
        return replace(given, **arrays)


class Chunk(Command):
    op, undo_step, replayed = "chunk", False, False
    data: Base64Bytes
    first: bool = False

    def handle(self, editor: Editor) -> None:
        if self.first:
            editor.upload.clear()
        if len(editor.upload) <= MAX_UPLOAD:  # one chunk over is enough to be refused
            editor.upload += self.data


class OpenLesson(Command):
    op, ends = "lesson", Life.STEP
    slug: Name
    page: Index = 0
    answer: Index | None = None

    def handle(self, editor: Editor) -> Scene:
        scene = editor.links.step(self.slug, self.page, self.answer)
        return scene.after(editor.scene, Life.STEP)


class PinFit(Command):
    op = "pin"

    def handle(self, editor: Editor) -> Scene:
        scene = pinned(editor.snapshot())
        pin = scene.pins[-1]
        if scene.view != "compare" and (len(scene.pins) == 1 or not pin.curves):
            editor.events["remark"] = f"Pinned as {pin.letter}. The Compare view lists the pins."
        return scene


class ShowCode(Command):
    op, undo_step, replayed, quiet = "qr", False, False, True
    address: Address
    typed: Address = ""
    packed: Address | None = None

    def handle(self, editor: Editor) -> None:
        code = qr_code(editor.scene, editor.links, self.address, self.typed, self.packed)
        editor.events["qr"] = code


class Export(Command):
    op, undo_step, replayed, quiet = "export", False, False, True
    kind: Annotated[str, one_of(EXPORTS, "export")]

    def handle(self, editor: Editor) -> None:
        name, write = EXPORTS[self.kind]
        editor.events["download"] = name, write(editor.snapshot())


class Act(Command):
    """A press of a view's button, or a click on its chart."""

    op, merges, replaces = "act", True, "Removed"
    view: Annotated[str, one_of(VIEWS, "view")]
    action: Name
    value: Option = None

    def handle(self, editor: Editor) -> Scene:
        snapshot = editor.snapshot()
        return VIEWS[self.view].act(snapshot, Options(snapshot, self.view), self.action, self.value)
