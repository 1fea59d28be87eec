"""A search over two parameters as a map. NaN is not yet known, and infinity has no fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.evaluation.grids import SYMBOLS, Axis
from svm_core.analysis.evaluation.search import Cell
from svm_core.render import theme
from svm_core.render.blocks import Block, figure
from svm_core.views.tune.charts import is_logarithmic
from svm_core.views.tune.results import Findings
from svm_core.views.tune.score import ScoreStyle

FADE = 0.06  # what matters is a few points of error above the least, so the colour fades fast
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class MapAxis:
    symbol: str
    ticks: Sequence[str]
    settings: Sequence[str]
    now: float | None  # the present setting, counted in cells from 0; None: it is off the map


@dataclass(frozen=True)
class MapCell:
    score: str  # at most four characters
    spread: str
    in_full: str
    shade: float  # the share of full colour


@dataclass(frozen=True)
class Outline:
    label: str
    cell: Cell


@dataclass(frozen=True, eq=False)
class SettingsMap(Block):
    """sidebar/settings-map.js lays it out. Pressing a cell is the action "use" and its settings."""

    title: str
    caption: str  # of the exported figure
    x: MapAxis
    y: MapAxis
    cells: Sequence[Sequence[MapCell]]  # by x, then by y
    outlines: Sequence[Outline]  # the first is solid, and the second dashed
    accent: str  # the colour of the present setting
    stale: bool


def settings_map(
    found: Findings,
    style: ScoreStyle,
    axes: Sequence[Axis],
    now: Sequence[float],
    caption: str,
    stale: bool,
) -> SettingsMap:
    losses, spreads = found.deciding.loss.tolist(), found.deciding.spread.tolist()
    known = found.deciding.loss[np.isfinite(found.deciding.loss)]
    least = float(known.min()) if len(known) else 0.0
    fade = FADE if style.is_share else max(0.3 * least, 1e-300)
    unit = 1.0 if style.is_share else _unit(least)

    def brief(plotted: float) -> str:
        text = style.write(plotted) if style.is_share else _three_digits(plotted / unit)
        return text.removeprefix("0") if len(text) > 4 and text[0] == "0" else text[:4].rstrip(".")

    def cell(loss: float, spread: float) -> MapCell:
        if not math.isfinite(loss):
            waiting = math.isnan(loss)
            return MapCell("" if waiting else "?", "", "not yet fitted" if waiting else "no fit", 0)
        shade = 0.05 + 0.5 * math.exp((least - loss) / fade) * (found.best is not None)
        about = f"±{brief(style.factor * spread)}" if math.isfinite(spread) else ""
        return MapCell(brief(style.plotted(loss)), about, style.full(loss, spread), round(shade, 3))

    scaled = f", in units of {figure(unit)}" if unit != 1 else ""
    across, up = map(_map_axis, axes, now)
    return SettingsMap(
        f"{found.source} {style.axis}{scaled}",
        caption,
        across,
        up,
        cells=[[*map(cell, *column)] for column in zip(losses, spreads, strict=True)],
        outlines=[Outline(*each) for each in found.marked],
        accent=theme.AMBER,
        stale=stale,
    )


def _map_axis(axis: Axis, now: float) -> MapAxis:
    settings = [setting(axis, at) for at in range(len(axis.values))]
    return MapAxis(SYMBOLS[axis.name], _ticks(axis), settings, _place(axis, now))


def setting(axis: Axis, at: int) -> str:
    """By value, so that a press on a map that is about to change still gives what it showed."""
    return f"{axis.name}={axis.values[at]!r}"


def _unit(least: float) -> float:
    """A power of ten that lets three digits tell the best cells apart."""
    if least <= 0 or 0.1 <= least < 500:
        return 1.0
    return float(10.0 ** (3 * math.floor(math.log10(2 * least) / 3)))


def _three_digits(value: float) -> str:
    if value >= 999.5:
        return "big"
    return f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}"


def _ticks(axis: Axis) -> list[str]:
    """As powers, where that is shorter."""
    values = axis.values
    if min(values) > 0 and len(values) > 3 and all(math.log2(v).is_integer() for v in values):
        return [_power(2, math.log2(value)) for value in values]
    return [_tick(value) for value in values]


def _tick(value: float) -> str:
    decade = math.log10(value) if value > 0 else 0.0
    if abs(decade) >= 3 and abs(decade - round(decade)) < 1e-9:
        return _power(10, decade)
    return figure(value, 2) if abs(value) < 10 else figure(float(f"{value:.3g}"))


def _power(base: int, exponent: float) -> str:
    return f"{base}{str(round(exponent)).translate(SUPERSCRIPTS)}"


def _place(axis: Axis, value: float) -> float | None:
    values = np.array([*axis.values, value], dtype=float)
    with np.errstate(all="ignore"):
        *tried, at = (np.log(values) if is_logarithmic(axis) else values).tolist()
    if not tried[0] - 1e-9 <= at <= tried[-1] + 1e-9:
        return None
    return round(float(np.interp(at, tried, range(len(tried)))), 3)
