"""Any number that a person types: in a field, a flag or a link."""

import math
import re
from typing import Any

from svm_core.errors import InputError
from svm_core.formula.evaluation import constant
from svm_core.formula.parser import FormulaError, parse

DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")


def parse_number(text: str) -> float:
    """Such as 0.5, 1/3, 2^-5 or sqrt(2). It may be infinite, but is never NaN."""
    try:
        value = constant(parse(with_decimal_points(text), "number"))
    except FormulaError:
        value = math.nan
    # 1/0 is a slip, not a way to write inf.
    if math.isnan(value) or (math.isinf(value) and not re.search("inf|∞", text.lower())):
        raise InputError(f"{text!r:.40} is not a number. Write it like 0.5, 1/3 or 2^-5.")
    return value


def typed_number(value: Any) -> Any:
    """Text as its number, whole if it is whole; anything else as it is. For a validator."""
    if not isinstance(value, str):
        return value
    number = parse_number(value)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def with_decimal_points(text: str) -> str:
    """0,5 is a half, except among the values of min or max."""
    if re.search("min|max", text.lower()):
        return text
    if THOUSANDS.search(text):
        raise InputError(f"{text!r:.40} is ambiguous: use a decimal point, and no other comma.")
    return DECIMAL_COMMA.sub(".", text)
