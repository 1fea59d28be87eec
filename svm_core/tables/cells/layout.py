"""Find the table in a grid: a title and a header above the data, notes and totals below."""

import re
from dataclasses import replace

import numpy as np

from svm_core.arrays import Bools
from svm_core.errors import InputError
from svm_core.tables import export
from svm_core.tables.cells import headers
from svm_core.tables.cells.grid import Grid
from svm_core.tables.cells.numbers import Kind
from svm_core.tables.table import Hints, Table
from svm_core.tables.text import fold, tidy, word_key

_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average", "count", "min", "max"}
_ALSO_NAMES = {"min", "max"}
_ROWS_TO_JUDGE_BY = 10
_ROWS_TO_SEARCH, _COLUMNS_TO_SEARCH = 1000, 20
_FEW_CODES = 10


def find_table(grid: Grid) -> Table:
    """The grid's table; it has no columns if the grid holds none."""
    table, numbers = _laid_out(grid), grid.numbers
    return replace(
        table,
        notes=(*table.notes, *numbers.notes),
        hints=Hints(decimal=numbers.decimal),
        is_in_doubt=table.is_in_doubt or numbers.is_in_doubt,
    )


def _laid_out(grid: Grid) -> Table:
    if (header := export.header_row(map(grid.cells, range(len(grid.rows) - 1)))) is not None:
        grid.drop_rows(header)
        return export.read_back(grid)
    if (class_names := headers.count_line(grid)) is not None:
        grid.drop_rows(1)
        return headers.with_class_names(_plain_table(grid), class_names)
    return headers.read_orange_rows(grid) or headers.with_orange_flags(_plain_table(grid))


def _plain_table(grid: Grid) -> Table:
    numbers, words = grid.kinds == Kind.NUMBER, grid.kinds == Kind.WORD
    numeric = numbers.sum(axis=0) >= words[numbers.any(axis=1)].sum(axis=0).clip(min=1)
    for column in np.flatnonzero(numeric & (words.sum(axis=0) >= 3)).tolist():
        numeric[column] = not _is_coded(grid, column)
    if not numeric.any():
        return _table_of_words(grid)
    n_numbers, n_strays = numbers[:, numeric].sum(axis=1), words[:, numeric].sum(axis=1)

    # One number is not enough to make a row data: "Exported, 2024".
    is_data = n_numbers >= min(2, n_numbers.max())
    first, last = np.flatnonzero(is_data)[[0, -1]].tolist()
    width = int(np.bincount(grid.lengths[is_data]).argmax())
    # Prose is a lone word, or has words where numbers belong and lacks a data row's shape.
    n_filled = (grid.kinds != Kind.EMPTY).sum(axis=1)
    is_shaped = (n_numbers > 0) & (n_filled == np.bincount(n_filled[is_data]).argmax())
    is_prose = ((n_strays > 0) & ~is_shaped) | ((n_filled == 1) & words.any(axis=1))
    # But a row with one of the data's own classes or levels is data, whatever else it has.
    in_data = np.zeros(len(grid.texts), bool)
    in_data[grid.ids[:, ~numeric][is_data]] = True
    has_level = (in_data[grid.ids[:, ~numeric]] & words[:, ~numeric]).any(axis=1)
    is_prose &= ~has_level

    if grid.hints.every_row:  # "Dan,,," is a row with gaps; a row of units has words for numbers.
        is_record = _is_full(grid, width) & words[:, ~numeric].any(axis=1)
        is_record[:first] &= n_strays[:first] == 0
        is_prose &= ~is_record

    header, notes = _header(grid, first, numeric, has_level), []
    may_be_header = header is None and _numbers_the_columns(grid, first)
    if _is_numbered_header(grid, first, numeric):
        header = first
    elif may_be_header and grid.hints.widths:
        header = first if _is_unlike_the_rest(grid, first) else None
        taken = "data" if header is None else "a header"
        notes.append(
            f"Row {grid.rows[first]} may be data or number the columns; it was taken for {taken}."
        )
    start = 0 if header is None else header + 1
    while start < first and (is_prose[start] or grid.kinds[start].max() == Kind.DASH):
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
    grid.kinds[remarks] = Kind.EMPTY
    table = _table(grid, header, body, width)
    is_in_doubt = table.is_in_doubt or (may_be_header and header is None) or bool(len(remarks))
    return replace(table, notes=tuple(notes), is_in_doubt=is_in_doubt)


