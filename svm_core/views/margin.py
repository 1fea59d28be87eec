"""Margin: your line against the optimum, what w and its scale mean, and the other separators."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from svm_core.analysis.plane.field import Box
from svm_core.analysis.plane.lines import Line
from svm_core.analysis.solution.hulls import closest_points
from svm_core.analysis.solution.losses import Objective
from svm_core.analysis.solution.separators import Trial, separators
from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.kernels import Mapped, check_map
from svm_core.render import charts, linear, phrases, theme
from svm_core.render.blocks import (
    Axis,
    Block,
    Buttons,
    Chart,
    Facts,
    Field,
    Note,
    Select,
    Slider,
    Table,
    figure,
)
from svm_core.render.marks import Mark, path, segments, tags
from svm_core.render.view import Drawing, Options, Studied, without_fit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Number, Place, choice_of
from svm_core.scene.snapshot import Snapshot
from svm_core.tables.text import counted

MODES = {"line": "Your line", "normal": "w and its scale", "cloud": "Other lines"}
HANDLES = {"start": (0.43, 0.92), "end": (0.53, 0.13)}
CLOUD, MAX_SQUARES, MAX_PERPENDICULARS, MAX_ROWS = 40, 200, 60, 12
# The first three fix a line, and the others show whether a typed formula is one.
PROBES = np.array([[0, 0], [1, 0], [0, 1], [-2.3, 0.7], [3.1, -1.9]])
LINE_WANTED = "Type a straight line in x1 and x2, such as x2 = 2x1 - 1."
NO_LINE = "Here w is 0, or as good as 0: the SVM gives every point the same f, and has no line."


class Margin(linear.PlaneView):
    slug, title = "margin", "Margin"
    summary = "Draw your own line against the SVM's"
    handles = HANDLES
    option_types = {"mode": choice_of(MODES), "scale": Number, "start": Place, "end": Place}
    number_names = (
        "your_errors", "your_margin", "your_objective", "svm_errors", "svm_margin", "svm_objective",
        "widest_margin", "s", "scaled_norm", "scaled_b", "level_distance", "nearest_distance",
        "separators", "thinnest_margin", "best_other_margin", "turn_degrees",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        if snapshot.predictor is None:
            return without_fit(snapshot)
        if not linear.is_linear(snapshot):
            why = "This view compares straight lines, so it applies only to the linear kernel."
            return Drawing(linear.linear_only(why))
        mode = options.choice("mode", list(MODES))
        drawing = {"line": _your_line, "normal": _normal, "cloud": _cloud}[mode](snapshot, options)
        return replace(
            drawing, blocks=[Select("mode", "Show", mode, list(MODES.items())), *drawing.blocks]
        )

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action == "reset":
            return options.changed(start=None, end=None)
        if action == "snap":
            return _placed(options, linear.boundary(snapshot), "The SVM has no boundary in view.")
        if action == "typed":
            return _placed(options, _typed_line(str(value)), "That line does not cross the canvas.")
        return super().act(snapshot, options, action, value)


def _placed(options: Options, line: Line | None, otherwise: str) -> Scene:
    """With the handles on the line."""
    snapshot = options.snapshot
    if line is None or not len(ends := line.chord(snapshot.box)):
        raise InputError(otherwise)
    start, end = snapshot.scaling.undo(np.array([[0.8, 0.2], [0.2, 0.8]]) @ ends).tolist()
    return options.changed(start=start, end=end)


def _typed_line(text: str) -> Line:
    """From an equation such as x2 = 2x1 - 1. With no right side, that is 0."""
    left, _, right = text.partition("=")
    sides = [Mapped(check_map(side)).feature_map(PROBES) for side in (left, right or "0")]
    if any(len(side) != 1 for side in sides):
        raise InputError(LINE_WANTED)
    values = (sides[0] - sides[1])[0]
    line = Line(values[1:3] - values[0], float(values[0]))
    if not (line.w.any() and np.allclose(line.values(PROBES), values)):
        raise InputError(LINE_WANTED)
    return line


def _your_line(snapshot: Snapshot, options: Options) -> Drawing:
    X, y, box, C = snapshot.X, snapshot.y, snapshot.box, snapshot.scene.settings.price
    places = {name: options.place(name, HANDLES) for name in HANDLES}
    yours = Trial.either_way(Line.through(*places.values()), X, y)
    bridge = closest_points(X, y)
    widest = bridge.length / 2 if bridge else 0.0
    numbers = {"your_errors": yours.errors, "your_margin": max(0.0, yours.margin)}
    numbers |= {"your_objective": yours.objective(C), "widest_margin": widest}

    mine = _column(yours.margin, yours.errors, numbers["your_objective"])
    theirs, fit, line = ["–"] * 3, snapshot.fit, linear.boundary(snapshot)
    aside: Block = Note(NO_LINE) if fit else without_fit(snapshot).blocks[0]
    if fit:
        objective, margin = Objective.of(fit), Trial.of(line, X, y).margin if line else -1.0
        theirs = _column(margin, fit.errors, objective.total)
        numbers |= {"svm_errors": fit.errors, "svm_margin": max(0.0, margin)}
        numbers |= {"svm_objective": objective.total}
        text = "No line has a wider margin than the SVM's, or a lower objective."
        if objective.error:
            text = "At this C the SVM allows slack: you may beat its margin or its errors, "
            text += f"but never its objective, ½‖w‖² + {phrases.error_term(fit)}."
        aside = phrases.at_optimum(fit, text if line else NO_LINE)
    if yours.errors:
        verdict = f"Your line gets {counted(yours.errors, 'point')} wrong."
        verdict += "" if bridge else " No line leaves a gap between these classes."
    elif bridge:
        verdict = f"No errors, and {numbers['your_margin'] / widest:.0%} of the widest margin."
    else:
        verdict = "No errors, but no margin either: the classes touch."
    names = ("Margin (to nearest point)", "Errors", "Objective")
    wrong = charts.thinned(yours.misclassified, MAX_SQUARES)
    blocks = [
        Note("Drag the blue handles to widen your margin, or type a line."),
        Field("typed", "Your line", _written(yours.line)),
        Table(("", "Yours", "SVM"), list(zip(names, mine, theirs, strict=True))),
        Note(verdict, "heading"),
        Buttons([("snap", "Snap to the SVM"), ("reset", "Start again")]),
        aside,
        *phrases.remarks(
            phrases.part_remark("Squares mark", len(wrong), yours.errors),
            phrases.units_remark(snapshot),
        ),
    ]
    blue = {"line_color": theme.BLUE}
    edges = [yours.line.level(side * yours.margin) for side in (1, -1) if yours.margin > 0]
    nearest = X[[yours.distances.argmin()] if edges else []]
    flag = {"size": 22, "fill_color": theme.BLUE, "fill_alpha": 0.25, "line_color": theme.BLUE}
    knob = {"size": 16, "fill_color": theme.BLUE, "line_color": "white", "line_width": 2}
    overlay = [
        linear.rules([yours.line], box, label="Your line", line_width=2.5, **blue),
        linear.rules(edges, box, label="Your margin", line_dash="dashed", line_width=1.5, **blue),
        segments(nearest, yours.line.feet(nearest), line_width=2.5, **blue),
        path("Scatter", X[wrong], label="Your errors", marker="square", **flag),
        *(path("Scatter", place[None], handle=name, **knob) for name, place in places.items()),
    ]
    return Drawing(blocks, overlay, numbers)


def _written(line: Line) -> str:
    largest = np.abs(line.w).max() or 1.0
    w = np.array(list(phrases.coordinates("w", line.w).values()))
    return phrases.linear_sum(np.append(w, line.b) / largest, ["x₁", "x₂", ""]) + " = 0"


def _column(margin: float, errors: int, objective: float) -> list[str]:
    return ["none" if errors else figure(max(0.0, margin)), f"{errors:,}", figure(objective)]


def _normal(snapshot: Snapshot, options: Options) -> Drawing:
    fit, optimum = snapshot.fit, linear.boundary(snapshot)
    if fit is None or optimum is None:
        return Drawing([phrases.at_optimum(fit, NO_LINE)]) if fit else without_fit(snapshot)
    X, box, scale = snapshot.X, snapshot.box, options.number("scale", 1.0, 0.1, 10.0)
    line = optimum.scaled(scale)
    values, distances = line.values(X), line.distances(X)
    rows = charts.thinned(np.arange(len(X)), MAX_PERPENDICULARS)
    listed = np.sort(np.argsort(np.abs(distances))[:MAX_ROWS])
    arrow, arrow_remark = _arrow(line, box)
    blocks = [
        Slider("scale", "s, multiplies w and b", scale, 0.1, 10.0, log=True),
        Facts([("w", phrases.pair(line.w)), ("b", figure(line.b))]),
        Facts([("‖w‖", figure(line.norm)), ("1/‖w‖", figure(1 / line.norm))]),
        Note(
            "w is at right angles to the boundary. Rescaling changes f and moves the lines "
            "f = ±1, which lie 1/‖w‖ away. The boundary and the distances stay."
        ),
        Table(
            ("Point", "y", "f(x)", "Distance f/‖w‖"),
            [
                (
                    str(snapshot.rows[n] + 1),
                    phrases.sign(fit.y[n]),
                    figure(values[n]),
                    figure(distances[n]),
                )
                for n in listed
            ],
            listed,
        ),
        phrases.at_optimum(fit, "s = 1 is the SVM's own scale, at which 1/‖w‖ is its margin r."),
        *phrases.remarks(
            arrow_remark,
            phrases.part_remark("The table lists the nearest", len(listed), len(X)),
            phrases.part_remark("Distances are drawn for", len(rows), len(X)),
            phrases.units_remark(snapshot),
        ),
    ]
    grey = {"line_color": theme.MUTED, "line_alpha": 0.5}
    violet = {"line_color": theme.VIOLET, "line_width": 2}
    levels = {f"f = {phrases.sign(side)}": line.level(side) for side in (1, -1)}
    chords = {text: ends for text, level in levels.items() if len(ends := level.chord(box))}
    # At opposite ends, so that the two tags stay apart when the lines close in.
    spots = [
        [0.8 - 0.6 * n, 0.2 + 0.6 * n] @ ends[np.argsort(-ends.sum(axis=1))]
        for n, ends in enumerate(chords.values())
    ]
    overlay = [
        segments(X[rows], line.feet(X[rows]), label="Distance", **grey),
        linear.rules(levels.values(), box, label="f = ±1, rescaled", **violet),
        tags(np.reshape(spots, (-1, 2)), list(chords), theme.VIOLET),
        *arrow,
    ]
    numbers = {"s": scale, "scaled_b": line.b, "scaled_norm": line.norm}
    numbers |= {"level_distance": 1 / line.norm, "nearest_distance": np.abs(distances).min()}
    return Drawing(blocks, overlay, numbers)


def _arrow(line: Line, box: Box) -> tuple[list[Mark], str]:
    """w from the middle of the boundary, and a remark if it could not keep its true length."""
    ends, span = line.chord(box), np.array([box[1] - box[0], box[3] - box[2]])
    if not len(ends):
        return [], "The boundary is out of view."
    share = float(np.abs(line.w / span).max())
    shown = min(max(share, 0.03), 0.42)
    tail: Floats = ends.mean(axis=0)
    tip = tail + line.w * (shown / share)
    back = line.w * (-0.016 / share)
    across = 0.5 * (ends[1] - ends[0]) * 0.016 / np.abs((ends[1] - ends[0]) / span).max()
    head = np.array([tip, tip + back + across, tip + back - across])
    marks = [
        segments(tail[None], (tip + back)[None], line_color=theme.BLUE, line_width=3),
        path("Patch", head, fill_color=theme.BLUE, line_color=theme.BLUE),
        tags(tip[None], ["w"], theme.BLUE, x_offset=4),
    ]
    return marks, "" if shown == share else "The arrow shows w's direction, but not its length."


def _cloud(snapshot: Snapshot, _: Options) -> Drawing:
    X, y = snapshot.X, snapshot.y
    bridge = closest_points(X, y)
    if bridge is None:
        why = "No line leaves a gap between these classes. Pull them apart to see the many that do."
        return Drawing([Note(why)], numbers={"separators": 0, "widest_margin": 0})
    cloud, widest = separators(X, y, bridge.bisector, CLOUD), bridge.length / 2
    low, high = map(math.degrees, cloud.limits)
    reach = min(90.0, charts.round_up(max(-low, high, 1e-12)))
    others = np.column_stack([np.degrees(cloud.turns), cloud.margins])
    peak = {"size": 12, "fill_color": theme.AMBER, "line_color": None}
    dot = {"size": 6, "fill_color": theme.VIOLET, "line_color": None}
    blocks = [
        Note(
            f"All {CLOUD} lines make no error, so errors cannot choose between them. "
            "The margin can: just one line has the widest."
        ),
        Chart(
            "Margin of each line",
            Axis("turn from the widest, in degrees", -reach, reach),
            Axis("margin", 0, 1.15 * charts.round_up(widest)),
            [
                path("Scatter", others, label="Others", **dot),
                path("Scatter", np.array([[0, widest]]), label="Hard-margin SVM", **peak),
            ],
        ),
        Facts(
            [
                ("Thinnest other", figure(cloud.margins.min(), 3)),
                ("Best other", figure(cloud.margins.max(), 3)),
                ("Widest", figure(widest, 3)),
            ]
        ),
        *phrases.remarks(phrases.units_remark(snapshot)),
    ]
    faint = {"line_color": theme.VIOLET, "line_alpha": 0.35}
    bold = {"line_color": theme.AMBER, "line_width": 3}
    overlay = [
        linear.rules(cloud.lines, snapshot.box, label="No errors", **faint),
        linear.rules([bridge.bisector], snapshot.box, label="Widest margin", **bold),
    ]
    numbers = {"separators": CLOUD, "widest_margin": widest, "turn_degrees": high - low}
    numbers |= {"thinnest_margin": cloud.margins.min(), "best_other_margin": cloud.margins.max()}
    return Drawing(blocks, overlay, numbers)


VIEW = Margin()
