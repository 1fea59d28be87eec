"""Which column is the label, and which are features. Columns are 0-based here."""

import re
from collections.abc import Collection

import numpy as np

from svm_core.tables.limits import MAX_CLASSES
from svm_core.tables.table import Column, Table
from svm_core.tables.text import fold

_LABEL_NAME = re.compile(
    r"(.*[ _.])?(labels?|class(es)?|targets?)([ _.](name|id))?"
    r"|species|variety|outcome|diagnosis|category|group|cluster|survived"
)
_ROW_NAME = re.compile(
    r"(.*[ _.])?id|#|index|idx|n[or]\.?|obs|row([ _.]?(names?|number))?|unnamed: 0"
)
_FEW_CLASSES = 30


def label_candidates(table: Table) -> list[int]:
    def most_classes(column: Column) -> int:
        if not column.is_numeric:
            return MAX_CLASSES
        return _FEW_CLASSES if column.is_whole else 2

    return [i for i, c in enumerate(table.columns) if 1 <= c.n_distinct <= most_classes(c)]


def guess_label(table: Table, taken: Collection[int] = ()) -> int | None:
    if table.label is not None and table.label not in taken:
        return table.label
    names = [fold(column.name or "") for column in table.columns]
    varied = [i for i, column in enumerate(table.columns) if column.n_distinct > 1] or [0]
    varied = [i for i in varied if not _counts_rows(table.columns[i])] or varied
    coordinates = {"x", "y"} if {"x", "y"} <= set(names) else set()

    def merit(i: int) -> tuple[int, ...]:
        column = table.columns[i]
        count, is_text = column.n_distinct, not column.is_numeric
        is_plausible = 2 <= count <= max(3 if is_text else 2, len(table.rows) // 2)
        edge = 2 if i == varied[-1] else int(i == varied[0])
        return (
            bool(_LABEL_NAME.fullmatch(names[i])),
            # Beside a column x, y is a coordinate; beside x1 and x2 it is the label.
            names[i] not in coordinates,
            names[i] == "y" and is_plausible,
            table.features is not None and i not in table.features,
            is_plausible,
            edge * (is_text or count == 2),
            is_text and count > 1,
            edge,
            -count,
        )

    # A column called "label" is the label even when it is empty: that is the fault to report.
    named = [i for i, name in enumerate(names) if name in ("label", "class")]
    candidates = {*label_candidates(table), *named} - set(taken)
    return max(sorted(candidates), key=merit, default=None)


def guess_features(table: Table, label: int) -> list[int]:
    """Every numeric column but the label and row numbers."""
    offered = table.features or range(len(table.columns))
    numeric = [i for i in offered if i != label and table.columns[i].is_numeric]
    if table.features:
        return numeric
    has_header = any(column.name for column in table.columns)

    def names_rows(i: int) -> bool:
        column = table.columns[i]
        if column.name is None:
            is_unique = column.n_distinct == len(table.rows)
            return has_header and i == numeric[0] and column.is_whole and is_unique
        return column.is_whole and bool(_ROW_NAME.fullmatch(fold(column.name)))

    numeric = [i for i in numeric if not names_rows(i)] or numeric
    # 1, 2, 3, ... under another name may be a real coordinate, if the plane needs it.
    measured = [i for i in numeric if not _counts_rows(table.columns[i])]
    return measured if len(measured) >= 2 else numeric


def guess_plane(table: Table, features: list[int]) -> list[int]:
    """The two features that draw best; among equals, the first."""

    def flaws(i: int) -> tuple[bool, ...]:
        column = table.columns[i]
        return (
            fold(column.name or "") not in ("x", "y"),
            bool(column.words) or bool(np.isinf(column.numbers).any()),
            column.n_distinct < 2,
            bool(column.missing.mean() > 0.2),
            column.n_distinct <= 4,
        )

    pair = sorted(sorted(features, key=flaws)[:2])
    return sorted(pair, key=lambda i: fold(table.column_name(i)) != "x")


def _counts_rows(column: Column) -> bool:
    numbers = column.numbers
    if len(numbers) < 4 or numbers[0] not in (0, 1):
        return False
    return bool((numbers == numbers[0] + np.arange(len(numbers))).all())
