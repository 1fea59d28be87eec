"""A file's table as a data set, and a good first model of it."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.scaling import scales_differ
from svm_core.scene import learning, roles
from svm_core.scene.dataset import MAX_COORDINATE, Dataset, Label, column_name
from svm_core.scene.scene import Scene
from svm_core.scene.schema import MAX_NAME
from svm_core.scene.training import Training
from svm_core.tables import MAX_LEVELS, Column, Table, read_tables

MAX_LETTERS = 1_000_000  # of names and free text in all; a scene has to fit in a browser's store
MAX_SLICED = 4  # with many classes, a slice of so few features still shows their boundaries


def dataset_of(table: Table, rows: Ints, categories: Collection[int] = ()) -> Dataset:
    """Every column of those rows, with no label yet. Columns of words are categories anyway."""
    X, levels = np.empty((len(rows), len(table.columns))), []
    room = MAX_LETTERS
    for index, column in enumerate(table.columns):
        if index in categories or (column.words and not column.is_numeric):
            X[:, index], names = _coded(column, rows)
            room -= sum(map(len, names))
            if room < 0 and len(names) > MAX_LEVELS:
                X[:, index], names = np.nan, ()
        else:
            X[:, index], names = finite(column.numbers[rows]), ()
        levels.append(names)
    return Dataset.of(
        X,
        weights=None if table.weights is None else table.weights[rows],
        test=None if table.test is None else table.test[rows],
        column_names=table.column_names,
        levels=levels,
    )


def finite(cells: Floats) -> Floats:
    """What is too large to fit is a gap."""
    return np.where(np.abs(cells) <= MAX_COORDINATE, cells, np.nan)


def _coded(column: Column, rows: Ints) -> tuple[Floats, tuple[str, ...]]:
    names, codes = column.classes()
    codes = codes[rows]
    if len(rows) < len(column.codes):  # a sample has no use for the other rows' words
        used = np.unique(codes[codes >= 0])
        names = tuple(names[code] for code in used)
        codes = np.where(codes < 0, -1, np.searchsorted(used, codes))
    levels = tuple(name[:MAX_NAME] for name in names)
    return np.where(codes < 0, np.nan, codes), levels


def with_second_axis(data: Dataset) -> Dataset:
    """A lone feature lies along a column of zeros."""
    if data.X.shape[1] - len(data.reserved) >= 2:
        return data
    return replace(
        data,
        X=np.column_stack([data.X, np.zeros(len(data))]),
        column_names=(*data.column_names, column_name(1)),
        levels=(*data.levels, ()),
    )


def read_sample(path: Path, label: int) -> Dataset:
    """One of the lab's own tables."""
    (table,) = read_tables(path.read_bytes())
    return roles.with_label(dataset_of(table, np.arange(len(table.rows))), Label(label))


def first_model(scene: Scene) -> Scene:
    """With the scaling, bandwidth, axes and picture that suit the scene's features."""
    scene = learning.mended(learning.with_best_axes(scene))
    training = Training.of(scene)
    X, settings = training.train.X, scene.settings
    if needs_scaling(training):
        settings = settings.changed({"standardize": True})
    if len(X) > 1:
        rbf = training.spec_for(replace(settings, kernel="rbf")).changed(gamma="scale")
        sigma = rbf.prepare(X, training.train.weights)[0].parameters["sigma"]
        settings = settings.changed({"sigma": float(f"{sigma:.2g}")})
        if X.shape[1] > 2:  # a sum over many features would swamp the polynomial's offset
            settings = settings.changed({"scale": float(f"{0.5 / sigma**2:.1g}")})
    is_sliced = set(scene.inputs) <= set(scene.axes) or (
        len(scene.data.class_names) > 2 and X.shape[1] <= MAX_SLICED
    )
    projection = scene.projection if is_sliced else replace(scene.projection, picture="score")
    return replace(scene, settings=settings, projection=projection).framed()


def needs_scaling(training: Training) -> bool:
    """Columns that share a range have been scaled already, however rare their ends are."""
    X = training.train.X
    if not scales_differ(X, training.coding.indicators):
        return False
    ranges = np.fmax.reduce(X) - np.fmin.reduce(X)
    return bool(ranges[ranges > 0].max() > 2 * ranges[ranges > 0].min())
