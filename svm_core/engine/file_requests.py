"""The requests that read files. Each reads the chunks sent before it, and the server keeps none."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from svm_core.engine import importing, matching
from svm_core.engine.command import Command
from svm_core.engine.editor import Editor
from svm_core.engine.importing import TooManyRows, Upload
from svm_core.errors import InputError
from svm_core.model.tasks import TASKS
from svm_core.scene import saving
from svm_core.scene.gaps import gap_sentences
from svm_core.scene.lifetimes import Life
from svm_core.scene.request import REPLACED
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, Name, one_of
from svm_core.scene.source import MAX_NOTES, MAX_SENTENCE, Encoding, Parts, Use
from svm_core.tables import Choice, NoTestLabelsError

Size = Annotated[int, Field(ge=2, le=2**31)]


class FileRequest(Command):
    """Its events: ``remark``, to be read; ``too_many``, which asks for a sample's size."""

    reads_file = True
    name: Name
    parts: Parts = ()  # of several files
    pasted: bool = False  # it must plainly be a table
    test_sample: Size | None = None

    def handle(self, editor: Editor) -> Scene | None:
        try:
            files = self.files(editor)
            editor.events["received"] = files.digest
            scene, remarks = self.read(files, editor.scene)
        except TooManyRows as many:
            editor.events["too_many"] = {"text": str(many), "field": many.field, "room": many.room}
            return None
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error
        if remarks:
            editor.events["remark"] = " ".join(remarks)
        return scene

    def files(self, editor: Editor) -> Upload:
        """A further file is taken to have the code page of the scene's own."""
        source, files = editor.scene.source, Upload.of(self.name, editor.take_upload(), self.parts)
        return replace(files, encoding=source.encoding if source else None)

    def read(self, files: Upload, scene: Scene) -> matching.Told:
        raise NotImplementedError

    def tested(self, files: Upload, scene: Scene, use: Use, labels: Use) -> matching.Told:
        """A test file without labels can still be predicted."""
        tables, name = files.tables(use, labels), files.name(use) or ""
        try:
            return matching.with_test_rows(scene, tables, name, self.test_sample)
        except NoTestLabelsError:
            tables = replace(files, keep_text=True).tables(use, labels)
            scene, notes = matching.with_rows_to_predict(scene, tables, more=False)
            cure = "To test on them, open it together with the file of its labels."
            return scene, [f"{name} has no labels, so its rows are predicted.", cure, *notes]


class OpenFile(FileRequest):
    """A scene or a table, with any files of labels and of test rows."""

    op, replaces, ends = "file", REPLACED, Life.DATA
    served: bool = False  # it is the one that the server offers, so no chunks came
    again: bool = False  # the scene's own, whose columns keep their roles
    sheet: Name | None = None
    encoding: Encoding | None = None
    label: Index | None = None  # a column
    task: Annotated[str, one_of(TASKS, "task")] | None = None
    sample: Size | None = None

    def files(self, editor: Editor) -> Upload:
        files = editor.course.file if self.served else super().files(editor)
        if files is None:
            raise InputError("This server no longer offers it.")
        return replace(files, pasted=self.pasted, encoding=self.encoding)

    def read(self, files: Upload, scene: Scene) -> matching.Told:
        if len(files.parts) == 1 and saving.is_scene_file(files.data):
            return saving.from_json(files.data).after(scene, Life.STEP), []
        label = None if self.label is None else self.label + 1
        choice = Choice(sheet=self.sheet, label=label, task=TASKS.get(self.task or ""))
        fresh = importing.opened(scene, files, choice, self.sample)
        assert fresh.source is not None
        source = replace(fresh.source, test_sample=self.test_sample)
        source = replace(source, digest="") if self.served else source
        fresh = replace(fresh, source=source if label is None else replace(source, rival=None))
        if self.again:
            fresh = importing.with_choices_of(scene, fresh)
        if not files.name("test"):
            gone = scene.data.test_file if self.again and not fresh.data.test_file else ""
            return fresh, [f"Open {gone} again to test on it."] if gone else []
        try:
            tested, notes = self.tested(files, fresh, "test", "test_labels")
        except InputError as error:
            return fresh, [f"{files.name('test')} was left out. {error}"]
        notes = [*source.notes, *(notes if self.test_sample else notes[1:])]
        kept = tuple(note[:MAX_SENTENCE] for note in notes[:MAX_NOTES])
        return replace(tested, source=replace(source, notes=kept)), []


class OpenTestFile(FileRequest):
    op = "test-file"

    def read(self, files: Upload, scene: Scene) -> matching.Told:
        if files.name("test"):  # alone, a test file's name does not mark it as one
            raise InputError("Open one test file, alone or with the file of its labels.")
        tested, notes = self.tested(files, scene, "train", "labels")
        return tested, [*notes, *gap_sentences(tested)]


class OpenRowsToPredict(FileRequest):
    """A file replaces the rows that there are, and pasted ones join them."""

    op = "predict-file"

    def read(self, files: Upload, scene: Scene) -> matching.Told:
        tables = replace(files, keep_text=True).tables("train", "labels")
        return matching.with_rows_to_predict(scene, tables, more=self.pasted)
