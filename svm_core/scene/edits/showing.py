"""Edits of the model, and of how it is shown."""

from dataclasses import replace
from typing import Any

from svm_core.scene import learning
from svm_core.scene.edits.edit import Edit
from svm_core.scene.edits.points import Coordinate
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, Name, OptionTable, Window, checked


class Set(Edit):
    op, merges = "set", True
    values: dict[str, Any]  # some of Settings' fields, or gamma

    def apply(self, scene: Scene) -> Scene:
        settings = scene.settings.changed(self.values)
        is_table = scene.private or scene.data.label
        if not (is_table and settings.task.has_target != scene.settings.task.has_target):
            return replace(scene, settings=settings)
        # A file's label becomes its target, or the reverse.
        learnt = learning.with_model(scene, settings.model)
        learnt = replace(learnt, settings=learnt.settings.changed(self.values))
        return learnt if learnt.axes == scene.axes else learnt.framed()


class SetWindow(Edit):
    op, merges, undo_step = "window", True, False
    window: Window

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, window=self.window)


class Frame(Edit):
    op, undo_step = "frame", False

    def apply(self, scene: Scene) -> Scene:
        return scene.framed()


class ShowView(Edit):
    op, undo_step = "view", False
    view: Name

    def apply(self, scene: Scene) -> Scene:
        """A worksheet's panel stays, since it holds the only way back to the fit."""
        view = self.view or ("worksheet" if scene.is_worksheet else "")
        return replace(scene, view=view)


class SetOptions(Edit):
    op, merges, undo_step = "options", True, False
    values: OptionTable

    def apply(self, scene: Scene) -> Scene:
        return scene.with_options(self.values)


class TypeOption(Edit):
    """A number as it was typed, such as 1/3."""

    op, undo_step = "typed-option", False
    name: Name
    text: Name

    def apply(self, scene: Scene) -> Scene:
        return scene.with_options({self.name: checked(Coordinate, self.text)})


class Unpin(Edit):
    op = "unpin"
    index: Index

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, pins=scene.pins[: self.index] + scene.pins[self.index + 1 :])
