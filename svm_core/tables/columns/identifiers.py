"""Columns that name rows, told from measurements that happen to be whole and distinct."""

import re

import numpy as np

from svm_core.arrays import Floats
from svm_core.tables.table import Column, Table
from svm_core.tables.text import fold

_ROW_NAME = re.compile(r"#|index|idx|n[or]\.?|obs|row([ _.]?(names?|number))?|unnamed: 0")
_ID_WORDS = {"id", "uid", "identifier"}
# These end an id's name only if the values are distinct: "Patient", "Sample code number".
_NAMING_WORD = re.compile(
    "account|barcode|case|code|customer|key|no|nr|num|number|participant|patient|record|ref|sample|serial"
    "|specimen|student|subject|user|(customer|item|order|passenger|patient|plot|row|sample|user)id"
)
_MEASURE_WORD = re.compile(
    r"[xyztg]|kg|mm|cm|km|usd|eur|age|amount|area|balance|cost|count|day|distance|gdp|grams?|height"
    "|hours?|income|length|mass|mileage|month|population|price|revenue|salary|sales|score|size|time"
    "|total|value|volume|week|weight|width|year"
)
_DISTINCT_SHARE = 0.9  # Some patients come twice.
_FEW_GROUPS = 10
_LONG_NUMBER = 100_000


def is_named_id(table: Table, index: int) -> bool:
    """Whether the header says that the column is an id."""
    column = table.columns[index]
    if not (column.is_numeric and column.is_whole):
        return False
    if column.name is None:  # R and pandas give the row names no header.
        is_distinct = column.n_distinct == len(table.rows)
        return table.has_header and is_distinct and _is_leading(table, column)
    if column.n_distinct <= min(_FEW_GROUPS, len(table.rows) / _FEW_GROUPS):
        return False  # It names a few large groups, such as stores.
    words = _words(column.name)
    if _ROW_NAME.fullmatch(fold(column.name)) or _ID_WORDS.intersection(words):
        return True
    names_a_thing = bool(words and _NAMING_WORD.fullmatch(words[-1])) and "per" not in words
    return names_a_thing and not _is_measure(words) and _is_distinct(column)


def looks_like_id(table: Table, index: int) -> bool:
    """Whether the values say so: they count the rows, or lead the table as long codes do."""
    column = table.columns[index]
    numbers = column.numbers
    if len(numbers) < 4 or not (column.is_whole and np.isfinite(numbers).all()):
        return False
    counts_up = bool((numbers[1:] == numbers[:-1] + 1).all())
    if counts_up and numbers[0] in (0, 1):
        return True
    if numbers.min() < 0 or _is_measure(_words(column.name or "")):
        return False
    is_code = _is_long(numbers) and _is_leading(table, column)
    return _is_distinct(column) and (counts_up or _fills_its_range(numbers) or is_code)


def _is_leading(table: Table, column: Column) -> bool:
    return column is next(other for other in table.columns if other.is_numeric)


def _words(name: str) -> list[str]:
    """Split at anything but letters, and where a capital follows a small letter: PlotId."""
    return re.findall(r"[^\W\d_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def _is_measure(words: list[str]) -> bool:
    return any(_MEASURE_WORD.fullmatch(word) for word in words)


def _is_distinct(column: Column) -> bool:
    return column.n_distinct >= _DISTINCT_SHARE * len(column.numbers)


def _fills_its_range(numbers: Floats) -> bool:
    """Row numbers after a shuffle, or after a few rows were deleted."""
    return len(numbers) >= 20 and bool(np.ptp(numbers) < 1.25 * len(numbers))


def _is_long(numbers: Floats) -> bool:
    """Measurements with this many digits are mostly rounded."""
    return bool((numbers >= _LONG_NUMBER).mean() >= 0.5 and (numbers % 10 == 0).mean() <= 0.5)
