"""A parsed formula, and the names that it may use."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

FUNCTIONS = ("exp", "log", "sqrt", "abs", "min", "max", "sin", "cos", "tanh")
CONSTANTS = ("pi", "e", "inf")
SLIDERS = {"sigma": "sigma", "d": "degree", "a": "scale", "c": "coef0"}  # and their settings
PAIRS = ("dot", "dist", "dist1")  # of x and z
TERMS = {"linear": "dot", "poly": "(a*dot + c)^d", "rbf": "exp(-dist^2 / 2sigma^2)"}
COORDINATE = re.compile(r"([xz])([1-9]\d*)")


@dataclass(frozen=True)
class Number:
    text: str  # a decimal with no sign, which float and Fraction both read


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    """One of + - * / ^, "neg", or a function."""

    op: str
    args: tuple["Node", ...]


Node = Number | Name | Call


def nodes(tree: Node) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Call):
            waiting += node.args


def names(*trees: Node) -> set[str]:
    return {node.name for tree in trees for node in nodes(tree) if isinstance(node, Name)}


def coordinate(name: str) -> tuple[str, int] | None:
    """("x", 0) for x1."""
    match = COORDINATE.fullmatch(name)
    return (match[1], int(match[2]) - 1) if match else None


def rewritten(tree: Node, change: Callable[[Node], Node]) -> Node:
    """With every node changed, from the leaves up."""
    if isinstance(tree, Call):
        tree = Call(tree.op, tuple([rewritten(arg, change) for arg in tree.args]))
    return change(tree)
