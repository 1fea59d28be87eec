"""Edits: the requests that are pure functions from a scene to the next."""

import math
from dataclasses import replace
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field

from svm_core.arrays import Bools, Floats
from svm_core.errors import InputError
from svm_core.scene.presets import Order, preset_scene
from svm_core.scene.request import REQUESTS, Message, Request, parse
from svm_core.scene.scene import Point, Scene, Settings, as_arrays
from svm_core.scene.schema import MAX_NAME, Index, Name, OptionTable, Place, Window, checked

Factor = Annotated[float, Field(ge=1e-9, le=1e9)]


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


class Edit(Request):
    in_lessons = True

    def apply(self, scene: Scene) -> Scene:
        raise NotImplementedError


class PointEdit(Edit):
    index: Index

    def row(self, scene: Scene) -> int:
        if self.index >= len(scene.y):
            raise InputError(f"There is no point at index {self.index:,}.")
        return self.index


class Add(Edit):
    op = "add"
    points: list[Point]

    def apply(self, scene: Scene) -> Scene:
        X, y = as_arrays(self.points)
        return replace(scene, X=np.vstack([scene.X, X]), y=np.append(scene.y, y))


class Move(PointEdit):
    op, merges = "move", True
    to: Place

    def apply(self, scene: Scene) -> Scene:
        X = scene.X.copy()
        X[self.row(scene)] = self.to
        return replace(scene, X=X)


class Erase(PointEdit):
    op = "erase"

    def apply(self, scene: Scene) -> Scene:
        return keep(scene, np.arange(len(scene.y)) != self.row(scene))


class Flip(PointEdit):
    op = "flip"

    def apply(self, scene: Scene) -> Scene:
        y = scene.y.copy()
        y[self.row(scene)] *= -1
        return replace(scene, y=y)


class Clear(Edit):
    op = "clear"

    def apply(self, scene: Scene) -> Scene:
        return replace(keep(scene, np.zeros(len(scene.y), dtype=bool)), recipe=None)


class Shift(Edit):
    op = "shift"
    by: Place

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, X=scene.X + self.by, recipe=None).framed()


class Stretch(Edit):
    op = "stretch"
    by: tuple[Factor, Factor]

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, X=scene.X * self.by, recipe=None).framed()


class LoadPreset(Edit, Order):
    op = "preset"
    keep_settings: bool = False  # only the points change, as when the size or the seed does

    def apply(self, scene: Scene) -> Scene:
        fresh = replace(preset_scene(self), view=scene.view, lesson=scene.lesson)
        if self.keep_settings:
            return replace(fresh, settings=scene.settings, options=scene.options)
        # Modes and rivals carry over to new data. Places and amounts belong to the old.
        return fresh.with_options({k: v for k, v in scene.options.items() if isinstance(v, str)})


class Set(Edit):
    op, merges = "set", True
    values: dict[str, Any]  # some of Settings' fields

    def apply(self, scene: Scene) -> Scene:
        settings = checked(Settings, vars(scene.settings) | self.values)
        if math.isinf(settings.C):
            settings = replace(settings, C=scene.settings.C, hard=True)
        return replace(scene, settings=settings)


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
        return replace(scene, view=self.view)


class SetOptions(Edit):
    op, merges, undo_step = "options", True, False
    values: OptionTable

    def apply(self, scene: Scene) -> Scene:
        return scene.with_options(self.values)


EDITS = {op: kind for op, kind in REQUESTS.items() if kind.in_lessons}


def parse_edit(message: Message) -> Edit:
    return cast(Edit, parse(message, EDITS))


def apply(scene: Scene, message: Message) -> Scene:
    return parse_edit(message).apply(scene)
