"""The one versioned format of scene files and links. docs/links.md describes it."""

import base64
import json
import zlib
from dataclasses import asdict
from typing import Literal
from urllib.parse import parse_qsl

import numpy as np

from svm_core.errors import InputError
from svm_core.scene import presets
from svm_core.scene.scene import Point, Scene, Settings, as_arrays
from svm_core.scene.schema import Index, Name, OptionTable, Record, Window, checked

FORMAT = "svm-lab-scene"
VERSION = 1
MAX_SCENE_BYTES = 4_000_000


class Saved(Record):
    format: str
    version: Literal[1]
    settings: Settings
    recipe: presets.Order | None
    axis_names: tuple[Name, Name]
    class_names: tuple[Name, Name]
    window: Window
    equal_axes: bool
    view: Name
    options: OptionTable
    lesson: tuple[Name, Index] | None
    points: list[Point]

    def scene(self) -> Scene:
        fields = {k: v for k, v in self if k not in ("format", "version", "points")}
        fields["recipe"] = self.recipe and self.recipe.recipe()
        return Scene(*as_arrays(self.points), **fields)


def to_json(scene: Scene) -> str:
    rows = zip(*scene.X.T.tolist(), scene.y.astype(np.int8).tolist(), strict=True)
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(scene.settings),
        "recipe": scene.recipe and asdict(scene.recipe),
        "axis_names": scene.axis_names,
        "class_names": scene.class_names,
        "window": scene.window,
        "equal_axes": scene.equal_axes,
        "view": scene.view,
        "options": dict(scene.options),
        "lesson": scene.lesson,
        "points": list(rows),
    }
    return json.dumps(saved, separators=(",", ":"), allow_nan=False)


def is_scene_file(data: bytes) -> bool:
    """No table starts with a brace, whatever its encoding."""
    return data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def from_json(data: bytes) -> Scene:
    if len(data) > MAX_SCENE_BYTES:
        raise InputError(f"This scene unpacks to more than {MAX_SCENE_BYTES // 10**6} MB.")
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This scene is damaged: it is not valid JSON ({error}).") from error
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError("This JSON is not an SVM Lab scene.")
    version = saved.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"This scene is from a newer SVM Lab (format {version}; this one reads up to "
            f"{VERSION}). Upgrade to open it."
        )
    try:
        return checked(Saved, saved).scene()
    except InputError as error:
        raise InputError(f"This scene is damaged: {error}") from error


def to_link(scene: Scene) -> str:
    """The part of the address after the #."""
    packed = zlib.compress(to_json(scene).encode(), level=2)
    return "scene=" + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def link_fields(link: str) -> dict[str, str]:
    return dict(parse_qsl(link.removeprefix("#"), keep_blank_values=True))


def from_link(link: str) -> Scene:
    """A saved scene, or ``preset=NAME`` with n, noise and seed. An empty link is the first page."""
    fields = link_fields(link)
    if "scene" in fields:
        return from_json(_unpack(fields["scene"]))
    if fields and not fields.keys() & {"preset", "view"}:
        raise InputError("This link is damaged: it names no scene, preset or lesson.")
    numbers: dict[str, str] = {key: fields[key] for key in ("n", "noise", "seed") if key in fields}
    return presets.preset_scene({"name": fields.get("preset", "eight"), **numbers})


def _unpack(code: str) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(code + "=="), MAX_SCENE_BYTES + 1)
    except (ValueError, zlib.error) as error:
        raise InputError("This link is damaged: part of it was changed or lost.") from error
    if not unpacker.eof and len(data) <= MAX_SCENE_BYTES:
        raise InputError("This link is damaged: its end is missing. Copy the whole address.")
    return data
