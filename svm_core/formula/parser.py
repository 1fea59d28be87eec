"""From text to a tree, by recursive descent.

sum      = product {("+" | "-") product}
product  = ["-"] run {["*"] power | "/" run}
run      = power {power}       with no space between, so a/2b is a/(2b), and 1/2 b is b/2
power    = ("+" | "-" | "√") power | atom ["^" power]
atom     = number | name | function "(" sum {"," sum} ")" | "(" sum ")"
"""

from functools import lru_cache
from typing import Literal

from svm_core.formula.tokens import FormulaError as FormulaError
from svm_core.formula.tokens import Token, tokens
from svm_core.formula.tree import (
    CONSTANTS,
    FUNCTIONS,
    SLIDERS,
    Call,
    Name,
    Node,
    Number,
)

MAX_NESTING = 20  # of brackets, signs and powers
MAX_OPERATIONS = 120
MAX_ITEMS = 30  # in a feature map
ALL_INPUTS = Name("x")  # as an item of a map

Kind = Literal["number", "map", "kernel"]


@lru_cache(maxsize=256)
def parse(text: str, kind: Kind) -> Node:
    parser = _Parser(tokens(text), kind)
    tree = parser.sum()
    parser.finish()
    return tree


@lru_cache(maxsize=256)
def parse_map(text: str) -> tuple[Node, ...]:
    """Formulas with commas between them, and perhaps brackets round them all."""
    parser = _Parser(_unwrapped(tokens(text)), "map")
    items = [parser.item()]
    while parser.takes(","):
        if len(items) == MAX_ITEMS:
            raise parser.mistake(f"A map has at most {MAX_ITEMS} formulas")
        items.append(parser.item())
    parser.finish()
    return tuple(items)


def _unwrapped(found: list[Token]) -> list[Token]:
    depth = 0
    for n, token in enumerate(found):
        depth += (token.text == "(") - (token.text == ")")
        if depth == 0:
            return [*found[1:-2], found[-1]] if 0 < n == len(found) - 2 else found
    return found


class _Parser:
    def __init__(self, found: list[Token], kind: Kind) -> None:
        self.tokens, self.kind = found, kind
        self.at = self.nesting = self.operations = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def takes(self, *signs: str) -> str:
        if self.next.text not in signs:
            return ""
        self.at += 1
        return self.tokens[self.at - 1].text

    def mistake(self, reason: str, token: Token | None = None) -> FormulaError:
        token = token or self.next
        return FormulaError(reason, token.start, token.end)

    def call(self, op: str, *args: Node) -> Node:
        self.operations += 1
        if self.operations > MAX_OPERATIONS:
            raise self.mistake(f"A formula has at most {MAX_OPERATIONS} operations")
        return Call(op, args)

    def finish(self) -> None:
        if self.next.kind != "end":
            raise self.stray()

    def stray(self) -> FormulaError:
        """For what follows a whole formula, and does not continue it."""
        if self.next.text == ")":
            return self.mistake("This bracket closes nothing")
        if self.next.text == ",":
            return self.mistake("A comma does not belong here; decimals take a point")
        return self.mistake("A sign such as * or ^ is missing before this number")

    def item(self) -> Node:
        if self.next.text == "x" and self.tokens[self.at + 1].text in (",", ""):
            if any(token.text == "x" for token in self.tokens[: self.at]):
                raise self.mistake("x is in this map already")
            self.at += 1
            return ALL_INPUTS
        return self.sum()

    def sum(self) -> Node:
        tree = self.product()
        while sign := self.takes("+", "-"):
            tree = self.call(sign, tree, self.product())
        return tree

    def product(self) -> Node:
        negative, tree = self.takes("-"), self.run()
        while (sign := self.takes("*", "/")) or self.factor_follows():
            if sign == "/":
                tree = self.call("/", tree, self.run())
            else:
                tree = self.call("*", tree, self.power())
        return self.call("neg", tree) if negative else tree

    def factor_follows(self) -> bool:
        is_vulgar = self.next.text == "(" and self.tokens[self.at + 1].end == self.next.end
        if is_vulgar and self.tokens[self.at + 1].kind == "number":  # 1½ is no product
            raise self.mistake("Put + or * before this fraction")
        return self.next.kind == "name" or self.next.text in ("(", "√")

    def run(self) -> Node:
        tree = self.power()
        while self.factor_follows() and self.next.start == self.tokens[self.at - 1].end:
            tree = self.call("*", tree, self.power())
        return tree

    def power(self) -> Node:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.mistake(f"A formula nests at most {MAX_NESTING} deep")
        if sign := self.takes("+", "-"):
            tree = self.call("neg", self.power()) if sign == "-" else self.power()
        elif self.takes("√"):
            tree = self.call("sqrt", self.power())
        else:
            tree = self.atom()
            if self.takes("^"):
                power = self.power()
                tree = self.call("exp", power) if tree == Name("e") else self.call("^", tree, power)
        self.nesting -= 1
        return tree

    def atom(self) -> Node:
        token = self.next
        if token.text == "(":
            return self.bracketed(several=False)[0]
        if token.kind not in ("number", "name"):
            wanted = "A number" if self.kind == "number" else "A number or a name"
            raise self.mistake(f"{wanted} is missing")
        self.at += 1
        if token.kind == "number":
            return Number(token.text)
        if token.text not in FUNCTIONS:
            return self.name(token)
        if self.next.text != "(":
            raise self.mistake(f"{token.text} needs brackets, as in {token.text}(…)", token)
        several = token.text in ("min", "max")
        tree, *others = self.bracketed(several)
        if several and not others:
            raise self.mistake(f"{token.text} needs two values, with a comma between", token)
        for other in others:
            tree = self.call(token.text, tree, other)
        return tree if several else self.call(token.text, tree)

    def bracketed(self, several: bool) -> list[Node]:
        opening = self.next
        self.at += 1
        items = [self.sum()]
        while several and self.takes(","):
            items.append(self.sum())
        if self.next.kind == "end":
            raise self.mistake("This bracket is never closed", opening)
        if not self.takes(")"):
            raise self.stray()
        return items

    def name(self, token: Token) -> Node:
        name = token.text
        if name in CONSTANTS:
            return Name(name)
        if self.kind == "number":
            raise self.mistake(f"{name!r} is not a number", token)
        if name in ("x", "z"):
            whole = ", or use dot or dist" if self.kind == "kernel" else ""
            raise self.mistake(f"Name one feature, such as {name}1{whole}", token)
        if self.kind == "map" and name not in SLIDERS and not name.startswith("x"):
            raise self.mistake(f"A feature map sees one point, x, so it has no {name}", token)
        return Name(name)
