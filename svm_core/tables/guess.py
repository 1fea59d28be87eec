"""Which column is the label, and which are features. Columns are 0-based here."""

import re
from collections.abc import Collection

import numpy as np

from svm_core.tables.identifiers import is_named_id, looks_like_id
from svm_core.tables.limits import MAX_CLASSES
from svm_core.tables.table import Column, Table
from svm_core.tables.text import fold

_LABEL_NAME = re.compile(
    r"(.*[ _.])?(labels?|class(es)?|targets?)([ _.](name|id))?"
    r"|species|variety|outcome|diagnosis|category|group|cluster|survived"
)
_TARGET_NAMES = ("target", "response", "output", "label", "y")
_FEW_CLASSES = 30
_MANY_GAPS = 0.2  # As a share of the rows.


def label_candidates(table: Table) -> list[int]:
    def most_classes(column: Column) -> int:
        if not column.is_numeric:
            return MAX_CLASSES
        if not column.is_whole:
            return 2
        return min(MAX_CLASSES, max(_FEW_CLASSES, len(table.rows) // 2))

    return [i for i, c in enumerate(table.columns) if 1 <= c.n_distinct <= most_classes(c)]


def guess_label(table: Table, taken: Collection[int] = ()) -> int | None:
    if table.label is not None and table.label not in taken:
        return table.label
    names = _folded_names(table)
    first, last = _edges(table)
    coordinates = {"x", "y"} if {"x", "y"} <= set(names) else set()

    def merit(i: int) -> tuple[int, ...]:
        column = table.columns[i]
        count, is_text = column.n_distinct, not column.is_numeric
        is_plausible = 2 <= count <= max(3 if is_text else 2, len(table.rows) // 2)
        edge = {first: 1, last: 2}.get(i, 0)
        # Text among the measurements, or a person's sex, is more often an attribute than the class.
        is_prominent = names[i] in ("type", "kind") or (
            edge > 0 and names[i] not in ("sex", "gender")
        )
        return (
            bool(_LABEL_NAME.fullmatch(names[i])),
            # Beside a column x, y is a coordinate; beside x1 and x2 it is the label.
            names[i] not in coordinates,
            names[i] == "y" and is_plausible,
            table.is_set_apart(i),
            is_plausible,
            is_text or count <= _FEW_CLASSES,
            is_text and is_prominent,
            edge if is_text or count == 2 else 0,
            is_text and count > 1,
            edge,
            -count,
        )

    def could_be(i: int) -> bool:
        """Dozens of whole numbers amid the table are a measurement, unless named otherwise."""
        column = table.columns[i]
        is_many = column.is_numeric and column.n_distinct > _FEW_CLASSES
        return not is_many or i in (first, last) or bool(_LABEL_NAME.fullmatch(names[i]))

    # A column called "label" is the label even when it is empty: that is the fault to report.
    named = [i for i, name in enumerate(names) if name in ("label", "class")]
    candidates = {*filter(could_be, label_candidates(table)), *named} - {*taken, *table.ignored}
    return max(sorted(candidates), key=merit, default=None)


def hardly_repeats(table: Table, index: int) -> bool:
    """Whether a guessed label would give most rows a class of their own."""
    is_named = index == table.label or bool(_LABEL_NAME.fullmatch(_folded_names(table)[index]))
    return not is_named and table.columns[index].n_distinct > max(3, len(table.rows) // 2)


def is_evident_label(table: Table, index: int) -> bool:
    """Whether a guessed label is one beyond doubt, where the task does not need any."""
    column = table.columns[index]
    if index == table.label or not column.is_numeric:
        return True
    if table.is_set_apart(index):
        return True
    names = _folded_names(table)
    if _LABEL_NAME.fullmatch(names[index]):
        return True
    repeats = column.n_distinct <= min(10, len(table.rows) // 2)
    return repeats and names[index] != "x" and index in _edges(table) and len(table.columns) > 2


def guess_label_or_target(table: Table, taken: Collection[int] = ()) -> int | None:
    """Where the task is open: the label, unless only a target is named as such."""
    label, target = guess_label(table, taken), _named_target(table, taken)
    if label is None or target is None:
        return label
    names = _folded_names(table)
    is_named = label == table.label or bool(_LABEL_NAME.fullmatch(names[label]))
    is_coordinate = names[target] == "y" and "x" in names
    return label if target != table.target and (is_named or is_coordinate) else target


def _named_target(table: Table, taken: Collection[int] = ()) -> int | None:
    """The numeric column that the format or its name makes the target."""
    names = _folded_names(table)
    named = [names.index(name) for name in _TARGET_NAMES if name in names]
    for index in (table.target, table.label, *named):
        if index is not None and index not in taken and table.columns[index].is_numeric:
            return index
    return None


def guess_target(table: Table, taken: Collection[int] = ()) -> int | None:
    """The named target, or else the last column of measurements."""
    if (named := _named_target(table, taken)) is not None:
        return named
    numeric = [i for i, column in enumerate(table.columns) if column.is_numeric and i not in taken]
    apart = [i for i in numeric if table.is_set_apart(i)]
    return max(apart or set(numeric) - set(flawed_features(table, taken)), default=None)


def flawed_features(table: Table, taken: Collection[int], canvas: bool = False) -> dict[int, str]:
    """Why each column that is not taken already is no feature, if it is none."""
    free = [i for i in range(len(table.columns)) if i not in taken]
    flaws = {i: flaw for i in free if (flaw := _flaw(table, i))}
    doubts = []
    if table.features is None:
        doubts.append({i: "an id" for i in free if looks_like_id(table, i)})
    if canvas:
        doubts.append({i: gaps for i in free if (gaps := _gaps(table.columns[i]))})
    for doubt in doubts:
        # If the plane needs the column, 1, 2, 3, ... may be a coordinate and gaps worth their cost.
        if len(set(free) - set(flaws) - set(doubt)) >= 2:
            flaws = doubt | flaws
    return flaws


def guess_plane(table: Table, features: list[int]) -> list[int]:
    """The two features that draw best; among equals, the first."""

    def flaws(i: int) -> tuple[bool, ...]:
        column = table.columns[i]
        return (
            i != table.target,
            fold(column.name or "") not in ("x", "y"),
            column.n_distinct < 2,
            bool(_gaps(column)),
            column.n_distinct <= 4,
        )

    pair = sorted(sorted(features, key=flaws)[:2])
    return sorted(pair, key=lambda i: (i == table.target, fold(table.column_name(i)) != "x"))


def _flaw(table: Table, index: int) -> str:
    column = table.columns[index]
    if not column.n_distinct:
        return "empty"
    if index in table.ignored or table.is_set_apart(index):
        return "no feature, by the file's own account"
    if not column.is_numeric:
        return "text"
    if column.is_mixed:
        return "text among its numbers"
    return "an id" if table.features is None and is_named_id(table, index) else ""


def _gaps(column: Column) -> str:
    if column.words or np.isinf(column.numbers).any():
        return "not all finite numbers"
    return "many missing values" if column.missing.mean() > _MANY_GAPS else ""


def _edges(table: Table) -> tuple[int, int]:
    """The first and last columns that hold data."""
    varied = [i for i, column in enumerate(table.columns) if column.n_distinct > 1] or [0]
    data = [i for i in varied if not (is_named_id(table, i) or looks_like_id(table, i))] or varied
    return data[0], data[-1]


def _folded_names(table: Table) -> list[str]:
    return [fold(column.name or "") for column in table.columns]
