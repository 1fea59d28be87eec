"""Text with commas, semicolons, tabs, bars or aligned spaces between its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from svm_core.errors import InputError
from svm_core.tables import export
from svm_core.tables.cells.grid import Grid, Row
from svm_core.tables.cells.layout import find_table
from svm_core.tables.cells.numbers import is_number
from svm_core.tables.limits import Limits
from svm_core.tables.table import Hints, Table
from svm_core.tables.text import lines

# The earlier wins a tie: commas also occur in numbers, and spaces in names.
_DELIMITERS = "\t;,| "
_SAMPLE_CHARS, _SAMPLE_ROWS = 200_000, 200
_COMMENT = re.compile(r"[#%]+ +(?=\S)|#+(?=[^\W\d_])")
_NAME_WITH_MARK = re.compile(r"% |# of ")  # "% shade", "# of rings".
_LINES_ABOVE_PASTED = 2  # A header, and a title or a row of units.


def read_delimited(text: str, limits: Limits, hints: Hints) -> Table:
    delimiter = _delimiter(text)
    return find_table(Grid(_rows(text, delimiter), limits, delimiter, hints))


def read_pasted(text: str, limits: Limits, hints: Hints) -> Table:
    """As a file is read, if the text is plainly a table. Prose may hold a few numbers too."""
    delimiter = _delimiter(text)
    try:
        grid = Grid(_rows(text, delimiter), limits, delimiter, hints)
        table = find_table(grid)
    except InputError as error:
        raise InputError(f"The pasted text cannot be read as a table. {error}") from None
    # With hints it is being read again, and has passed.
    if not (hints.widths or (_is_mostly_numbers(table, delimiter) and _is_regular(table, grid))):
        raise InputError(
            "The pasted text is not a table: that takes two or more like rows of data."
        )
    return table


def _is_mostly_numbers(table: Table, delimiter: str) -> bool:
    """Spaces and commas cut sentences into cells too, but those are words, or unique phrases."""
    text = [c for c in table.columns if c.n_distinct and (c.is_mixed or not c.is_numeric)]
    n_numeric = sum(column.n_distinct > 0 for column in table.columns) - len(text)
    if delimiter == " ":
        return n_numeric > len(text)
    if table.has_header and text and all(2 * c.n_distinct <= len(table.rows) for c in text):
        return True  # Its words are categories.
    has_phrases = any(
        len(column.words) == len(table.rows) and all(" " in word for word in column.words)
        for column in text
    )
    is_prose = has_phrases and delimiter in ",;" and not table.has_header
    return n_numeric >= (2 if len(text) > 1 else 1) and not is_prose


def _is_regular(table: Table, grid: Grid) -> bool:
    """Whether the rows of numbers are alike in length, with few other lines among them."""
    has_number = np.any([~np.isnan(column.numbers) for column in table.columns], axis=0)
    is_data = np.isin(grid.rows, table.rows[has_number] if has_number.any() else table.rows)
    lengths, above = grid.lengths[is_data], int(is_data.argmax())
    others = len(grid.rows) - len(lengths) - min(above, _LINES_ABOVE_PASTED)
    if len(lengths) < 2 or others > len(lengths) // 4:
        return False
    return bool((lengths == np.bincount(lengths).argmax()).mean() >= 0.9)


def _delimiter(text: str) -> str:
    sample = text[:_SAMPLE_CHARS]
    return max(_DELIMITERS, key=lambda candidate: _score(sample, candidate))


def _score(sample: str, delimiter: str) -> tuple[bool, int, int]:
    """How well a delimiter cuts the sample into like rows: of numbers, or else of words."""
    rows: list[list[str]] = []
    with suppress(InputError):  # The sample may end inside quotes.
        for _, cells in islice(_rows(sample, delimiter), _SAMPLE_ROWS):
            rows.append(list(cells))
    lengths = Counter(len(cells) for cells in rows if len(cells) > 1)
    by_length: Counter[int] = Counter()
    for cells in rows:
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > 1:
            by_length[len(cells)] += len(list(islice(filter(is_number, cells), 2)))
    alike = max(lengths.values(), default=0)
    return (
        export.header_row(rows) is not None,
        max(by_length.values(), default=0),
        alike if 4 * alike >= 3 * len(rows) and not any(by_length.values()) else 0,
    )


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    source = lines(text)
    if _COMMENT.match(text):
        source = _uncommented(source, delimiter)
    if delimiter == " ":
        source = (" ".join(line.split()) for line in source)
    # The added blank line is a row of its own unless an open quote swallows it.
    reader = csv.reader(chain(source, [""]), delimiter=delimiter, skipinitialspace=True)
    row_number, cells = 0, list[str]()
    try:
        for row_number, cells in enumerate(reader, 1):
            if cells:
                yield row_number, cells
    except csv.Error:
        raise InputError(
            f"Row {row_number + 1} has a very long cell, or a quote that is never closed."
        ) from None
    if cells:
        raise InputError(f"Row {row_number} has a quote that is never closed.")


def _uncommented(source: Iterator[str], delimiter: str) -> Iterator[str]:
    """Blank out comments, but for any above the data that may be its header, as savetxt writes."""
    is_above_data = True
    for position, line in enumerate(source):
        marker = _COMMENT.match(line)
        if not marker:
            is_above_data = is_above_data and not line.strip()
            yield line
        elif not (is_above_data and _may_be_header(line[marker.end() :], delimiter)):
            yield "" if marker[0].endswith(" ") else line  # "#red" and "#N/A" are cells.
        elif position == 0 and delimiter != " " and _NAME_WITH_MARK.match(line):
            yield line
        else:
            yield line[marker.end() :]


def _may_be_header(comment: str, delimiter: str) -> bool:
    is_prose = ": " in comment or comment.count('"') % 2 == 1
    return not (is_prose or any(map(is_number, comment.split(delimiter))))
