"""Kernels in exact arithmetic, at points or with letters for x. Each may raise Inexact."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache

from svm_core.formula import FormulaError
from svm_core.formula.evaluation import spelt_out
from svm_core.formula.exact import (
    EXACT,
    Exact,
    Inexact,
    Sum,
    as_typed,
    square_root,
    terms_of,
    variable,
    written,
)
from svm_core.formula.parser import parse_map
from svm_core.formula.tree import SLIDERS, TERMS, Name, Node, coordinate
from svm_core.model.kernels import Kernel, Linear, Mapped, Typed

MAX_FEATURES = 15  # that are written out for a kernel: a quartic's in the plane
MAX_COLUMNS = 10

Point = Sequence[Exact]


def letters(inputs: int, first: int = 0) -> list[Exact]:
    return [variable(first + n) for n in range(inputs)]


def inner(x: Point, z: Point) -> Exact:
    return sum((a * b for a, b in zip(x, z, strict=True)), Fraction(0))


def kernel_value(kernel: Kernel, x: Point, z: Point) -> Exact:
    if isinstance(kernel, Mapped):
        return inner(features(kernel, x), features(kernel, z))
    if isinstance(kernel, Typed):
        return _value(kernel.trees[0], kernel, x, z)
    if kernel.name not in TERMS:
        raise Inexact
    return _value(_definition(kernel.name), kernel, x, z)


def features(space: Mapped, x: Point) -> list[Exact]:
    return [_value(item, space, x, x) for item in space.items(len(x))]


@lru_cache(maxsize=64)
def feature_space(kernel: Kernel, inputs: int) -> Mapped | None:
    """A short map φ with k(x, z) = ⟨φ(x), φ(z)⟩, if one is at hand.

    A k that expands to Σ c m(x) m(z), over monomials m and with each c > 0, has the features √c m.
    """
    if isinstance(kernel, Linear | Mapped):
        return kernel if isinstance(kernel, Mapped) else Mapped("x")
    with suppress(Inexact, FormulaError):
        if inputs > MAX_COLUMNS:
            return None
        terms = terms_of(kernel_value(kernel, letters(inputs), letters(inputs, inputs)))
        items = []
        for variables, root in sorted(terms, key=lambda term: (len(term[0]), term)):
            own = variables[: len(variables) // 2]
            if root > 1 or variables != (*own, *(n + inputs for n in own)):
                return None
            monomial = Sum({(own, 1): Fraction(1)})
            items.append(written(monomial * square_root(terms[variables, root])))
        if len(parse_map(text := ", ".join(items))) <= MAX_FEATURES:
            return Mapped(text)
    return None


@cache
def _definition(name: str) -> Node:
    return spelt_out(Name(name))


_typed = lru_cache(maxsize=64)(as_typed)


def _value(tree: Node, kernel: Kernel, x: Point, z: Point) -> Exact:
    def value_of(name: str) -> Exact:
        if name in SLIDERS:
            return _typed(getattr(kernel, SLIDERS[name]))
        if name == "dot":
            return inner(x, z)
        if name in ("dist1", "dist2"):
            gaps = [a - b for a, b in zip(x, z, strict=True)]
            if name == "dist2":
                return inner(gaps, gaps)
            return sum(map(EXACT.calls["abs"], gaps), Fraction(0))
        place = coordinate(name)
        if place is None or place[1] >= max(2, len(x)):
            raise Inexact
        return [*(x if place[0] == "x" else z), Fraction(0)][place[1]]  # x₂ = 0 on a line

    value: Exact = EXACT.evaluate(tree, value_of)
    return value
