"""A search's losses as a map or as curves. NaN is not yet known, and infinity has no fit."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_core.arrays import Floats
from svm_core.render import theme
from svm_core.render.blocks import Axis, Chart
from svm_core.render.charts import round_up
from svm_core.render.marks import mark, path, tags
from svm_core.views.tune.score import ScoreStyle

HEIGHT = 260
FADE = 0.06  # what matters is a few points of error above the least, so the colour fades fast
SMALL_TEXT: dict[str, Any] = {
    "text_align": "center",
    "text_baseline": "middle",
    "text_font_size": "11px",
}
BEST: dict[str, Any] = {
    "label": "Best",
    "marker": "square",
    "size": 22,
    "fill_color": None,
    "line_color": theme.INK,
    "line_width": 2,
}
# Colour, dash and marker, so that they differ in grey too.
LINES = {
    "Training": (theme.MUTED, "dashed", "diamond"),
    "Cross-validation": (theme.BLUE, None, "circle"),
    "Test": (theme.VIOLET, "dotted", "square"),
    "Validation": (theme.VIOLET, "dotted", "square"),
}


@dataclass(frozen=True)
class Values:
    """Those that were tried of one parameter, and its value now."""

    symbol: str
    tried: Sequence[float]
    now: float

    @property
    def edges(self) -> Floats:
        """Of the cells, halfway between the values on a logarithmic axis."""
        centres = np.array(self.tried, dtype=float)
        if len(centres) == 1:
            return np.array([0.3 * centres[0], 3 * centres[0]])
        inner = np.sqrt(centres[1:] * centres[:-1])
        return np.concatenate([[centres[0] ** 2 / inner[0]], inner, [centres[-1] ** 2 / inner[-1]]])

    @property
    def axis(self) -> Axis:
        return Axis(self.symbol, float(self.edges[0]), float(self.edges[-1]), log=True)


def cells(
    source: str,
    style: ScoreStyle,
    losses: Floats,
    axes: Sequence[Values],
    best: tuple[int, int] | None,
) -> Chart:
    across, up = axes
    known = np.argwhere(~np.isnan(losses))
    row, column = known.T
    least = float(losses[best]) if best else 0.0
    fade = max(0.3 * least, 1e-300) if style.title == "RMSE" else FADE
    depth = 0.6 * np.exp(-(losses[row, column] - least) / fade)
    values = style.plotted(losses[row, column]).tolist()
    texts = [style.brief(value) if math.isfinite(value) else "?" for value in values]
    left, right = across.edges[column], across.edges[column + 1]
    bottom, top = up.edges[row], up.edges[row + 1]
    middles = np.sqrt(np.column_stack([left * right, bottom * top]))
    here = np.array([[across.now, up.now]])
    marks = [
        mark(
            "Quad", left=left, right=right, bottom=bottom, top=top,
            fill_color=theme.BLUE, fill_alpha=0.04 + depth, line_color="white",
        ),
        path("Text", middles, text=texts, text_color=theme.INK, **SMALL_TEXT),
        path("Scatter", middles[np.equal(known, best or -1).all(axis=1)], **BEST),
        path(
            "Scatter", here[np.isfinite(here[:, 0])], label="Now", size=19,
            fill_color=None, line_color=theme.AMBER, line_width=2.5,
        ),
    ]  # fmt: skip
    title = f"{source} {style.axis}: click to adopt"
    return Chart(title, across.axis, up.axis, marks, height=HEIGHT, action="adopt")


def curves(
    deciding: str, style: ScoreStyle, lines: Mapping[str, Floats], across: Values, best: int | None
) -> Chart:
    tried = np.array(across.tried, dtype=float)
    places = {name: np.column_stack([tried, style.plotted(loss)]) for name, loss in lines.items()}
    heights = np.concatenate([line[:, 1] for line in places.values()])
    low, high = _range(style, heights[np.isfinite(heights)])
    here = np.array([[across.now, low], [across.now, high]])
    marks = [
        path(
            "Line", here[np.isfinite(here[:, 0])], label="Now", line_color=theme.AMBER, line_width=2
        )
    ]
    for name, line in places.items():
        color, dash, marker = LINES[name]
        known = line[np.isfinite(line[:, 1])]
        dashed: dict[str, Any] = {"line_dash": dash} if dash else {}
        marks += [
            path("Line", known, label=name, line_color=color, line_width=2, **dashed),
            path("Scatter", known, marker=marker, size=7, fill_color=color, line_color=None),
        ]
    failed = tried[np.isinf(lines[deciding])]
    marks += [
        path("Scatter", places[deciding][[] if best is None else [best]], **BEST),
        tags(
            np.column_stack([failed, np.full(len(failed), low)]), ["?"] * len(failed), x_offset=-5
        ),
    ]
    room = 0.05 * (high - low)
    up = Axis(style.axis, low - room, high + room)
    title = f"{style.title} against {across.symbol}: click to adopt"
    return Chart(title, across.axis, up, marks, height=HEIGHT, action="adopt")


def _range(style: ScoreStyle, heights: Floats) -> tuple[float, float]:
    if style.title == "AUC":
        return min(0.9, math.floor(10 * heights.min(initial=1)) / 10), 1.0
    highest = float(heights.max(initial=0))
    step = round_up(highest / 5) if highest > 1e-100 else 1.0
    return 0.0, step * max(1, math.ceil(highest / step))