def _is_full(grid: Grid, width: int) -> Bools:
    """The rows that have a cell for each column, empty or not, as all in a workbook do."""
    return (grid.lengths >= width) | (not grid.delimiter)


def _is_coded(grid: Grid, column: int) -> bool:
    """Whether a column has a few values, some of them numbers and some not: 2, 3, 4, "5more"."""
    ids, is_word = grid.ids[:, column], grid.kinds[:, column] == Kind.WORD
    repeats = np.unique(ids[is_word], return_counts=True)[1].max()
    return bool(repeats >= max(3, len(ids) / 10) and len(np.unique(ids)) <= _FEW_CODES)


def _table_of_words(grid: Grid) -> Table:
    """With no numbers to go by, the data are the rows of the usual shape, whose cells repeat."""
    n_filled = (grid.kinds != Kind.EMPTY).sum(axis=1)
    usual = np.bincount(n_filled, minlength=1).argmax()
    is_data = n_filled >= min(2, usual)
    if is_data.sum() < 2:
        return Table((), grid.rows[:0])
    first, last = np.flatnonzero(is_data)[[0, -1]].tolist()
    if is_data[first : last + 1].mean() < 0.9:
        return Table((), grid.rows[:0])
    top = range(first, min(first + _ROWS_TO_JUDGE_BY, last))
    start = next((row for row in top if _recurs(grid, row)), first + 1)
    header = max(range(first, start), key=lambda row: len(set(grid.ids[row]) - {0}), default=None)
    if header is not None and usual > 1 and (usual < 3 or last - start < _ROWS_TO_JUDGE_BY):
        start = header + 1  # Too little shows that the rows between are units, and no data.
    width = int(np.bincount(grid.lengths[start : last + 1]).argmax())
    if grid.hints.every_row:
        last = int(np.flatnonzero(is_data | _is_full(grid, width))[-1])
    return _table(grid, header, slice(start, last + 1), width)


def _recurs(grid: Grid, row: int) -> bool:
    """Whether half the row's words come again in their columns, as names and units do not."""
    below = grid.ids[row + 1 : row + 1 + _ROWS_TO_SEARCH]
    again = [
        word_key(grid.texts[grid.ids[row, column]])
        in {word_key(grid.texts[i]) for i in np.unique(below[:, column])}
        for column in np.flatnonzero(grid.kinds[row] == Kind.WORD)[:_COLUMNS_TO_SEARCH]
    ]
    return 2 * sum(again) >= len(again)


def _table(grid: Grid, header: int | None, body: slice, width: int) -> Table:
    names = [] if header is None else _names(grid, header, body, width)
    width = max(width, len(names))
    _refuse_long_rows(grid, body, width)
    names += [""] * (width - len(names))
    columns = (grid.column(name or None, i, body) for i, name in enumerate(names))
    rows, blank = grid.rows[body], grid.blank_rows
    above = rows[0] if header is None else grid.rows[header]
    return Table(
        tuple(columns),
        rows,
        footer=tuple(grid.rows[body.stop :].tolist()),
        blank_rows=tuple(blank[(above < blank) & (blank < rows.max(initial=0))].tolist()),
        is_in_doubt=len(rows) < len(grid.rows) - (0 if header is None else header + 1),
    )


