"""Loss: what each point pays, how the objective splits, and what C trades."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.analysis.solution import losses
from svm_core.analysis.solution.losses import Objective
from svm_core.analysis.solution.price_path import PRICES, PricePath, price_path
from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Fit
from svm_core.render import charts, linear, needs, phrases, theme
from svm_core.render.blocks import Axis, Block, Chart, Facts, Select, figure
from svm_core.render.marks import Mark, mark, path, segments
from svm_core.render.view import Drawing, Options, Studied, without_fit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Place, checked, choice_of
from svm_core.scene.snapshot import Snapshot
from svm_core.tables.text import counted

MODES = {"points": "Each point's loss", "path": "Along C"}
MAX_DOTS, MAX_SLACKS = 500, 200
LOSS_AXIS = Axis("loss", -0.25, 4.25)
PRICE_AXIS = Axis("C", PRICES[0] / 1.5, PRICES[-1] * 1.5, log=True)
# With a node just left of 0, so that the zero-one loss falls straight down.
NODES = np.sort(np.append(np.arange(-28, 37) / 8, -1e-9))


def _curve(loss: Callable[[Floats], Floats], label: str, color: str, **style: Any) -> Mark:
    return mark("Line", x=NODES, y=loss(NODES), label=label, line_color=color, **style)


CURVES = [
    _curve(losses.hinge, "Hinge", theme.BLUE, line_width=3),
    _curve(losses.zero_one, "Zero-one", theme.INK),
    _curve(losses.squared, "Squared", theme.VIOLET, line_width=1.5, line_dash="dashed"),
    _curve(losses.logistic, "Logistic", theme.AMBER, line_width=2, line_dash="dotted"),
]


class Loss(linear.PlaneView):
    slug, title = "loss", "Loss"
    summary = "What each point pays: slack and hinge"
    needs = (needs.C_SVM,)
    option_types = {"mode": choice_of(MODES)}
    number_names = (
        "regulariser", "error_term", "objective", "total_slack", "largest_slack", "with_slack",
        "support_vectors",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        fit = snapshot.fit
        if fit is None:
            return without_fit(snapshot)
        mode, objective = options.choice("mode", list(MODES)), Objective.of(fit)
        paying = np.flatnonzero(objective.slack)
        drawn = charts.thinned(paying, MAX_SLACKS)
        plots, remark = _along_c(fit, studied) if mode == "path" else _on_the_hinge(snapshot, fit)
        split = [
            ("Regulariser ½‖w‖²", figure(objective.regulariser)),
            (f"+ Error {phrases.error_term(fit)}", figure(objective.error)),
            ("= Objective", figure(objective.total)),
        ]
        if not fit.kernel.convex:  # w has no length, so there is no regulariser to add
            split = [(f"Error {phrases.error_term(fit)}", figure(objective.error))]
        blocks = [
            Select("mode", "Show", mode, list(MODES.items())),
            *plots,
            Facts(split),
            phrases.at_optimum(fit, _who_pays(fit, len(paying), objective)),
        ]
        if not linear.is_linear(snapshot):
            blocks += linear.linear_only(
                "Slack is a length on the canvas only for the linear kernel. "
                "Here a larger halo means more slack."
            )
        blocks += phrases.remarks(
            remark, phrases.part_remark("Slack is drawn for", len(drawn), len(paying))
        )
        numbers = {
            "error_term": objective.error,
            "total_slack": float(objective.slack.sum()),
            "largest_slack": float(objective.slack.max()),
            "with_slack": len(paying),
            "errors": fit.errors,
            "support_vectors": len(fit.support),
        }
        if fit.kernel.convex:
            numbers.update(regulariser=objective.regulariser, objective=objective.total)
            numbers["margin"] = losses.margin_of(fit)
        return Drawing(blocks, [_slack(snapshot, drawn, objective.slack[drawn])], numbers)

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        wanted = snapshot.fit and options.choice("mode", list(MODES)) == "path"
        spec = snapshot.training.spec
        return (spec.kernel, spec.class_weight) if wanted else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[PricePath | None]:
        fit = snapshot.fit
        assert fit is not None
        return price_path(fit.X, fit.y, fit.kernel, fit.sample_weight)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action != "set_c":
            return super().act(snapshot, options, action, value)
        clicked = checked(Place, value)[0]
        C = float(f"{np.clip(clicked, PRICES[0], PRICES[-1]):.2g}")
        return replace(snapshot.scene, settings=replace(snapshot.scene.settings, C=C, hard=False))


def _who_pays(fit: Fit, paying: int, objective: Objective) -> str:
    if math.isinf(fit.C):
        return "A hard margin allows no slack: every point has y f(x) ≥ 1."
    if not paying or not objective.total:
        return "Every point has y f(x) ≥ 1, where the hinge is exactly 0, so none pays."
    return (
        f"A point's hinge loss is its slack ξ. It is paid by {counted(paying, 'point')} "
        f"with y f(x) < 1, and makes {objective.error / objective.total:.0%} of the objective. "
        "The rest pay nothing."
    )


def _slack(snapshot: Snapshot, rows: Ints, slack: Floats) -> Mark:
    """From each point to its own class's margin line, which is ξ/‖w‖ away; else as a halo."""
    X, line = snapshot.spots[rows], linear.boundary(snapshot)
    if line is None:
        halo = {"fill_color": theme.BLUE, "fill_alpha": 0.25, "line_color": None}
        return path("Scatter", X, label="Slack ξ", size=20 + 16 * np.sqrt(slack.clip(0, 4)), **halo)
    feet = line.feet(X, snapshot.y[rows])
    return segments(X, feet, label="Slack ξ/‖w‖", line_color=theme.BLUE, line_width=2)


