"""How validation errors are shown: over a grid of settings, and on a held-out set."""

import math
from typing import Any

import numpy as np

from svm_core.analysis import validation
from svm_core.analysis.validation import PRICES
from svm_core.arrays import Floats
from svm_core.render import charts, phrases, theme
from svm_core.render.blocks import Axis, Block, Chart, Facts, Note, Table
from svm_core.render.marks import Mark, mark, path, tags
from svm_core.render.view import Drawing
from svm_core.scene.settings import Settings

MAX_DOTS = 500
PRICE_AXIS = Axis("C", PRICES[0] / 10**0.5, PRICES[-1] * 10**0.5, log=True)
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


def error_chart(rates: Floats, sigmas: Floats | None, settings: Settings, stale: bool) -> Chart:
    """A map over C and σ, or a curve over C. NaN is not yet known; infinity did not converge."""
    C = settings.price
    if sigmas is None:
        up, marks = _curve(rates[0], C)
        title = "Validation error: click to adopt a C"
    else:
        up, marks = _cells(rates, sigmas, C, settings.sigma)
        title = "Validation error in %: click a cell to adopt it"
    return Chart(title, PRICE_AXIS, up, marks, height=260, action="adopt", stale=stale)


def _edges(centres: Floats) -> Floats:
    inner = np.sqrt(centres[1:] * centres[:-1])
    return np.concatenate([[centres[0] ** 2 / inner[0]], inner, [centres[-1] ** 2 / inner[-1]]])


def _cells(rates: Floats, sigmas: Floats, C: float, sigma: float) -> tuple[Axis, list[Mark]]:
    across, up = _edges(PRICES), _edges(sigmas)

    cells = np.argwhere(~np.isnan(rates))
    row, column = cells.T
    known, best = rates[row, column], validation.best_cell(rates)
    # The colour fades fast, since what matters is a few points of error above the least.
    depth = 0.6 * np.exp(-(known - (rates[best] if best else 0.0)) / 0.06)
    texts = [f"{100 * rate:.0f}" if math.isfinite(rate) else "?" for rate in known.tolist()]
    here = np.array([[C, sigma]])[: int(math.isfinite(C))]
    left, right, bottom, top = across[column], across[column + 1], up[row], up[row + 1]
    middles = np.column_stack([PRICES[column], np.sqrt(bottom * top)])
    marks = [
        mark(
            "Quad", left=left, right=right, bottom=bottom, top=top,
            fill_color=theme.BLUE, fill_alpha=0.04 + depth, line_color="white",
        ),
        path("Text", middles, text=texts, text_color=theme.INK, **SMALL_TEXT),
        path("Scatter", middles[np.equal(cells, best or -1).all(axis=1)], **BEST),
        path(
            "Scatter", here, label="Now", size=19,
            fill_color=None, line_color=theme.AMBER, line_width=2.5,
        ),
    ]  # fmt: skip
    return Axis("σ", float(up[0]), float(up[-1]), log=True), marks


def _curve(rates: Floats, C: float) -> tuple[Axis, list[Mark]]:
    places = np.column_stack([PRICES, 100 * rates])
    known, failed = places[np.isfinite(rates)], PRICES[np.isinf(rates)]
    top = 10 * math.ceil(known[:, 1].max(initial=0) / 10 + 0.2)
    best = validation.best_cell(rates[None])
    here = np.array([[C, 0], [C, top]])[: 2 * math.isfinite(C)]
    marks = [
        path("Line", known, line_color=theme.BLUE, line_width=2),
        path("Scatter", known, size=7, fill_color=theme.BLUE, line_color=None),
        path("Scatter", places[[best[1]] if best else []], **BEST),
        path("Line", here, label="Now", line_color=theme.AMBER, line_width=2),
        tags(np.column_stack([failed, 0 * failed]), ["?"] * len(failed), x_offset=-5),
    ]
    return Axis("error in %", -0.05 * top, top), marks


def _summary(names: tuple[str, str], shares: list[str], counts: list[list[str]]) -> list[Block]:
    negative, positive = names
    tiles = ["Accuracy", f"{positive} recall", f"{negative} recall"]
    rows = [[f"Is {positive}", *counts[0]], [f"Is {negative}", *counts[1]]]
    header = ["", f"Called {positive}", f"Called {negative}"]
    return [Facts([*zip(tiles, shares, strict=True)]), Table(header, rows)]


def waiting(names: tuple[str, str]) -> list[Block]:
    """The blocks of a report, still blank, so that nothing jumps when it comes."""
    return [*_summary(names, ["–"] * 3, [["–"] * 2] * 2), Note("Fitting without some points.")]


def report(
    X: Floats, y: Floats, predicted: Floats, names: tuple[str, str], source: str, size: float
) -> Drawing:
    """Accuracy, recall and the confusion matrix of points of both classes; and their marks."""
    counts = validation.confusion(y, predicted)
    positive, negative = (counts.diagonal() / counts.sum(axis=1)).tolist()
    numbers = {
        "held_out_accuracy": float(counts.trace() / len(y)),
        "recall_positive": positive,
        "recall_negative": negative,
    }
    shares = [f"{share:.1%}" for share in numbers.values()]
    drawn = charts.thinned(np.arange(len(y)), MAX_DOTS)
    blocks = [
        *_summary(names, shares, [[f"{count:,}" for count in row] for row in counts.tolist()]),
        *phrases.remarks(
            source,
            "Recall is the share of a class that is called right.",
            phrases.part_remark("The canvas marks", len(drawn), len(y)),
        ),
    ]
    X, y, missed = X[drawn], y[drawn], (predicted != y)[drawn]
    overlay = [
        path(
            "Scatter",
            X[y == sign],
            label=f"Test: {names[sign > 0]}",
            marker="square",
            size=size,
            fill_color="white",
            line_color=color,
            line_width=1.2,
        )
        for sign, color in theme.CLASS_COLORS.items()
    ]
    overlay.append(
        path(
            "Scatter",
            X[missed],
            label="Called wrong",
            marker="x",
            size=size + 5,
            line_color=theme.INK,
            line_width=1.5,
        )
    )
    return Drawing(blocks, overlay, numbers | {"held_out_points": int(counts.sum())})
