"""Edits of the whole data set."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from svm_core.scene import presets
from svm_core.scene.dataset import MAX_CLASSES, Dataset
from svm_core.scene.edits.edit import Edit
from svm_core.scene.lifetimes import Life
from svm_core.scene.request import REPLACED
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Place

Factor = Annotated[float, Field(ge=1e-9, le=1e9)]


class Clear(Edit):
    op, replaces, ends = "clear", "Cleared", Life.DATA

    def apply(self, scene: Scene) -> Scene:
        """Unseen columns would have no values to lend a new point, so only the axes' stay."""
        data, settings = scene.data, scene.settings
        if scene.private:  # a file's names go with its rows
            empty = Dataset().with_classes(len(data.class_names))
        else:
            names = [data.column_names[column] for column in scene.axes]
            empty = Dataset.of(np.empty((0, 2)), column_names=names, class_names=data.class_names)
        if len(scene.inputs) > 2:  # a map may name features that have gone
            settings = replace(settings, map="")
        cleared = Scene(empty, settings, lesson=scene.lesson)
        if scene.projection.picture == "slice":
            cleared = replace(cleared, window=scene.window, equal_axes=scene.equal_axes)
        return _succeeding(cleared, scene)


def _succeeding(fresh: Scene, old: Scene) -> Scene:
    scene = fresh.after(old, Life.DATA)
    has_columns = scene.data.X.shape[1] > 2
    return replace(scene, view="") if scene.view == "columns" and not has_columns else scene


def _with_places(scene: Scene, places: object) -> Scene:
    data = scene.data.with_value("X", (slice(None), scene.axes), places)
    return replace(scene, data=data, recipe=None).framed()


class Shift(Edit):
    op = "shift"
    by: Place

    def apply(self, scene: Scene) -> Scene:
        return _with_places(scene, scene.data.X[:, scene.axes] + self.by)


class Stretch(Edit):
    op = "stretch"
    by: tuple[Factor, Factor]

    def apply(self, scene: Scene) -> Scene:
        return _with_places(scene, scene.data.X[:, scene.axes] * self.by)


class SetClasses(Edit):
    op, replaces = "classes", "Removed a class with"
    count: Annotated[int, Field(ge=2, le=MAX_CLASSES)]

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, data=scene.data.with_classes(self.count))


class LoadPreset(Edit, presets.Order):
    op, replaces, ends = "preset", REPLACED, Life.DATA
    keep_settings: bool = False  # only the points change, as when the size or the seed does

    def apply(self, scene: Scene) -> Scene:
        fresh = replace(presets.preset_scene(self), view=scene.view, lesson=scene.lesson)
        if self.keep_settings:
            return replace(fresh, settings=scene.settings, options=scene.options, pins=scene.pins)
        return _succeeding(fresh, scene)
