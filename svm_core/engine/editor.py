"""One visitor's scene, and what goes with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from svm_core.engine import importing
from svm_core.engine.fitter import Fitter
from svm_core.engine.frame import Events
from svm_core.engine.importing import Upload
from svm_core.scene import saving
from svm_core.scene.lessons import Lesson
from svm_core.scene.links import LinkReader
from svm_core.scene.presets import preset_scene
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.views import VIEWS


@dataclass(frozen=True)
class Course:
    """What a server offers every visitor."""

    lessons: Mapping[str, Lesson] = field(default_factory=dict)
    first_scene: Scene = field(default_factory=lambda: preset_scene({"name": "eight"}))
    file: Upload | None = None

    def with_file(self, name: str, data: bytes) -> "Course":
        if saving.is_scene_file(data):
            return replace(self, first_scene=replace(saving.from_json(data), private=True))
        file = Upload.of(name, data)
        return replace(self, first_scene=importing.served(self.first_scene, file), file=file)


class Editor:
    """What the requests of protocol.py act on."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.links = LinkReader(course.first_scene, course.lessons, VIEWS)
        self.scene = course.first_scene
        self.at_rest = self.scene  # as it was before the present gesture
        self.fitter = Fitter()
        self.upload = bytearray()
        self.pixels = Snapshot.pixels
        self.events: Events = {}  # they go out with the next answer

    def take_upload(self) -> bytes:
        """What the chunks so far add up to."""
        data, self.upload = bytes(self.upload), bytearray()
        return data

    def snapshot(self, scene: Scene | None = None) -> Snapshot:
        return self.fitter.follow(scene or self.scene, self.pixels)

    def open_link(self, link: str) -> Scene:
        opened = self.links.open(link)
        if opened.faults:
            self.events["error"] = " ".join([*opened.faults, *opened.remarks])
        elif opened.remarks:
            self.events["remark"] = " ".join(opened.remarks)
        return opened.scene
