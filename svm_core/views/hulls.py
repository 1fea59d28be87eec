"""Hulls: the SVM as the bisector of the shortest segment between the classes."""

import math
from typing import Any

import numpy as np

from svm_core.analysis.solution.hulls import Bridge, Hull, closest_points, matching_cap
from svm_core.analysis.solution.losses import Objective
from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.render import charts, linear, phrases, theme
from svm_core.render.blocks import Block, Buttons, Facts, Formula, Note, Slider, Table, figure
from svm_core.render.marks import Mark, path, segments, tags
from svm_core.render.view import Drawing, Options, Studied, without_fit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Number
from svm_core.scene.snapshot import Snapshot

PIXEL = 1e-3  # of a class's range: finer corners of an outline would not show
MAX_ROWS = 4  # of each class
CONVERSION = Formula(
    r"w = \frac{2(c-d)}{\|c-d\|^2} \quad b = -\Big\langle w, \frac{c+d}{2} \Big\rangle"
    r"\quad r = \frac{\|c-d\|}{2}"
)


class Hulls(linear.PlaneView):
    slug, title = "hulls", "Hulls"
    summary = "The gap between two convex hulls"
    option_types = {"cap": Number}
    number_names = (
        "cap", "distance", "c1", "c2", "d1", "d2", "hull_margin", "hull_w1", "hull_w2", "hull_b",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        X, y = snapshot.X, snapshot.y
        if not linear.is_linear(snapshot):
            why = "These hulls apply only to the linear kernel. With another they lie in its "
            return Drawing(linear.linear_only(why + "feature space, which the canvas cannot show."))
        classes = {sign: X[y == sign] for sign in (1, -1) if (y == sign).any()}
        if len(classes) < 2:
            return Drawing(without_fit(snapshot).blocks, _outlines(snapshot, classes, 1.0))
        fewest, most = sorted(map(len, classes.values()))
        least = 1 / max(most, 2)  # the slider needs a range even between two single points
        cap = options.number("cap", 1.0, least, 1.0)
        bridge = closest_points(X, y, cap)
        blocks: list[Block] = [
            Slider("cap", "μ, the cap on a point's weight", cap, least, 1.0, log=True),
            Buttons([("full", "Full hulls"), ("match", "Match C"), ("means", "Class means")]),
            *_figures(bridge),
            Note(_meaning(snapshot, cap, bridge, most)),
            CONVERSION,
        ]
        overlay, numbers = _outlines(snapshot, classes, cap), {"cap": cap, "distance": 0.0}
        table_remark = ""
        if bridge:
            table, table_remark = _weights(bridge, snapshot)
            blocks.append(table)
            overlay += _construction(snapshot, bridge)
            numbers |= {"distance": bridge.length, "hull_margin": bridge.length / 2}
            numbers |= phrases.coordinates("c", bridge.c) | phrases.coordinates("d", bridge.d)
            numbers |= phrases.coordinates("hull_w", bridge.bisector.w)
            numbers["hull_b"] = bridge.bisector.b
        blocks += phrases.remarks(
            "A hull holds every weighted mean of its class. The cap limits each weight.",
            f"The smaller class stops at its mean, at μ = 1/{fewest}." * (cap * fewest < 1 - 1e-9),
            table_remark,
            phrases.units_remark(snapshot),
        )
        return Drawing(blocks, overlay, numbers)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action == "full":
            return options.changed(cap=None)
        if action == "means":  # 0 is held to the slider's end, however many points are added
            return options.changed(cap=0)
        if action == "match":
            fit = snapshot.fit
            if fit is None or not fit.converged:
                raise InputError("There is no solved SVM to match. Try a smaller, finite C.")
            return options.changed(cap=matching_cap(fit.alpha, fit.C))
        return super().act(snapshot, options, action, value)


def _figures(bridge: Bridge | None) -> list[Block]:
    """Two tiles to a row, which leaves a pair of coordinates room to stay on one line."""
    names, values = ("c", "d", "‖c − d‖", "r", "w", "b"), ["–", "–", "0", "–", "–", "–"]
    if bridge:
        line, length = bridge.bisector, bridge.length
        values = [
            phrases.pair(bridge.c),
            phrases.pair(bridge.d),
            figure(length),
            figure(length / 2),
        ]
        values += [phrases.pair(line.w), figure(line.b)]
    tiles = list(zip(names, values, strict=True))
    return [Facts(tiles[first : first + 2]) for first in (0, 2, 4)]


def _meaning(snapshot: Snapshot, cap: float, bridge: Bridge | None, most: int) -> str:
    """How the bisector relates to the boundary on the canvas."""
    at_means = cap * most <= 1 + 1e-9
    if bridge is None:
        if at_means:
            return "The class means are one place, so no cap can part the hulls."
        if cap == 1:
            return "The hulls meet, so there is no hard margin. Lower the cap to shrink them apart."
        return "The reduced hulls still meet. Lower the cap further."
    fit = snapshot.fit if snapshot.state == "solved" else None
    if cap == 1:
        text = "c and d are the hulls' closest points. Their bisector is the hard-margin SVM."
        soft = fit and Objective.of(fit).error
        return text + " The canvas's SVM differs, since at this C it takes slack." * bool(soft)
    if fit and math.isclose(cap, matching_cap(fit.alpha, fit.C), rel_tol=1e-6):
        return (
            "At this cap, 2C/Σα, the bisector is parallel to the SVM's boundary. "
            "The soft margin sets its own b and ‖w‖."
        )
    if at_means:
        return "Each hull has shrunk to its class's mean, where all points weigh the same."
    return (
        "No point may weigh more than the cap, so the hulls draw back from stray points. "
        "A smaller cap acts like a smaller C."
    )


def _weights(bridge: Bridge, snapshot: Snapshot) -> tuple[Table, str]:
    y, used = snapshot.y, np.flatnonzero(bridge.weights > 1e-9)
    rows = np.concatenate([charts.thinned(used[y[used] == sign], MAX_ROWS) for sign in (1, -1)])
    cells = [
        (str(snapshot.rows[n] + 1), "c" if y[n] > 0 else "d", figure(bridge.weights[n], 3))
        for n in rows
    ]
    remark = phrases.part_remark("The table lists the weights of", len(rows), len(used))
    return Table(("Point", "Makes up", "Weight"), cells, rows), remark


def _outlines(snapshot: Snapshot, classes: dict[int, Floats], cap: float) -> list[Mark]:
    """Each class's reduced hull, filled, inside the trace of its full hull."""
    marks = []
    for sign, points in classes.items():
        color, full = charts.side_color(snapshot, sign), Hull(points).outline(PIXEL)
        reduced = full if cap == 1 else Hull(points, cap).outline(PIXEL)
        marks += [
            path("Patch", full, fill_color=None, line_color=color, line_alpha=0.6),
            path(
                "Patch", reduced, fill_color=color, fill_alpha=0.22, line_color=color, line_width=2
            ),
        ]
    return marks


def _construction(snapshot: Snapshot, bridge: Bridge) -> list[Mark]:
    ends = np.array([bridge.c, bridge.d])
    large: dict[str, Any] = {"text_font_size": "17px"}
    violet = {"line_color": theme.VIOLET, "line_width": 2.5}
    return [
        linear.rules([bridge.bisector], snapshot.box, label="Bisector", **violet),
        segments(ends[:1], ends[1:], label="c − d", line_color=theme.BLUE, line_width=3),
        path("Scatter", ends, size=12, fill_color=theme.BLUE, line_color="white"),
        # Above and below, so that the two stay legible when the hulls almost touch.
        tags(ends[:1], ["c"], theme.BLUE, x_offset=14, y_offset=-14, **large),
        tags(ends[1:], ["d"], theme.BLUE, x_offset=-30, y_offset=36, **large),
    ]


VIEW = Hulls()
