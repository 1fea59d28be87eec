"""The changes of the scene that the browser has yet to hear of, one for each request."""

from typing import Any

import numpy as np

from svm_core.engine.wire import Patch, Path, encode_section, patch_between
from svm_core.scene.saving import document, field_names, plain
from svm_core.scene.scene import Scene

MAX_BYTES = 16_000_000  # in one frame
LABELS = ("scene", "data", "labels")  # they travel as bytes


class Steps:
    def __init__(self) -> None:
        self._told: Scene | None = None
        self._waiting: list[dict[str, Any]] = []
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, scene: Scene, **about: Any) -> None:
        """A long run of edits to a large scene becomes one step, so that no frame is huge."""
        patch = _whole(scene) if self._told is None else _changes(self._told, scene, ("scene",))
        self._told = scene
        self._bytes += sum(_weight(part) for change in patch for part in change[1:])
        if self._bytes > MAX_BYTES:
            self._waiting, self._bytes, patch = [], 0, _whole(scene)
            about = {"op": "open"}  # of all requests, the one that may change anything
        self._waiting.append({**about, "patch": patch})

    def take(self) -> bytes:
        waiting, self._waiting, self._bytes = self._waiting, [], 0
        return encode_section("steps", waiting) if waiting else b""


def _whole(scene: Scene) -> Patch:
    saved = document(scene)
    saved["data"]["labels"] = scene.data.labels.astype(np.uint8)
    return [(("scene",), saved)]


def _changes(old: Any, new: Any, path: Path) -> Patch:
    """Between their saved forms. An edit shares the parts that it leaves alone."""
    if path == LABELS:
        return patch_between(old.astype(np.uint8), new.astype(np.uint8), path)
    if type(old) is not type(new) or not (names := field_names(new.__class__)):
        return patch_between(plain(old), plain(new), path)
    patch: Patch = []
    for name in names:
        if (before := getattr(old, name)) is not (after := getattr(new, name)):
            patch += _changes(before, after, (*path, name))
    return patch


def _weight(part: Any) -> int:
    """The bytes of the arrays in it."""
    if isinstance(part, dict):
        return sum(map(_weight, part.values()))
    return part.nbytes if isinstance(part, np.ndarray) else 0
