"""Grid: the same data fitted at several settings, side by side."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svm_core.analysis.evaluation.grids import usual_pair
from svm_core.analysis.plane import contours
from svm_core.model.fit import Outcome
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.model.predictor import Predictor
from svm_core.render import captions, charts, phrases, theme
from svm_core.render.blocks import Block, Note, Progress, Select, figure
from svm_core.render.field_section import MOVING, drawn_regions
from svm_core.render.marks import Mark, path
from svm_core.render.needs import Need
from svm_core.render.region_marks import region_marks
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import choice_of
from svm_core.scene.snapshot import Snapshot, snapshots
from svm_core.tables.text import counted

MODES = ("C", "sigma", "both", "kernel")
PRICES, NUS = (0.01, 0.1, 1, 10, 100, 1000), (0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
BANDWIDTHS = (0.1, 0.2, 0.5, 1, 2, 5)  # times the decade of the points' spread
DEGREES = (2, 3, 5)
ASPECT = 4 / 3
LAYERS = ("shading", "margins", "rings")  # those of the canvas that the pictures have
BOUNDARY: dict[str, Any] = {"line_color": theme.INK, "line_width": 1.5}
NUMERIC_AXES = Need(
    lambda snapshot: not any(snapshot.scene.data.levels[axis] for axis in snapshot.scene.axes),
    "a column of numbers on each axis",
)
MARGINS: dict[str, Any] = {"line_color": theme.INK, "line_width": 0.7, "line_dash": (3, 3)}
UNIT_SQUARE = (0.0, 1.0, 0.0, 1.0)
MAX_DOTS, SPREAD_SAMPLE = 200, 2000
AT_ONCE = 1000  # points; up to this many, the cells appear together rather than one by one


@dataclass(frozen=True)
class Setting:
    label: str
    values: Mapping[str, Any]  # of a `set` request


@dataclass(frozen=True, eq=False)
class Picture:
    """What one setting gives. Its marks lie in the unit square, each with its layer, if any."""

    result: str = "…"
    marks: Sequence[tuple[str, Mark]] = ()
    is_stationary: bool = False


@dataclass(frozen=True, eq=False)
class Cell:
    label: str
    values: Mapping[str, Any]
    result: str
    marks: Sequence[Mark]
    current: bool


@dataclass(frozen=True, eq=False)
class Gallery(Block):
    """Pressing a cell sets its values. sidebar/gallery.js lays them out."""

    title: str
    caption: str  # of the exported figure
    columns: int
    aspect: float  # of a picture
    cells: Sequence[Cell]
    keys: Sequence[Mark]  # for the legend
    stale: bool


class Grid(View):
    slug, title = "grid", "Grid"
    summary = "Small pictures across C, σ or the kernel"
    option_types = {"mode": choice_of(MODES)}
    needs = (NUMERIC_AXES,)

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        scene, mode = snapshot.scene, options.choice("mode", MODES)
        price = PARAMETERS[_price_name(scene)].symbol
        names = {"C": price, "sigma": "σ", "both": f"{price} and σ", "kernel": "the kernel"}
        chooser = Select("mode", "Vary", mode, list(names.items()))
        if not snapshot.training.has_enough:
            return Drawing([chooser, *without_fit(snapshot).blocks])
        settings = _settings(snapshot, mode)
        done: Mapping[str, Picture] = studied.value or {}
        layers = ["", *(name for name in LAYERS if Options(snapshot, "layers").flag(name, True))]
        cells = [
            _cell(snapshot, each, done.get(each.label, Picture()), layers) for each in settings
        ]
        caption = _caption(snapshot, settings, done)
        finished = sum(each.label in done for each in settings)
        gallery = Gallery(
            title=f"Varying {names[mode]}",
            caption=caption,
            columns=3 if mode == "both" else 2,
            aspect=ASPECT,
            cells=cells,
            keys=_keys(snapshot, layers),
            stale=studied.stale,
        )
        return Drawing(
            [
                chooser,
                gallery,
                Note(f"Press a picture to use its setting. {caption}"),
                *([Progress("Fitting", finished / len(cells))] if finished < len(cells) else []),
            ]
        )

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        """Taking a cell's setting changes none of this, so the pictures stay."""
        if not snapshot.training.has_enough:
            return None
        scene, settings = snapshot.scene, _settings(snapshot, options.choice("mode", MODES))
        return scene.projection, *(scene.settings.changed(each.values).spec() for each in settings)

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[dict[str, Picture] | None]:
        projection = replace(snapshot.scene.projection, picture="slice")
        scene = replace(snapshot.scene, projection=projection).framed()
        pictures: dict[str, Picture] = {}
        start: Predictor | None = None
        for each in _settings(snapshot, options.choice("mode", MODES)):
            slow = len(scene.data) > AT_ONCE
            for fitted in snapshots(
                replace(scene, settings=scene.settings.changed(each.values)), start
            ):
                slow |= fitted.state == "solving"
                yield None
            start = fitted.predictor if fitted.state == "solved" else None
            pictures = {**pictures, each.label: _picture(fitted)}
            yield pictures if slow else None
        yield pictures


def _cell(snapshot: Snapshot, setting: Setting, picture: Picture, layers: list[str]) -> Cell:
    settings = snapshot.scene.settings
    return Cell(
        setting.label,
        setting.values,
        picture.result,
        marks=[mark for layer, mark in picture.marks if layer in layers],
        current=settings.changed(setting.values).spec() == settings.spec(),
    )


