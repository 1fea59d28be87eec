"""The language of typed numbers, feature maps and kernels. A formula is data, never code."""

from svm_core.formula.numbers import parse_number, typed_number
from svm_core.formula.parser import FormulaError

__all__ = ["FormulaError", "parse_number", "typed_number"]
