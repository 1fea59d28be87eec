"""The requests that need more than the scene, each with its handler. The rest are edits."""

from dataclasses import replace
from typing import Annotated

from pydantic import Base64Bytes, Field

from svm_core.engine.editor import Editor
from svm_core.engine.exports import EXPORTS
from svm_core.engine.importing import Import
from svm_core.errors import InputError
from svm_core.render.view import Options
from svm_core.scene import saving
from svm_core.scene.edits import Edit, LoadPreset, ShowView
from svm_core.scene.history import History
from svm_core.scene.request import Request, traits
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, Name, Option, one_of
from svm_core.tables import MAX_FILE_BYTES
from svm_core.views import VIEWS

__all__ = ["Start", "carry_out", "traits"]

Pixels = Annotated[float, Field(ge=1, le=1e5)]


class Command(Request):
    def handle(self, editor: Editor) -> Scene | None:
        """The next scene, if it changes."""
        return None


def carry_out(request: Request, editor: Editor) -> None:
    assert isinstance(request, Edit | Command)
    scene = request.apply(editor.scene) if isinstance(request, Edit) else request.handle(editor)
    if isinstance(request, ShowView | LoadPreset | Open | OpenLesson):
        editor.imported = None
    if scene is not None:
        editor.history.record(scene, request.gesture)


class Start(Command):
    op, undo_step, replayed = "start", False, False
    link: str = ""

    def handle(self, editor: Editor) -> None:
        if self.link:
            editor.history = History(editor.from_link(self.link))
        else:
            editor.imported = editor.course.first_import


class Open(Command):
    op = "open"
    link: str

    def handle(self, editor: Editor) -> Scene:
        return editor.from_link(self.link)


class Settle(Command):
    """The end of a gesture."""

    op, undo_step, quiet = "settle", False, True


class Resize(Command):
    op, undo_step, replayed, quiet = "resize", False, False, True
    width: Pixels
    height: Pixels

    def handle(self, editor: Editor) -> None:
        editor.pixels = self.width, self.height


class Undo(Command):
    op, undo_step, replayed = "undo", False, False

    def handle(self, editor: Editor) -> None:
        editor.history.undo()


class Redo(Undo):
    op = "redo"

    def handle(self, editor: Editor) -> None:
        editor.history.redo()


class Chunk(Command):
    op, undo_step, replayed = "chunk", False, False
    data: Base64Bytes
    first: bool = False

    def handle(self, editor: Editor) -> None:
        if self.first:
            editor.upload.clear()
        if len(editor.upload) <= MAX_FILE_BYTES:  # one chunk over is enough to be refused
            editor.upload += self.data


class OpenFile(Command):
    """Reads the chunks sent before it."""

    op, replayed, reads_file = "file", False, True
    name: Name

    def handle(self, editor: Editor) -> Scene:
        data, editor.upload = bytes(editor.upload), bytearray()
        try:
            if saving.is_scene_file(data):
                scene, editor.imported = saving.from_json(data), None
                return scene
            return editor.load(Import.read(self.name, data))
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error


class Choose(Command):
    op, replayed, reads_file = "choose", False, True
    option: Name
    value: str | int | None = None

    def handle(self, editor: Editor) -> Scene:
        if editor.imported is None:
            raise InputError("Open the file again to change what is taken from it.")
        return editor.load(editor.imported.choose(self.option, self.value))


class ForgetFile(Command):
    op, undo_step = "forget-file", False

    def handle(self, editor: Editor) -> None:
        editor.imported = None


class OpenLesson(Command):
    op = "lesson"
    slug: Name
    page: Index = 0
    answer: Annotated[int, Field(ge=1)] | None = None

    def handle(self, editor: Editor) -> Scene:
        lesson = editor.lesson(self.slug)
        if self.page >= len(lesson.pages) or (self.answer or 0) > len(lesson.question.choices):
            raise InputError("The lesson has no such step or answer.")
        return lesson.answered(self.answer) if self.answer else lesson.scene(self.page)


class Leave(Command):
    op = "leave"

    def handle(self, editor: Editor) -> Scene:
        return editor.history.before_lesson() or replace(editor.scene, lesson=None)


class Export(Command):
    op, undo_step, replayed, quiet = "export", False, False, True
    kind: Annotated[str, one_of(EXPORTS, "export")]

    def handle(self, editor: Editor) -> None:
        name, write = EXPORTS[self.kind]
        editor.events["download"] = name, write(editor.snapshot())


class Act(Command):
    """A press of a view's button, or a click on its chart."""

    op, merges = "act", True
    view: Annotated[str, one_of(VIEWS, "view")]
    action: Name
    value: Option = None

    def handle(self, editor: Editor) -> Scene:
        snapshot = editor.snapshot()
        return VIEWS[self.view].act(snapshot, Options(snapshot, self.view), self.action, self.value)
