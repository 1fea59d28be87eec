"""Numbers as a student types them: whole, as a fraction, or as a decimal that may be rounded."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError

DECIMAL = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:e[+-]?\d{1,2})?"
NUMBER = re.compile(rf"([+-]?) ?(?:(\d{{1,30}}) (?=\d+ ?/))?({DECIMAL})(?: ?/ ?({DECIMAL}))?")
THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)")
SIGNS = str.maketrans({"−": "-", "–": "-", "⁄": "/", ",": "."})
COARSEST = 0.05  # rounding that may be allowed for, as a share of a vector's largest entry


@dataclass(frozen=True)
class Typed:
    value: float
    rounding: float = 0.0  # half a unit of a decimal's last place


def parse_typed(text: str) -> Typed:
    if THOUSANDS.search(text):
        raise InputError(f"{text!r:.40} is ambiguous: use a decimal point, and no other comma.")
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # 1½ is not 11/2
    plain = " ".join(unicodedata.normalize("NFKC", spaced).translate(SIGNS).lower().split())
    match = NUMBER.fullmatch(plain)
    if not match or float(match[4] or 1) == 0:
        raise InputError(f"{text!r:.40} is not a number. Write it like −2, 1/4 or 0.33.")
    sign, whole, above, below = match.groups()
    value = float(whole or 0) + float(above) / float(below or 1)
    is_decimal = below is None and not above.isdigit()
    last_place = 10.0 ** int(Decimal(above).as_tuple().exponent) if is_decimal else 0.0
    return Typed(-value if sign == "-" else value, last_place / 2)


def with_room(numbers: Sequence[Typed], least_size: float = 0.0) -> tuple[Floats, Floats]:
    """The values, and how far each may be from what it stands for.

    0.3 does not pass for 1/3, or anything small would pass as 0.0.
    """
    values = np.array([number.value for number in numbers])
    limit = COARSEST * np.abs(values).max(initial=least_size)
    return values, np.minimum([number.rounding for number in numbers], limit)
