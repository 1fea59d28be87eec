"""Two classes made from a column of numbers, as in "mpg > median"."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formula import parse_number
from svm_core.tables.table import Column, Table
from svm_core.tables.text import fold, quoted

_RULE = re.compile(r"(.*?)\s*(>=|<=|[<>≥≤])\s*([^<>≥≤]+)", re.DOTALL)
_TESTS = {">": np.greater, "≥": np.greater_equal, "<": np.less, "≤": np.less_equal}
_OPPOSITE = {">": "≤", "≥": "<", "<": "≥", "≤": ">"}
_STATISTICS: dict[str, Callable[[Floats], Any]] = {"median": np.median, "mean": np.mean}


def split_rule(label: str) -> tuple[str, str | None]:
    """ "mpg > median" as "mpg" and "> median"."""
    found = _RULE.fullmatch(label)
    return (found[1], f"{found[2]} {found[3]}") if found and found[1] else (label, None)


@dataclass(frozen=True)
class Threshold:
    """Rows that pass it are the positive class."""

    sign: str
    cut: float | str  # A number, or the statistic of the training rows that will give one.

    @classmethod
    def parse(cls, text: str) -> "Threshold":
        found = _RULE.fullmatch(text.strip())
        if not found or found[1]:
            raise InputError(f'A threshold is like "> median" or "<= 3", not {quoted(text)}.')
        sign, cut = {">=": "≥", "<=": "≤"}.get(found[2], found[2]), fold(found[3])
        try:
            return cls(sign, cut if cut in _STATISTICS else parse_number(cut))
        except InputError:
            raise InputError(
                f"A threshold is a number, median or mean, not {quoted(found[3])}."
            ) from None

    def at(self, values: Floats) -> "Threshold":
        """With a number for its cut."""
        if not isinstance(self.cut, str):
            return self
        known = values[np.isfinite(values)]
        return replace(self, cut=float(_STATISTICS[self.cut](known)) if len(known) else math.nan)

    def class_names(self, column: str) -> tuple[str, str]:
        cut = self.cut if isinstance(self.cut, str) else f"{self.cut:.6g}"
        return f"{column} {_OPPOSITE[self.sign]} {cut}", f"{column} {self.sign} {cut}"

    def applied(self, table: Table, index: int) -> Table:
        """The table with this column's numbers turned into the two classes."""
        column, name = table.columns[index], table.column_name(index)
        if not column.is_numeric:
            raise InputError(f"A threshold needs a column of numbers, and {quoted(name)} is not.")
        numbers = table.finite_numbers(index, np.ones(len(table.rows), bool))
        codes = np.where(np.isnan(numbers), -1, _TESTS[self.sign](numbers, self.cut))
        blank = np.full(len(numbers), np.nan)
        classes = Column(column.name, blank, self.class_names(name), codes.astype(np.int32))
        return table.with_column(index, classes)
