"""The values that a search tries: as they are typed, and the usual ones."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.evaluation.validation import Sample
from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formula import parse_number
from svm_core.model.kernels import PARAMETERS, check_parameter
from svm_core.model.spec import Spec

MAX_VALUES = 50
RANGE = "Write a range as first:last:count, such as 2^-5:2^15:11."
SYMBOLS = {name: parameter.symbol for name, parameter in PARAMETERS.items()} | {"gamma": "γ"}
# For features and a target of about unit spread.
USUAL: dict[str, tuple[float, ...]] = {
    "C": (0.001, 0.01, 0.1, 1, 10, 100, 1000, 1e4, 1e5),
    "nu": (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8),
    "epsilon": (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
    "sigma": (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20),
    "gamma": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
    "degree": (1, 2, 3, 4, 5),
    "scale": (0.01, 0.03, 0.1, 0.3, 1, 3),
    "coef0": (0, 0.5, 1, 2, 5),
}


@dataclass(frozen=True)
class Axis:
    name: str  # a parameter's, or "gamma"
    values: tuple[float, ...]  # rising


def count_cells(axes: Iterable[Axis]) -> int:
    return math.prod(len(axis.values) for axis in axes)


def searchable(spec: Spec) -> list[str]:
    """The model's parameters, then the kernel's. γ is another way to write σ."""
    return [*spec.parameters, *(["gamma"] if "sigma" in spec.parameters else [])]


def usual_pair(spec: Spec) -> list[str]:
    """The model's price, and the parameter that matters most beside it, if there is one."""
    names = [*spec.kernel.parameters(), *spec.formulation.parameters()]
    price = "C" if "C" in names else spec.formulation.parameters()[0]
    return [price, *(name for name in names if name != price)][:2]


def usual_axis(name: str, spec: Spec, sample: Sample) -> Axis:
    """Its values are moved by whole powers of ten, to the units of the data."""
    decades = 0
    if name in ("sigma", "gamma"):
        decades = _decades(spec.prepare(sample.X, sample.weights)[2])
        decades *= 1 if name == "sigma" else -2
    elif name in ("C", "epsilon") and spec.task.has_target:
        decades = _decades(sample.target[:, None].astype(float))
    return Axis(name, tuple(_checked(name, float(f"{each:f}e{decades}")) for each in USUAL[name]))


def _decades(columns: Floats) -> int:
    """Of the typical distance between rows, which grows with the number of columns."""
    spreads = columns.std(axis=0)
    size = max(spreads.max(), np.linalg.norm(spreads) / 2)
    return round(math.log10(min(max(size, 1e-45), 1e45))) if np.ptp(columns, axis=0).any() else 0


def typed_axis(name: str, text: str) -> Axis:
    """From numbers and geometric ranges, such as ``0.1, 1, 10`` or ``2^-5:2^15:11``."""
    values: set[float] = set()
    for item in _items(text):
        numbers = _range(item) if ":" in item else [parse_number(item)]
        values.update(_checked(name, number) for number in numbers)
    if not 1 <= len(values) <= MAX_VALUES:
        raise InputError(f"Give from 1 to {MAX_VALUES} values of {SYMBOLS[name]}.")
    return Axis(name, tuple(sorted(values)))


def is_list(text: str) -> bool:
    return ":" in text or len(_items(text)) > 1


def _items(text: str) -> list[str]:
    """Commas outside brackets part the items. So do semicolons, and spaces between two numbers."""
    text = re.sub(r"(?<=[\d.)])\s+(?=[-−]?[\d.])", ";", text.strip())
    items, depth = [""], 0
    for letter in text:
        depth += {"(": 1, ")": -1}.get(letter, 0)
        if letter in ",;" and depth <= 0:
            items.append("")
        else:
            items[-1] += letter
    outside = re.sub(r"\(.*?\)", "", text)
    mixed = re.search(r"\d,\d", outside) and re.search(r";|,\s", outside)
    if mixed or re.search(r"\d,0\d", outside):
        raise InputError(
            "A comma between digits could mean two things here. "
            "Write decimals with a point, and thousands with no comma: 0.5, 1000."
        )
    return [item.strip() for item in items if item.strip()]


def _range(text: str) -> list[float]:
    if text.count(":") != 2:
        raise InputError(RANGE)
    first, last, count = map(parse_number, text.split(":"))
    if not (0 < first < math.inf and 0 < last < math.inf):
        raise InputError(f"A range is geometric, so its ends must be above 0 and finite. {RANGE}")
    if count not in range(2, MAX_VALUES + 1):
        raise InputError(f"A range's count is a whole number from 2 to {MAX_VALUES}. {RANGE}")
    powers = np.linspace(math.log2(first), math.log2(last), int(count))
    # Powers of two come out exact. Other round numbers are a few bits off.
    return [
        2.0**power if power.is_integer() else float(f"{2.0**power:.12g}")
        for power in powers.tolist()
    ]


def _checked(name: str, value: float) -> float:
    if name == "gamma" and not 1e-100 <= value <= 1e100:
        raise InputError(f"γ must be a positive number (1e-100 to 1e100), not {value:g}.")
    if math.isinf(value):
        raise InputError(f"The values of {SYMBOLS[name]} must be finite.")
    return value if name == "gamma" else check_parameter(name, value)


def written(axis: Axis) -> str:
    return ", ".join(f"{value:g}" for value in axis.values)
