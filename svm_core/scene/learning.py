"""What a table's scene learns: its task, its label or target, and the axes that suit them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svm_core.errors import InputError
from svm_core.model.tasks import Task
from svm_core.scene import roles
from svm_core.scene.dataset import Dataset, Label
from svm_core.scene.gaps import unlabelled_rows
from svm_core.scene.scene import Scene
from svm_core.scene.schema import MAX_NAME
from svm_core.scene.settings import Settings
from svm_core.tables import Column, Table, best_plane, restates

# What a regression replaces, and leaving it brings back.
FORMER_C, FORMER_AXES = "columns.former_C", "columns.former_axes"


def with_data(scene: Scene, data: Dataset) -> Scene:
    """With columns that may have been coded anew. An anchor's cells would then mean others."""
    anchor = scene.projection.anchor if data.levels == scene.data.levels else None
    return replace(scene, data=data, projection=replace(scene.projection, anchor=anchor))


def with_fewer_rows(scene: Scene, data: Dataset) -> Scene:
    """A second file's rows take their own levels with them."""
    return with_data(scene, roles.without_levels_of(data, scene.data))


def with_label(scene: Scene, data: Dataset, label: Label) -> Scene:
    """On ``data``, which has none. If the column stays, class weights follow their classes."""
    old = scene.data
    if label.column == data.weight_column:
        data = roles.without_weights(data)
    data = roles.with_label(data, label)
    known = old.class_names if old.label and old.label.column == label.column else ()
    kept = [known.index(name) if name in known else -1 for name in data.class_names]
    scene = with_data(scene, data)
    anchor, column = scene.projection.anchor, label.column
    if anchor:  # a point that is added there must be of one of the new classes
        anchor = (*anchor[:column], data.means()[column].item(), *anchor[column + 1 :])
    projection = replace(scene.projection, anchor=anchor, machine=None)
    return replace(scene, settings=scene.settings.for_classes(kept), projection=projection)


def without_echoes(scene: Scene, column: int) -> Scene:
    """Without the features that only restate this column, which has become the one to learn."""
    data, source = scene.data, scene.source
    table = Table(
        tuple(_column(data, each) for each in range(data.X.shape[1])),
        np.arange(len(data), dtype=np.int32),
    )
    echoes = [each for each in scene.inputs if restates(table, each, table.columns[column])]
    if len(echoes) in (0, len(scene.inputs)):
        return scene
    if source:
        reasons = dict(source.reasons) | dict.fromkeys(
            echoes, f"restates {data.column_names[column]}"
        )
        source = replace(source, reasons=tuple((at, why[:MAX_NAME]) for at, why in reasons.items()))
    features = tuple(each for each in scene.projection.features if each not in echoes)
    return replace(scene, projection=replace(scene.projection, features=features), source=source)


def _column(data: Dataset, index: int) -> Column:
    name, cells, levels = data.column_names[index], data.X[:, index], data.levels[index]
    if not levels:
        return Column.of_numbers(name, cells)
    codes = np.nan_to_num(cells, nan=-1).astype(np.int32)
    return Column(name, np.full(len(cells), np.nan), levels, codes)


def decade(data: Dataset, column: int) -> int:
    """The power of ten nearest to the spread of the column's training cells."""
    cells = data.X[~data.test & ~np.isnan(data.X[:, column]), column]
    spread = float(cells.std()) if len(cells) else 0.0
    return round(math.log10(spread)) if 1e-12 < spread < 1e12 else 0


def in_units(settings: Settings, decades: int) -> Settings:
    """C and ε are in the target's units, so they grow with it."""
    C, epsilon = (float(f"{x * 10.0**decades:.12g}") for x in (settings.C, settings.epsilon))
    return settings.changed({"C": C, "epsilon": epsilon})


def with_target(scene: Scene, column: int, decades: int) -> Scene:
    """It takes the y axis. ``decades`` is that of the target for which C and ε are set now."""
    data = scene.data
    if data.label and data.label.column == column and data.levels[column]:
        data = roles.without_label(data)
    if column == data.weight_column:
        data = roles.without_weights(data)
    scene = with_data(scene, roles.as_numbers(data, column))
    across, up = scene.axes
    projection = replace(scene.projection, across=up if across == column else across, up=column)
    settings = in_units(scene.settings, decade(scene.data, column) - decades)
    scene = replace(scene, projection=projection, settings=settings)
    return with_best_axes(scene) if across == column else scene


