"""What a cell's text means: a number, a word, or a missing value."""

import math
import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Bools, Floats
from svm_core.errors import InputError
from svm_core.tables.table import Codes, Texts, number_name
from svm_core.tables.text import fold, quoted


class Kind(IntEnum):
    EMPTY = 0
    MISSING = 1
    DASH = 2  # Missing among numbers, but a class among words: "+" and "-".
    WORD = 3
    NUMBER = 4


_SPREADSHEET_ERRORS = ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"]
_NOT_WORDS = {
    "": Kind.EMPTY,
    **dict.fromkeys(["na", "n/a", "nan", "?", "null", "<null>", "<na>"], Kind.MISSING),
    **dict.fromkeys(_SPREADSHEET_ERRORS, Kind.MISSING),
    **dict.fromkeys(["-", "--", "–", "—", ".", "none"], Kind.DASH),
}
_LONGEST_NUMBER = 64
_AROUND_NUMBERS = " \t\0%$€£ŁЈЂ"  # The last three are £ and € in other code pages.
_BOOKKEEPERS_MINUS = re.compile(r"\((.+)\)|(.+)-")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?"),
}
_MAY_GROUP = re.compile(r",|\d\.\d{3}(?!\d)")


def number(text: str, decimal: str = ".") -> float:
    """The number that the text spells with this decimal mark, or NaN."""
    if "_" in text:  # float() would take 1_2 for 12.
        return math.nan
    if decimal == ".":
        try:
            return float(text)
        except ValueError:
            pass
    if len(text) > _LONGEST_NUMBER:
        return math.nan
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip(_AROUND_NUMBERS)
    if negative := _BOOKKEEPERS_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[^\d+\-{decimal}]", "", text)
    elif decimal == "," and "." in text:
        return math.nan
    try:
        return float(text.replace(decimal, "."))
    except ValueError:
        return math.nan


def is_number(text: str) -> bool:
    return not (math.isnan(number(text)) and math.isnan(number(text, ",")))


class Numbers(NamedTuple):
    values: Floats  # For each text; NaN if it is no number.
    decimal: str | None = None  # The file's mark, if it had a choice and shows one.
    is_in_doubt: bool = False  # Whether its own numbers leave the mark open.
    notes: tuple[str, ...] = ()


def read_numbers(
    texts: Texts, point: Floats, ids: Codes, rows: Codes, delimiter: str, hint: str | None
) -> Numbers:
    """Each text as a number, given each read with a decimal `point`. `ids` lays them out.

    1,234 and 1.234 can be read two ways. The other cells in the columns of numbers decide: 0.5
    shows that the file has decimal points, 0,5 that it has decimal commas. Failing that, the
    training file's mark does, which is the `hint`.
    """
    has_comma = np.strings.find(texts, ",") >= 0
    if delimiter == "," and not has_comma.any():
        return Numbers(point)
    has_choice = delimiter not in (",", "")  # A workbook's numbers come with points in any country.
    has_point = np.strings.find(texts, ".") >= 0
    marked = [i for i, text in enumerate(texts) if _MAY_GROUP.search(text)]
    if not marked:
        return Numbers(point, "." if has_choice and np.isfinite(point[has_point]).any() else None)
    comma = np.where(has_point, np.nan, point)
    comma[marked] = [number(texts[i], ",") for i in marked]

    is_number = np.isfinite(point) | np.isfinite(comma)
    counts = _among_numbers(texts, ids, is_number)
    only_comma = counts & np.isnan(point) & np.isfinite(comma)
    either = counts & np.isfinite(point) & np.isfinite(comma) & (point != comma)
    uses_points = delimiter == "," or bool((counts & np.isnan(comma) & np.isfinite(point)).any())
    uses_commas = bool(only_comma.any())
    # Where the file shows both habits or neither, the mark in the cell is its decimal mark.
    take_comma = either & (has_comma if uses_points == uses_commas else uses_commas)
    is_open, notes = bool(either.any()) and not (uses_points or uses_commas), []
    if is_open:
        take_comma |= _beside_hundreds(either & has_point, ids, ~has_point & (abs(point) >= 100))
        guess = "," if take_comma.any() else "."
        decimal = hint if hint and has_choice else guess
        if decimal != guess:
            first = either.argmax()
            value = number_name((comma if decimal == "," else point)[first])
            notes.append(f"Read {quoted(texts[first])} as {value}, as in the training file.")
        elif guess == "," and delimiter != ";":  # Semicolons go with decimal commas.
            row, column = np.argwhere(take_comma[ids])[0]
            cell = texts[ids[row, column]]
            raise InputError(
                f"Row {rows[row]}, column {column + 1}: the {'comma' if ',' in cell else 'point'} "
                f"in {quoted(cell)} could mark decimals or thousands. "
                "Save the numbers with decimal points and no thousands separators."
            )
        uses_points, uses_commas = decimal == ".", decimal == ","
        take_comma = either & uses_commas
    shown = None if uses_points == uses_commas or not has_choice else "," if uses_commas else "."
    return Numbers(np.where(take_comma | only_comma, comma, point), shown, is_open, tuple(notes))


def _among_numbers(texts: Texts, ids: Codes, is_number: Bools) -> Bools:
    """The texts that stand in a column of numbers, and not only in one of notes."""
    is_word = np.zeros(len(texts), bool)
    for i in np.flatnonzero(~is_number).tolist():
        is_word[i] = kind_of_text(texts[i]) == Kind.WORD
    numbers = is_number[ids]
    body = numbers.any(axis=1)
    return _texts_in(ids[:, numbers.sum(axis=0) >= is_word[ids[body]].sum(axis=0)], len(texts))


def _beside_hundreds(dotted: Bools, ids: Codes, is_hundreds: Bools) -> Bools:
    """Texts like 1.200 in a column with a bare 950, which three decimals would spell 950.000."""
    return dotted & _texts_in(ids[:, is_hundreds[ids].any(axis=0)], len(dotted))


def _texts_in(ids: Codes, count: int) -> Bools:
    found = np.zeros(count, bool)
    found[ids] = True
    return found


def kind_of_text(text: str) -> Kind:
    """The kind of a cell that is no number."""
    return _NOT_WORDS.get(fold(text), Kind.WORD)
