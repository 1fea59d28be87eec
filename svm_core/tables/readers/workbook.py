"""Excel workbooks (xlsx), read by calamine in a process of its own."""

import io
import json
import re
import zipfile
from dataclasses import replace

from svm_core.errors import InputError
from svm_core.tables.cells.grid import Grid, Row
from svm_core.tables.cells.layout import find_table
from svm_core.tables.limits import Limits
from svm_core.tables.readers.child import require, run_script
from svm_core.tables.readers.workbook_child import EXIT_TOO_LARGE
from svm_core.tables.table import Hints, Table

MAX_SHEETS = 100
# calamine lays a sheet out whole, and may meet its own limit or the process's before ours.
_SHEET_TOO_LARGE = re.compile(rb"Cell limit exceeded|memory allocation")


def is_workbook(members: dict[str, bytes]) -> bool:
    return any(name.lower().endswith("workbook.xml") for name in members)


def read_workbook(members: dict[str, bytes], limits: Limits, hints: Hints) -> tuple[Table, ...]:
    require("python_calamine", "python-calamine", "Workbooks")
    child = run_script("workbook_child.py", _checked_archive(members, limits), "workbook", limits)
    if child.returncode == EXIT_TOO_LARGE or _SHEET_TOO_LARGE.search(child.stderr):
        raise InputError(f"The workbook spans more than {limits.cells:,} cells.")
    if child.returncode:
        raise InputError("The file is a damaged workbook.")
    sheets: list[tuple[str, list[Row]]] = []
    for line in map(json.loads, child.stdout.splitlines()):
        if isinstance(line, str):
            sheets.append((line, []))
        else:
            sheets[-1][1].append(line)
    return tuple(
        replace(find_table(Grid(rows, limits, hints=hints)), name=name)
        for name, rows in sheets
        if rows
    )


def _checked_archive(members: dict[str, bytes], limits: Limits) -> bytes:
    """The members stored again without compression, so calamine sees only what was checked."""
    out, elements, sheets = io.BytesIO(), 0, 0
    most_cells = limits.cells // 10  # Each takes two elements of XML, and far more time than text.
    with zipfile.ZipFile(out, "w") as archive:
        for name, part in members.items():
            xml = part.replace(b"\0", b"")  # Makes UTF-16 searchable.
            if b"<!ENTITY" in xml:
                raise InputError("The workbook defines XML entities, which no spreadsheet does.")
            elements += xml.count(b"<") - xml.count(b"</")
            if elements > 2 * most_cells:
                raise InputError(f"The workbook has more than {most_cells:,} cells.")
            if b"sheetId" in xml and re.search(rb"[<:]sheets\b", xml):
                sheets += len(re.findall(rb"sheetId\s*=", xml))
            if sheets > MAX_SHEETS:
                raise InputError(f"The workbook has more than {MAX_SHEETS} sheets.")
            archive.writestr(zipfile.ZipInfo(name), part)
    return out.getvalue()