def _header(grid: Grid, first: int, numeric: Bools, has_level: Bools) -> int | None:
    """The row above the data that names the most columns; of equals, the nearest."""
    used = (grid.kinds[first : first + _ROWS_TO_JUDGE_BY] != Kind.EMPTY).any(axis=0)
    best, most = None, 1
    for row in range(first):
        words = grid.kinds[row] == Kind.WORD
        # Distinct words, since units repeat; words beyond the data's columns suggest a title.
        count = len(set(grid.ids[row, words & used].tolist())) - (words & ~used).any()
        n_numbers = (grid.kinds[row] == Kind.NUMBER).sum()
        names_numbers = (words & numeric).sum() >= max(numeric.sum() / 2, n_numbers + 1)
        # A lone word is a title, unless it heads the only column, or the one beside R's row names.
        is_title = words.sum() == 1 and not (len(words) <= 2 and words[-1])
        if (
            names_numbers
            and count >= most
            and not is_title
            and not (best is not None and has_level[row])
        ):
            best, most = row, count
    return best


def _is_numbered_header(grid: Grid, row: int, numeric: Bools) -> bool:
    """Whether a row of numbers names the columns: "0,1,2", "2023,2024,class", "400,450,500,y"."""
    kinds, below = grid.kinds[row], grid.ids[row + 1 :]
    is_number = kinds == Kind.NUMBER
    values = grid.values[grid.ids[row, is_number]]
    if len(values) < 2 or not np.isfinite(values).all() or abs(values).max() > 1e9:
        return False
    steps = np.diff(values)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    counts_up = values[0].is_integer() and (steps == 1).all()
    is_regular = counts_up or (len(steps) > 1 and np.allclose(steps, steps[0]))
    if is_regular and (kinds[numeric] == Kind.WORD).any():
        return True
    if len(below) < _ROWS_TO_JUDGE_BY:
        return False
    # It could still be a point, unless its cells are unlike everything below them.
    cells = list(zip(grid.ids[row], below.T, strict=True))
    if any(
        cell in column
        for (cell, column), kind in zip(cells, kinds, strict=True)
        if kind == Kind.WORD
    ):
        return False
    numbers = grid.values[below[:, is_number]]
    finite = np.where(np.isfinite(numbers), numbers, values)
    low, high = finite.min(axis=0), finite.max(axis=0)
    with np.errstate(over="ignore"):
        if ((values < 2 * low - high) | (values > 2 * high - low)).all():
            return True
    if not is_regular:
        return False
    if any(
        cell not in column and len(np.unique(column)) * 5 <= len(column) for cell, column in cells
    ):
        return True
    is_fractional = (numbers > np.floor(numbers)).mean(axis=0) >= 0.8
    return bool(counts_up and len(values) > 2 and values[0] == 0 and is_fractional.any())


def _numbers_the_columns(grid: Grid, row: int) -> bool:
    """Whether it could be pandas' header for an array: "0,1", ",0,1" or "0,1,label"."""
    cells = [tidy(grid.texts[i]) for i in grid.ids[row, grid.kinds[row] == Kind.NUMBER]]
    return len(grid.rows) > row + 1 and cells == [str(i) for i in range(len(cells))]


def _is_unlike_the_rest(grid: Grid, row: int) -> bool:
    """Whether it has whole numbers above fractions, or nothing above the rows' names."""
    below = grid.values[grid.ids[row + 1 :, grid.kinds[row] == Kind.NUMBER]]
    is_empty = grid.kinds[row:, 0] == Kind.EMPTY
    has_corner = is_empty[0] and not is_empty[1:].any()
    return bool(has_corner or ((below > np.floor(below)).mean(axis=0) >= 0.8).any())


def _is_total(grid: Grid, row: int) -> bool:
    column = int((grid.kinds[row] != Kind.EMPTY).argmax())
    cell = grid.ids[row, column]
    # "Average" may also be a class, and then other rows have it too.
    totals = _TOTALS - _ALSO_NAMES if grid.hints.every_row else _TOTALS
    return fold(grid.texts[cell]).rstrip(":") in totals and cell not in grid.ids[:row, column]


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
