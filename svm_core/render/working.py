"""A small problem's solution with its working: in fractions where it has them, else in decimals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svm_core.analysis.homework.algebra import feature_space
from svm_core.analysis.homework.exact import ExactSolution, exact_steps
from svm_core.analysis.homework.marking import optimal_w
from svm_core.arrays import Floats, Ints
from svm_core.formula.exact import square_root, written
from svm_core.model.fit import Fit
from svm_core.model.kernels import Linear
from svm_core.render import phrases
from svm_core.render.blocks import Block, Facts, Fold, Note, Table, figure
from svm_core.scene.dataset import SUBSCRIPTS
from svm_core.scene.snapshot import Snapshot

MAX_DIGITS = 12  # in a numerator or a denominator
MAX_IN_NUMBERS = 12  # points, for their Gram matrix to be written out
MAX_EQUATION = 400  # characters
ROUNDED = "These are rounded. Fractions need round coordinates, and a kernel such as a polynomial."


@dataclass(frozen=True, eq=False)
class Working:
    """All of it as text."""

    title: str
    w: Sequence[str]
    facts: Sequence[tuple[str, str]]
    f: str
    about: str
    folds: Sequence[Fold]

    def blocks(self, stale: bool) -> list[Block]:
        w, fits_a_tile = f"({', '.join(self.w)})", 0 < len(self.w) <= 2
        lines = [f"w = {w}"] if self.w and not fits_a_tile else []
        lines += [self.f] if 0 < len(self.f) <= MAX_EQUATION else []
        return [
            Note(self.title, "heading"),
            Facts([*[("w", w)] * fits_a_tile, *self.facts], stale),
            *(Note(line, "heading") for line in lines),
            Note(self.about),
            *self.folds,
        ]


def working_steps(snapshot: Snapshot) -> Iterator[Working | None]:
    fit = snapshot.fit
    assert fit is not None
    for exact in exact_steps(fit):  # noqa: B007 (only the last counts)
        yield None
    yield (
        _exactly(exact, fit, snapshot.rows)
        if exact and _is_short(exact)
        else _rounded(fit, snapshot.rows)
    )


def _is_short(exact: ExactSolution) -> bool:
    numbers = [*exact.alpha, *exact.b_range, exact.norm_squared]
    return all(max(abs(n.numerator), n.denominator) < 10**MAX_DIGITS for n in numbers)


def _exactly(exact: ExactSolution, fit: Fit, rows: Ints) -> Working:
    norm = exact.norm_squared
    facts = _facts(
        written(exact.b),
        written(square_root(Fraction(1) / norm)) if norm > 0 else "none",
        {row: written(a) for row, a in zip(rows.tolist(), exact.alpha, strict=True) if a},
    )
    sentences = ["These satisfy the KKT conditions in exact arithmetic."]
    if not all(exact.alpha):
        sentences.append("Every other α is 0.")
    if not exact.alpha_unique:
        same = np.allclose([*map(float, exact.alpha)], fit.alpha, rtol=1e-4)
        others = "others give" if same else "the solver's, in the table and on the canvas, gives"
        sentences.append(f"α is not unique: this is a simple optimum, and {others} the same f.")
    low, high = exact.b_range
    if low < high:
        sentences.append(f"Any b from {written(low)} to {written(high)} is optimal too.")
    features = [[*map(written, point)] for point in exact.features or []]
    gram = [[*map(written, line)] for line in exact.gram.tolist()]
    f = "" if exact.f is None else f"f(x) = {written(exact.f)}"
    w, folds = [*map(written, exact.w or [])], _folds(fit, rows, features, gram)
    return Working("The exact solution", w, facts, f, " ".join(sentences), folds)


def _rounded(fit: Fit, rows: Ints) -> Working:
    w, features, f = [], [], ""
    if feature_space(fit.kernel, fit.X.shape[1]):
        values, weights = optimal_w(fit)
        w = [*map(figure, phrases.coordinates("w", weights).values())]
        features, f = figures(values.T), equation(fit)
    alphas = {int(rows[n]): figure(fit.alpha[n]) for n in fit.support}
    facts = _facts(figure(fit.intercept), "none" if fit.flat else figure(fit.margin), alphas)
    folds = _folds(fit, rows, features, figures(fit.kernel.matrix(fit.X, fit.X)))
    return Working("The solution", w, facts, f, ROUNDED, folds)


def _facts(b: str, margin: str, alphas: dict[int, str]) -> list[tuple[str, str]]:
    return [
        ("b", b),
        ("Margin r", margin),
        *((f"α{row + 1}".translate(SUBSCRIPTS), alpha) for row, alpha in alphas.items()),
    ]


def _folds(fit: Fit, rows: Ints, features: list[list[str]], gram: list[list[str]]) -> list[Fold]:
    folds, inputs = [], fit.X.shape[1]
    space = feature_space(fit.kernel, inputs)
    if space and not isinstance(fit.kernel, Linear):
        lines = [[str(row + 1), *line] for row, line in zip(rows.tolist(), features, strict=True)]
        table = Table(["Point", *space.labels(inputs)], lines, rows)
        folds.append(Fold("φ(x) of each point", [table]))
    if len(rows) <= MAX_IN_NUMBERS:
        folds.append(Fold("The Gram matrix", [gram_table(rows, gram)]))
    return folds


def figures(matrix: Floats) -> list[list[str]]:
    return [[*map(figure, line)] for line in matrix.tolist()]


def gram_table(rows: Ints, gram: Sequence[Sequence[str]], points: Ints | None = None) -> Table:
    """``rows`` are the scene's. A view of one classifier gives its own as ``points``."""
    numbers = [str(row + 1) for row in rows.tolist()]
    lines = [[number, *line] for number, line in zip(numbers, gram, strict=True)]
    return Table(["Point", *numbers], lines, rows if points is None else points)


def equation(fit: Fit) -> str:
    """f in decimals, for a kernel with a ``feature_space``."""
    space = feature_space(fit.kernel, fit.X.shape[1])
    assert space is not None
    weights = [*phrases.coordinates("w", optimal_w(fit)[1]).values(), fit.intercept]
    return f"f(x) = {weighted_sum(weights, [*space.labels(fit.X.shape[1]), ''])}"


def weighted_sum(weights: Sequence[float], features: Sequence[str]) -> str:
    """As in "2 x₁ − 0.5 (x₁² + x₂²) + 1"."""
    bare = (name[:1] in "x√" and " " not in name for name in features)
    names = [name if alone else f"({name})" for name, alone in zip(features, bare, strict=True)]
    return phrases.linear_sum(weights, names)
