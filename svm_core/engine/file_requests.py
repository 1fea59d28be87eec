"""The requests that open a file, and change what is taken from it."""

from svm_core.engine import chooser, importing
from svm_core.engine.command import Command
from svm_core.engine.editor import Editor
from svm_core.engine.importing import File
from svm_core.errors import InputError
from svm_core.scene import saving
from svm_core.scene.request import REPLACED
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Name


class OpenFile(Command):
    """Reads the chunks sent before it."""

    op, reads_file, replaces = "file", True, REPLACED
    name: Name
    test: bool = False  # its rows join the scene as test rows
    pasted: bool = False  # it must plainly be a table
    again: bool = False  # the scene already came from it, but the server no longer had it

    def handle(self, editor: Editor) -> Scene | None:
        try:
            return self._read(editor.take_upload(), editor)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error

    def _read(self, data: bytes, editor: Editor) -> Scene | None:
        scene, files = editor.scene, editor.files
        if saving.is_scene_file(data) and not self.test:
            return saving.from_json(data)
        file = File.read(self.name, data, pasted=self.pasted)
        if self.test:
            loaded = scene.source if scene.source and not scene.source.waits else None
            return importing.with_test_file(scene, file.tables, files.taken(loaded))
        opened = None if self.again else importing.load(scene, file, importing.first_choice(scene))
        files.keep(file)  # last, since it may be refused
        editor.events["received"] = file.digest
        return opened


class Choose(Command):
    op, reads_file, replaces = "choose", True, REPLACED
    option: Name
    value: bool | int | str | None = None

    def handle(self, editor: Editor) -> Scene | None:
        if editor.lacking:
            editor.events["deferred"] = True  # the browser sends the file, and then asks again
            return None
        return chooser.choose(editor.scene, editor.files, self.option, self.value)


class CloseChooser(Command):
    op, undo_step = "forget-file", False

    def handle(self, editor: Editor) -> Scene:
        return editor.scene.with_options({"file.open": None})
