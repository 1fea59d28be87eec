"""Dual: the multipliers, the three KKT cases, and the certificate."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.analysis.solution.losses import ON_MARGIN, Objective
from svm_core.arrays import Ints
from svm_core.errors import InputError
from svm_core.model.fit import BOUND, FREE, IDLE, STATUS_NAMES, Fit
from svm_core.model.formulations import Ability
from svm_core.render import charts, needs, phrases, theme
from svm_core.render.blocks import Axis, Buttons, Chart, Facts, Note, Table, figure
from svm_core.render.marks import Mark, mark, tags
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.tables.text import counted

MAX_DOTS, MAX_ROWS = 200, 10  # of each case, so that a rare case is never thinned away
EDGE = 0.2  # of the canvas's width
MAX_TAGS, TAG_PIXELS = 12, (78, 16)
HEADROOM = 20  # a C more than this many times the largest α is left off the chart


class Dual(MachineView):
    slug, title = "dual", "Dual"
    summary = "The multipliers α and the KKT conditions"
    needs = (needs.CLASSES,)
    number_names = (
        "largest_alpha", "sum_alpha_y", "bound_on_margin", "error_term", "support_vectors", "idle",
        "free", "bound",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        fit = snapshot.fit
        if fit is None:
            return without_fit(snapshot)
        cases = {case: np.flatnonzero(fit.status == case) for case in (FREE, BOUND, IDLE)}
        dotted, listed = (
            np.concatenate([charts.thinned(rows, limit) for rows in cases.values()])
            for limit in (MAX_DOTS, MAX_ROWS)
        )
        objective, idle = Objective.of(fit), len(_idle_everywhere(snapshot))
        numbers = {
            "dual": fit.dual,
            "sum_alpha_y": float(fit.alpha @ fit.y),
            "sum_alpha": float(fit.alpha.sum()),
            "error_term": objective.error,
            "largest_alpha": float(fit.alpha.max()),
            "support_vectors": len(fit.support),
            "bound_on_margin": int((np.abs(fit.margins[cases[BOUND]] - 1) <= ON_MARGIN).sum()),
            **{STATUS_NAMES[case]: len(rows) for case, rows in cases.items()},
        }
        if fit.kernel.convex:  # otherwise w has no length, and there is no primal and no gap
            norm_squared = 2 * objective.regulariser
            numbers.update(primal=fit.primal, gap=fit.gap, norm_squared=norm_squared)
        chart, chart_remark = _staircase(snapshot, fit, dotted)
        identity = "No point has slack, so ‖w‖² = Σα."
        if objective.error:
            price = f"{phrases.error_term(fit)} = {figure(objective.error)}"
            identity = f"Σα exceeds ‖w‖² by the price of the slack, {price}."
        delete = f"Delete the {counted(idle, 'point')} with α = 0"
        blocks = [
            chart,
            _figures(numbers),
            Buttons([("delete_idle", delete)] if idle else []),
            Note(_after_deleting(snapshot, fit, cases)),
            phrases.at_optimum(fit, f"Primal meets dual, which proves the optimum. {identity}"),
            _table(snapshot, fit, listed, objective),
            *phrases.remarks(
                phrases.part_remark("The table lists", len(listed), len(fit.y)),
                phrases.part_remark("The chart shows", len(dotted), len(fit.y)),
                chart_remark,
            ),
        ]
        tagged = fit.support if len(fit.support) <= MAX_TAGS else fit.support[:0]
        tagged = charts.uncrowded(snapshot, tagged[np.argsort(-fit.alpha[tagged])], *TAG_PIXELS)
        return Drawing(blocks, _alpha_tags(snapshot, fit, tagged), numbers)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action != "delete_idle":
            return super().act(snapshot, options, action, value)
        fit = snapshot.fit
        if fit is None or not fit.converged:
            raise InputError("The support vectors are not known until the solver has finished.")
        idle, data = _idle_everywhere(snapshot), snapshot.scene.data
        if not len(idle):
            raise InputError("Every point is a support vector, so there is none to delete.")
        return replace(snapshot.scene, data=data.take(np.delete(np.arange(len(data)), idle)))


def _idle_everywhere(snapshot: Snapshot) -> Ints:
    """The scene's rows that no classifier needs."""
    assert snapshot.predictor is not None
    return snapshot.training.train.indices[np.flatnonzero(snapshot.predictor.status == IDLE)]


