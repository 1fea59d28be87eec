"""Numbers as a student types them: exact, such as 1/3 or √2, or a decimal that may be rounded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formula.numbers import parse_number, with_decimal_points

DECIMAL = re.compile(r"[-+−–]? *((?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=e))(?:e[+-]?[0-9]+)?)")
MIXED = re.compile(r"([0-9]+)(?: +([0-9]+ ?/ ?[0-9]+)| *([¼-¾⅐-⅞]))$")  # 1 1/2, or 1½
COARSEST = 0.05  # rounding that may be allowed for, as a share of a vector's largest entry


@dataclass(frozen=True)
class Typed:
    value: float
    rounding: float = 0.0  # half a unit of a decimal's last place


def parse_typed(text: str) -> Typed:
    plain = with_decimal_points(text.strip().lower())
    value = parse_number(MIXED.sub(r"(\1 + \2\3)", plain))
    if not abs(value) < 1e100:
        raise InputError(f"{text!r:.40} is too large.")
    if decimal := DECIMAL.fullmatch(plain):
        return Typed(value, 10.0 ** min(int(Decimal(decimal[1]).as_tuple().exponent), 100) / 2)
    return Typed(value)


def with_room(numbers: Sequence[Typed], least_size: float = 0.0) -> tuple[Floats, Floats]:
    """The values, and how far each may be from what it stands for.

    0.3 does not pass for 1/3, or anything small would pass as 0.0.
    """
    values = np.array([number.value for number in numbers])
    limit = COARSEST * np.abs(values).max(initial=least_size)
    return values, np.minimum([number.rounding for number in numbers], limit)
