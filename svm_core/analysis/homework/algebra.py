"""Any kernel in exact arithmetic, by way of its formula."""

from functools import lru_cache

from svm_core.formula.exact import Exact, Inexact
from svm_core.formula.expansion import Point, inner, value_at
from svm_core.formula.tree import TERMS
from svm_core.model.kernels import Kernel, Linear, Mapped, Typed


def kernel_value(kernel: Kernel, x: Point, z: Point) -> Exact:
    """Raises Inexact where there is no exact value."""
    if isinstance(kernel, Mapped):
        return inner(features(kernel, x), features(kernel, z))
    typed = _as_formula(kernel)
    if typed is None:
        raise Inexact
    return value_at(typed.trees[0], typed.sliders, x, z)


def features(space: Mapped, x: Point) -> list[Exact]:
    return [value_at(item, space.sliders, x, x) for item in space.items(len(x))]


def feature_space(kernel: Kernel, inputs: int) -> Mapped | None:
    """A short map φ with k(x, z) = ⟨φ(x), φ(z)⟩, if one is at hand."""
    if isinstance(kernel, Linear | Mapped):
        return kernel if isinstance(kernel, Mapped) else Mapped("x")
    typed = _as_formula(kernel)
    return typed.space(inputs) if typed else None


@lru_cache(maxsize=64)
def _as_formula(kernel: Kernel) -> Typed | None:
    if isinstance(kernel, Typed):
        return kernel
    return Typed.of(kernel.name, kernel.values) if kernel.name in TERMS else None
