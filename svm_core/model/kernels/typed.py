"""Kernels that are typed: a formula for k(x, z), or a feature map for the linear kernel."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from svm_core.arrays import Floats
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.formula import printing, rules
from svm_core.formula.evaluation import CONSTANTS, evaluate, passes, spelt_out
from svm_core.formula.exact import Inexact
from svm_core.formula.expansion import feature_formulas
from svm_core.formula.parser import ALL_INPUTS, FormulaError, parse, parse_map
from svm_core.formula.tree import SLIDERS, Call, Name, Node, coordinate, names, nodes
from svm_core.model.kernels.base import Kernel
from svm_core.model.kernels.standing import NotFinite, Standing, Unproven, require_finite

LIFTS = ("x1^2", "x2^2", "x1*x2", "x1^2+x2^2")  # features that one click adds to the inputs
BLOCK = 16_000  # values at a time, so that every array in a formula stays in the cache
PAIR_SOURCES = {
    "dot": "X @ Z.T",
    "dist1": "sum(np.abs(x[:, None] - z) for x, z in zip(X.T, Z.T))",
    "dist2": "sum((x[:, None] - z) ** 2 for x, z in zip(X.T, Z.T))",
}


def lifted_map(lifts: Any) -> str:
    """The map that adds some of LIFTS to the inputs."""
    if not isinstance(lifts, list | tuple) or any(name not in LIFTS for name in lifts):
        raise InputError(f"lift must be a list from {', '.join(LIFTS)}, not {lifts!r:.40}")
    return ", ".join(["x", *(name for name in LIFTS if name in lifts)]) if lifts else ""


@dataclass(frozen=True)
class _Written(Kernel):
    text: str
    sigma: float = 1.0
    degree: int = 3
    scale: float = 1.0
    coef0: float = 1.0

    @classmethod
    def of(cls, text: str, values: Mapping[str, Any]) -> Self:
        return cls(text, **{key: values[key] for key in cls(text).parameters() if key in values})

    @property
    def trees(self) -> tuple[Node, ...]:
        """What is evaluated."""
        raise NotImplementedError

    @cached_property
    def names(self) -> set[str]:
        return names(*self.trees)

    @property
    def columns(self) -> list[int]:
        """The inputs that it names by number, from 0."""
        return sorted({found[1] for found in map(coordinate, self.names) if found})

    def parameters(self) -> list[str]:  # type: ignore[override]
        return [setting for name, setting in SLIDERS.items() if name in self.names]

    @cached_property
    def sliders(self) -> dict[str, float]:
        """The values of the parameters that it names, by those names."""
        return {name: getattr(self, own) for name, own in SLIDERS.items() if name in self.names}

    @cached_property
    def _fixed(self) -> dict[str, np.float64]:
        return {name: np.float64(value) for name, value in (CONSTANTS | self.sliders).items()}

    @cached_property
    def cost(self) -> int:
        calls = [node for tree in self.trees for node in nodes(tree) if isinstance(node, Call)]
        return 2 + sum(map(passes, calls)) // 3

    def cost_on(self, columns: int) -> int:
        return self.cost + columns * len(self.names & {"dist1", "dist2"})

    @property
    def typeset(self) -> str:
        """The whole definition in TeX, with its parameters as symbols."""
        raise NotImplementedError

    @property
    def _tex_values(self) -> str:
        return "".join(rf", \quad {printing.tex(Name(n))} = ${SLIDERS[n]}" for n in self.sliders)

    def _column(self, X: Floats, name: str) -> Floats:
        """Points on a line lie in the plane, with x₂ = 0."""
        column = int(name[1:]) - 1
        if column >= max(2, X.shape[1]):
            have = f"{X.shape[1]} feature{'s' * (X.shape[1] > 1)}"
            raise InputError(
                f"The formula uses {printing.plain(Name(name))}, but the model has {have}."
            )
        return X[:, column] if column < X.shape[1] else np.zeros(len(X), X.dtype)

    def _evaluate(self, trees: Iterable[Node], varying: Callable[[str], Floats]) -> list[Any]:
        known: dict[str, Any] = dict(self._fixed)

        def value_of(name: str) -> Any:
            if name not in known:
                known[name] = varying(name)
            return known[name]

        with np.errstate(all="ignore"):
            return [evaluate(tree, value_of) for tree in trees]

    def _preamble(self, shapes: Mapping[str, str]) -> str:
        """Python that gives each name its value."""
        lines = [f"{name} = {float(value)!r}" for name, value in self.sliders.items()]
        for name in sorted(self.names):
            if place := coordinate(name):
                side, column = place[0].upper(), place[1]
                value = shapes[side].format(column)
                on_a_line = f" if {side}.shape[1] > 1 else 0.0" * (column == 1)
                lines.append(f"{name} = {value}{on_a_line}")
            elif name in PAIR_SOURCES:
                lines.append(f"{name} = {PAIR_SOURCES[name]}")
        return "".join(f"    {line}\n" for line in lines)


@dataclass(frozen=True)
class Typed(_Written, Unproven):
    """The dual sees only the symmetric part of k, so that is what ``gram`` gives."""

    title = "Your own"

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.text

    @property
    def formula(self) -> str:  # type: ignore[override]
        return printing.plain(parse(self.text, "kernel"))

    @property
    def tex(self) -> str:  # type: ignore[override]
        return printing.tex(parse(self.text, "kernel")) + self._tex_values

    @property
    def typeset(self) -> str:
        return f"k(x, z) = {printing.tex(parse(self.text, 'kernel'))}"

    @cached_property
    def trees(self) -> tuple[Node]:
        return (spelt_out(parse(self.text, "kernel")),)

    @cached_property
    def symmetric(self) -> bool:
        """By its form."""
        return self.proven or rules.is_symmetric(self.trees[0])

    @cached_property
    def proven(self) -> bool:
        return rules.is_kernel(self.trees[0], self.sliders)

    @property
    def convex(self) -> bool:
        return self.proven or self.standing is Standing.PASSED

    def on(self, X: Floats) -> Self:
        diagonal = np.broadcast_to(self._values(X, X, lambda column: column), len(X))
        require_finite(diagonal, X)
        if self.proven:  # no entry of a kernel's matrix exceeds those on its diagonal
            return self._with(Standing.PROVEN)
        return self._with(Unproven.on(self, X).standing)

    def _with(self, standing: Standing) -> Self:
        """A drag comes here in every frame, so keep what has been worked out."""
        found = replace(self, standing=standing)
        vars(found).update(vars(self), standing=standing)
        return found

    @lru_cache(maxsize=64)  # noqa: B019 (a kernel is a few numbers and a short text)
    def space(self, inputs: int) -> "Mapped | None":
        """The same kernel as a short feature map, where expanding it gives one."""
        try:
            text = ", ".join(feature_formulas(self.trees[0], self.sliders, inputs))
            parse_map(text)
        except (Inexact, FormulaError):
            return None
        return Mapped(text)

    def features(self, X: Floats) -> Floats | None:
        space = self.space(X.shape[1])
        return space.features(X) if space else None

    def gram(self, X: Floats, Z: Floats) -> Floats:
        values = self.as_given(X, Z)
        with np.errstate(all="ignore"):
            return values if self.symmetric else (values + self.as_given(Z, X).T) / 2

    def as_given(self, X: Floats, Z: Floats) -> Floats:
        values = np.empty((len(X), len(Z)), np.result_type(X, Z, float))
        step, Z = 1 + BLOCK // (1 + len(Z)), np.asfortranarray(Z)
        for first in range(0, len(X), step):
            some = slice(first, first + step)
            values[some] = self._values(X[some], Z, lambda column: column[:, None])
        return values

    def _values(self, X: Floats, Z: Floats, stood: Callable[[Floats], Floats]) -> Any:
        """k for every pair if ``stood`` turns X's columns upright, else row by row."""

        def varying(name: str) -> Floats:
            if name not in PAIR_SOURCES:
                return stood(self._column(X, name)) if name[0] == "x" else self._column(Z, name)
            if name == "dot":
                return X @ Z.T if stood(X[:, 0]).ndim == 2 else (X * Z).sum(axis=1)
            size, total = np.abs if name == "dist1" else np.square, None
            for x, z in zip(X.T, Z.T, strict=True):
                gaps = stood(x) - z
                size(gaps, out=gaps)
                total = gaps if total is None else np.add(total, gaps, out=total)
            return np.asarray(total)

        return self._evaluate(self.trees, varying)[0]

    @property
    def source(self) -> str:
        preamble = self._preamble({"X": "X[:, [{}]]", "Z": "Z[:, {}]"})
        value = f"np.zeros((len(X), len(Z))) + ({printing.python(self.trees[0])})"
        if self.symmetric:
            return f"def kernel(X, Z):\n{preamble}    return {value}\n"
        return (
            f"def k(X, Z):\n{preamble}    return {value}\n\n\n"
            "def kernel(X, Z):  # the dual sees only the symmetric part\n"
            "    return (k(X, Z) + k(Z, X).T) / 2\n"
        )


