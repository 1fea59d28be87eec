"""Solver: pair ascent from alpha = 0, a step at a time, beside subgradient descent."""

import math
from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from svm_core.analysis.plane.lines import Line
from svm_core.analysis.solution import trace
from svm_core.analysis.solution.trace import Trace
from svm_core.arrays import Floats
from svm_core.model.steps import finish
from svm_core.render import charts, linear, needs, phrases, theme
from svm_core.render.blocks import Axis, Block, Chart, Facts, Note, Player, Toggle, figure
from svm_core.render.marks import Mark, mark, path, tags
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.scene.schema import Number, choice_of
from svm_core.scene.snapshot import Snapshot

CHARTS = ("pair", "progress")
MAX_NODES = 250  # of a curve
OF_THE_RUN = ("steps", "finished", "final_dual", "subgradient_steps", "subgradient_final_excess")
LIVE_STEPS = 40  # so few are replayed within a frame, and the canvas follows a drag


@dataclass(frozen=True, eq=False)
class Replay:
    ascent: Trace
    descent: Floats | None  # (w, b, objective) by step, where the primal has a hinge form in w


class Solver(MachineView):
    slug, title = "solver", "Solver"
    summary = "Replay the solver, step by step"
    needs = (needs.C_SVM, needs.EQUAL_WEIGHTS, needs.SLICE)
    option_types = {"step": Number, "descent": bool, "first": choice_of(CHARTS)}
    number_names = (
        "step", "steps", "finished", "alpha_i", "alpha_j", "clipped", "violation", "step_dual",
        "step_primal", "step_gap", "final_dual", "subgradient_objective", "subgradient_steps",
        "subgradient_final_excess",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        if snapshot.fit is None:
            return without_fit(snapshot)
        replay: Replay | None = studied.value
        if replay is None:
            return Drawing([Note("Recording the solver's steps.")])
        ascent, stale = replay.ascent, studied.stale
        step = int(options.number("step", 1, 0, ascent.steps))
        racing = options.flag("descent", True)
        toggle = [Toggle("descent", "Subgradient descent", racing)] * (replay.descent is not None)
        remark = _descent_remark(replay, linear.is_linear(snapshot) and snapshot.planar) * racing
        if not racing:
            replay = replace(replay, descent=None)
        facts = [
            ("Dual", figure(ascent.dual[step])),
            ("Primal", figure(ascent.primal[step]) if ascent.kernel.convex else "no bound"),
            ("KKT violation", figure(ascent.violation[step], 2)),
        ]
        pair = [_box_chart(ascent, step, stale), Note(_story(snapshot, ascent, step))]
        progress = [Facts(facts, stale), _progress_chart(replay, step, stale)]
        # Under a lesson's card only one chart fits, so the lesson says which.
        pair_first = options.choice("first", CHARTS) == "pair"
        blocks: list[Block] = [
            Player("step", "Step", step, ascent.steps),
            *(pair + progress if pair_first else progress + pair),
            *toggle,
            *phrases.remarks(
                remark,
                phrases.part_remark("The replay samples", trace.MAX_POINTS, len(snapshot.X)),
            ),
        ]
        numbers, caption = _numbers(replay, step), f"Replay: step {step:,} of {ascent.steps:,}"
        if stale:
            if step > LIVE_STEPS:
                waiting = "The current fit, while its steps are recorded"
                return Drawing(blocks, numbers=numbers, caption=waiting)
            replay = finish(_record(snapshot, step, step))
            replay = replay if racing else replace(replay, descent=None)
            ascent, step = replay.ascent, replay.ascent.steps
            # The whole run's numbers stand until it is recorded again, so that none flickers.
            numbers |= {k: v for k, v in _numbers(replay, step).items() if k not in OF_THE_RUN}
            caption = f"Replay: step {step:,}"
        whole = len(ascent.rows) == len(snapshot.X)
        if whole and ascent.finished and step == ascent.steps and ascent.kernel.convex:
            # The replay has arrived, so the certified fit speaks, and there is one verdict.
            return Drawing(blocks, _overlay(snapshot, replay, step), numbers, caption=caption)
        shown = ascent.over_all(ascent.fit_at(step), snapshot.X, snapshot.y)
        return Drawing(blocks, _overlay(snapshot, replay, step), numbers, shown, caption)

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        settings = snapshot.scene.settings
        return (settings.make_kernel(), settings.price) if snapshot.fit else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Replay | None]:
        replay = yield from _record(snapshot, trace.MAX_STEPS, trace.DESCENT_STEPS)
        yield replay


