"""The kernels: four that are built in, and any that is typed as a formula or a feature map."""

from typing import Any

from svm_core.errors import InputError
from svm_core.formula.parser import FormulaError, parse, parse_map
from svm_core.model.kernels.base import Kernel
from svm_core.model.kernels.builtin import RBF, Linear, Polynomial, Tanh
from svm_core.model.kernels.parameters import PARAMETERS, Parameter, check_parameter
from svm_core.model.kernels.standing import NotFinite, Standing, Unproven
from svm_core.model.kernels.typed import LIFTS, Mapped, Typed, lifted_map

__all__ = [
    "KERNELS", "LIFTS", "PARAMETERS", "RBF", "Kernel", "Linear", "Mapped", "NotFinite",
    "Parameter", "Polynomial", "Standing", "Tanh", "Typed", "Unproven", "check_kernel",
    "check_map", "check_parameter", "lifted_map", "make_kernel",
]  # fmt: skip

KERNELS: dict[str, type[Kernel]] = {kind.name: kind for kind in (Linear, Polynomial, RBF, Tanh)}


def check_kernel(text: Any) -> str:
    """A name in KERNELS, or else a formula that parses."""
    if not isinstance(text, str):
        raise InputError(f"kernel must be {', '.join(KERNELS)} or a formula, not {text!r:.40}")
    if (name := text.strip().lower()) in KERNELS:
        return name
    try:
        parse(text, "kernel")
    except FormulaError as error:
        if not name.isalpha():
            raise
        reason = f"There is no kernel {name!r:.40}; choose from {', '.join(KERNELS)}, or a formula"
        raise FormulaError(reason, error.start, error.end) from None
    return text.strip()


def check_map(text: Any) -> str:
    """Formulas that parse, with commas between them or as a list. Empty: no map."""
    if isinstance(text, list | tuple) and all(isinstance(item, str) for item in text):
        text = ", ".join(text)
    if not isinstance(text, str):
        raise InputError(f"map must be formulas such as 'x1, x2, x1*x2', not {text!r:.40}")
    if text.strip():
        parse_map(text)
    return text.strip()


def make_kernel(name: str, map: str = "", **parameters: Any) -> Kernel:
    """The kernel of this name or formula. The linear one works on the map, if there is one.

    Every parameter given is checked; those that the kernel lacks are then ignored.
    """
    name, map = check_kernel(name), check_map(map)
    checked = {key: check_parameter(key, value) for key, value in parameters.items()}
    if name not in KERNELS:
        return Typed.of(name, checked)
    if map and name == Linear.name:
        return Mapped.of(map, checked)
    kind = KERNELS[name]
    return kind(**{key: checked[key] for key in kind.parameters() if key in checked})
