"""Worksheet: the solution is hidden, and the student's own is checked."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from svm_core.analysis.plane import contours
from svm_core.analysis.plane.field import grid_axes, sample
from svm_core.errors import InputError
from svm_core.model.kernels import RBF, Polynomial
from svm_core.render import captions, hand_problem, phrases, theme
from svm_core.render.blocks import Block, Buttons, Note, Select, figure
from svm_core.render.marks import Mark, path, tags
from svm_core.render.needs import Need
from svm_core.render.view import Drawing, Options, Studied, View
from svm_core.render.working import Working, working_steps
from svm_core.scene import worksheet
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot, snapshots
from svm_core.views.worksheet.answers import OPTION_TYPES, Sheet
from svm_core.views.worksheet.verdicts import Verdict, verdict

NODES = 97  # a side, of the grid on which the student's boundary is traced
NO_SECRET = (
    "This is for practice. The link holds no secret: anyone who has it can see the solution. "
    "It also holds whatever has been typed here."
)


@dataclass(frozen=True, eq=False)
class AnswerForm(Block):
    """sidebar/answer-form.js keeps what is typed in the view's options."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]  # each training point, in words
    points: Sequence[int]  # their rows in the scene
    with_alpha: bool
    fields: Sequence[tuple[str, str]]  # option, label
    tone: str
    verdict: Sequence[str]
    faulty: Sequence[int]  # rows of the scene
    revealed: bool  # the solution stands below


def _begun_or(need: Need, snapshot: Snapshot) -> bool:
    return snapshot.scene.is_worksheet or need.met(snapshot)


class Worksheet(View):
    slug, title = "worksheet", "Worksheet"
    summary = "Solve by hand, and have it checked"
    option_types = OPTION_TYPES
    safe_when_hidden = True
    # A worksheet that has begun keeps its buttons, whatever becomes of its points.
    needs = tuple(Need(partial(_begun_or, need), need.wanted) for need in hand_problem.NEEDS)

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        scene = snapshot.scene
        if not scene.is_worksheet:
            invitation = "Solve this scene by hand, with the solution hidden, and have it checked."
            return Drawing([Note(invitation), Buttons([("start", "Start")])])
        peek = ("show", "Show the solution") if scene.hides_solution else ("hide", "Hide it again")
        # Without the Views menu there would be no way back.
        can_return = "views" in str(scene.options.get("page.controls", "views")).split(",")
        buttons = Buttons([peek, ("start", "Start again"), *[("leave", "Leave")] * can_return])
        if lacks := hand_problem.why_not_by_hand(snapshot):
            return Drawing([Note(f"A worksheet needs {lacks}.", "warning"), buttons])

        sheet, said = Sheet(snapshot, options), Verdict()
        solved: _Solved | None = studied.value
        if options.flag("checked"):
            ready = solved is not None and not studied.stale
            said = solved.verdict(sheet) if solved and ready else Verdict("", ["Checking…"])
        working = None if scene.hides_solution or not solved else solved.working
        ways = [("w", "w and b"), ("alpha", "α")]
        blocks = [
            Note(_task(sheet)),
            *([Select("given", "Answer with", sheet.given, ways)] if sheet.space else []),
            _form(sheet, said, revealed=working is not None),
            buttons,
            *(working.blocks(studied.stale) if working else []),
            Note(NO_SECRET),
        ]
        return Drawing(blocks, _overlay(sheet, said))

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        scene = snapshot.scene
        asked = scene.is_worksheet and (options.flag("checked") or not scene.hides_solution)
        wanted = asked and not hand_problem.why_not_by_hand(snapshot)
        return (snapshot.training.spec, scene.hides_solution) if wanted else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator["_Solved | None"]:
        for fitted in snapshots(options.changed(shown=True)):
            yield None if fitted.state == "solving" else _Solved(fitted)
        if snapshot.state == "solved":
            for working in working_steps(snapshot):
                yield _Solved(fitted, working) if working else None

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        scene = snapshot.scene
        if action == "start":
            return worksheet.restarted(scene) if scene.is_worksheet else worksheet.blank(scene)
        if action == "leave":
            return worksheet.left(scene)
        if action in ("show", "hide"):
            return options.changed(shown=action == "show")
        return super().act(snapshot, options, action, value)