def _record(snapshot: Snapshot, limit: int, descent_steps: int) -> Generator[None, None, Replay]:
    assert snapshot.fit is not None
    kernel, C, descent = snapshot.fit.kernel, snapshot.scene.settings.price, None
    ascent = yield from trace.record(snapshot.X, snapshot.y, kernel, C, limit)
    if linear.is_linear(snapshot) and snapshot.planar and math.isfinite(C):
        descent = yield from trace.descend(ascent.X, ascent.y, C, max(ascent.steps, descent_steps))
    return Replay(ascent, descent)


def _box_chart(ascent: Trace, step: int, stale: bool) -> Chart:
    before, wanted, after = ascent.before[step], ascent.wanted[step], ascent.after[step]
    # In a large box the step would be a speck, so show only the corner that it lies in.
    largest = float(max(before.max(), after.max())) or 1.0
    side = min(ascent.C, 10.0 ** math.ceil(math.log10(1.5 * largest)))
    wall = min(ascent.C, 1.2 * side)
    marks = [
        mark(
            "Patch", x=[0, wall, wall, 0], y=[0, 0, wall, wall],
            fill_color=theme.FAINT, fill_alpha=0.3, line_color=theme.MUTED,
        )
    ]  # fmt: skip
    if step:
        lost = wanted - after
        beyond = after + lost / max(1.0, np.abs(lost).max() / (0.2 * side))
        marks += [
            path(
                "Line", ascent.segment(step, wall), label="Feasible",
                line_color=theme.MUTED, line_alpha=0.4, line_width=8,
            ),
            path(
                "Line", np.array([after, beyond]), label="Clipped off",
                line_color=theme.ALARM, line_dash=(2, 4), line_width=2,
            ),
            path("Line", np.array([before, after]), line_color=theme.BLUE, line_width=3),
            path(
                "Scatter", before[None], label="From", size=9,
                fill_color="white", line_color=theme.BLUE, line_width=2,
            ),
            path(
                "Scatter", after[None], label="To", size=10, fill_color=theme.BLUE, line_color=None
            ),
        ]  # fmt: skip
    title = "The pair in its box [0, C]²" if side == ascent.C else "The pair in a corner of its box"
    across, up = (Axis(name, -0.2 * side, 1.2 * side) for name in ("αᵢ", "αⱼ"))
    return Chart(title, across, up, marks, height=190, stale=stale)


def _progress_chart(replay: Replay, step: int, stale: bool) -> Chart:
    ascent = replay.ascent
    # Most of the movement comes early, hence the logarithmic axes; step 0 has no place on them.
    nodes = np.unique(np.geomspace(1, max(ascent.steps, 1), MAX_NODES).round().astype(int))
    nodes = np.union1d(nodes[nodes <= ascent.steps], [step] if step else nodes[:0])
    curves = [("Dual", theme.BLUE, ascent.dual)]
    if ascent.kernel.convex:
        curves.append(("Primal", theme.INK, ascent.primal))
    if replay.descent is not None:
        curves.append(("Subgradient", theme.AMBER, replay.descent[:, -1]))
    marks, drawn = [], []
    for label, color, values in curves:
        places = np.column_stack([nodes, values[nodes]])
        places = places[(places[:, 1] > 0) & (places[:, 1] < 1e300)]
        drawn += places[:, 1].tolist()
        past, now = places[places[:, 0] <= step], places[places[:, 0] == step]
        marks += [
            path("Line", places, line_color=color, line_alpha=0.2),
            path("Line", past, label=label, line_color=color, line_width=2),
            path("Scatter", now, size=7, fill_color=color, line_color=None),
        ]
    low, high = min(drawn, default=1.0), max(drawn, default=1.0)
    return Chart(
        "The optimum lies between primal and dual" if ascent.kernel.convex else "The dual rises",
        Axis("step", 0.9, 1.1 * charts.round_up(max(ascent.steps, 2)), log=True),
        Axis("objective", charts.round_up(low) / 3, 1.2 * charts.round_up(high), log=True),
        marks,
        height=180,
        stale=stale,
    )


