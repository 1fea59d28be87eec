"""A tree's value, in NumPy."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from svm_core.formula.parser import parse
from svm_core.formula.tree import FUNCTIONS, TERMS, Call, Name, Node, Number, rewritten

OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
}
NUMPY_NAMES = {name: name for name in FUNCTIONS} | {"min": "minimum", "max": "maximum"}
CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}
MAX_MULTIPLIED = 16  # up to this power, multiplying beats np.power many times over


def _power(base: Any, exponent: Any) -> Any:
    if np.ndim(exponent) or not np.ndim(base):
        return np.power(base, exponent)
    if exponent in range(2, MAX_MULTIPLIED + 1):
        half = _power(base, exponent // 2)
        return half * half * base if exponent % 2 else half * half
    return base if exponent == 1 else base ** float(exponent)  # which knows 0.5 and −1


_CALLS = OPERATORS | {"^": _power} | {name: getattr(np, own) for name, own in NUMPY_NAMES.items()}


def evaluate(tree: Node, value_of: Callable[[str], Any]) -> Any:
    """Its numbers are NumPy's, so that 1/0 is inf and (−1)^0.5 is NaN, and neither raises."""
    if isinstance(tree, Call):
        return _CALLS[tree.op](*[evaluate(arg, value_of) for arg in tree.args])
    return value_of(tree.name) if isinstance(tree, Name) else np.float64(tree.text)


def passes(call: Call) -> int:
    """Roughly how many additions of arrays take as long."""
    if call.op == "^":
        power = call.args[1]
        return 4 if isinstance(power, Number) and power.text in ("2", "3", "4") else 30
    return {"sqrt": 3, "exp": 6, "log": 8, "sin": 30, "cos": 30, "tanh": 30}.get(call.op, 1)


def constant(tree: Node, values: Mapping[str, float] | None = None) -> float:
    """The value of a tree that names only constants, and these values."""
    known = {**CONSTANTS, **(values or {})}
    with np.errstate(all="ignore"):
        return float(evaluate(tree, lambda name: np.float64(known[name])))


def spelt_out(tree: Node) -> Node:
    """With linear, poly and rbf as their formulas, and dist as the root of dist2, its square."""

    def change(node: Node) -> Node:
        match node:
            case Name(name) if name in TERMS:
                return spelt_out(parse(TERMS[name], "kernel"))
            case Name("dist"):
                return Call("sqrt", (Name("dist2"),))
            case Call("^", (Call("sqrt", (Name("dist2") as square,)), power)):
                half = Call("/", (power, Number("2")))
                return square if power == Number("2") else Call("^", (square, half))
        return node

    return rewritten(tree, change)
