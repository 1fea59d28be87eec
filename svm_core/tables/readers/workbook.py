"""Excel workbooks (xlsx), read by openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from dataclasses import replace

from svm_core.errors import InputError
from svm_core.tables.grid import Grid, Row
from svm_core.tables.layout import find_table
from svm_core.tables.limits import MAX_CELLS, check_shape
from svm_core.tables.table import Table

MAX_SHEETS = 100
MAX_XML_ELEMENTS = 2_000_000  # A cell takes two.


def is_workbook(members: dict[str, bytes]) -> bool:
    return b"spreadsheetml" in members.get("[Content_Types].xml", b"") and (
        "xl/workbook.bin" not in members and "word/document.xml" not in members
    )


def read_workbook(members: dict[str, bytes]) -> tuple[Table, ...]:
    try:
        import openpyxl
    except ImportError:
        raise InputError(
            "Workbooks need openpyxl: install the files extra, or pip install openpyxl."
        ) from None
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            book = openpyxl.load_workbook(
                _stored(members), read_only=True, data_only=True, keep_links=False
            )
            budget = _Budget()
            sheets = []
            for sheet in sorted(book.worksheets, key=lambda s: s.sheet_state != "visible"):
                sheet.reset_dimensions()  # The stated size may lie.
                sheets.append((sheet.title, _rows(sheet.iter_rows(values_only=True), budget)))
    except InputError:
        raise
    except Exception:  # zipfile, the XML parser and openpyxl each fail in many ways.
        raise InputError("The file is a damaged workbook.") from None
    return tuple(replace(find_table(Grid(rows)), name=name) for name, rows in sheets if rows)


def _stored(members: dict[str, bytes]) -> io.BytesIO:
    """The archive stored again without compression, so openpyxl sees only what was checked."""
    out, elements, sheets = io.BytesIO(), 0, 0
    with zipfile.ZipFile(out, "w") as target:
        for name, part in members.items():
            xml = part.replace(b"\0", b"")  # Makes UTF-16 searchable.
            if b"<!ENTITY" in xml:
                raise InputError("The workbook defines XML entities, which no spreadsheet does.")
            elements += xml.count(b"<") - xml.count(b"</")
            if elements > MAX_XML_ELEMENTS:
                raise InputError(f"The workbook has more than {MAX_XML_ELEMENTS // 2:,} cells.")
            sheets += len(re.findall(rb"sheetId\s*=", xml)) * bool(re.search(rb"[<:]sheets\b", xml))
            if sheets > MAX_SHEETS:
                raise InputError(f"The workbook has more than {MAX_SHEETS} sheets.")
            target.writestr(name, part)
    return out


class _Budget:
    """Counts blank rows and cells too, over all sheets: a few bytes can stand for millions."""

    def __init__(self) -> None:
        self.left = MAX_CELLS

    def spend(self, cells: int) -> None:
        self.left -= cells
        if self.left < 0:
            raise InputError(f"The workbook spans more than {MAX_CELLS:,} cells.")


def _rows(values: Iterable[tuple[object, ...]], budget: _Budget) -> list[Row]:
    rows, width = [], 0
    for row_number, row in enumerate(values, 1):
        budget.spend(max(1, len(row)))
        if row.count(None) < len(row):
            cells = [_text(value) for value in row]
            while cells and not cells[-1]:
                cells.pop()
            width = max(width, len(cells))
            rows.append((row_number, cells))
            check_shape(len(rows), width)
    budget.spend(sum(width - len(cells) for _, cells in rows))
    # Unlike a line of text, a sheet's row cannot be too long or too short.
    return [(row_number, cells + [""] * (width - len(cells))) for row_number, cells in rows]


def _text(value: object) -> str:
    text = "" if value is None else str(value)
    # A fourth decimal keeps a stored 1.234 from ever being read as 1234.
    return text + "0" if isinstance(value, float) and text[-4:-3] == "." else text
