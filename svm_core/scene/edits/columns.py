"""Edits of the columns: their roles, and which are shown."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formula import parse_number
from svm_core.model.tasks import TASKS
from svm_core.scene import learning, roles
from svm_core.scene.dataset import Dataset, Label
from svm_core.scene.edits.edit import Edit, checked_row
from svm_core.scene.projection import Columns, Picture
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index, Name, Number, one_of
from svm_core.tables import MAX_LEVELS

Role = Literal["label", "feature", "category", "weight", "unused"]
STATISTICS: dict[str, Callable[[Floats], float]] = {"median": np.median, "mean": np.mean}


def _checked_column(data: Dataset, column: int) -> int:
    if column >= data.X.shape[1]:
        raise InputError(f"The data has only {data.X.shape[1]:,} columns, counted from 0.")
    return column


def _reframed(scene: Scene, old: Scene) -> Scene:
    """With the window round the points, if they have other places than in ``old``."""
    pictures = (old.projection.picture, scene.projection.picture)
    return scene.framed() if scene.axes != old.axes or "score" in pictures else scene


def _check_levels(scene: Scene) -> None:
    data = scene.data
    for column in set(scene.inputs).intersection(data.categories):
        codes = np.unique(data.X[~data.test, column])
        if (count := np.isfinite(codes).sum()) > MAX_LEVELS:
            raise InputError(
                f"“{data.column_names[column]}” has {count:,} levels, and a category may have "
                f"{MAX_LEVELS}."
            )


class Project(Edit):
    op = "project"
    across: Index | None = None
    up: Index | None = None
    features: Columns | None = None
    picture: Picture | None = None
    anchor: Index | Literal["means"] | None = None  # a row
    hold: tuple[Index, Index] | None = None  # a category, and the level at which to hold it
    machine: Index | None = None  # given as null, it shows all the machines

    def apply(self, scene: Scene) -> Scene:
        old, data, target = scene.projection, scene.data, scene.target_column
        if target is not None and self.across == target and self.up is None:
            raise InputError(f"“{data.column_names[target]}” is the target, so it stays on y.")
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
        if target not in (None, up):
            projected = learning.with_target(projected, up, learning.decade(data, old.up))
        self._check(projected)
        return _reframed(projected, scene)

    def _check(self, scene: Scene) -> None:
        data = scene.data
        _check_levels(scene)
        if set(scene.inputs) & data.reserved:
            raise InputError("The fit needs a feature beside the label and the weights.")
        if scene.projection.picture == "slice" and any(data.levels[axis] for axis in scene.axes):
            raise InputError("A slice needs a column of numbers on each axis.")

    def _axes(self, across: int, up: int) -> tuple[int, int]:
        """A column that is chosen for one axis while on the other swaps with it."""
        if self.across is None and self.up == across:
            return up, across
        if self.up is None and self.across == up:
            return up, across
        return across if self.across is None else self.across, up if self.up is None else self.up

    def _anchor(self, scene: Scene) -> tuple[float, ...] | None:
        if isinstance(self.anchor, int):
            row = scene.data.X[checked_row(scene, self.anchor)]
            return tuple(np.where(np.isnan(row), scene.data.means(), row).tolist())
        if self.hold:
            column, level = self.hold
            if level >= len(scene.data.levels[_checked_column(scene.data, column)]):
                raise InputError(f"“{scene.data.column_names[column]}” has no such level.")
            anchor = scene.anchor().tolist()
            return (*anchor[:column], float(level), *anchor[column + 1 :])
        return None if self.anchor == "means" else scene.projection.anchor


class SetRole(Edit):
    """Under regression, "label" makes the column the target."""

    op = "role"
    column: Index
    role: Role

    def apply(self, scene: Scene) -> Scene:
        column = _checked_column(scene.data, self.column)
        if self.role != "label":
            changed = self._other_role(scene, column)
        elif scene.target_column is None:
            data = roles.without_label(scene.data)
            changed = learning.with_label(scene, data, roles.first_label(data, column))
            changed = _without_doubt(changed, scene.data.label)
        else:
            decades = learning.decade(scene.data, scene.target_column)
            changed = learning.with_target(scene, column, decades)
        if self.role == "label":
            changed = learning.without_echoes(changed, column)
        changed = learning.mended(changed)
        _check_levels(changed)
        return _reframed(changed, scene)

    def _other_role(self, scene: Scene, column: int) -> Scene:
        data, name = scene.data, scene.data.column_names[column]
        if column == scene.target_column:
            raise InputError(f"“{name}” is the target. Make another column the target first.")
        if data.label and data.label.column == column:
            if scene.settings.task.has_classes:
                raise InputError(f"“{name}” is the label. Make another column the label first.")
            data = roles.without_label(data)
        if column == data.weight_column:
            data = roles.without_weights(data)
        features = set(scene.projection.features) - {column}
        if self.role == "weight":
            data = roles.with_weights(data, column)
        elif self.role != "unused":
            coded = roles.as_category if self.role == "category" else roles.as_numbers
            data, features = coded(data, column), {*features, column}
        if not features - data.reserved - {scene.target_column}:
            raise InputError("The fit needs at least one feature.")
        scene = learning.with_data(scene, data)
        return replace(scene, projection=replace(scene.projection, features=(*sorted(features),)))


def _without_doubt(scene: Scene, former: Label | None) -> Scene:
    """A label that was only a doubtful guess is a feature like the rest once another is chosen."""
    source = scene.source
    if source is None or source.rival is None or former is None:
        return scene
    features = tuple(sorted({*scene.projection.features, former.column}))
    projection = replace(scene.projection, features=features)
    return replace(scene, projection=projection, source=replace(source, rival=None))


class SetLabel(Edit):
    """How the label's column gives classes. With nothing more said, each value is one."""

    op = "label"
    column: Index
    above: Number | Name | None = None  # a number, "median" or "mean"
    positive: Name | None = None
    negative: Name | None = None

    def apply(self, scene: Scene) -> Scene:
        column, data = _checked_column(scene.data, self.column), roles.without_label(scene.data)
        if self.above is not None:
            data = roles.as_numbers(data, column)
            label = Label(column, above=self._threshold(data))
        else:
            label = Label(column, None, *self._sides(data))
        changed = learning.with_label(scene, data, label)
        if not (scene.data.label and scene.data.label.column == column):
            changed = learning.without_echoes(changed, column)
        return _reframed(learning.mended(changed), scene)

    def _threshold(self, data: Dataset) -> float:
        cells, above = roles.training_cells(data, self.column), self.above or 0.0
        if isinstance(above, str):
            statistic = STATISTICS.get(above.strip().lower())
            above = float(statistic(cells)) if statistic else parse_number(above)
        if not cells.min() <= above < cells.max():
            low, high = (data.shown(self.column, end) for end in (cells.min(), cells.max()))
            raise InputError(
                f"That leaves one class: “{data.column_names[self.column]}” runs from {low} "
                f"to {high}."
            )
        return above

    def _sides(self, data: Dataset) -> list[float | None]:
        values = roles.values_of(data, self.column)
        for name in (self.positive, self.negative):
            if name is not None and name not in values:
                raise InputError(f"“{data.column_names[self.column]}” has no value “{name}”.")
        if self.negative is not None and self.positive in (None, self.negative):
            raise InputError("A negative class needs another class as the positive one.")
        return [None if name is None else values[name] for name in (self.positive, self.negative)]


class Learn(Edit):
    op = "learn"
    task: Annotated[str, one_of(TASKS, "task")]

    def apply(self, scene: Scene) -> Scene:
        task = TASKS[self.task]
        if task is scene.settings.task:
            return scene
        return _reframed(learning.with_model(scene, task.first_model), scene)