def _on_the_hinge(snapshot: Snapshot, fit: Fit) -> tuple[list[Block], str]:
    rows = charts.thinned(np.arange(len(fit.y)), MAX_DOTS)
    t, edge_remark = charts.on_margin_axis(fit.margins[rows])
    dots = charts.class_dots(snapshot, rows, np.column_stack([t, losses.hinge(t)]))
    chart = Chart("What each point pays", charts.MARGIN_AXIS, LOSS_AXIS, [*CURVES, *dots], 210)
    sample_remark = phrases.part_remark("The chart shows", len(rows), len(fit.y))
    return [chart], f"{sample_remark} {edge_remark}".strip()


def _along_c(fit: Fit, studied: Studied) -> tuple[list[Block], str]:
    found: PricePath = studied.value or PricePath(np.empty(0), np.empty(0), np.empty(0), False)
    margin, finite = losses.margin_of(fit), found.margin[np.isfinite(found.margin)]
    decades = np.log10(finite if len(finite) else [1.0])
    low, high = math.floor(decades.min() - 0.1), math.ceil(decades.max() + 0.1)

    def chart(title: str, axis: Axis, values: Floats, now: float) -> Chart:
        known = np.isfinite(values)
        here = np.array([[min(fit.C, PRICES[-1]), now]])[: int(math.isfinite(now))]
        marks = [
            mark("Line", x=found.C[known], y=values[known], line_color=theme.BLUE, line_width=2),
            path("Scatter", here, size=10, fill_color=theme.AMBER, line_color="white"),
        ]
        return Chart(title, PRICE_AXIS, axis, marks, 145, action="set_c", stale=studied.stale)

    count = len(fit.support)
    blocks: list[Block] = [
        chart(
            f"Margin r = {figure(margin)}",
            Axis("r", 10.0**low, 10.0**high, log=True),
            found.margin,
            margin,
        ),
        chart(
            f"Support vectors: {count:,}",
            Axis("count", 0, 1.1 * len(fit.y)),
            found.support,
            count,
        ),
    ]
    remark = "The dot is your C. Click a chart to move it."
    if not found.finished:
        remark = f"Solving along C: {len(found.C)} of {len(PRICES)} done."
    elif len(found.C) < len(PRICES):
        remark += (
            f" The curves end where the solver gave up, at C = {figure(PRICES[len(found.C)], 2)}."
        )
    if len(finite) < len(found.C):
        remark += " The margin is left out where w has no length."
    return blocks if fit.kernel.convex else blocks[1:], remark


VIEW = Loss()
