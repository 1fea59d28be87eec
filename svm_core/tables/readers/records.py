"""JSON records, in one list or one to a line (JSON Lines). Keys are columns."""

import json
import re
from collections.abc import Iterator
from typing import Any

from svm_core.errors import InputError
from svm_core.tables.cells.grid import SPARE_ROWS, Grid
from svm_core.tables.cells.layout import find_table
from svm_core.tables.limits import Limits
from svm_core.tables.table import Hints, Table
from svm_core.tables.text import tidy

# Not just any bracket: a header may begin with "[mm]", and R prints its rows as "[1,] 2 3".
_OPENING = re.compile(r"""\s*(\{\s*["'}]|\[\s*([\[\]{"]|[-\d][-+\d.eE]*\s*,\s*[-\d"]))""")
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_EXAMPLE = '[{"x": 1, "y": 2, "class": "a"}, ...]'


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def read_json(text: str, limits: Limits, hints: Hints) -> Table:
    """Rows are numbered by record."""
    limits.check_shape(max(text.count("{"), text.count("[")) - SPARE_ROWS, 1)  # Before parsing.
    values = list(_values(text))
    records = _records(values[0]) if len(values) == 1 else values
    if all(isinstance(record, list) for record in records):
        rows = enumerate(([*map(_cell, row)] for row in records), 1)
        return find_table(Grid(rows, limits, ",", hints))
    if not all(isinstance(record, dict) for record in records):
        raise InputError(f"The file is JSON, but not a list of records such as {_EXAMPLE}.")
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_shape(len(records), len(keys))
    grid = Grid(
        enumerate(([_cell(record.get(key)) for key in keys] for record in records), 1), limits, ","
    )
    if not len(grid.rows):
        return Table((), grid.rows)
    columns = tuple(grid.column(tidy(key) or None, i) for i, key in enumerate(keys))
    return Table(columns, grid.rows, blank_rows=tuple(grid.blank_rows.tolist()))


def _values(text: str) -> Iterator[Any]:
    # Numbers stay text, to be read as any other cell is.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    position = 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise InputError(
                f"The file is JSON with a fault at line {error.lineno}, column {error.colno}: "
                f"{error.msg.removesuffix(' at')}."
            ) from None
        except RecursionError:
            raise InputError("The file is JSON, but nested too deeply to be a table.") from None
        yield value


def _records(value: Any) -> list[Any]:
    """The list itself, or the only list of records in a wrapper such as {"data": [...]}."""
    if isinstance(value, list):
        return value
    if "nbformat" in value:
        raise InputError("The file is a Jupyter notebook, not data.")
    if str(value.get("format")).startswith("svm-lab"):
        raise InputError("The file is a saved scene, not a table. Open it in the lab.")
    lists = [part for part in value.values() if isinstance(part, list) and part]
    wrapped = [part for part in lists if isinstance(part[0], dict)]
    if len(wrapped) == 1:
        return wrapped[0]
    is_flat = not any(isinstance(part, list | dict) for part in value.values())
    return [value] if is_flat else [None]


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | dict):
        raise InputError(
            f"The file is JSON with lists or objects inside its records. Flatten it to {_EXAMPLE}."
        )
    # JSON can spell half of a surrogate pair, which no file or terminal can hold.
    return "" if value is None else str(value).encode(errors="replace").decode()
