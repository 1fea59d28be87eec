"""Text with commas, semicolons, tabs, bars or aligned spaces between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from svm_core.errors import InputError
from svm_core.tables import export
from svm_core.tables.cells import is_number
from svm_core.tables.grid import Grid, Row
from svm_core.tables.layout import find_table
from svm_core.tables.table import Table

# The earlier wins a tie: commas also occur in numbers, and spaces in names.
_DELIMITERS = "\t;,| "
_SAMPLE_CHARS, _SAMPLE_ROWS = 200_000, 200
_COMMENT = re.compile(r"[#%]+ +(?=\S)")


def read_delimited(text: str) -> Table:
    sample = text[:_SAMPLE_CHARS]
    delimiter = max(_DELIMITERS, key=lambda candidate: _score(sample, candidate))
    return find_table(Grid(_rows(text, delimiter), delimiter))


def _score(sample: str, delimiter: str) -> tuple[bool, int]:
    """How well a delimiter cuts the sample into rows of one length that hold numbers."""
    rows: list[list[str]] = []
    with suppress(InputError):  # The sample may end inside quotes.
        for _, cells in islice(_rows(sample, delimiter), _SAMPLE_ROWS):
            rows.append(list(cells))
    by_length: Counter[int] = Counter()
    for cells in rows:
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > 1:
            by_length[len(cells)] += len(list(islice(filter(is_number, cells), 2)))
    return bool(rows) and export.is_header(rows[0]), max(by_length.values(), default=0)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    lines: Iterator[str] = io.StringIO(text, newline="")
    if _COMMENT.match(text):
        lines = (_uncommented(line) for line in lines)
    if delimiter == " ":
        lines = (" ".join(line.split()) for line in lines)
    # The added blank line is a row of its own unless an open quote swallows it.
    reader = csv.reader(chain(lines, [""]), delimiter=delimiter, skipinitialspace=True)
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


def _uncommented(line: str) -> str:
    """Drop a comment, but keep one that may be the header, as NumPy's savetxt writes it."""
    marker = _COMMENT.match(line)
    if not marker:
        return line
    rest = line[marker.end() :]
    return "" if re.search(r'[:"]|(?<!\w)\d', rest) else rest
