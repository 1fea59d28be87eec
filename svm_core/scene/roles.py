"""Giving a column its role in the data: numbers or a category, the label, or the weights."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.scene.dataset import MAX_CLASSES, MAX_WEIGHT, Dataset, Label
from svm_core.scene.schema import MAX_NAME
from svm_core.tables import number, number_name


def value_name(data: Dataset, column: int, value: float) -> str:
    levels = data.levels[column]
    return levels[int(value)] if levels else number_name(value)


def values_of(data: Dataset, column: int) -> dict[str, float]:
    """The column's different cells in order, by name. A level with no row keeps its place."""
    if levels := data.levels[column]:
        return {name: float(code) for code, name in enumerate(levels)}
    cells = data.X[:, column]
    return {number_name(value): value for value in np.unique(cells[~np.isnan(cells)]).tolist()}


def has_numbers(data: Dataset, column: int) -> bool:
    """Whether it is a column of numbers, or a category that was declared from one."""
    return all(np.isfinite(number(level)) for level in data.levels[column])


def _every_cell(data: Dataset, column: int) -> Floats:
    """Also those of the rows to predict."""
    more = () if data.queries is None else data.queries[:, column]
    return np.append(data.X[:, column], more)


def _with_column(data: Dataset, column: int, cells: Floats, levels: tuple[str, ...]) -> Dataset:
    rows = data.X.copy() if data.queries is None else np.vstack([data.X, data.queries])
    rows[:, column] = cells
    return replace(
        data,
        X=rows[: len(data)],
        queries=None if data.queries is None else rows[len(data) :],
        levels=(*data.levels[:column], levels, *data.levels[column + 1 :]),
    )


def without_levels_of(data: Dataset, before: Dataset) -> Dataset:
    """Without the levels that only rows which have gone since had. The classes stay."""
    for column in set(data.categories) - data.reserved:
        cells, codes = _every_cell(data, column), np.arange(len(data.levels[column]))
        kept = np.flatnonzero(np.isin(codes, cells) | ~np.isin(codes, _every_cell(before, column)))
        if 0 < len(kept) < len(codes):
            recoded = np.where(np.isnan(cells), np.nan, kept.searchsorted(cells))
            data = _with_column(data, column, recoded, tuple(data.levels[column][k] for k in kept))
    return data


def as_category(data: Dataset, column: int) -> Dataset:
    if data.levels[column]:
        return data
    cells = _every_cell(data, column)
    values = np.unique(cells[~np.isnan(cells)])
    codes = np.where(np.isnan(cells), np.nan, np.searchsorted(values, cells))
    return _with_column(data, column, codes, tuple(map(number_name, values)))


def as_numbers(data: Dataset, column: int) -> Dataset:
    if not (levels := data.levels[column]):
        return data
    if not has_numbers(data, column):
        raise InputError(f"“{data.column_names[column]}” holds words, not numbers.")
    values = np.array([*map(number, levels), np.nan])
    codes = np.nan_to_num(_every_cell(data, column), nan=-1).astype(int)
    return _with_column(data, column, values[codes], ())


def with_label(data: Dataset, label: Label) -> Dataset:
    """With each row's class made afresh from the column."""
    column, name = label.column, data.column_names[label.column]
    cells, values = data.X[:, column], values_of(data, column)
    labels: NDArray[Any]
    if label.above is not None:
        bound = data.shown(column, label.above, digits=6)
        labels, names = cells > label.above, [f"{name} ≤ {bound}", f"{name} > {bound}"]
    elif label.positive is not None:
        labels, positive = cells == label.positive, value_name(data, column, label.positive)
        others = [key for key, value in values.items() if label.negative in (None, value)]
        others = [other for other in others if other != positive]
        names = [others[0] if len(others) == 1 else f"not {positive}", positive]
    else:
        if len(values) > MAX_CLASSES:
            raise InputError(
                f"“{name}” has {len(values):,} values, and the canvas shows {MAX_CLASSES} classes."
            )
        labels, names = np.searchsorted([*values.values()], np.nan_to_num(cells)), [*values]
        labels[np.isnan(cells)] = 0
        if len(names) == 1:
            names.append(f"not {names[0]}")
    if not names:
        raise InputError(f"“{name}” is empty, so it cannot be the label.")
    class_names = tuple(name[:MAX_NAME] for name in names)
    return replace(data, labels=labels.astype(np.int64), class_names=class_names, label=label)


def first_label(data: Dataset, column: int) -> Label:
    """A class for each value. If too many: above the median, or the commonest word."""
    if len(values_of(data, column)) <= MAX_CLASSES:
        return Label(column)
    if data.levels[column]:
        return Label(column, positive=data.means()[column].item())
    return Label(column, above=float(np.median(training_cells(data, column))))


def training_cells(data: Dataset, column: int) -> Floats:
    cells: Floats = data.X[~data.test & ~np.isnan(data.X[:, column]), column]
    if not len(cells):
        raise InputError(f"No training row has a value in “{data.column_names[column]}”.")
    return cells


def with_labels_in_column(data: Dataset) -> Dataset:
    """With the label's column brought up to date with the points that were added or flipped."""
    label = data.label
    if label is None or label.above is not None:
        return data
    column, labelled = label.column, ~data.unlabelled
    cells, values = _every_cell(data, column), values_of(data, column)
    own, levels = cells[: len(data)], data.levels[column]
    if label.positive is not None:
        others = [value for value in values.values() if value != label.positive]
        other = next(iter(others), np.nan) if label.negative is None else label.negative
        own[(own == label.positive) & (data.labels != 1)] = other
        own[labelled & (data.labels == 1)] = label.positive
    elif new := [n for i, n in enumerate(data.class_names) if n not in values and i in data.labels]:
        data = as_category(data, column)
        more = _with_column(data, column, _every_cell(data, column), (*data.levels[column], *new))
        return with_labels_in_column(more)
    else:
        of_class = np.array([values.get(name, np.nan) for name in data.class_names])
        own[labelled] = of_class[data.labels[labelled]]
    return _with_column(data, column, cells, levels)


def without_label(data: Dataset) -> Dataset:
    """Every row is then of one class. Classes that came from no column become one, the last."""
    if data.label is None and len(np.unique(data.labels)) > 1:
        queries = data.queries
        data = replace(
            data,
            X=np.column_stack([data.X, data.labels]),
            queries=None if queries is None else np.insert(queries, data.X.shape[1], np.nan, 1),
            column_names=(*data.column_names, "class"),
            levels=(*data.levels, data.class_names),
        )
    ones = np.ones(len(data), dtype=np.int64)
    return replace(
        with_labels_in_column(data), labels=ones, class_names=Dataset.class_names, label=None
    )


def with_weights(data: Dataset, column: int) -> Dataset:
    data = as_numbers(without_weights(data), column)
    weights = data.X[:, column].copy()
    weights[data.test & np.isnan(weights)] = 1  # a test file need not have the column
    if not (is_weight := (weights >= 0) & (weights <= MAX_WEIGHT)).all():
        row = int(is_weight.argmin())
        raise InputError(
            f"A weight is a number from 0 to {MAX_WEIGHT:,.0f}, but “{data.column_names[column]}” "
            f"of point {row + 1:,} is {data.shown(column, weights[row])}."
        )
    return replace(data, weights=weights, weight_column=column)


def without_weights(data: Dataset) -> Dataset:
    """The column keeps any weight that was changed by hand."""
    if data.weight_column is None:
        return data
    data = data.with_value("X", (slice(None), data.weight_column), data.weights)
    return replace(data, weights=np.ones(len(data)), weight_column=None)
