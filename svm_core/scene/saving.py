"""The one versioned format of scene files and links. docs/links.md describes it."""

import base64
import json
import zlib
from typing import Annotated, Any, Literal

import numpy as np

from svm_core.errors import InputError
from svm_core.scene import presets
from svm_core.scene.dataset import Dataset
from svm_core.scene.pins import Pins
from svm_core.scene.projection import Projection
from svm_core.scene.saved_data import SavedData
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, Name, Number, OptionTable, Record, Window, checked, must_be
from svm_core.scene.settings import Settings
from svm_core.scene.source import Source

FORMAT = "svm-lab-scene"
VERSION = 2
MAX_SCENE_BYTES = 10_000_000
DAMAGED_LINK = "This link is damaged: part of it was changed or lost."


class Common(Record):
    """What every version has."""

    format: str
    settings: Settings
    recipe: presets.Order | None
    window: Window
    equal_axes: bool
    view: Name
    options: OptionTable
    lesson: tuple[Name, Index] | None

    def scene_with(self, data: Dataset, **more: Any) -> Scene:
        return Scene(
            data=data,
            settings=Settings().changed(vars(self.settings)),  # an infinite C is a hard margin
            recipe=self.recipe.recipe() if self.recipe else None,
            window=self.window,
            equal_axes=self.equal_axes,
            view=self.view,
            options=self.options,
            lesson=self.lesson,
            **more,
        )


class Version1(Common):
    version: Literal[1]
    axis_names: tuple[Name, Name]
    class_names: tuple[Name, Name]
    points: list[Annotated[tuple[Number, Number, Literal[1, -1]], must_be("[x, y, 1 or -1]")]]

    def scene(self) -> Scene:
        rows = np.array(self.points, dtype=float).reshape(-1, 3)
        names = {"column_names": self.axis_names, "class_names": self.class_names}
        return self.scene_with(Dataset.of(rows[:, :2].copy(), rows[:, 2], **names))


class Version2(Common):
    version: Literal[2]
    projection: Projection
    source: Source | None = None
    data: SavedData
    pins: Pins = ()

    def scene(self) -> Scene:
        more = {"projection": self.projection, "source": self.source, "pins": self.pins}
        return self.scene_with(self.data.dataset(), **more)


def document(scene: Scene) -> dict[str, Any]:
    """The saved form, with the rows still in arrays."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": vars(scene.settings),
        "projection": vars(scene.projection),
        "recipe": scene.recipe and vars(scene.recipe),
        "source": scene.source and vars(scene.source),
        "window": scene.window,
        "equal_axes": scene.equal_axes,
        "view": scene.view,
        "options": dict(scene.options),
        "lesson": scene.lesson,
        "pins": [vars(pin) for pin in scene.pins],
        "data": {**vars(scene.data), "test": scene.data.test.view(np.uint8)},
    }


def to_json(scene: Scene) -> str:
    """Without the source, since the file does not travel with the scene."""
    saved = {**document(scene), "source": None}
    return json.dumps(saved, default=np.ndarray.tolist, separators=(",", ":"), allow_nan=False)


def is_scene_file(data: bytes) -> bool:
    """JSON that names the format, in any of JSON's encodings. Other JSON may be a table."""
    text = data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return text.startswith(b"{") and f'"{FORMAT}"'.encode() in text


def from_json(data: bytes) -> Scene:
    if len(data) > MAX_SCENE_BYTES:
        raise InputError(f"This scene unpacks to more than {MAX_SCENE_BYTES // 10**6} MB.")
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This scene is damaged: it is not valid JSON ({error}).") from error
    return from_document(saved)


def from_document(saved: Any) -> Scene:
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError("This JSON is not an SVM Lab scene.")
    version = saved.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"This scene is from a newer SVM Lab (format {version}; this one reads up to "
            f"{VERSION}). Upgrade to open it."
        )
    try:
        if version == 1:
            return checked(Version1, saved).scene()
        return checked(Version2, saved).scene()
    except InputError as error:
        raise InputError(f"This scene is damaged: {error}") from error


def to_link(scene: Scene) -> str:
    """The part of the address after the #."""
    packed = zlib.compress(to_json(scene).encode(), level=2)
    return "scene=" + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def unpack(code: str) -> Scene:
    """What follows ``scene=`` in a link."""
    try:
        packed = base64.urlsafe_b64decode(code + "==")
    except ValueError as error:
        raise InputError(DAMAGED_LINK) from error
    return inflate(packed)


def inflate(packed: bytes) -> Scene:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(packed, MAX_SCENE_BYTES + 1)
    except zlib.error as error:
        raise InputError(DAMAGED_LINK) from error
    if not unpacker.eof and len(data) <= MAX_SCENE_BYTES:
        raise InputError("This link is damaged: its end is missing. Copy the whole address.")
    return from_json(data)
