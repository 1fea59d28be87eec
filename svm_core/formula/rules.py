"""What a kernel's formula shows by its form alone. False only ever means "not shown".

Kernels are closed under sums, products, positive multiples and exp, and g(x) g(z) is one. If D is
a squared distance in some feature space, exp(−D) and (c + D)^−p are kernels too, and D^p is another
such distance for p up to 1 (Schoenberg's theorem).
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from svm_core.formula.evaluation import CONSTANTS, constant
from svm_core.formula.tree import Call, Name, Node, Number, coordinate, names, rewritten

Term = tuple[float, list[Node]]  # a constant, times factors
MINUS_ONE = Call("neg", (Number("1"),))


def is_symmetric(tree: Node) -> bool:
    return _sorted(tree) == _sorted(_mirrored(tree))


def is_kernel(tree: Node, values: Mapping[str, float]) -> bool:
    """Whether every Gram matrix is positive semi-definite. The tree is spelt out."""
    return _Rules(values).kernel(tree)


def _mirrored(tree: Node) -> Node:
    def swap(node: Node) -> Node:
        if isinstance(node, Name) and coordinate(node.name):
            return Name(node.name.translate(str.maketrans("xz", "zx")))
        return node

    return rewritten(tree, swap)


def _sorted(tree: Node, any_sign: bool = False) -> str:
    """The same text for trees that differ only in an order that does not matter."""
    if not isinstance(tree, Call):
        return repr(tree)
    op, args = tree.op, list(tree.args)
    while op in ("+", "*") and isinstance(args[0], Call) and args[0].op == op:
        args[:1] = args[0].args
    even = op in ("abs", "cos") or (op == "^" and args[1] == Number("2"))
    parts = [_sorted(arg, even) for arg in args]
    unordered = op in ("+", "*", "min", "max") or (op == "-" and any_sign)
    return f"{op}({','.join(sorted(parts) if unordered else parts)})"


@dataclass(frozen=True)
class _Rules:
    values: Mapping[str, float]

    def value(self, tree: Node) -> float | None:
        return constant(tree, self.values) if names(tree) <= {*CONSTANTS, *self.values} else None

    def terms(self, tree: Node) -> list[Term]:
        if isinstance(tree, Call) and tree.op in ("+", "-", "neg"):
            *first, last = map(self.terms, tree.args)
            sign = 1 if tree.op == "+" else -1
            return [*(first[0] if first else []), *((sign * size, each) for size, each in last)]
        size, factors = self.product(tree)
        if len(factors) == 1 and isinstance(factors[0], Call) and factors[0].op in ("+", "-"):
            return [(size * inner, each) for inner, each in self.terms(factors[0])]
        return [(size, factors)]

    def product(self, tree: Node) -> Term:
        if (value := self.value(tree)) is not None:
            return (value if math.isfinite(value) else math.nan), []
        match tree:
            case Call("neg", (inner,)):
                size, factors = self.product(inner)
                return -size, factors
            case Call("*" | "/" as op, (left, right)):
                right = right if op == "*" else Call("^", (right, MINUS_ONE))
                (size, factors), (other, more) = self.product(left), self.product(right)
                return size * other, factors + more
        return 1.0, [tree]

    def kernel(self, tree: Node) -> bool:
        return all(size >= 0 and self.kernels(factors) for size, factors in self.terms(tree))

    def kernels(self, factors: list[Node]) -> bool:
        """Whether their product is one."""
        own: dict[str, list[str]] = {"x": [], "z": []}
        for factor in factors:
            used = names(factor) - {*CONSTANTS, *self.values}
            sides = {place[0] if (place := coordinate(name)) else "both" for name in used}
            if sides in ({"x"}, {"z"}):
                own[min(sides)].append(_sorted(factor if "x" in sides else _mirrored(factor)))
            elif not self.factor(factor):
                return False
        return sorted(own["x"]) == sorted(own["z"])

    def factor(self, tree: Node) -> bool:
        match tree:
            case Call("+" | "-", _):
                return self.kernel(tree)
            case Call("exp", (inner,)):
                return all(
                    self.kernels(factors) if size >= 0 else size < 0 and self.distances(factors)
                    for size, factors in self.terms(inner)
                )
            case Call("^", (base, exponent)) if (power := self.value(exponent)) is not None:
                if power < 0:
                    return self.distance(base)
                return power.is_integer() and self.kernel(base)
        return tree == Name("dot")

    def distance(self, tree: Node) -> bool:
        return all(size >= 0 and self.distances(factors) for size, factors in self.terms(tree))

    def distances(self, factors: list[Node]) -> bool:
        """Whether their product is a constant or a squared distance."""
        match factors:
            case [Call("sqrt", (inner,))]:
                return self.distance(inner)
            case [Call("^", (base, exponent))]:
                return 0 < (self.value(exponent) or 0) <= 1 and self.distance(base)
        return factors in ([], [Name("dist1")], [Name("dist2")])
