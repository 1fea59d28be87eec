"""Find the table in a grid: a title and a header above the data, notes and totals below."""

import re

import numpy as np

from svm_core.errors import InputError
from svm_core.tables import export, headers
from svm_core.tables.cells import Kind
from svm_core.tables.grid import Grid
from svm_core.tables.table import Mask, Table
from svm_core.tables.text import fold, tidy

_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average", "count", "min", "max"}
_ROWS_TO_JUDGE_BY = 10


def find_table(grid: Grid) -> Table:
    """The grid's table; it has no columns if the grid holds no numbers."""
    if (header := export.header_row(map(grid.cells, range(len(grid.rows) - 1)))) is not None:
        grid.drop_rows(header)
        return export.read_back(grid)
    if (class_names := headers.count_line(grid)) is not None:
        grid.drop_rows(1)
        return headers.with_class_names(_plain_table(grid), class_names)
    return headers.read_orange_rows(grid) or headers.with_orange_flags(_plain_table(grid))


def _plain_table(grid: Grid) -> Table:
    numbers, words = grid.kinds == Kind.NUMBER, grid.kinds == Kind.WORD
    if not numbers.any():
        return Table((), grid.rows[:0])
    numeric = numbers.sum(axis=0) >= words[numbers.any(axis=1)].sum(axis=0).clip(min=1)
    if not numeric.any():
        return Table((), grid.rows[:0])
    n_numbers, n_strays = numbers[:, numeric].sum(axis=1), words[:, numeric].sum(axis=1)

    # One number is not enough to make a row data: "Exported, 2024".
    is_data = n_numbers >= min(2, n_numbers.max())
    first, last = np.flatnonzero(is_data)[[0, -1]].tolist()
    width = int(np.bincount(grid.lengths[is_data]).argmax())
    # Prose is a lone word, or has words where numbers belong and lacks a data row's shape.
    n_filled = (grid.kinds != Kind.EMPTY).sum(axis=1)
    is_shaped = (n_numbers > 0) & (n_filled == np.bincount(n_filled[is_data]).argmax())
    is_prose = ((n_strays > 0) & ~is_shaped) | ((n_filled == 1) & words.any(axis=1))

    header = first if _is_numbered_header(grid, first, numeric) else _header(grid, first, numeric)
    start = 0 if header is None else header + 1
    while start < first and (is_prose[start] or grid.kinds[start].max() < Kind.WORD):
        start += 1  # A title, or a row of units.
    stop = len(grid.rows)
    while stop > start + 1 and (
        (is_prose[stop - 1] and (stop > last + 1 or n_strays[stop - 1] >= n_numbers[stop - 1]))
        or _is_total(grid, stop - 1)
    ):
        stop -= 1
    body = slice(start, stop)
    # A remark or a repeated header among the data is a row without values, skipped and listed.
    remarks = start + np.flatnonzero((is_prose & (n_numbers == 0))[body])
    grid.ids[remarks], grid.kinds[remarks] = 0, Kind.EMPTY

    names = [] if header is None else _names(grid, header, body, width)
    width = max(width, len(names))
    _refuse_long_rows(grid, body, width)
    names += [""] * (width - len(names))
    columns = (grid.column(name or None, i, body) for i, name in enumerate(names))
    return Table(tuple(columns), grid.rows[body], footer=tuple(grid.rows[stop:].tolist()))


def _header(grid: Grid, first: int, numeric: Mask) -> int | None:
    """The row above the data that names the most columns; of equals, the nearest."""
    used = (grid.kinds[first : first + _ROWS_TO_JUDGE_BY] != Kind.EMPTY).any(axis=0)
    best, most = None, 1
    for row in range(first):
        words = grid.kinds[row] == Kind.WORD
        # Distinct words, since units repeat; words beyond the data's columns suggest a title.
        count = len(set(grid.ids[row, words & used].tolist())) - (words & ~used).any()
        n_numbers = (grid.kinds[row] == Kind.NUMBER).sum()
        names_numbers = (words & numeric).sum() >= max(numeric.sum() / 2, n_numbers + 1)
        if names_numbers and count >= most and words.sum() > 1:
            best, most = row, count
    return best


def _is_numbered_header(grid: Grid, row: int, numeric: Mask) -> bool:
    """Whether a row of numbers names the columns, as in "0,1,label" or "2023,2024,class"."""
    kinds, below = grid.kinds[row], grid.ids[row + 1 :]
    values = grid.values[grid.ids[row, kinds == Kind.NUMBER]]
    if len(values) < 2 or not values[0].is_integer() or (values[1:] != values[:-1] + 1).any():
        return False
    if (kinds[numeric] == Kind.WORD).any():
        return True
    if len(below) < _ROWS_TO_JUDGE_BY:
        return False
    for cell, column in zip(grid.ids[row], below.T, strict=True):
        # It could still be a point, unless a cell is unlike everything below it.
        is_lone_class = cell not in column and len(np.unique(column)) * 5 <= len(column)
        rest = grid.values[column]
        is_lone_zero = values[0] == grid.values[cell] == 0 and (rest > np.floor(rest)).all()
        if is_lone_class or (is_lone_zero and len(values) > 2 and values[-1] > 1):
            return True
    return False


def _is_total(grid: Grid, row: int) -> bool:
    column = int((grid.kinds[row] != Kind.EMPTY).argmax())
    cell = grid.ids[row, column]
    # "Average" may also be a class, and then other rows have it too.
    return fold(grid.texts[cell]).rstrip(":") in _TOTALS and cell not in grid.ids[:row, column]


def _names(grid: Grid, header: int, body: slice, width: int) -> list[str]:
    names = [tidy(cell) for cell in grid.cells(header)]
    names[0] = re.sub(r"\A#+ (?!of )", "", names[0])  # The mark of a comment under a title.
    if len(names) == width - 1:
        # R's write.table gives the row names no header cell.
        leading = grid.column(None, 0, body)
        if leading.is_whole and leading.n_distinct == len(leading.numbers):
            return ["", *names]
    return names


def _refuse_long_rows(grid: Grid, body: slice, width: int) -> None:
    """A surplus separator has moved such a row's cells into the wrong columns."""
    is_long = (grid.kinds[body, width:] != Kind.EMPTY).any(axis=1)
    if is_long.any():
        row = is_long.argmax()
        raise InputError(
            f"Row {grid.rows[body][row]} has {grid.lengths[body][row]} cells, "
            f"but the table has {width} columns."
        )
