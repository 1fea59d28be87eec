"""Edits: pure functions from a scene and a JSON request to the next scene."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.arrays import Bools, Floats
from svm_core.errors import InputError
from svm_core.scene import checks
from svm_core.scene.presets import preset_scene
from svm_core.scene.scene import MAX_NAME, Scene

Request = Mapping[str, Any]


def keep(scene: Scene, kept: Bools) -> Scene:
    return replace(scene, X=scene.X[kept], y=scene.y[kept])


def with_data(
    scene: Scene, X: Floats, y: Floats, axis_names: tuple[str, ...], class_names: tuple[str, ...]
) -> Scene:
    """The same settings and view, on a file's points."""
    across, up, negative, positive = (name[:MAX_NAME] for name in (*axis_names, *class_names))
    return Scene(
        X, y, scene.settings, None, (across, up), (negative, positive), view=scene.view
    ).framed()


def _index(scene: Scene, request: Request) -> int:
    return checks.whole(request.get("index"), "The point's number", 0, len(scene.y) - 1)


def _add(scene: Scene, request: Request) -> Scene:
    X, y = checks.points(request.get("points"))
    return replace(scene, X=np.vstack([scene.X, X]), y=np.append(scene.y, y))


def _move(scene: Scene, request: Request) -> Scene:
    X = scene.X.copy()
    place = checks.items(request.get("to"), "to", 2)
    X[_index(scene, request)] = [checks.number(value, "A coordinate") for value in place]
    return replace(scene, X=X)


def _erase(scene: Scene, request: Request) -> Scene:
    return keep(scene, np.arange(len(scene.y)) != _index(scene, request))


def _flip(scene: Scene, request: Request) -> Scene:
    y = scene.y.copy()
    y[_index(scene, request)] *= -1
    return replace(scene, y=y)


def _clear(scene: Scene, _: Request) -> Scene:
    return replace(keep(scene, np.zeros(len(scene.y), dtype=bool)), recipe=None)


def _shift(scene: Scene, request: Request) -> Scene:
    by = [checks.number(value, "by") for value in checks.items(request.get("by"), "by", 2)]
    return replace(scene, X=scene.X + by, recipe=None).framed()


def _stretch(scene: Scene, request: Request) -> Scene:
    factors = checks.items(request.get("by"), "by", 2)
    by = [checks.number(value, "A stretch", 1e-9, 1e9) for value in factors]
    return replace(scene, X=scene.X * by, recipe=None).framed()


def _preset(scene: Scene, request: Request) -> Scene:
    """With keep_settings, only the points change, as when the size or the seed does."""
    fresh = replace(preset_scene(request), view=scene.view, lesson=scene.lesson)
    if request.get("keep_settings"):
        return replace(fresh, settings=scene.settings, options=scene.options)
    # Modes and rivals carry over to new data. Places and amounts belong to the old.
    return fresh.with_options({k: v for k, v in scene.options.items() if isinstance(v, str)})


def _options(scene: Scene, request: Request) -> Scene:
    changed = scene.with_options(checks.options(request.get("values")))
    checks.options(changed.options)
    return changed


EDITS: dict[str, Callable[[Scene, Request], Scene]] = {
    "add": _add,
    "move": _move,
    "erase": _erase,
    "flip": _flip,
    "clear": _clear,
    "shift": _shift,
    "stretch": _stretch,
    "preset": _preset,
    "set": lambda scene, r: replace(
        scene, settings=checks.settings(r.get("values"), scene.settings)
    ),
    "window": lambda scene, r: replace(scene, window=checks.window(r.get("window"))),
    "frame": lambda scene, _: scene.framed(),
    "view": lambda scene, r: replace(scene, view=checks.text(r.get("view"), "view")),
    "options": _options,
}


def apply(scene: Scene, request: Request) -> Scene:
    """``request["op"]`` names the edit; its other entries are the edit's arguments."""
    op = request.get("op")
    if not isinstance(op, str) or op not in EDITS:
        raise InputError(f"There is no edit {op!r:.40}; choose from {', '.join(EDITS)}.")
    return EDITS[op](scene, request)
