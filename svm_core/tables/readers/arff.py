"""Weka's ARFF, dense or sparse, and its dialect KEEL."""

import csv
import re
from collections.abc import Iterator

import numpy as np

from svm_core.errors import InputError
from svm_core.tables.cells.grid import Grid, Row
from svm_core.tables.cells.numbers import number
from svm_core.tables.limits import Limits
from svm_core.tables.table import Table, checked_weights
from svm_core.tables.text import fold, lines, quoted

Lines = Iterator[tuple[int, str]]

_ATTRIBUTE = re.compile(r"""('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""")
_SPARSE_ENTRY = re.compile(r"""\s*(\d{1,9})\s+('[^']*'|"[^"]*"|[^,]*)\s*(?:,|\Z)""")
_BEFORE_COMMENT = re.compile(
    r"""(?:(?<![^\s,{])(?:'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+")|[^%])*+"""
)
_GAPS = ("?", "", "<null>")  # The last is KEEL's.
_WEIGHT = re.compile(r"[,\s]\{([^{}]*)\}\Z")


def is_arff(text: str) -> bool:
    _, first = next(_lines(text), (0, ""))
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: str, limits: Limits) -> Table:
    statements = _lines(text)
    names: list[str] = []
    types: list[str] = []
    roles: dict[str, set[str]] = {}
    for row_number, line in statements:
        keyword, *others = line.split(maxsplit=1)
        keyword, rest = keyword.lower(), "".join(others)
        if keyword == "@data":
            break
        if keyword == "@attribute" and (attribute := _ATTRIBUTE.fullmatch(rest)):
            names.append(attribute[1].strip("'\""))
            types.append(attribute[2])
            limits.check_shape(0, len(names))
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            roles[keyword.removesuffix("s")] = {
                fold(n) for n in _cells(_without_comment(rest), row_number)
            }
        elif keyword != "@relation":
            raise InputError(f"Row {row_number}: expected @attribute or @data, not {quoted(line)}.")
    weights: dict[int, float] = {}
    grid = Grid(_data(statements, types, weights), limits, ",")
    if not len(grid.rows):
        raise InputError("The ARFF file has no rows under @data.")

    def having(role: str) -> list[int]:
        return [i for i, name in enumerate(names) if fold(name) in roles.get(role, ())]

    nominal = [kind.startswith("{") for kind in types]
    return Table(
        tuple(
            grid.column(name, i, gaps=_GAPS if nominal[i] else None) for i, name in enumerate(names)
        ),
        grid.rows,
        # Weka's own choice of class is the last.
        label=next(iter(having("@output")), len(names) - 1 if nominal[-1] else None),
        categorical=tuple(np.flatnonzero(nominal).tolist()),
        features=tuple(having("@input")) or None,
        weights=checked_weights(np.array([weights.get(row, 1.0) for row in grid.rows]), grid.rows),
    )


def _lines(text: str) -> Lines:
    for row_number, line in enumerate(lines(text), 1):
        if (line := line.strip()) and not line.startswith("%"):
            yield row_number, line


def _data(statements: Lines, types: list[str], weights: dict[int, float]) -> Iterator[Row]:
    """The rows' cells. A last cell in braces is the row's weight, and goes into `weights`."""
    # What a sparse row leaves out is 0, or a nominal attribute's first value.
    zeros = [re.split("[,}]", t[1:])[0].strip(" '\"") if t[:1] == "{" else "0" for t in types]
    for row_number, line in statements:
        written = _without_comment(line)
        line = written.rstrip(", \t")
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            weights[row_number] = number(weight[1])
            line = line[: weight.start()].rstrip(", \t")
        if line.startswith("{"):
            cells = _sparse_cells(line.strip("{} "), zeros, row_number)
        else:
            cells = _cells(line, row_number)
        if written.endswith(",") and len(cells) == len(types) - 1:
            cells.append("")  # That comma stood before a last value that is missing.
        if len(cells) != len(types):
            raise InputError(
                f"Row {row_number} has {len(cells)} values, but there are {len(types)} attributes."
            )
        yield row_number, cells


def _without_comment(line: str) -> str:
    before = _BEFORE_COMMENT.match(line) if "%" in line else None
    return before[0].rstrip() if before else line


def _cells(line: str, row_number: int) -> list[str]:
    quote = min("'\"", key=lambda mark: (line + mark).index(mark))
    reader = csv.reader(
        [line.replace("\t", " ")],
        delimiter="," if "," in line else " ",
        quotechar=quote,
        escapechar="\\",
        skipinitialspace=True,
    )
    try:
        return next(reader)
    except csv.Error:
        raise InputError(f"Row {row_number} has a very long value.") from None


def _sparse_cells(entries: str, zeros: list[str], row_number: int) -> list[str]:
    cells, position = zeros.copy(), 0
    while position < len(entries):
        entry = _SPARSE_ENTRY.match(entries, position)
        if not entry or int(entry[1]) >= len(cells):
            raise InputError(
                f"Row {row_number}: {quoted(entries[position:])} does not begin with "
                "an attribute's index and a value."
            )
        cells[int(entry[1])], position = entry[2].strip("'\""), entry.end()
    return cells
