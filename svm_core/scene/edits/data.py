"""Edits of the whole data set."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from svm_core.scene import presets
from svm_core.scene.dataset import MAX_CLASSES, Dataset
from svm_core.scene.edits.edit import Edit
from svm_core.scene.request import REPLACED
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Place

Factor = Annotated[float, Field(ge=1e-9, le=1e9)]


class Clear(Edit):
    op, replaces = "clear", "Cleared"

    def apply(self, scene: Scene) -> Scene:
        """Unseen columns would have no values to lend a new point, so only the axes' stay."""
        data = scene.data
        names = [data.column_names[column] for column in scene.axes]
        empty = Dataset.of(np.empty((0, 2)), column_names=names, class_names=data.class_names)
        on_a_line = scene.projection.features == (scene.projection.across,)
        projection = replace(Scene.projection, features=(0,) if on_a_line else (0, 1))
        cleared = replace(
            scene, data=empty, projection=projection, recipe=None, source=None, pins=()
        )
        return cleared.framed() if scene.projection.picture == "score" else cleared


def _with_places(scene: Scene, places: object) -> Scene:
    data = scene.data.with_value("X", (slice(None), scene.axes), places)
    return replace(scene, data=data, recipe=None).framed()


class Shift(Edit):
    op = "shift"
    by: Place

    def apply(self, scene: Scene) -> Scene:
        return _with_places(scene, scene.places + self.by)


class Stretch(Edit):
    op = "stretch"
    by: tuple[Factor, Factor]

    def apply(self, scene: Scene) -> Scene:
        return _with_places(scene, scene.places * self.by)


class SetClasses(Edit):
    op, replaces = "classes", "Removed a class with"
    count: Annotated[int, Field(ge=2, le=MAX_CLASSES)]

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, data=scene.data.with_classes(self.count))


class LoadPreset(Edit, presets.Order):
    op, replaces = "preset", REPLACED
    keep_settings: bool = False  # only the points change, as when the size or the seed does

    def apply(self, scene: Scene) -> Scene:
        fresh = replace(presets.preset_scene(self), view=scene.view, lesson=scene.lesson)
        if self.keep_settings:
            return replace(fresh, settings=scene.settings, options=scene.options, pins=scene.pins)
        # Modes and rivals carry over to new data. Places and amounts belong to the old.
        return fresh.with_options({k: v for k, v in scene.options.items() if isinstance(v, str)})
