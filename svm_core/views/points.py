"""Points: every row as a table to edit, and a small scene's exact solution."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.errors import InputError
from svm_core.render import hand_problem
from svm_core.render.blocks import Block, Note
from svm_core.render.view import Drawing, Options, Studied, View
from svm_core.render.working import Working, working_steps
from svm_core.scene import worksheet
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot

# The first three say whether it is a support vector.
CASES = ("no", "on the margin", "α = C", "test", "left out", "skipped", "–")
TEST, LEFT_OUT, SKIPPED, UNKNOWN = range(3, len(CASES))
LIVE_ROWS = 200  # up to this many, the figures follow a drag


@dataclass(frozen=True, eq=False)
class PointTable(Block):
    """sidebar/point-table.js takes the rows themselves from the scene that the browser holds."""

    task: str
    positive: int  # the class whose y is +1
    tube: float  # ε, under regression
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
    summary = "The exact solution, its working, and a table to edit"
    safe_when_hidden = True

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        fit, lacks = snapshot.fit, hand_problem.why_not_by_hand(snapshot)
        blocks: list[Block] = [_table(snapshot)]
        if fit and snapshot.training.spec.task.has_classes:
            blocks.append(Note(_key(snapshot)))
        if snapshot.result and not snapshot.result.converged:
            blocks.append(Note(snapshot.result.message, "warning"))
        if not lacks:
            if snapshot.state == "solved" and studied.value:
                blocks += studied.value.blocks(studied.stale)
            blocks.append(LinkButton("worksheet", "Make a worksheet"))
        elif not snapshot.scene.hides_solution:
            blocks.append(Note(f"The exact solution and worksheets need {lacks}."))
        return Drawing(blocks)

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        wanted = snapshot.state == "solved" and not hand_problem.why_not_by_hand(snapshot)
        return snapshot.training.spec if wanted else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Working | None]:
        return working_steps(snapshot)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action != "worksheet":
            return super().act(snapshot, options, action, value)
        if lacks := hand_problem.why_not_by_hand(snapshot):
            raise InputError(f"A worksheet needs {lacks}.")
        return worksheet.blank(worksheet.left(snapshot.scene))


def _table(snapshot: Snapshot) -> PointTable:
    count, fit, machine = len(snapshot.scene.data), snapshot.fit, snapshot.machine
    cases = np.where(snapshot.skipped, SKIPPED, UNKNOWN).astype(np.uint8)
    cases[tested := snapshot.training.test.indices] = TEST
    values = None
    if fit:
        cases[snapshot.rows] = np.where(fit.sample_weight > 0, fit.status, LEFT_OUT)
    # With several classifiers, the frame's figures are not all of the chosen one.
    if count <= LIVE_ROWS or not fit or _has_several(snapshot):
        alpha, f = np.full((2, count if fit else 0), np.nan, dtype=np.float32)
        if fit and snapshot.values is not None:
            own = np.concatenate([snapshot.rows, tested])
            alpha[snapshot.rows], f[own] = fit.alpha, snapshot.values[own]
        values = {"alpha": alpha, "f": f}
    spec, positive = snapshot.training.spec, machine.positive if machine else 1
    tube = spec.formulation.tube(fit) if fit else 0.0
    names = [*CASES[:2], "α at its cap", *CASES[3:]] if fit and fit.weighted else CASES
    return PointTable(spec.task.name, positive, tube, names, cases, values)


def _has_several(snapshot: Snapshot) -> bool:
    return snapshot.predictor is not None and len(snapshot.predictor.machines) > 1


def _key(snapshot: Snapshot) -> str:
    whose = "These figures are of one classifier: " if _has_several(snapshot) else ""
    return whose + hand_problem.sides_remark(snapshot)


VIEW = Points()
