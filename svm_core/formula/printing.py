"""A tree as plain text, TeX or Python. Nothing that was typed is copied, only what was parsed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from svm_core.formula.evaluation import NUMPY_NAMES
from svm_core.formula.tree import Call, Name, Node, Number, coordinate

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly each binds
BINDING = {"+": SUM, "-": SUM, "neg": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class _Style:
    """Plain text, which the parser reads back as the same tree."""

    names: Mapping[str, str]
    patterns: Mapping[str, str]  # by operation; "()" is a bracket and "f" any other function

    def write(self, tree: Node, least: int = SUM) -> str:
        """In brackets, if it binds less tightly than ``least``."""
        if isinstance(tree, Name):
            return self.name(tree.name)
        text = self.number(tree.text) if isinstance(tree, Number) else self.call(tree)
        return self.patterns["()"].format(text) if self.binding(tree) < least else text

    def binding(self, tree: Node) -> int:
        if _is_surd(tree):
            return POWER
        return BINDING.get(tree.op, ATOM) if isinstance(tree, Call) else ATOM

    def name(self, name: str) -> str:
        return self.names.get(name) or name.translate(LOWERED)

    def number(self, text: str) -> str:
        return text

    def call(self, tree: Call) -> str:
        op, args = tree.op, tree.args
        if self is _PLAIN and _is_surd(tree):
            return f"√{self.write(args[0])}"
        if op not in BINDING:
            inside = ", ".join(map(self.write, args))
            return self.patterns.get(op, self.patterns["f"]).format(inside, op)
        if op == "neg":
            return self.patterns[op].format(self.write(args[0], PRODUCT))
        binding = BINDING[op]
        left = self.write(args[0], ATOM if op == "^" else binding)
        right = self.write(args[1], binding + 1)
        return self.joined(tree, left, right) or self.patterns[op].format(left, right)

    def joined(self, tree: Call, left: str, right: str) -> str:
        """The short way to write it, if there is one."""
        if tree.op == "^" and right.isascii() and right.isdigit():
            return left + right.translate(RAISED)
        plain = tree.op == "*" and "/" not in left and right[0] in "xzσ(⟨‖"
        return left + right if plain and not left[-1].isalpha() else ""


def _is_surd(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.op == "sqrt" and isinstance(tree.args[0], Number)


class _Tex(_Style):
    def binding(self, tree: Node) -> int:
        if isinstance(tree, Number) and "e" in tree.text:
            return PRODUCT
        return POWER if isinstance(tree, Call) and tree.op == "/" else super().binding(tree)

    def name(self, name: str) -> str:
        place = coordinate(name)
        return f"{place[0]}_{{{place[1] + 1}}}" if place else self.names.get(name, name)

    def number(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits

    def joined(self, tree: Call, left: str, right: str) -> str:
        if tree.op == "/":
            return r"\frac{{{}}}{{{}}}".format(*map(self.write, tree.args))
        if tree.op == "^":
            return f"{left}^{{{self.write(tree.args[1])}}}"
        apart = right.startswith((*"0123456789.", r"\frac"))
        return rf"{left} \, {right}" if tree.op == "*" and not apart else ""


class _Python(_Style):
    def name(self, name: str) -> str:
        return self.names.get(name, name)

    def number(self, text: str) -> str:
        return repr(float(text)) if math.isfinite(float(text)) else "np.inf"

    def joined(self, tree: Call, left: str, right: str) -> str:
        return ""


SIGNS = {"+": "{} + {}", "-": "{} - {}", "neg": "-{}", "/": "{} / {}", "()": "({})"}
_PLAIN = _Style(
    {"sigma": "σ", "pi": "π", "inf": "∞", "dot": "⟨x, z⟩", "dist": "‖x − z‖", "dist1": "‖x − z‖₁"},
    SIGNS | {"-": "{} − {}", "neg": "−{}", "*": "{} · {}", "^": "{}^{}", "f": "{1}({0})"},
)
plain = _PLAIN.write
tex = _Tex(
    {
        "sigma": r"\sigma",
        "pi": r"\pi",
        "inf": r"\infty",
        "dot": r"\langle x, z \rangle",
        "dist": r"\|x - z\|",
        "dist1": r"\|x - z\|_1",
        "linear": r"k_{\text{linear}}",
        "poly": r"k_{\text{poly}}",
        "rbf": r"k_{\text{RBF}}",
    },
    SIGNS
    | {
        "*": r"{} \cdot {}",
        "()": r"\left({}\right)",
        "f": r"\{1}\left({0}\right)",
        "sqrt": r"\sqrt{{{0}}}",
        "abs": r"\left|{0}\right|",
    },
).write
python = _Python(
    {name: f"np.{name}" for name in ("pi", "e", "inf")},
    SIGNS
    | {"*": "{} * {}", "^": "{} ** {}", "f": ""}
    | {name: f"np.{own}({{0}})" for name, own in NUMPY_NAMES.items()},
).write
