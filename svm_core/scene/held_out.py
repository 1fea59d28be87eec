"""Earlier releases had a mode of Tune with a test set of its own. This makes that the scene's."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from svm_core.errors import InputError
from svm_core.scene import edits, presets
from svm_core.scene.scene import Scene

HELD_OUT_MODE = ("tune.mode", "held_out")
FRESH_POINTS, HELD_SHARE = 500, 0.3


def with_test_set(scene: Scene, quoted: Collection[str] | None = None) -> Scene:
    """In Evaluate, with the very points that the mode tested on. Any other scene stays as it is.

    ``quoted`` is the live numbers that a lesson's step names.
    """
    if HELD_OUT_MODE not in scene.options.items():
        return scene
    scene = scene.with_options({"tune.mode": None})
    if scene.view != "tune":
        return scene
    names = ["held_out_"] if quoted is None else quoted
    leaves_one_out = any(name.startswith("loo_") for name in names)
    tests = any(name.startswith(("held_out_", "recall_")) for name in names)
    with suppress(InputError):  # there is no room for more points
        if scene.data.test.any():
            pass
        elif presets.can_draw_more(scene):
            scene = edits.apply(scene, {"op": "fresh-test", "n": FRESH_POINTS})
        elif tests or not names:  # a split changes the fit, and so all the other numbers
            scene = edits.apply(scene, {"op": "split", "fraction": HELD_SHARE})
    shown = {"evaluate.on": "leave_one_out" if leaves_one_out else None, "evaluate.threshold": None}
    return replace(scene, view="evaluate").with_options(shown)
