"""The one versioned format of scene files and links. docs/links.md describes it."""

import base64
import json
import zlib
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.scene import migrations, presets
from svm_core.scene.held_out import with_test_set
from svm_core.scene.pins import Pins
from svm_core.scene.projection import Projection
from svm_core.scene.saved_data import SavedData
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, Name, OptionTable, Record, Window, checked
from svm_core.scene.settings import Settings
from svm_core.scene.source import Source

FORMAT = "svm-lab-scene"
VERSION = 3
MAX_SCENE_BYTES = 16_000_000
DAMAGED_LINK = "This link is damaged: part of it was changed or lost."


class SavedScene(Record):
    """The present version. A part's own record says what it holds, and gives the defaults."""

    format: str
    version: Literal[3]
    settings: Settings
    projection: Projection
    recipe: presets.Order | None
    source: Source | None = None
    private: bool = False
    window: Window
    equal_axes: bool
    view: Name
    options: OptionTable
    lesson: tuple[Name, Index] | None
    pins: Pins = ()
    data: SavedData

    def scene(self) -> Scene:
        parts = {part.name: getattr(self, part.name) for part in fields(Scene)}
        parts["data"] = self.data.dataset()
        # An infinite C becomes a hard margin.
        parts["settings"] = replace(self.settings, C=Settings.C).changed({"C": self.settings.C})
        parts["recipe"] = self.recipe and self.recipe.recipe()
        return Scene(**parts)


def plain(part: Any) -> Any:
    """Records as dictionaries. Arrays stay."""
    if names := field_names(part.__class__):
        return {name: plain(getattr(part, name)) for name in names}
    if isinstance(part, tuple) and any(map(field_names, set(map(type, part)))):
        return tuple(map(plain, part))
    return part.view(np.uint8) if isinstance(part, np.ndarray) and part.dtype == bool else part


@cache
def field_names(kind: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind)) if is_dataclass(kind) else ()


def document(scene: Scene) -> dict[str, Any]:
    """The saved form, with the rows still in arrays."""
    return {"format": FORMAT, "version": VERSION, **plain(scene)}


def to_json(scene: Scene) -> str:
    """Without the source, since the file does not travel with the scene."""
    saved = {**document(scene), "source": None, "private": False}
    return json.dumps(saved, default=_listed, separators=(",", ":"), allow_nan=False)


def _listed(array: Floats) -> Any:
    """A gap is null."""
    gaps = np.isnan(array)
    return (np.where(gaps, np.array(None), array) if gaps.any() else array).tolist()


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
        scene = checked(SavedScene, migrations.upgraded(saved)).scene()
    except InputError as error:
        raise InputError(f"This scene is damaged: {error}") from error
    return scene if version == VERSION else with_test_set(scene)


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
