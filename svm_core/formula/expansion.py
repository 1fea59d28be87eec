"""A kernel's formula in exact arithmetic, at points or with letters. Each may raise Inexact."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from svm_core.formula.exact import (
    Exact,
    Inexact,
    Sum,
    as_typed,
    exact_value,
    fraction,
    square_root,
    terms_of,
    variable,
    written,
)
from svm_core.formula.tree import Node, coordinate

MAX_FEATURES = 15  # that are written out for a kernel: a quartic's in the plane
MAX_COLUMNS = 10

Point = Sequence[Exact]
_as_typed = lru_cache(maxsize=64)(as_typed)


def letters(inputs: int, first: int = 0) -> list[Exact]:
    return [variable(first + n) for n in range(inputs)]


def inner(x: Point, z: Point) -> Exact:
    return sum((a * b for a, b in zip(x, z, strict=True)), Fraction(0))


def value_at(tree: Node, sliders: Mapping[str, float], x: Point, z: Point) -> Exact:
    """The tree is spelt out."""

    def value_of(name: str) -> Exact:
        if name in sliders:
            return _as_typed(sliders[name])
        if name == "dot":
            return inner(x, z)
        if name in ("dist1", "dist2"):
            gaps = [a - b for a, b in zip(x, z, strict=True)]
            if name == "dist2":
                return inner(gaps, gaps)
            return sum((abs(fraction(gap)) for gap in gaps), Fraction(0))
        place = coordinate(name)
        if place is None or place[1] >= max(2, len(x)):
            raise Inexact
        return [*(x if place[0] == "x" else z), Fraction(0)][place[1]]  # x₂ = 0 on a line

    return exact_value(tree, lru_cache(value_of))


def feature_formulas(tree: Node, sliders: Mapping[str, float], inputs: int) -> list[str]:
    """A k that is Σ c m(x) m(z), over a few monomials m and with each c > 0, has features √c m."""
    if inputs > MAX_COLUMNS:
        raise Inexact
    terms = terms_of(value_at(tree, sliders, letters(inputs), letters(inputs, inputs)))
    if len(terms) > MAX_FEATURES:
        raise Inexact
    formulas = []
    for variables, root in sorted(terms, key=lambda term: (len(term[0]), term)):
        own = variables[: len(variables) // 2]
        if root > 1 or variables != (*own, *(n + inputs for n in own)):
            raise Inexact
        monomial = Sum({(own, 1): Fraction(1)})
        formulas.append(written(monomial * square_root(terms[variables, root])))
    return formulas