@dataclass(frozen=True, eq=False)
class _Solved:
    snapshot: Snapshot
    working: Working | None = None

    def verdict(self, sheet: Sheet) -> Verdict:
        fit = self.snapshot.result
        return verdict(sheet, fit) if fit else Verdict("", [self.snapshot.training.refusal])


def _task(sheet: Sheet) -> str:
    snapshot, kernel = sheet.snapshot, sheet.snapshot.training.spec.kernel
    model = captions.model_name(snapshot.scene.settings)
    if isinstance(kernel, Polynomial | RBF):  # whose name alone does not say what d or σ is
        model = model.replace(" kernel", f" kernel {kernel.formula}", 1)
    return (
        f"{model}. {hand_problem.sides_remark(snapshot)} "
        "Mark the support vectors, here or on the canvas. Type fractions, such as 1/4, or decimals."
    )


def _form(sheet: Sheet, said: Verdict, revealed: bool) -> AnswerForm:
    snapshot, scene = sheet.snapshot, sheet.snapshot.scene
    train, spec = snapshot.training.train, snapshot.training.spec
    columns = {
        "Point": [str(row + 1) for row in sheet.rows],
        "x": [f"({', '.join(figure(value, 10) for value in row)})" for row in snapshot.X.tolist()],
        "y": [phrases.sign(y) for y in sheet.y],
    }
    weights = spec.row_weights(np.asarray(train.target, dtype=np.int64), train.weights)
    if weights is not None:
        caps = [weight and weight * scene.settings.price for weight in weights.tolist()]
        columns["α ≤"] = [figure(cap) for cap in caps]
    b = ("b", "b" if sheet.given == "w" else "b, if you have it")
    return AnswerForm(
        header=list(columns),
        rows=list(zip(*columns.values(), strict=True)),
        points=sheet.rows,
        with_alpha=sheet.given == "alpha",
        fields=[*sheet.w_fields, b] if sheet.given == "w" else [b],
        tone=said.tone,
        verdict=said.lines,
        faulty=said.rows,
        revealed=revealed,
    )


def _overlay(sheet: Sheet, said: Verdict) -> list[Mark]:
    """The points' numbers, and the answer so far."""
    snapshot = sheet.snapshot
    places = snapshot.places[sheet.rows]
    hollow: dict[str, Any] = {"fill_color": None, "line_width": 2.5}
    first_here = np.unique(places, axis=0, return_index=True)[1]
    numbers = [
        ", ".join(str(sheet.rows[n] + 1) for n in np.flatnonzero((places == place).all(axis=1)))
        for place in places[first_here]
    ]
    marks = _own_boundary(sheet)
    if sheet.marked.any():
        look = {"marker": "square", "size": 27, "line_color": theme.BLUE, **hollow}
        marks.append(path("Scatter", places[sheet.marked], label="Marked by you", **look))
    if said.rows:
        look = {"size": 44, "line_color": theme.ALARM, "line_dash": (5, 3), **hollow}
        marks.append(path("Scatter", snapshot.places[list(said.rows)], label="Fails here", **look))
    # As close as its square allows, since on a phone the next point is a number's width away.
    offsets = np.where(sheet.marked[first_here], -16.0, -6.0)
    beside: dict[str, Any] = {"x_offset": offsets, "y_offset": -2, "text_align": "right"}
    return [*marks, tags(places[first_here], numbers, background_fill_color=None, **beside)]


def _own_boundary(sheet: Sheet) -> list[Mark]:
    """Where the typed w and b put f = 0 and f = ±1."""
    snapshot, box = sheet.snapshot, sheet.snapshot.canvas_box
    if not (sheet.given == "w" and sheet.space and snapshot.planar):
        return []
    try:
        answer, space = sheet.answer(), sheet.space
        w, b = np.array([each.value for each in answer.w]), answer.b.value if answer.b else 0.0
        f = sample(lambda places: w @ space.feature_map(places) + b, *grid_axes(box, NODES))
    except InputError:
        return []
    if not np.isfinite(f).all():
        return []
    below, boundary, above = (
        contours.placed(contours.without_edges(contours.simplified(cells / (NODES - 1))), box)
        for cells in contours.trace(f, [-1.0, 0.0, 1.0])
    )
    return [
        path("Line", boundary, label="Your boundary", line_width=2.5, line_color=theme.BLUE),
        path("Line", contours.joined([below, above]), line_dash="dashed", line_color=theme.BLUE),
    ]


VIEW = Worksheet()
