"""Grid: the same data fitted at several settings, side by side."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_core.analysis.plane import contours
from svm_core.model import metrics
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.model.predictor import Predictor
from svm_core.render import captions, charts, phrases, theme
from svm_core.render.blocks import Block, Note, Progress, Select, figure
from svm_core.render.field_section import MOVING, drawn_regions
from svm_core.render.marks import Mark, path
from svm_core.render.region_marks import region_marks
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import choice_of
from svm_core.scene.snapshot import Snapshot, snapshots

MODES = ("C", "sigma", "both", "kernel")
PRICES, NUS = (0.01, 0.1, 1, 10, 100, 1000), (0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
BANDWIDTHS = (0.1, 0.2, 0.5, 1, 2, 5)  # times the decade of the points' spread
DEGREES = (2, 3, 5)
ASPECT = 4 / 3
UNIT_SQUARE = (0.0, 1.0, 0.0, 1.0)
MAX_DOTS, SPREAD_SAMPLE = 200, 2000
AT_ONCE = 1000  # points; up to this many, the cells appear together rather than one by one


@dataclass(frozen=True)
class Setting:
    label: str
    values: Mapping[str, Any]  # of a `set` request


@dataclass(frozen=True, eq=False)
class Cell(Block):
    """One small picture, with marks in the unit square."""

    label: str
    values: Mapping[str, Any]
    result: str = "…"
    marks: Sequence[Mark] = ()
    current: bool = False


@dataclass(frozen=True, eq=False)
class Gallery(Block):
    """Pressing a cell sets its values. sidebar/gallery.js lays them out."""

    title: str
    caption: str  # of the exported figure
    columns: int
    aspect: float  # of a picture
    cells: Sequence[Cell]
    stale: bool


class Grid(View):
    slug, title = "grid", "Grid"
    summary = "Small pictures across C, σ or the kernel"
    option_types = {"mode": choice_of(MODES)}

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        scene, mode = snapshot.scene, options.choice("mode", MODES)
        price = PARAMETERS[_price_name(scene)].symbol
        names = {"C": price, "sigma": "σ", "both": f"{price} and σ", "kernel": "the kernel"}
        chooser = Select("mode", "Vary", mode, list(names.items()))
        if not snapshot.training.has_enough:
            return Drawing([chooser, *without_fit(snapshot).blocks])
        settings = _settings(snapshot, mode)
        done = {cell.label: cell for cell in studied.value or ()}
        cells = [
            replace(
                done.get(each.label) or Cell(each.label, each.values),
                values=each.values,
                current=scene.settings.changed(each.values).spec() == snapshot.training.spec,
            )
            for each in settings
        ]
        caption = _caption(snapshot, settings)
        finished = sum(each.label in done for each in settings)
        gallery = Gallery(
            title=f"Varying {names[mode]}",
            caption=caption,
            columns=3 if mode == "both" else 2,
            aspect=ASPECT,
            cells=cells,
            stale=studied.stale,
        )
        return Drawing(
            [
                chooser,
                gallery,
                Note(f"Press a picture to take its setting. {caption}"),
                *([Progress("Fitting", finished / len(cells))] if finished < len(cells) else []),
            ]
        )

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        """Taking a cell's setting changes none of this, so the pictures stay."""
        if not snapshot.training.has_enough:
            return None
        scene, settings = snapshot.scene, _settings(snapshot, options.choice("mode", MODES))
        return scene.projection, *(scene.settings.changed(each.values).spec() for each in settings)

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[list[Cell] | None]:
        projection = replace(snapshot.scene.projection, picture="slice")
        scene = replace(snapshot.scene, projection=projection).framed()
        cells: list[Cell] = []
        start: Predictor | None = None
        for each in _settings(snapshot, options.choice("mode", MODES)):
            slow = len(scene.data) > AT_ONCE
            for fitted in snapshots(
                replace(scene, settings=scene.settings.changed(each.values)), start
            ):
                slow |= fitted.state == "solving"
                yield None
            start = fitted.predictor if fitted.state == "solved" else None
            cells = [*cells, Cell(each.label, each.values, _result(fitted), _marks(fitted))]
            yield cells if slow else None
        yield cells


def _price_name(scene: Scene) -> str:
    return "C" if "C" in scene.settings.formulation().parameters() else "nu"


def _decade(size: float) -> float:
    return 10.0 ** min(max(round(math.log10(size or 1.0)), -90), 90)


