"""Edits of single points."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from svm_core.errors import InputError
from svm_core.scene.dataset import MAX_CLASSES, MAX_POINTS, Dataset
from svm_core.scene.edits.edit import Edit, checked_row
from svm_core.scene.scene import Scene
from svm_core.scene.schema import TYPED, Index, Number, Place, must_be
from svm_core.scene.settings import Weight

MAX_TYPED = 100
Label = Annotated[int, Field(ge=-1, lt=MAX_CLASSES)]  # −1 is class 0, so that ±1 works
Coordinate = Annotated[Number, TYPED]
Point = Annotated[
    tuple[Coordinate, Coordinate, Label],
    must_be(f"two numbers and a class from -1 to {MAX_CLASSES - 1}"),
]


def _few_typed(points: object) -> object:
    """A formula takes long to read, and others wait meanwhile."""
    rows = points[:MAX_POINTS] if isinstance(points, list) else []
    cells = (cell for row in rows if isinstance(row, list) for cell in row[:2])
    if sum(isinstance(cell, str) for cell in cells) > MAX_TYPED:
        raise ValueError(f"may have at most {MAX_TYPED} coordinates as text")
    return points


def _in_slice(scene: Scene) -> Scene:
    if scene.projection.picture == "score":
        raise InputError(
            "In the score picture a point's place comes from the fit. "
            "Switch to the slice to add or move points."
        )
    return scene


class Add(Edit):
    op = "add"
    points: Annotated[list[Point], Field(max_length=MAX_POINTS), BeforeValidator(_few_typed)]
    test: bool = False

    def apply(self, scene: Scene) -> Scene:
        table = np.array(self.points, dtype=float).reshape(-1, 3)
        X = _in_slice(scene).rows_at(table[:, :2])
        more = Dataset.of(X, table[:, 2], test=np.full(len(X), self.test))
        return replace(scene, data=scene.data.extended(more))


class PointEdit(Edit):
    index: Index

    def setting(self, scene: Scene, array: str, value: object, *columns: object) -> Scene:
        place = (checked_row(scene, self.index), *columns)
        return replace(scene, data=scene.data.with_value(array, place, value))


class Move(PointEdit):
    op, merges = "move", True
    to: Place

    def apply(self, scene: Scene) -> Scene:
        row = _in_slice(scene).data.X[checked_row(scene, self.index)].tolist()
        row[scene.projection.across], row[scene.projection.up] = self.to
        return self.setting(scene, "X", row)


class SetCell(PointEdit):
    op, merges = "cell", True
    column: Index
    value: Coordinate | None  # None: a gap

    def apply(self, scene: Scene) -> Scene:
        if self.column >= scene.data.X.shape[1]:
            raise InputError(f"There is no column at index {self.column:,}.")
        return self.setting(scene, "X", np.nan if self.value is None else self.value, self.column)


class Erase(PointEdit):
    op = "erase"

    def apply(self, scene: Scene) -> Scene:
        kept = np.arange(len(scene.data)) != checked_row(scene, self.index)
        return replace(scene, data=scene.data.take(kept))


class Flip(PointEdit):
    op = "flip"
    to: Index | None = None  # None: the next class

    def apply(self, scene: Scene) -> Scene:
        classes = len(scene.data.class_names)
        following = (scene.data.labels[checked_row(scene, self.index)] + 1) % classes
        if scene.data.unlabelled[self.index]:
            raise InputError(f"The label's column gives point {self.index + 1} no class.")
        if self.to is not None and self.to >= classes:
            raise InputError(f"There are only {classes} classes, counted from 0.")
        return self.setting(scene, "labels", following if self.to is None else self.to)


class Weigh(PointEdit):
    op, merges = "weigh", True
    weight: Annotated[Weight, TYPED]

    def apply(self, scene: Scene) -> Scene:
        return self.setting(scene, "weights", self.weight)


class HoldOut(PointEdit):
    op = "hold-out"
    test: bool = True

    def apply(self, scene: Scene) -> Scene:
        return self.setting(scene, "test", self.test)
