"""The numbers that kernels and models take, with their sliders' ranges and their checks."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from svm_core.errors import InputError


@dataclass(frozen=True)
class Parameter:
    """A setting and the range of its slider."""

    symbol: str
    meaning: str
    low: float
    high: float
    log: bool = False
    step: float | None = None


PARAMETERS = {
    "C": Parameter("C", "price of a violation", 1e-4, 1e6, log=True),
    "nu": Parameter("ν", "share of support vectors, at least", 0.01, 1, step=0.01),
    "epsilon": Parameter("ε", "half the tube's width", 1e-3, 1e3, log=True),
    "sigma": Parameter("σ", "bandwidth", 0.03, 100, log=True),
    "degree": Parameter("d", "degree", 1, 10, step=1),
    "scale": Parameter("a", "scale", 0.01, 10, log=True),
    "coef0": Parameter("c", "offset", -5, 5, step=0.1),
}


def check_parameter(name: str, value: Any) -> float:
    """The value as a plain number, if the maths allows it. Sliders cover less."""
    try:
        is_number = isinstance(value, (float, int, Real)) and value is not True  # Real is slow
        number = float(value) if is_number else math.nan
    except OverflowError:
        number = math.nan
    if name == "degree":
        if number not in range(1, 11):
            raise InputError(f"degree must be a whole number from 1 to 10, not {value!r:.40}")
        return int(number)
    if name == "coef0":
        if not abs(number) <= 1e100:
            raise InputError(f"coef0 must be a finite number, not {value!r:.40}")
    elif name == "nu":
        if not 1e-100 <= number <= 1:
            raise InputError(f"nu must be a number above 0 and at most 1, not {value!r:.40}")
    elif name == "epsilon":
        if not 0 <= number <= 1e100:
            raise InputError(f"epsilon must be a number from 0 to 1e100, not {value!r:.40}")
    elif not (1e-100 <= number <= 1e100 or (name == "C" and number == math.inf)):
        raise InputError(f"{name} must be a positive number (1e-100 to 1e100), not {value!r:.40}")
    return number