def _keys(snapshot: Snapshot, layers: list[str]) -> list[Mark]:
    task, nowhere = snapshot.training.spec.task, np.empty((0, 2))
    boundary, margins = ("Prediction", "Tube, ±ε") if task.has_target else ("Boundary", "Margins")
    ring = {"size": 9, "fill_color": None, "line_color": theme.INK}
    keys = {
        "": path("Line", nowhere, label=boundary, **BOUNDARY),
        "margins": path("Line", nowhere, label=margins, **MARGINS),
        "rings": path("Scatter", nowhere, label="Support vector (SV)", **ring),
    }
    predictor = snapshot.predictor
    if not task.supervised or (predictor and len(predictor.machines) > 1):
        del keys["margins"]
    return [key for layer, key in keys.items() if layer in layers]


def _price_name(scene: Scene) -> str:
    return usual_pair(scene.settings.spec())[0]


def _decade(size: float) -> float:
    return 10.0 ** min(max(round(math.log10(size or 1.0)), -90), 90)


def _settings(snapshot: Snapshot, mode: str) -> list[Setting]:
    """They follow the data's scale but not the controls, so that the grid stands still."""
    scene, train, spec = snapshot.scene, snapshot.training.train, snapshot.training.spec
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
    kernel = {"kernel": scene.settings.kernel if "sigma" in spec.parameters else "rbf"}
    widths = [Setting(f"σ = {figure(each)}", {**kernel, "sigma": each}) for each in sigmas]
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
            settings.append(Setting(kind.title, {"kernel": name, "map": ""}))
    return settings


def _caption(snapshot: Snapshot, settings: Sequence[Setting], done: Mapping[str, Picture]) -> str:
    """What all the cells share."""
    scene, count = snapshot.scene, len(snapshot.training.train)
    variants = [scene.settings.changed(each.values) for each in settings]
    names = [captions.model_name(each).split(", ") for each in variants]
    shared = [part for part in names[0] if all(part in name for name in names)]
    sentences = [
        f"{', '.join(shared)}.",
        f"The figures are of the {count:,} training points.",
        phrases.part_remark("Each picture shows", min(count, MAX_DOTS), count),
    ]
    if not set(scene.inputs) <= set(scene.axes):
        sentences.append("Each is a slice through the features.")
    doubtful = [each.label for each in settings if done.get(each.label, Picture()).is_stationary]
    if doubtful:
        which = (
            "Each fit" if len(doubtful) == len(settings) else f"The fit of {'; '.join(doubtful)}"
        )
        sentences.append(f"{which} is stationary, but may not be optimal.")
    return " ".join(filter(None, sentences))


def _picture(fitted: Snapshot) -> Picture:
    outcome = fitted.predictor and fitted.predictor.outcome
    return Picture(_result(fitted), _marks(fitted), outcome is Outcome.STATIONARY)


def _result(fitted: Snapshot) -> str:
    predictor, train = fitted.predictor, fitted.training.train
    if predictor is None:
        return "Infeasible" if "nu" in fitted.training.spec.parameters else "No fit"
    if fitted.state != "solved":
        return "Not separable" if fitted.state == "not-separable" else "Stopped: not optimal"
    score = predictor.spec.task.score(train.target, predictor.predicted)
    name, text = score.facts(partial(figure, digits=2), shares=False)[0]
    if not predictor.spec.task.has_target:
        name, text = text, name.removesuffix("s") if text == "1" else name
    return f"{counted(len(predictor.support), 'SV')}, {name} {text}"


def _marks(fitted: Snapshot) -> list[tuple[str, Mark]]:
    scene, predictor, train = fitted.scene, fitted.predictor, fitted.training.train
    left, right, bottom, top = box = scene.visible(ASPECT)
    marks, is_support = [], np.zeros(len(train), dtype=bool)
    if predictor and all(machine.fit.has_function for machine in predictor.machines):
        only = 0 if len(predictor.machines) == 1 else None
        regions = drawn_regions(fitted, predictor, box, MOVING, only)
        *tints, boundary = region_marks(regions, UNIT_SQUARE, BOUNDARY["line_width"])
        margins = path("Line", contours.without_edges(contours.joined(regions.margins)), **MARGINS)
        marks = [*(("shading", tint) for tint in tints), ("", boundary), ("margins", margins)]
        is_support[predictor.support] = True
    rows = charts.thinned(np.arange(len(train)), MAX_DOTS)
    places = (scene.places[train.indices[rows]] - (left, bottom)) / (right - left, top - bottom)
    labels = train.target[rows] if scene.settings.task.has_classes else np.ones_like(rows)
    size = 6.0 if len(rows) <= 40 else 3.6
    for label in np.unique(labels).tolist():
        style, own = theme.CLASSES[label], places[labels == label].astype(np.float32)
        shape = {"marker": style.marker, "size": size * style.scale}
        edge = {"fill_color": None, "line_color": theme.INK, "line_width": size / 6}
        marks += [
            ("", path("Scatter", own, fill_color=style.color, line_color=None, **shape)),
            ("rings", path("Scatter", own[is_support[rows][labels == label]], **shape, **edge)),
        ]
    return marks


VIEW = Grid()
