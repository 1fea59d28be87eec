"""What the Points and Worksheet views share: which scenes can be set as homework, and how."""

from dataclasses import replace

from svm_core.analysis.homework.exact import MAX_COLUMNS, MAX_POINTS
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot


def why_not_by_hand(snapshot: Snapshot) -> str:
    """What it needs and this scene lacks, to end a sentence; empty if nothing."""
    scene, training = snapshot.scene, snapshot.training
    if scene.settings.model != "svc":
        return "the C-SVM"
    if len(training.train) > MAX_POINTS or len(scene.inputs) > MAX_COLUMNS:
        return f"at most {MAX_POINTS} training points and {MAX_COLUMNS} features"
    if len(set(training.train.target.tolist())) != 2 or not training.has_enough:
        return "points of exactly two classes"
    if scene.settings.standardize:
        return "Standardise to be off"
    return "" if training.spec.kernel.convex else "a positive semi-definite kernel"


def sides_remark(snapshot: Snapshot) -> str:
    """The class with the higher index is the positive one."""
    names, machine = snapshot.scene.data.class_names, snapshot.machine
    present = sorted(set(snapshot.labels.tolist())) if machine is None else []
    negative, positive = (names[n] for n in present) if present else snapshot.side_names()
    return f"y = +1 for {positive}, and −1 for {negative}."


def blank_worksheet(scene: Scene) -> Scene:
    """The scene with its solution hidden, and no answers."""
    kept = {name: value for name, value in scene.options.items() if "worksheet." not in name}
    return replace(scene, view="worksheet", lesson=None, options={**kept, "page.mode": "worksheet"})