def with_model(scene: Scene, model: str) -> Scene:
    """A label of numbers becomes the target, and a target the label where there is none."""
    old, label = scene.settings, scene.data.label
    turned = replace(scene, settings=old.changed({"model": model}))
    task = turned.settings.task
    if task.has_target == old.task.has_target:
        return turned
    if task.has_target:
        column = label.column if label and roles.has_numbers(scene.data, label.column) else None
        former = {FORMER_C: old.C, FORMER_AXES: [float(axis) for axis in scene.axes]}
        unit = turned.settings.changed({"C": 1, "epsilon": Settings.epsilon})
        turned = replace(turned, settings=unit).with_options(former)
        return mended(with_target(turned, _numbers_column(scene) if column is None else column, 0))
    return mended(_leaving_regression(turned, task))


def _numbers_column(scene: Scene) -> int:
    """The y axis, or else the last column of numbers."""
    data = scene.data
    numeric = [column for column, levels in enumerate(data.levels) if not levels]
    if not numeric:
        raise InputError("A regression needs a column of numbers as its target.")
    return scene.projection.up if scene.projection.up in numeric else numeric[-1]


def _leaving_regression(scene: Scene, task: Task) -> Scene:
    data, target, options = scene.data, scene.projection.up, scene.options
    C, axes = options.get(FORMER_C), options.get(FORMER_AXES)
    settings = scene.settings.changed({"C": C if isinstance(C, float) and C > 0 else 1})
    scene = replace(scene, settings=settings).with_options({FORMER_C: None, FORMER_AXES: None})
    if data.label is None and len(np.unique(data.labels)) < 2:
        if task.has_classes:
            scene = with_label(scene, data, roles.first_label(data, target))
        else:  # with nothing to predict, it is a measurement like the rest
            features = tuple(sorted({*scene.projection.features, target}))
            scene = replace(scene, projection=replace(scene.projection, features=features))
    if isinstance(axes, list) and len({*axes} & {*range(data.X.shape[1])}) == 2:
        projection = replace(scene.projection, across=int(axes[0]), up=int(axes[1]))
        return replace(scene, projection=projection)
    return scene if target in scene.inputs else with_best_axes(scene)


def with_best_axes(scene: Scene) -> Scene:
    """On the numeric features that best part the classes, or explain the target."""
    data, target = scene.data, scene.target_column
    fitted = [column for column in scene.inputs if not data.levels[column]]
    # With too few of those, any others will do.
    spare = sorted(range(data.X.shape[1]), key=lambda c: (c in data.reserved, bool(data.levels[c])))
    ranked = [column for column in (*_best_of(scene, fitted), *spare) if column != target]
    across, up = list(dict.fromkeys(ranked))[:2] if target is None else (ranked[0], target)
    return replace(scene, projection=replace(scene.projection, across=across, up=up))


def _best_of(scene: Scene, columns: Sequence[int]) -> list[int]:
    data, target = scene.data, scene.target_column
    y = data.labels if target is None else data.X[:, target]
    rows = ~(data.test | unlabelled_rows(scene) | np.isnan(y))
    if len(columns) <= (2 if target is None else 1) or rows.sum() < 2:
        return sorted(columns, key=lambda column: data.column_names[column].lower() != "x")
    X = data.X[rows][:, columns]
    X = np.where(np.isnan(X), data.means()[columns], X)
    return [columns[place] for place in best_plane(X, y[rows], target is not None)]


def mended(scene: Scene) -> Scene:
    """After roles have changed: with a feature to fit, and a picture that its axes can show."""
    data, projection = scene.data, scene.projection
    if not set(projection.features) - data.reserved - {scene.target_column}:
        free = [c for c in scene.axes if c not in data.reserved and c != scene.target_column]
        if not free:
            raise InputError("The fit needs at least one feature.")
        scene = replace(scene, projection=replace(projection, features=(free[0],)))
    shown = set(scene.axes) - {scene.target_column}
    if any(column in data.reserved or data.levels[column] for column in shown):
        scene = with_best_axes(scene)
    if any(data.levels[axis] for axis in scene.axes):  # a slice has no place between two levels
        scene = replace(scene, projection=replace(scene.projection, picture="score"))
    return scene
