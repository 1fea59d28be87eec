"""Exact arithmetic: fractions, their square roots, and polynomials with such coefficients."""

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeAlias

from svm_core.formula.evaluation import OPERATORS
from svm_core.formula.printing import LOWERED, RAISED
from svm_core.formula.tree import FUNCTIONS, Name, Node, Number

# A stranger may write the formula, so the size of every step is bounded.
MAX_BITS = 400  # of a numerator or a denominator
MAX_PRODUCTS = 800  # of terms, in one multiplication
MAX_WORK = 4000  # such products, in a whole formula
MAX_POWER = 20
MAX_SQUARE_FACTOR = 100
SIMPLE = 1000  # a float that is a fraction with a denominator up to this is taken for it

Term = tuple[tuple[int, ...], int]  # its variables with repeats, and the whole number under a root


class Inexact(ArithmeticError):
    """The value has no exact form, or none short enough to be of use."""


class Sum:
    """A sum of fraction × √number × variables, which is not just a fraction."""

    def __init__(self, terms: dict[Term, Fraction]) -> None:
        self.terms = terms

    def __add__(self, other: "Exact") -> "Exact":
        return _collected([*self.terms.items(), *terms_of(other).items()])

    def __mul__(self, other: "Exact") -> "Exact":
        others = terms_of(other).items()
        if len(self.terms) * len(others) > MAX_PRODUCTS:
            raise Inexact
        products = []
        for (variables, root), size in self.terms.items():
            for (more, other_root), factor in others:
                common = math.gcd(root, other_root)
                term = tuple(sorted(variables + more)), root * other_root // common**2
                products.append((term, size * factor * common))
        return _collected(products)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Exact":
        return self * Fraction(-1)

    def __sub__(self, other: "Exact") -> "Exact":
        return self + -other

    def __rsub__(self, other: "Exact") -> "Exact":
        return -self + other

    def __truediv__(self, other: "Exact") -> "Exact":
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other: "Exact") -> "Exact":
        ((variables, root), size), *rest = self.terms.items()
        if variables or rest:
            raise Inexact
        return Sum({((), root): 1 / (size * root)}) * other


Exact: TypeAlias = Fraction | Sum


def terms_of(value: Exact) -> dict[Term, Fraction]:
    return value.terms if isinstance(value, Sum) else {((), 1): value}


def _collected(terms: Iterable[tuple[Term, Fraction]]) -> Exact:
    sums: dict[Term, Fraction] = {}
    for term, size in terms:
        sums[term] = sums[term] + size if term in sums else size
    sums = {term: size for term, size in sums.items() if size}
    return Sum(sums) if sums.keys() - {((), 1)} else sums.get(((), 1), Fraction(0))


def variable(index: int) -> Sum:
    return Sum({((index,), 1): Fraction(1)})


def as_typed(value: float) -> Fraction:
    """0.1 is 1/10, and the float nearest a third is 1/3."""
    simple = Fraction(value).limit_denominator(SIMPLE)
    return simple if float(simple) == value else Fraction(str(value))


def fraction(value: Exact) -> Fraction:
    if isinstance(value, Sum):
        raise Inexact
    return value


def square_root(value: Exact) -> Exact:
    square = fraction(value)
    if square < 0:
        raise Inexact
    outside, inside = Fraction(1, square.denominator), 1
    for part in (square.numerator, square.denominator):
        for factor in range(2, min(MAX_SQUARE_FACTOR, math.isqrt(part) + 1)):
            while part % factor**2 == 0:
                outside, part = outside * factor, part // factor**2
        if math.isqrt(part) ** 2 == part:
            outside, part = outside * math.isqrt(part), 1
        inside *= part
    return _collected([(((), inside), outside)])


def _power(base: Exact, exponent: Exact) -> Exact:
    power = fraction(exponent)
    if power.denominator == 2:
        base, power = square_root(base), 2 * power
    if power.denominator != 1 or abs(power) > MAX_POWER:
        raise Inexact
    if isinstance(base, Fraction):
        return base ** int(power)
    result: Exact = Fraction(1)
    for _ in range(abs(int(power))):
        result = base * result
    return result if power >= 0 else Fraction(1) / result


def _never(*_: Exact) -> Exact:
    raise Inexact


def _on_fractions(function: Callable[..., Fraction]) -> Callable[..., Exact]:
    return lambda *args: function(*map(fraction, args))


_CALLS: dict[str, Callable[..., Exact]] = {
    **dict.fromkeys(FUNCTIONS, _never),
    **OPERATORS,
    "^": _power,
    "sqrt": square_root,
    "abs": _on_fractions(operator.abs),
    "min": _on_fractions(min),
    "max": _on_fractions(max),
}


def exact_value(tree: Node, value_of: Callable[[str], Exact]) -> Exact:
    work = 0

    def evaluate(node: Node) -> Exact:
        nonlocal work
        if isinstance(node, Name):
            return value_of(node.name)
        if isinstance(node, Number):
            value: Exact = Fraction(node.text)
        else:
            args = [evaluate(arg) for arg in node.args]
            value = _CALLS[node.op](*args)
            sizes = [len(terms_of(each)) for each in args]
            work += math.prod(sizes) * (len(terms_of(value)) * 5 if node.op == "^" else 1)
        for (variables, root), size in terms_of(value).items():
            bits = (abs(size.numerator) | size.denominator | root).bit_length()
            if work > MAX_WORK or bits > MAX_BITS or len(variables) > 2 * MAX_POWER:
                raise Inexact
        return value

    try:
        return evaluate(tree)
    except ZeroDivisionError:
        raise Inexact from None


def written(value: Exact) -> str:
    """Over one denominator, as in "√5/2" or "(8x₁² − 16x₁ − 15)/9"."""
    terms = terms_of(value)
    below = math.lcm(*(size.denominator for size in terms.values()))
    text = ""
    for variables, root in sorted(terms, key=lambda term: ((*term[0], math.inf), term[1])):
        size = terms[variables, root] * below
        rest = f"√{root}" * (root > 1) + "".join(
            f"x{n + 1}".translate(LOWERED) + str(variables.count(n)).translate(RAISED)
            if variables.count(n) > 1
            else f"x{n + 1}".translate(LOWERED)
            for n in dict.fromkeys(variables)
        )
        sign = (" − " if size < 0 else " + ") if text else "−" * (size < 0)
        text += f"{sign}{'' if rest and abs(size) == 1 else abs(size)}{rest}"
    if below == 1:
        return text
    return f"({text})/{below}" if len(terms) > 1 else f"{text}/{below}"
