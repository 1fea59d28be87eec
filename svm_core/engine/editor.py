"""One visitor's scene, and what goes with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from svm_core.engine.fitter import Fitter
from svm_core.engine.importing import Import
from svm_core.errors import InputError
from svm_core.scene import edits, saving
from svm_core.scene.history import History
from svm_core.scene.lessons import Lesson
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot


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
    """What the requests of protocol.py act on."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.history = History(course.first_scene)
        self.fitter = Fitter()
        self.imported: Import | None = None
        self.upload = bytearray()
        self.pixels = Snapshot.pixels
        self.events: dict[str, Any] = {}  # they go out with the next answer

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def snapshot(self) -> Snapshot:
        return replace(self.fitter.follow(self.scene), pixels=self.pixels)

    def lesson(self, slug: str) -> Lesson:
        lessons = self.course.lessons
        if slug not in lessons:
            raise InputError(f"There is no lesson {slug!r:.40}; choose from {', '.join(lessons)}.")
        return lessons[slug]

    def from_link(self, link: str) -> Scene:
        fields = saving.link_fields(link)
        if "lesson" in fields:
            return self.lesson(fields["lesson"]).scene(0)
        scene = saving.from_link(link) if link else self.course.first_scene
        return edits.apply(scene, {"op": "view", "view": fields.get("view", scene.view)})

    def load(self, imported: Import) -> Scene:
        scene = imported.onto(self.scene)  # first, since it may be refused
        self.imported = imported
        return scene
