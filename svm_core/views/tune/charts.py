"""Losses as curves. NaN is not yet known, and infinity has no fit."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from svm_core.analysis.evaluation import grids
from svm_core.analysis.evaluation.search import Table
from svm_core.arrays import Floats
from svm_core.model.kernels import PARAMETERS
from svm_core.render import theme
from svm_core.render.blocks import Axis, Chart
from svm_core.render.charts import round_up
from svm_core.render.marks import Mark, path, segments, tags
from svm_core.views.tune.results import FOLDED, TEST, TRAINING, VALIDATION, Findings
from svm_core.views.tune.score import ScoreStyle

HEIGHT = 260
RING: dict[str, Any] = {"fill_color": None, "line_color": theme.INK, "line_width": 2}
# Colour, dash and marker, so that they differ in grey too.
LINES = {
    TRAINING: (theme.MUTED, "dashed", "diamond"),
    FOLDED: (theme.BLUE, "solid", "circle"),
    TEST: (theme.VIOLET, "dotted", "square"),
    VALIDATION: (theme.VIOLET, "dotted", "square"),
}


def is_logarithmic(axis: grids.Axis) -> bool:
    is_stepped = axis.name in PARAMETERS and PARAMETERS[axis.name].step is not None
    return axis.values[0] > 0 and (not is_stepped or axis.values[-1] > 10 * axis.values[0])


def nearest(axis: grids.Axis, place: float) -> float:
    if is_logarithmic(axis):
        return min(axis.values, key=lambda value: abs(math.log(value / max(place, 1e-150))))
    return min(axis.values, key=lambda value: abs(value - place))


def curves(
    found: Findings, style: ScoreStyle, axis: grids.Axis, now: float, caption: str, stale: bool
) -> Chart:
    tried, symbol = np.array(axis.values, dtype=float), grids.SYMBOLS[axis.name]
    marks, up = lines(tried, found.tables, style, now)
    places = np.column_stack([tried, style.plotted(found.deciding.loss)])
    for (label, cell), marker in zip(found.marked, ("square", "circle"), strict=False):
        marks.append(path("Scatter", places[[*cell]], label=label, marker=marker, size=20, **RING))
    failed = tried[np.isinf(found.deciding.loss)]
    bottom = np.column_stack([failed, np.full(len(failed), up.low)])
    marks.append(tags(bottom, ["?"] * len(failed), x_offset=-5))
    title = f"{style.title} against {symbol}"
    across = axis_round(symbol, tried, log=is_logarithmic(axis))
    heading, printed = f"{title}: click to use", [title, caption]
    return Chart(heading, across, up, marks, HEIGHT, action="use", stale=stale, caption=printed)


def lines(
    across: Floats, tables: Mapping[str, Table], style: ScoreStyle, now: float
) -> tuple[list[Mark], Axis]:
    """A curve with error bars for each table, and the axis that they need."""
    marks, heights = [], []
    for name, table in tables.items():
        color, dash, marker = LINES[name]
        known = np.isfinite(table.loss)
        places = np.column_stack([across, style.plotted(table.loss)])[known]
        reach = np.outer(style.factor * np.nan_to_num(table.spread[known]), (0, 1))
        marks += [
            segments(places - reach, places + reach, line_color=color, line_width=1.2),
            path("Line", places, label=name, line_color=color, line_width=2, line_dash=dash),
            path("Scatter", places, marker=marker, size=7, fill_color=color, line_color=None),
        ]
        heights += [(places - reach)[:, 1], (places + reach)[:, 1]]
    low, high = _range(style, np.concatenate(heights))
    here = np.array([[now, low], [now, high]] if math.isfinite(now) else np.empty((0, 2)))
    marks.insert(0, path("Line", here, label="Now", line_color=theme.AMBER, line_width=2))
    room = 0.05 * (high - low)
    return marks, Axis(style.axis, low - room, high + room)


def axis_round(label: str, values: Floats, *, log: bool) -> Axis:
    """With a little room at either end."""
    low, high = float(values[0]), float(values[-1])
    if log:
        room = (high / low) ** 0.06 if high > low else 3.0
        return Axis(label, low / room, high * room, log=True)
    room = 0.06 * (high - low) or 1.0
    return Axis(label, low - room, high + room)


def _range(style: ScoreStyle, heights: Floats) -> tuple[float, float]:
    if style.rises:
        return min(0.9, math.floor(10 * heights.min(initial=1)) / 10), 1.0
    highest = float(heights.max(initial=0))
    step = round_up(highest / 5) if highest > 1e-100 else 1.0
    return 0.0, step * max(1, math.ceil(highest / step))
