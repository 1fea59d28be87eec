"""One visitor's scene, and every request that changes it."""

import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from svm_core.engine.importing import Import
from svm_core.errors import InputError
from svm_core.scene import checks, edits, saving
from svm_core.scene.edits import Request
from svm_core.scene.history import History
from svm_core.scene.lessons import Lesson
from svm_core.scene.scene import Scene
from svm_core.tables import MAX_FILE_BYTES


@dataclass(frozen=True)
class Course:
    """What a server offers every visitor."""

    lessons: Mapping[str, Lesson] = field(default_factory=dict)
    first_scene: Scene = field(default_factory=lambda: saving.from_link(""))
    first_import: Import | None = None

    def with_file(self, name: str, data: bytes) -> "Course":
        if saving.is_scene_file(data):
            return replace(self, first_scene=saving.from_json(data))
        imported = Import.read(name, data)
        return replace(self, first_scene=imported.onto(self.first_scene), first_import=imported)


class Editor:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.history = History(course.first_scene)
        self.imported: Import | None = None
        self._upload = bytearray()
        self._handlers: dict[str, Callable[[Request], Scene]] = {
            "start": self._start,
            "open": lambda request: self._from_link(request.get("link")),
            "undo": lambda _: self.history.undo(),
            "redo": lambda _: self.history.redo(),
            "chunk": self._chunk,
            "file": self._file,
            "choose": self._choose,
            "forget-file": self._forget_file,
            "lesson": self._lesson,
            "leave": self._leave,
            "settle": lambda _: self.scene,
        }

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def apply(self, request: Request) -> None:
        """Carry out a request, or raise InputError and leave the scene as it was."""
        handler = self._handlers.get(str(request.get("op")))
        scene = handler(request) if handler else edits.apply(self.scene, request)
        if request["op"] in ("view", "preset", "open", "lesson"):
            self.imported = None
        self.history.record(scene, request.get("gesture"))

    def _start(self, request: Request) -> Scene:
        """What a page opens on is no step to undo."""
        if request.get("link"):
            self.history = History(self._from_link(request["link"]))
        else:
            self.imported = self.course.first_import
        return self.scene

    def _from_link(self, link: Any) -> Scene:
        if not isinstance(link, str):
            raise InputError("A link must be text.")
        fields = saving.link_fields(link)
        if "lesson" in fields:
            return self._lesson({"slug": fields["lesson"]})
        scene = saving.from_link(link) if link else self.course.first_scene
        return edits.apply(scene, {"op": "view", "view": fields.get("view", scene.view)})

    def _chunk(self, request: Request) -> Scene:
        if request.get("first"):
            self._upload.clear()
        if len(self._upload) <= MAX_FILE_BYTES:  # one chunk over is enough to be refused
            try:
                self._upload += base64.b64decode(request.get("data", ""), validate=True)
            except (ValueError, TypeError) as error:
                raise InputError("The upload was damaged. Try again.") from error
        return self.scene

    def _file(self, request: Request) -> Scene:
        data, self._upload = bytes(self._upload), bytearray()
        name = checks.text(request.get("name"), "The file's name")
        try:
            if saving.is_scene_file(data):
                scene, self.imported = saving.from_json(data), None
                return scene
            return self._load(Import.read(name, data))
        except InputError as error:
            raise InputError(f"{name}: {error}") from error

    def _choose(self, request: Request) -> Scene:
        if self.imported is None:
            raise InputError("Open the file again to change what is taken from it.")
        return self._load(self.imported.choose(request.get("option"), request.get("value")))

    def _load(self, imported: Import) -> Scene:
        scene = imported.onto(self.scene)  # first, since it may be refused
        self.imported = imported
        return scene

    def _forget_file(self, _: Request) -> Scene:
        self.imported = None
        return self.scene

    def _lesson(self, request: Request) -> Scene:
        slug, lessons = request.get("slug"), self.course.lessons
        if not isinstance(slug, str) or slug not in lessons:
            raise InputError(f"There is no lesson {slug!r:.40}; choose from {', '.join(lessons)}.")
        lesson = lessons[slug]
        if "answer" in request:
            choices = len(lesson.question.choices)
            return lesson.answered(checks.whole(request["answer"], "The answer", 1, choices))
        return lesson.scene(
            checks.whole(request.get("page", 0), "The step", 0, len(lesson.pages) - 1)
        )

    def _leave(self, _: Request) -> Scene:
        return self.history.before_lesson() or replace(self.scene, lesson=None)
