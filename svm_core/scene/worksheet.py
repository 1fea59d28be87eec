"""A scene as homework: its solution is hidden, and it remembers the problem that was set."""

from dataclasses import replace

from svm_core.analysis.homework.exact import MAX_POINTS
from svm_core.scene import saving
from svm_core.scene.scene import Scene

PROBLEM = "worksheet.problem"
MAX_PACKED = 4000  # characters, as in any option


def blank(scene: Scene) -> Scene:
    """The scene as a worksheet. One that is a worksheet already keeps its answers."""
    if scene.is_worksheet:
        return replace(scene, view="worksheet")
    (left, right, bottom, top), places = scene.window, scene.places
    if ((places < (left, bottom)) | (places > (right, top))).any():
        scene = scene.framed()
    # A file's rows stay out of the options, which would carry them on after the file has gone.
    packs = len(scene.data) <= 2 * MAX_POINTS and not scene.private
    packed = saving.to_link(replace(scene, options={}, pins=(), lesson=None)) if packs else ""
    problem = packed.removeprefix("scene=") if 0 < len(packed) <= MAX_PACKED else None
    return _unanswered(scene).with_options({PROBLEM: problem})


def restarted(scene: Scene) -> Scene:
    """The problem as it was set, whatever has been done to its points and settings since."""
    packed = scene.options.get(PROBLEM)
    problem = replace(saving.unpack(str(packed)), options=scene.options) if packed else scene
    return _unanswered(problem).with_options({PROBLEM: packed})


def left(scene: Scene) -> Scene:
    return replace(_unanswered(scene), view="").with_options({"worksheet.on": None})


def left_if_too_large(scene: Scene) -> Scene:
    """Nobody solves it by hand, so there is no solution to hide."""
    return left(scene) if scene.is_worksheet and (~scene.data.test).sum() > MAX_POINTS else scene


def _unanswered(scene: Scene) -> Scene:
    kept = {k: v for k, v in scene.options.items() if not k.startswith("worksheet.")}
    return replace(scene, view="worksheet", lesson=None, options={**kept, "worksheet.on": True})