@dataclass(frozen=True)
class Mapped(_Written):
    """The linear kernel on φ(x). An item that is just x stands for all the inputs."""

    name, title = "linear", "Your own"
    convex = True

    @property
    def trees(self) -> tuple[Node, ...]:
        return parse_map(self.text)

    @property
    def arguments(self) -> dict[str, Any]:
        return {**super().arguments, "map": self.text}

    @property
    def formula(self) -> str:  # type: ignore[override]
        return f"⟨φ(x), φ(z)⟩, φ(x) = ({', '.join(map(printing.plain, self.trees))})"

    @property
    def tex(self) -> str:  # type: ignore[override]
        return rf"\langle \phi(x), \phi(z) \rangle, \quad {self.typeset}{self._tex_values}"

    @property
    def typeset(self) -> str:
        items = r",\; ".join(map(printing.tex, self.trees))
        return rf"\phi(x) = \left({items}\right)"

    def items(self, inputs: int) -> list[Node]:
        """A formula for each feature."""
        every = [Name(f"x{n + 1}") for n in range(inputs)]
        return [item for tree in self.trees for item in (every if tree == ALL_INPUTS else [tree])]

    def labels(self, inputs: int) -> list[str]:
        return [printing.plain(item) for item in self.items(inputs)]

    def on(self, X: Floats) -> Self:
        bad = np.argwhere(~np.isfinite(self.features(X).T))
        if len(bad):
            row, feature = bad[0].tolist()
            raise NotFinite(self.labels(X.shape[1])[feature], X[[row]], [row])
        return self

    def gram(self, X: Floats, Z: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.features(X).T @ self.features(Z)

    def features(self, X: Floats) -> Floats:
        items = self.items(X.shape[1])
        features = np.empty((len(items), len(X)), np.result_type(X, float))
        for n, values in enumerate(self._evaluate(items, lambda name: self._column(X, name))):
            features[n] = values
        return features

    @property
    def source(self) -> str:
        columns = ", ".join(
            "*X.T" if tree == ALL_INPUTS else printing.python(tree) for tree in self.trees
        )
        return (
            f"def features(X):\n{self._preamble({'X': 'X[:, {}]'})}"
            f"    columns = [{columns}]\n"
            "    return np.column_stack([np.zeros(len(X)) + column for column in columns])\n\n\n"
            "def kernel(X, Z):\n    return features(X) @ features(Z).T\n"
        )