def _settings(snapshot: Snapshot, mode: str) -> list[Setting]:
    """They follow the data's scale but not the controls, so that the grid stands still."""
    scene, train = snapshot.scene, snapshot.training.train
    if mode == "kernel":
        return _kernels(scene)
    some = slice(None, None, 1 + len(train) // SPREAD_SAMPLE)
    if _price_name(scene) == "nu":
        prices = [Setting(f"ν = {nu}", {"nu": nu}) for nu in NUS]
    else:  # in a regression, C is in the target's units
        unit = 1.0 if scene.target_column is None else _decade(float(train.target[some].std()))
        values = [float(f"{unit * C:.1g}") for C in PRICES]
        prices = [Setting(f"C = {figure(C)}", {"C": C, "hard": False}) for C in values]
    unit = _decade(math.sqrt(snapshot.scaling.apply(train.X[some]).var(axis=0).sum()))
    sigmas = [float(f"{unit * share:.1g}") for share in BANDWIDTHS]
    widths = [Setting(f"σ = {figure(each)}", {"kernel": "rbf", "sigma": each}) for each in sigmas]
    if mode != "both":
        return prices if mode == "C" else widths
    return [
        Setting(f"{price.label}, {width.label}", {**price.values, **width.values})
        for price in prices[1::2]
        for width in widths[1::2]
    ]


def _kernels(scene: Scene) -> list[Setting]:
    settings = []
    for name, kind in KERNELS.items():
        if "degree" in kind.parameters():
            settings += [
                Setting(f"{kind.title}, d = {degree}", {"kernel": name, "degree": degree})
                for degree in DEGREES
            ]
        elif "sigma" in kind.parameters():
            label = f"{kind.title}, σ = {figure(scene.settings.sigma, 3)}"
            settings.append(Setting(label, {"kernel": name}))
        else:
            settings.append(Setting(kind.title, {"kernel": name, "lift": []}))
    return settings


def _caption(snapshot: Snapshot, settings: Sequence[Setting]) -> str:
    """What all the cells share."""
    scene, count = snapshot.scene, len(snapshot.training.train)
    variants = [scene.settings.changed(each.values) for each in settings]
    names = [captions.model_name(each).split(", ") for each in variants]
    shared = [part for part in names[0] if all(part in name for name in names)]
    sentences = [
        f"{', '.join(shared)}.",
        f"The figures are of the {count:,} training points.",
        "Support vectors (SVs) have a dark edge.",
        phrases.part_remark("Each picture shows", min(count, MAX_DOTS), count),
    ]
    if not set(scene.inputs) <= set(scene.axes):
        sentences.append("Each is a slice through the features.")
    if doubtful := [each.make_kernel().title for each in variants if not each.make_kernel().convex]:
        sentences.append(f"The {doubtful[-1]} kernel's fit is stationary, but may not be optimal.")
    return " ".join(filter(None, sentences))


def _result(fitted: Snapshot) -> str:
    predictor, train = fitted.predictor, fitted.training.train
    if predictor is None:
        return "Infeasible"
    if fitted.state != "solved":
        return "Not separable" if fitted.state == "not-separable" else "Stopped: not optimal"
    if predictor.spec.task == "regression":
        rmse = metrics.rmse(train.target.astype(float), predictor.predicted.astype(float))
        score = f"RMSE {figure(rmse, 2)}"
    elif predictor.spec.task == "classes":
        score = phrases.counted(int((predictor.predicted != train.target).sum()), "error")
    else:
        score = f"{int((predictor.predicted < 0).sum()):,} outside"
    return f"{phrases.counted(len(predictor.support), 'SV')}, {score}"


def _marks(fitted: Snapshot) -> list[Mark]:
    scene, predictor, train = fitted.scene, fitted.predictor, fitted.training.train
    left, right, bottom, top = box = scene.visible(ASPECT)
    marks, is_support = [], np.zeros(len(train), dtype=bool)
    if predictor and all(machine.fit.has_function for machine in predictor.machines):
        only = 0 if len(predictor.machines) == 1 else None
        regions = drawn_regions(fitted, predictor, box, MOVING, only)
        margins = contours.without_edges(contours.joined(regions.margins))
        dashes = {"line_color": theme.INK, "line_width": 0.7, "line_dash": (3, 3)}
        marks = [*region_marks(regions, into=UNIT_SQUARE), path("Line", margins, **dashes)]
        is_support[predictor.support] = True
    rows = charts.thinned(np.arange(len(train)), MAX_DOTS)
    places = (scene.places[train.indices[rows]] - (left, bottom)) / (right - left, top - bottom)
    labels = train.target[rows] if scene.settings.task == "classes" else np.ones_like(rows)
    size = 6.0 if len(rows) <= 40 else 3.6
    for label in np.unique(labels).tolist():
        style = theme.CLASSES[label]
        for support, edge in ((False, None), (True, theme.INK)):
            own = places[(labels == label) & (is_support[rows] == support)].astype(np.float32)
            look = {"marker": style.marker, "size": size * style.scale, "fill_color": style.color}
            marks.append(path("Scatter", own, line_color=edge, line_width=size / 6, **look))
    return marks


VIEW = Grid()
