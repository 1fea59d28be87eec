"""Headers that say more than names: Orange's types and flags, and scikit-learn's count line."""

import re
from dataclasses import replace

import numpy as np

from svm_core.tables.cells.grid import Grid
from svm_core.tables.cells.numbers import Kind
from svm_core.tables.table import Column, Table, checked_weights
from svm_core.tables.text import tidy

_ORANGE_TYPES = {"", "c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS = {"c", "class", "m", "meta", "i", "ignore", "w", "weight"}
_FLAGGED_NAME = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(\S.*)")


def read_orange_rows(grid: Grid) -> Table | None:
    """The table under Orange's three header rows: names, types and flags."""
    if len(grid.rows) < 3 or (grid.kinds[:2] == Kind.NUMBER).any():
        return None
    types = _padded(grid, 1)
    # A discrete column may list its values in place of its type.
    if not all(kind in _ORANGE_TYPES or " " in kind for kind in types):
        return None
    if not {"c", "continuous"}.intersection(types):
        return None
    flags = [[word for word in cell.split() if "=" not in word] for cell in _padded(grid, 2)]
    has_flags = all(word in _ORANGE_FLAGS for words in flags for word in words)
    body = slice(3 if has_flags else 2, None)  # A blank row of flags is not in the grid.
    if not len(grid.rows[body]):
        return None
    roles = ["".join(word[0] for word in words) if has_flags else "" for words in flags]
    roles = [role + _type_letter(kind) for role, kind in zip(roles, types, strict=True)]
    columns = (grid.column(name or None, i, body) for i, name in enumerate(_padded(grid, 0)))
    return _with_roles(Table(tuple(columns), grid.rows[body]), roles)


def _type_letter(kind: str) -> str:
    if kind in ("s", "string", "text"):
        return "S"
    return "D" if kind in ("d", "discrete") or " " in kind else ""


def with_orange_flags(table: Table) -> Table:
    """Apply the flags in names such as "cD#species" and "mC#plot"."""
    found = [_FLAGGED_NAME.fullmatch(column.name or "") for column in table.columns]
    if not any(found):
        return table
    columns = (
        replace(column, name=flagged[2]) if flagged else column
        for column, flagged in zip(table.columns, found, strict=True)
    )
    roles = [flagged[1] if flagged else "" for flagged in found]
    return _with_roles(replace(table, columns=tuple(columns)), roles)


def _with_roles(table: Table, roles: list[str]) -> Table:
    """Orange's letters: c the class, w the weight, m meta, i ignored, S a string, D discrete."""

    def having(letters: str) -> list[int]:
        return [i for i, role in enumerate(roles) if set(role) & set(letters)]

    labels, weights = having("c"), [table.columns[i].numbers for i in having("w")]
    return replace(
        table,
        label=labels[0] if labels else None,
        ignored=(*having("miwS"), *labels[1:]),
        categorical=tuple(having("D")),
        weights=checked_weights(weights[0], table.rows) if weights else None,
    )


def count_line(grid: Grid) -> list[str] | None:
    """The class names on a first line that counts rows and features; None if it is no such line.

    scikit-learn's own files begin "150,4,setosa,versicolor,virginica", or "506,13" and a header.
    """
    if len(grid.rows) < 3:
        return None
    cells = [cell for cell in map(tidy, grid.cells(0)) if cell]
    counts, names = cells[:2], cells[2:]
    if not all(count.isascii() and count.isdigit() and len(count) < 10 for count in counts):
        return None
    has_header = not (grid.kinds[1] == Kind.NUMBER).any()
    body = grid.kinds[2 if has_header else 1 :]
    width = int((body != Kind.EMPTY).any(axis=0).sum())
    if not counts or int(counts[0]) != len(body):
        return None
    if len(counts) == 2 and int(counts[1]) not in (width, width - 1):
        return None
    # Unlike a point, it is short of cells, or has words above a column of numbers.
    has_words = bool((grid.kinds[0] == Kind.WORD).any())
    is_above_numbers = has_words and not (body == Kind.WORD).any()
    return names if is_above_numbers or (not names and len(counts) < width) else None


def with_class_names(table: Table, names: list[str]) -> Table:
    """Name the classes 0, 1, 2, ... of the last column."""
    filled = [column for column in table.columns if column.n_distinct]
    if not (names and filled):
        return table
    *features, last = filled
    if len(set(names)) < len(names) or not np.isin(last.numbers, np.arange(len(names))).all():
        return table
    blank = np.full(len(table.rows), np.nan)
    label = Column(last.name, blank, tuple(names), last.numbers.astype(np.int32))
    count = len(features)
    return replace(table, columns=(*features, label), label=count, features=tuple(range(count)))


def _padded(grid: Grid, row: int) -> list[str]:
    return [tidy(grid.texts[index]) for index in grid.ids[row]]