def _story(snapshot: Snapshot, ascent: Trace, step: int) -> str:
    if step == 0:
        return "Every α starts at 0. Since Σ α y must stay 0, they move two at a time."
    i, j = snapshot.rows.take(ascent.rows[ascent.pairs[step]], mode="clip") + 1
    how = "until the box clipped the step" if ascent.clipped(step) else "to where the dual peaks"
    story = f"The α of points i = {i:,} and j = {j:,} moved along their feasible line, {how}."
    if step < ascent.steps:
        return story
    if not ascent.finished:
        return f"{story} The recording ends here, before plain pair ascent has converged."
    ending = "the optimum" if ascent.kernel.convex else "stationary, but maybe not the optimum"
    if len(ascent.rows) < len(snapshot.X):
        ending += " of the sample"
    return f"{story} No pair can gain any more: this is {ending}."


def _excess(replay: Replay) -> float:
    """The share by which the descent's last objective exceeds the dual's."""
    assert replay.descent is not None
    return max(0.0, float(replay.descent[-1, -1] / replay.ascent.dual[-1] - 1))


def _descent_remark(replay: Replay, linear: bool) -> str:
    if replay.descent is None:
        wanted = "a finite C" if linear else "the linear kernel on two features"
        return f"Subgradient descent on the primal runs beside it only with {wanted}."
    remark = "Subgradient descent works on w and b directly; its best so far is shown."
    if not replay.ascent.finished:
        return remark
    steps, excess = len(replay.descent) - 1, figure(100 * _excess(replay), 2)
    return f"{remark} After {steps:,} steps it is {excess}% above the optimum."


def _overlay(snapshot: Snapshot, replay: Replay, step: int) -> list[Mark]:
    rows = replay.ascent.rows[replay.ascent.pairs[step]][: 2 if step else 0]
    pair = snapshot.spots[rows]
    marks = [
        path(
            "Scatter", pair, label="The pair", points=rows, size=38,
            fill_color=theme.BLUE, fill_alpha=0.3, line_color=theme.BLUE, line_width=2.5,
        ),
        tags(pair, ["i", "j"][: len(rows)], theme.BLUE, x_offset=17, y_offset=-15),
    ]  # fmt: skip
    if replay.descent is not None:
        weights, intercept = replay.descent[step, :2], float(replay.descent[step, 2])
        lines = [Line(weights, intercept)] if weights.any() else []
        style = {"line_color": theme.AMBER, "line_width": 2.5}
        marks.append(linear.rules(lines, snapshot.box, label="Subgradient descent", **style))
    return marks


def _numbers(replay: Replay, step: int) -> dict[str, float]:
    ascent = replay.ascent
    numbers = {
        "step": step,
        "steps": ascent.steps,
        "finished": float(ascent.finished),
        "step_dual": float(ascent.dual[step]),
        "final_dual": float(ascent.dual[-1]),
        "violation": float(ascent.violation[step]),
    }
    if ascent.kernel.convex and math.isfinite(primal := float(ascent.primal[step])):
        numbers |= {"step_primal": primal, "step_gap": abs(1 - numbers["step_dual"] / primal)}
    numbers["alpha_i"], numbers["alpha_j"] = ascent.after[step].tolist() if step else (0.0, 0.0)
    numbers["clipped"] = float(step and ascent.clipped(step))
    if replay.descent is not None:
        numbers["subgradient_objective"] = float(replay.descent[step, -1])
        numbers["subgradient_steps"] = len(replay.descent) - 1
        if ascent.finished:
            numbers["subgradient_final_excess"] = _excess(replay)
    return numbers


VIEW = Solver()
