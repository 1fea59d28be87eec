"""The changes of the scene that the browser has yet to hear of, one for each request."""

from typing import Any

import numpy as np

from svm_core.engine.wire import Mirror, encode_section
from svm_core.scene.saving import document
from svm_core.scene.scene import Scene

MAX_BYTES = 16_000_000  # in one frame


class Steps:
    def __init__(self) -> None:
        self._mirror = Mirror()
        self._waiting: list[dict[str, Any]] = []
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, scene: Scene, **about: Any) -> None:
        """A long run of edits to a large scene becomes one step, so that no frame is huge."""
        saved = document(scene)
        saved["data"]["labels"] = scene.data.labels.astype(np.uint8)
        patch = self._mirror.patch({"scene": saved})
        self._bytes += sum(_weight(part) for change in patch for part in change[1:])
        if self._bytes > MAX_BYTES:
            self._waiting, self._bytes = [], 0
            patch = [(("scene",), saved)]
            about = {"op": "open"}  # of all requests, the one that may change anything
        self._waiting.append({**about, "patch": patch})

    def take(self) -> bytes:
        waiting, self._waiting, self._bytes = self._waiting, [], 0
        return encode_section("steps", waiting) if waiting else b""


def _weight(part: Any) -> int:
    """The bytes of the arrays in it."""
    if isinstance(part, dict):
        return sum(map(_weight, part.values()))
    return part.nbytes if isinstance(part, np.ndarray) else 0