def _figures(numbers: dict[str, float]) -> Facts:
    tiles = [
        ("Primal", "primal", 4),
        ("Dual", "dual", 4),
        ("Relative gap", "gap", 1),
        ("‖w‖²", "norm_squared", 4),
        ("Σα", "sum_alpha", 4),
        ("Σαy", "sum_alpha_y", 1),
    ]
    return Facts(
        [(title, figure(numbers[key], digits)) for title, key, digits in tiles if key in numbers]
    )


def _alpha_tags(snapshot: Snapshot, fit: Fit, rows: Ints) -> list[Mark]:
    """Near the right edge they stand to the left of their points, or they would be cut off."""
    left, right = snapshot.canvas_box[:2]
    at_edge = snapshot.spots[rows, 0] > right - EDGE * (right - left)

    def beside(some: Ints, offset: int, align: str) -> Mark:
        texts = [f"α = {figure(alpha, 3)}" for alpha in fit.alpha[some]]
        return tags(snapshot.spots[some], texts, x_offset=offset, y_offset=-14, text_align=align)

    sides = (rows[~at_edge], 14, "left"), (rows[at_edge], -14, "right")
    return [beside(*side) for side in sides if len(side[0])]


def _staircase(snapshot: Snapshot, fit: Fit, rows: Ints) -> tuple[Chart, str]:
    """The KKT conditions allow each point only these three stretches."""
    # A point's cap is C times its weight, so by weight all share one staircase.
    weighted = bool((fit.sample_weight != 1).any())
    heights = fit.alpha / np.where(fit.sample_weight > 0, fit.sample_weight, 1.0)
    largest = float(heights.max())
    in_reach = HEADROOM * largest >= fit.C
    top = charts.round_up(fit.C if in_reach else largest)
    step = fit.C if in_reach else 2 * top
    counts = np.bincount(fit.status, minlength=3)
    cap = "α at its cap" if fit.weighted else "α = C"
    stretches = [
        (f"{cap} (bound)", [charts.MARGIN_AXIS.low, 1.0], [step, step], theme.AMBER),
        ("On the margin (free)", [1.0, 1.0], [step, 0.0], theme.INK),
        ("Not a support vector (idle)", [1.0, charts.MARGIN_AXIS.high], [0.0, 0.0], theme.BLUE),
    ]
    t, remark = charts.on_margin_axis(fit.margins[rows])
    marks = [
        *(
            mark("Line", x=x, y=y, label=label, line_color=color, line_width=3, line_alpha=0.6)
            for label, x, y, color in stretches
        ),
        *charts.class_dots(snapshot, rows, np.column_stack([t, heights[rows]])),
    ]
    if math.isinf(fit.C):
        remark += " A hard margin puts no bound on α, so the staircase has no top step."
    elif not in_reach:
        remark += f" The top step, at C = {figure(fit.C)}, is far above the chart."
    title = f"KKT staircase: {counts[BOUND]:,} bound, {counts[FREE]:,} free, {counts[IDLE]:,} idle"
    axis = Axis("α / weight" if weighted else "α", -0.08 * top, 1.08 * top)
    return Chart(title, charts.MARGIN_AXIS, axis, marks, 180), remark.strip()


def _after_deleting(snapshot: Snapshot, fit: Fit, cases: dict[int, Ints]) -> str:
    """Deleting idle points moves nothing, except where they have a say by another route."""
    if not fit.converged:
        return "The support vectors are not settled yet."
    if not len(cases[IDLE]):
        return "Every point is a support vector."
    if snapshot.scene.settings.scaler:
        return "They count in the scaling, so turn that off first, or the boundary will shift."
    if fit.formulation.can(Ability.NU_BOUNDS):
        return "ν is a share of all the points, so without them the boundary will move."
    if snapshot.scene.settings.balanced:
        return "They count in balancing the classes, so the boundary may shift."
    if not fit.kernel.convex:
        return "They add nothing to f, but with this kernel the solver may then settle elsewhere."
    if not len(cases[FREE]):
        return "w will stay. No free point pins b, though, so b may shift."
    return "They add nothing to f, so nothing will move."


def _table(snapshot: Snapshot, fit: Fit, rows: Ints, objective: Objective) -> Table:
    columns = zip(
        phrases.point_numbers(snapshot, rows),
        map(phrases.sign, fit.y[rows].tolist()),
        *(
            [figure(value, 3) for value in column[rows].tolist()]
            for column in (fit.alpha, fit.margins, objective.slack)
        ),
        [STATUS_NAMES[case] for case in fit.status[rows]],
        strict=True,
    )
    return Table(("Point", "y", "α", "y f(x)", "Slack", "Case"), list(columns), rows)


VIEW = Dual()
