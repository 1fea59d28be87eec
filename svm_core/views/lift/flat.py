"""Feature spaces of two dimensions: data on a line with a height, or a map of two features."""

import numpy as np

from svm_core.analysis.plane.field import Box
from svm_core.analysis.plane.lines import Line
from svm_core.analysis.solution.lift import Lift
from svm_core.arrays import Floats
from svm_core.model.fit import BOUND, FREE
from svm_core.model.kernels import Mapped
from svm_core.render import charts, linear, theme
from svm_core.render.blocks import Axis, Chart
from svm_core.render.marks import Mark, path, segments
from svm_core.scene.snapshot import Snapshot
from svm_core.views.lift.pictures import NO_CLASS, Stage

CURVE_SAMPLES = 400


def feature_plane(snapshot: Snapshot, kernel: Mapped) -> Chart:
    fit, features = snapshot.fit, kernel.feature_map(snapshot.X).T
    stage = Stage(snapshot, Lift(kernel, fit, None, np.zeros(0)))
    (left, right), (bottom, top) = map(_round_range, features.T)
    box, marks = (left, right, bottom, top), []
    if fit and fit.weights is not None and stage.levels:
        line = Line(fit.weights, fit.intercept)
        marks = [*_sides(stage, line, box), *_lines(stage, line, box)]
    marks += _dots(stage, features[stage.rows])
    across, up = kernel.labels(snapshot.X.shape[1])
    return Chart("The feature space", Axis(across, left, right), Axis(up, bottom, top), marks, 280)


def _round_range(values: Floats) -> tuple[float, float]:
    step = charts.round_up((float(np.ptp(values)) or float(np.abs(values).max()) or 1.0) / 10)
    low, high = np.floor(values.min() / step - 0.5), np.ceil(values.max() / step + 0.5)
    return float(step * low), float(step * high)


def profile(stage: Stage, height: str) -> Chart:
    (left, right, _, _), (floor, ceiling) = stage.floor, stage.span
    if not height:
        floor, ceiling = -0.2, 1.0
    box, across = (left, right, floor, ceiling), np.linspace(left, right, CURVE_SAMPLES)
    inputs = stage.inputs(np.column_stack([across, np.zeros(len(across))]))
    heights = np.nan_to_num(stage.lift.heights(inputs))
    beyond = 10 * (ceiling - floor)
    curve = np.column_stack([across, np.clip(heights, floor - beyond, ceiling + beyond)])
    spots = np.column_stack([stage.places[:, 0], stage.heights])
    marks = [path("Line", curve, line_color=theme.MUTED, line_width=1.5, line_alpha=0.7)]
    if stage.levels:
        first, last = stage.lift.level(inputs[[0, -1]], np.zeros(2)).tolist()
        tilt = (last - first) / (right - left)
        line = Line(np.array([tilt, stage.lift.slope]), first - tilt * left)
        marks = [
            *_sides(stage, line, box),
            *marks,
            *_lines(stage, line, box),
            _plumbs(line, box, curve),
        ]
    marks += _dots(stage, spots)
    scene = stage.snapshot.scene
    x = Axis(scene.data.column_names[scene.projection.across], left, right)
    title = f"Lifted to height {height}" if height else "Not lifted"
    return Chart(title, x, Axis(height, floor, ceiling), marks, height=280)


def _sides(stage: Stage, line: Line, box: Box) -> list[Mark]:
    """The box, tinted on either side of the line."""
    left, right, bottom, top = box
    corners, marks = np.array([(left, bottom), (right, bottom), (right, top), (left, top)]), []
    for sign, label in zip((-1, 1), stage.sides, strict=True):
        own = np.vstack([corners[sign * line.values(corners) > 0], line.chord(box)])
        if label != NO_CLASS and len(own):
            order = np.argsort(np.arctan2(*(own - own.mean(axis=0)).T))
            look = {"fill_color": theme.CLASSES[label].tint, "fill_alpha": 0.6}
            marks.append(path("Patch", own[order], line_color=None, **look))
    return marks


def _dots(stage: Stage, spots: Floats) -> list[Mark]:
    marks = []
    for case, name in ((FREE, "free"), (BOUND, "bound")):
        stroke = theme.STROKES[name]
        look = {"line_color": stroke.color, "line_width": 1.5, "fill_color": None}
        marks.append(path("Scatter", spots[stage.status == case], size=19, **look))
    for label in np.unique(stage.labels).tolist():
        style, own = theme.CLASSES[label], stage.labels == label
        look = {"marker": style.marker, "size": 10 * style.scale, "fill_color": style.color}
        marks.append(path("Scatter", spots[own], points=stage.rows[own], line_color=None, **look))
    return marks


def _lines(stage: Stage, line: Line, box: Box) -> list[Mark]:
    margins = [line.level(level) for level in stage.levels if level]
    ink = {"line_color": theme.INK}
    return [
        linear.rules([line], box, label="f = 0", line_width=2.5, **ink),
        linear.rules(margins, box, label="Margins" if margins else None, line_dash="dashed", **ink),
    ]


def _plumbs(line: Line, box: Box, curve: Floats) -> Mark:
    """Down from where the line cuts the curve."""
    values = line.values(curve)
    before = np.flatnonzero((values[:-1] < 0) != (values[1:] < 0))
    shares = values[before] / (values[before] - values[before + 1])
    cuts = curve[before] + shares[:, None] * (curve[before + 1] - curve[before])
    feet = np.column_stack([cuts[:, 0], np.full(len(cuts), box[2])])
    return segments(cuts, feet, label="Boundary on the canvas", line_color=theme.BLUE, line_width=2)
