"""Which sheet of a workbook holds the training rows, and which the test rows."""

import re
import zlib
from collections.abc import Sequence

from svm_core.errors import InputError
from svm_core.tables.choice import find
from svm_core.tables.columns.features import flaws
from svm_core.tables.columns.label import Candidates
from svm_core.tables.table import Table
from svm_core.tables.text import quoted

_FOR_TESTING = re.compile(r"(?<![a-z])(?i:test|valid)|Test|Valid")  # Not "Latest".


def training_sheet(tables: Sequence[Table], wanted: str | int | None) -> Table:
    if wanted is None:
        if len(tables) == 1:
            return tables[0]
        return max(tables, key=lambda table: (_promise(table), not _is_for_testing(table)))
    if not tables[0].name:
        raise InputError(f"There is no sheet {quoted(str(wanted))}: the file is not a workbook.")
    table = tables[find([table.name for table in tables], wanted, "sheet")]
    if not table.columns:
        raise InputError(f"Sheet {quoted(table.name)} has no rows of numbers or categories.")
    return table


def testing_sheet(tables: Sequence[Table], trained_on: int | None) -> Table:
    """Any sheet rather than the one with the fingerprint `trained_on`."""
    if len(tables) == 1:
        return tables[0]

    def merit(table: Table) -> tuple[object, ...]:
        is_other = fingerprint(table) != trained_on
        return bool(table.columns), is_other, _is_for_testing(table), _promise(table)

    return max(tables, key=merit)


def fingerprint(table: Table) -> int | None:
    """Of a sheet's cells, by which it is known when its workbook is opened again."""
    if not table.name:
        return None
    digest = zlib.crc32(table.name.encode(errors="replace"))
    for column in table.columns:
        digest = zlib.crc32(column.numbers.tobytes() + column.codes.tobytes(), digest)
    return digest


def _is_for_testing(table: Table) -> bool:
    return bool(_FOR_TESTING.search(table.name))


def _promise(table: Table) -> tuple[bool, int]:
    """How near a sheet comes to having a label and two features."""
    label = Candidates(table).label if table.columns else None
    if label is None:
        return bool(table.columns), 0
    return True, min(2, len(table.columns) - 1 - len(flaws(table, [label])))
