"""What a cell's text means: a number, a word, or a missing value."""

import math
import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from svm_core.tables.table import Floats
from svm_core.tables.text import fold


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


def read_numbers(texts: Sequence[str], delimiter: str) -> tuple[Floats, list[int]]:
    """Each text as a number or NaN, and the positions of those that stay ambiguous.

    1,234 and 1.234 can be read two ways. The file's other numbers decide: 0.5 shows that
    it has decimal points, 0,5 that it has decimal commas.
    """
    point = np.array([number(text) for text in texts])
    has_comma = np.array(["," in text for text in texts])
    if not has_comma.any():
        return point, []
    comma = np.array([number(text, ",") for text in texts])
    uses_points = delimiter == "," or bool((np.isnan(comma) & np.isfinite(point)).any())
    uses_commas = bool((np.isnan(point) & np.isfinite(comma)).any())
    either = np.isfinite(point) & np.isfinite(comma) & (point != comma)
    # Where the file shows both habits or neither, the mark in the cell is its decimal mark.
    take_comma = either & (has_comma if uses_points == uses_commas else uses_commas)
    undecided = not (uses_points or uses_commas or delimiter == ";")
    ambiguous = np.flatnonzero(take_comma).tolist() if undecided else []
    return np.where(take_comma | np.isnan(point), comma, point), ambiguous


def kind_of_text(text: str) -> Kind:
    """The kind of a cell that is no number."""
    return _NOT_WORDS.get(fold(text), Kind.WORD)
