"""Edits: the requests that are pure functions from a scene to the next."""

from dataclasses import replace
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import Field

from svm_core.errors import InputError
from svm_core.model.sampling import held_out
from svm_core.scene import presets
from svm_core.scene.dataset import MAX_CLASSES, MAX_POINTS, Dataset
from svm_core.scene.request import REPLACED, REQUESTS, Message, Request, parse
from svm_core.scene.scene import Columns, Picture, Scene
from svm_core.scene.schema import Index, Name, Number, OptionTable, Place, Window, must_be
from svm_core.scene.settings import Weight

Factor = Annotated[float, Field(ge=1e-9, le=1e9)]
Label = Annotated[int, Field(ge=-1, lt=MAX_CLASSES)]  # −1 is class 0, so that ±1 works
Point = Annotated[tuple[Number, Number, Label], must_be("[x, y, class], with a class from -1 to 7")]


class Edit(Request):
    in_lessons = True

    def apply(self, scene: Scene) -> Scene:
        raise NotImplementedError


def _row(scene: Scene, index: int) -> int:
    if index >= len(scene.data):
        raise InputError(f"There is no point at index {index:,}.")
    return index


def _in_slice(scene: Scene) -> Scene:
    if scene.projection.picture == "score":
        raise InputError(
            "In the score picture a point's place comes from the fit. "
            "Switch to the slice to add or move points."
        )
    return scene


# Points.


class Add(Edit):
    op = "add"
    points: list[Point]
    test: bool = False

    def apply(self, scene: Scene) -> Scene:
        table = np.array(self.points, dtype=float).reshape(-1, 3)
        X = _in_slice(scene).rows_at(table[:, :2])
        more = Dataset.of(X, table[:, 2], test=np.full(len(X), self.test))
        return replace(scene, data=scene.data.extended(more))


class PointEdit(Edit):
    index: Index

    def setting(self, scene: Scene, array: str, value: object, *columns: object) -> Scene:
        place = (_row(scene, self.index), *columns)
        return replace(scene, data=scene.data.with_value(array, place, value))


class Move(PointEdit):
    op, merges = "move", True
    to: Place

    def apply(self, scene: Scene) -> Scene:
        row = _in_slice(scene).data.X[_row(scene, self.index)].tolist()
        row[scene.projection.across], row[scene.projection.up] = self.to
        return self.setting(scene, "X", row)


class SetCell(PointEdit):
    op, merges = "cell", True
    column: Index
    value: Number

    def apply(self, scene: Scene) -> Scene:
        if self.column >= scene.data.X.shape[1]:
            raise InputError(f"There is no column at index {self.column:,}.")
        return self.setting(scene, "X", self.value, self.column)


class Erase(PointEdit):
    op = "erase"

    def apply(self, scene: Scene) -> Scene:
        kept = np.arange(len(scene.data)) != _row(scene, self.index)
        return replace(scene, data=scene.data.take(kept))


class Flip(PointEdit):
    op = "flip"
    to: Index | None = None  # None: the next class

    def apply(self, scene: Scene) -> Scene:
        classes = len(scene.data.class_names)
        following = (scene.data.labels[_row(scene, self.index)] + 1) % classes
        if self.to is not None and self.to >= classes:
            raise InputError(f"There are only {classes} classes, counted from 0.")
        return self.setting(scene, "labels", following if self.to is None else self.to)


class Weigh(PointEdit):
    op, merges = "weigh", True
    weight: Weight

    def apply(self, scene: Scene) -> Scene:
        return self.setting(scene, "weights", self.weight)


class HoldOut(PointEdit):
    op = "hold-out"
    test: bool = True

    def apply(self, scene: Scene) -> Scene:
        return self.setting(scene, "test", self.test)


# The whole data set.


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


# Test rows.


class Split(Edit):
    """Every row is dealt afresh, so a fraction of 0 gives the test rows back to training."""

    op = "split"
    fraction: Annotated[float, Field(ge=0, lt=1), must_be("a fraction from 0 to below 1")] = 0.3
    seed: Index = 0

    def apply(self, scene: Scene) -> Scene:
        data = scene.data
        strata = data.labels if scene.settings.task == "classes" else np.zeros(len(data))
        return replace(scene, data=replace(data, test=held_out(strata, self.fraction, self.seed)))


class DrawTest(Edit):
    op = "fresh-test"
    n: Annotated[int, Field(ge=2, le=MAX_POINTS)] = 200

    def apply(self, scene: Scene) -> Scene:
        recipe = scene.recipe
        if not (recipe and presets.can_draw_more(scene)):
            raise InputError(
                "Fresh points can be drawn only for a generated data set that was not edited. "
                "Hold some points out instead."
            )
        # A new seed each time, so that a second draw adds other points than the first.
        seed = recipe.seed + 1 + len(scene.data) - recipe.n
        fresh = presets.draw(replace(recipe, n=self.n, seed=seed))
        return replace(scene, data=scene.data.extended(replace(fresh, test=np.full(self.n, True))))


class DropTest(Edit):
    op, replaces = "drop-test", "Removed"

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, data=scene.data.take(~scene.data.test))


# The model, and how it is shown.


class Set(Edit):
    op, merges = "set", True
    values: dict[str, Any]  # some of Settings' fields, or gamma

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, settings=scene.settings.changed(self.values))


class Project(Edit):
    op = "project"
    across: Index | None = None
    up: Index | None = None
    features: Columns | None = None
    picture: Picture | None = None
    anchor: Index | Literal["means"] | None = None  # a row
    machine: Index | None = None  # given as null, it shows all the machines

    def apply(self, scene: Scene) -> Scene:
        old = scene.projection
        across, up = self._axes(old.across, old.up)
        # A fit on just what the canvas shows goes on being one.
        shown = {old.across: across, old.up: up}
        follows = set(old.features) <= shown.keys()
        features = self.features or ([shown[each] for each in old.features] if follows else None)
        new = replace(
            old,
            across=across,
            up=up,
            features=tuple(sorted(set(features or old.features))),
            picture=self.picture or old.picture,
            anchor=self._anchor(scene),
            machine=self.machine if "machine" in self.model_fields_set else old.machine,
        )
        projected = replace(scene, projection=new)
        moved = (across, up) != (old.across, old.up) or "score" in (old.picture, new.picture)
        return projected.framed() if moved else projected

    def _axes(self, across: int, up: int) -> tuple[int, int]:
        """A column that is chosen for one axis while on the other swaps with it."""
        if self.across is None and self.up == across:
            return up, across
        if self.up is None and self.across == up:
            return up, across
        return across if self.across is None else self.across, up if self.up is None else self.up

    def _anchor(self, scene: Scene) -> tuple[float, ...] | None:
        if isinstance(self.anchor, int):
            return tuple(scene.data.X[_row(scene, self.anchor)].tolist())
        return None if self.anchor == "means" else scene.projection.anchor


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
        return replace(scene, view=self.view).with_options({"file.open": None})


class SetOptions(Edit):
    op, merges, undo_step = "options", True, False
    values: OptionTable

    def apply(self, scene: Scene) -> Scene:
        return scene.with_options(self.values)


class Unpin(Edit):
    op = "unpin"
    index: Index

    def apply(self, scene: Scene) -> Scene:
        return replace(scene, pins=scene.pins[: self.index] + scene.pins[self.index + 1 :])


def parse_edit(message: Message) -> Edit:
    edits = {op: kind for op, kind in REQUESTS.items() if kind.in_lessons}
    return cast(Edit, parse(message, edits))


def apply(scene: Scene, message: Message) -> Scene:
    return parse_edit(message).apply(scene)
