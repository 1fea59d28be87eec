"""A scene: everything that a link restores."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svm_core.analysis.plane.field import Box
from svm_core.arrays import Floats
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.scene.dataset import Dataset
from svm_core.scene.lifetimes import Life, outliving
from svm_core.scene.pins import Pin, for_other_data
from svm_core.scene.projection import Projection
from svm_core.scene.schema import MAX_OPTIONS
from svm_core.scene.settings import Settings
from svm_core.scene.source import Source

MAX_ASPECT = 10  # ranges that differ more than this get axes of different scales


@dataclass(frozen=True)
class Recipe:
    """How a preset's points were drawn."""

    name: str
    n: int
    noise: float
    seed: int


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset = field(default_factory=Dataset)
    settings: Settings = Settings()
    projection: Projection = Projection()
    recipe: Recipe | None = None  # set while the points come from a preset
    source: Source | None = None  # set while they come from a file
    private: bool = False  # some rows are a file's, so they go in no link until their owner asks
    window: Box = (-4.0, 4.0, -3.0, 3.0)  # the least that the canvas shows
    equal_axes: bool = True
    view: str = ""  # the view beside the canvas
    options: Mapping[str, Any] = field(default_factory=dict)  # of the views, as "view.name"
    lesson: tuple[str, int] | None = None  # slug, and step from 0
    pins: tuple[Pin, ...] = ()

    def __post_init__(self) -> None:
        self.projection.check(self.data.X.shape[1])
        if len(self.options) > MAX_OPTIONS:
            raise InputError(f"A scene has at most {MAX_OPTIONS} options.")

    @property
    def axes(self) -> list[int]:
        return [self.projection.across, self.projection.up]

    @property
    def places(self) -> Floats:
        """Each row in a slice. A gap stands at its column's mean."""
        places = self.data.X[:, self.axes]
        gaps = np.isnan(places)
        return np.where(gaps, self.data.means()[self.axes], places) if gaps.any() else places

    @property
    def target_column(self) -> int | None:
        return self.projection.up if self.settings.task.has_target else None

    @cached_property
    def inputs(self) -> list[int]:
        """The columns that the model takes. Two that are on the axes come in the axes' order."""
        barred = {self.target_column, *self.data.reserved}
        features = [column for column in self.projection.features if column not in barred]
        return self.axes if set(features) == set(self.axes) else features or self.axes[:1]

    @property
    def is_worksheet(self) -> bool:
        return self.options.get("worksheet.on") is True

    @property
    def hides_solution(self) -> bool:
        """A worksheet does, until the student asks. Nothing is fitted then, so nothing can leak."""
        return self.is_worksheet and self.options.get("worksheet.shown") is not True

    def anchor(self) -> Floats:
        """A value for every column: where a slice holds those that it does not show."""
        chosen = self.projection.anchor
        return self.data.means() if chosen is None else np.array(chosen)

    def rows_at(self, places: Floats) -> Floats:
        """Whole rows for places in the slice."""
        rows = np.empty((len(places), self.data.X.shape[1]))
        if rows.shape[1] > 2:
            rows[:] = self.anchor()
        rows[:, self.axes] = places
        return rows

    def same_problem(self, other: "Scene") -> bool:
        return (
            self.data is other.data
            and self.settings == other.settings
            and self.hides_solution == other.hides_solution
            and (self.inputs, self.target_column) == (other.inputs, other.target_column)
        )

    def with_options(self, options: Mapping[str, Any]) -> "Scene":
        """None takes an option back to its default."""
        merged = {**self.options, **options}
        return replace(self, options={k: v for k, v in merged.items() if v is not None})

    def after(self, old: "Scene", ended: Life) -> "Scene":
        """As the successor of ``old``, with whatever of it outlives what has ended."""
        scene = self.with_options({**outliving(old.options, ended), **self.options})
        if ended >= Life.STEP:
            return scene
        return replace(scene, view=old.view, pins=for_other_data(old.pins))

    def lasting_settings(self) -> Settings:
        """For other data: the defaults, but for the settings that outlive this data."""
        return Settings(**outliving(vars(self.settings), Life.DATA, "settings."))

    def framed(self, places: Floats | None = None) -> "Scene":
        """With the window round the points, and equal axes unless that would flatten them."""
        places = self.places if places is None else places
        if len(places) == 0:
            return replace(self, window=Scene.window, equal_axes=True)
        low, high = places.min(axis=0), places.max(axis=0)
        spans = high - low
        alike = spans.max() <= MAX_ASPECT * spans.min() and self.projection.picture == "slice"
        equal = bool(spans.min() == 0 or alike)
        room = 0.14 * np.full(2, spans.max() or 20.0) if equal else 0.1 * spans
        room = np.maximum(room, np.maximum(1e-9 * np.abs(places).max(axis=0), 1e-50))
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return replace(self, window=(left, right, bottom, top), equal_axes=equal)

    def visible(self, aspect: float) -> Box:
        """What a plot of this width-to-height ratio shows. The page's viewport.js does the same."""
        left, right, bottom, top = self.window
        if not self.equal_axes:
            return self.window
        wider = max(0.0, (top - bottom) * aspect - (right - left)) / 2
        taller = max(0.0, (right - left) / aspect - (top - bottom)) / 2
        return left - wider, right + wider, bottom - taller, top + taller
