"""Points: every row as a table to edit, and a small scene's solution in fractions."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.analysis.homework.exact import Exact, exact_solution, is_rational, square_root
from svm_core.errors import InputError
from svm_core.model.fit import STATUS_NAMES
from svm_core.render import hand_problem
from svm_core.render.blocks import Block, Facts, Note
from svm_core.render.view import Drawing, Options, Studied, View
from svm_core.scene.dataset import SUBSCRIPTS
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot

CASES = (*STATUS_NAMES, "test", "left out", "–")
TEST, LEFT_OUT, UNKNOWN = range(len(STATUS_NAMES), len(CASES))
LIVE_ROWS = 200  # up to this many, the figures follow a drag
MAX_DIGITS = 12  # in a numerator or a denominator
CASE_KEY = "Idle: α = 0. Free: α is between its bounds. Bound: α is at its upper bound."


@dataclass(frozen=True, eq=False)
class PointTable(Block):
    """sidebar/point-table.js takes the rows themselves from the scene that the browser holds."""

    task: str
    positive: int  # the class whose y is +1
    case_names: Sequence[str]
    cases: NDArray[np.uint8]
    # alpha and f for each row, NaN where it has none. None: use the frame's, which come at rest.
    values: Mapping[str, NDArray[np.float32]] | None


@dataclass(frozen=True)
class LinkButton(Block):
    """Calls the view's `act`, and copies the link of the scene that results."""

    action: str
    label: str


class Points(View):
    slug, title = "points", "Points"
    summary = "A table to edit, exact fractions and worksheets"
    safe_when_hidden = True

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        fit, lacks = snapshot.fit, hand_problem.why_not_by_hand(snapshot)
        blocks: list[Block] = [_table(snapshot)]
        if fit:
            blocks.append(Note(_key(snapshot)))
        if snapshot.result and not snapshot.result.converged:
            blocks.append(Note(snapshot.result.message, "warning"))
        if not lacks:
            blocks += _fractions(snapshot, studied) if fit and fit.converged else []
            blocks.append(LinkButton("worksheet", "Make a worksheet"))
        elif not snapshot.scene.hides_solution:
            blocks.append(Note(f"Exact fractions and worksheets need {lacks}."))
        return Drawing(blocks)

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        wanted = snapshot.state == "solved" and not hand_problem.why_not_by_hand(snapshot)
        return snapshot.training.spec if wanted else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[tuple[Any, ...]]:
        assert snapshot.fit is not None
        yield exact_solution(snapshot.fit), snapshot.rows.tolist()

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action != "worksheet":
            return super().act(snapshot, options, action, value)
        if lacks := hand_problem.why_not_by_hand(snapshot):
            raise InputError(f"A worksheet needs {lacks}.")
        return hand_problem.blank_worksheet(snapshot.scene)


def _table(snapshot: Snapshot) -> PointTable:
    data, fit, machine = snapshot.scene.data, snapshot.fit, snapshot.machine
    cases = np.where(data.test, TEST, UNKNOWN).astype(np.uint8)
    values = None
    if fit:
        cases[snapshot.rows] = np.where(fit.sample_weight > 0, fit.status, LEFT_OUT)
    if len(data) <= LIVE_ROWS or not fit:
        alpha, f = np.full((2, len(data) if fit else 0), np.nan, dtype=np.float32)
        if fit:
            own = data.test.copy()
            own[snapshot.rows] = True
            alpha[snapshot.rows], f[:] = fit.alpha, np.where(own, snapshot.values, np.nan)  # type: ignore[arg-type]
        values = {"alpha": alpha, "f": f}
    positive = machine.positive if machine else 1
    return PointTable(snapshot.training.spec.task, positive, CASES, cases, values)


def _key(snapshot: Snapshot) -> str:
    if snapshot.training.spec.task != "classes":
        return CASE_KEY
    several = snapshot.predictor is not None and len(snapshot.predictor.machines) > 1
    whose = "These figures are of one machine: " if several else ""
    return f"{whose}{hand_problem.sides_remark(snapshot)} {CASE_KEY}"


def _fractions(snapshot: Snapshot, studied: Studied) -> list[Block]:
    if not is_rational(snapshot.training.spec.kernel):
        return [Note("Exact fractions need the linear or the polynomial kernel.")]
    if studied.value is None:
        return []
    exact, rows = studied.value
    if exact is None:
        return [Note("No fractions were found that satisfy the KKT conditions exactly.")]
    numbers = [*exact.alpha, *(exact.w or []), *exact.b_range, exact.b, exact.norm_squared]
    if max(max(abs(each.numerator), each.denominator) for each in numbers) >= 10**MAX_DIGITS:
        return [Note("The exact fractions are too long to be of use. Round the coordinates.")]
    alphas = [
        (f"α{row + 1}".translate(SUBSCRIPTS), _written(alpha))
        for row, alpha in zip(rows, exact.alpha, strict=True)
        if alpha
    ]
    w = [] if exact.w is None else [("w", f"({', '.join(map(_written, exact.w))})")]
    solution = [*w, ("b", _written(exact.b)), ("Margin r", _margin(exact))]
    return [
        Note("Exactly", "heading"),
        Facts([*solution, *alphas], stale=studied.stale),
        Note(_about(exact)),
    ]


def _about(exact: Exact) -> str:
    sentences = ["These satisfy the KKT conditions in exact arithmetic."]
    if not all(exact.alpha):
        sentences.append("Every other α is 0.")
    if not exact.alpha_unique:
        sentences.append("α is not unique: other values give the same w.")
    low, high = exact.b_range
    if low < high:
        sentences.append(f"Any b from {_written(low)} to {_written(high)} is optimal too.")
    return " ".join(sentences)


def _written(number: Fraction) -> str:
    return str(number).replace("-", "−")


def _margin(exact: Exact) -> str:
    if exact.norm_squared <= 0:
        return "none"
    factor, radicand = square_root(1 / exact.norm_squared)
    if radicand == 1:
        return _written(factor)
    above = f"{'' if factor.numerator == 1 else factor.numerator}√{radicand}"
    return above if factor.denominator == 1 else f"{above} / {factor.denominator}"


VIEW = Points()
