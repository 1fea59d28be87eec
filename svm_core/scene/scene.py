"""A scene: everything that a link restores."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import PlainValidator, with_config

from svm_core.analysis.field import Box
from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.model.kernels import KERNELS, Kernel, check_parameter, make_kernel
from svm_core.scene.schema import MAX_OPTIONS, NO_EXTRAS, Number, must_be, one_of

MAX_POINTS = 20_000
MAX_COORDINATE = 1e50
Point = Annotated[tuple[Number, Number, Literal[1, -1]], must_be("[x, y, 1 or -1]")]


def as_arrays(points: list[Point]) -> tuple[Floats, Floats]:
    rows = np.array(points, dtype=float).reshape(-1, 3)
    return rows[:, :2].copy(), rows[:, 2].copy()


def _parameter(name: str) -> PlainValidator:
    return PlainValidator(partial(check_parameter, name))


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Settings:
    """Every kernel's parameters are kept, so that switching kernel and back loses nothing."""

    kernel: Annotated[str, one_of(KERNELS, "kernel")] = "linear"
    C: Annotated[float, _parameter("C")] = 1.0
    hard: bool = False
    sigma: Annotated[float, _parameter("sigma")] = 1.0
    degree: Annotated[int, _parameter("degree")] = 3
    scale: Annotated[float, _parameter("scale")] = 1.0
    coef0: Annotated[float, _parameter("coef0")] = 1.0
    standardize: bool = False

    @property
    def price(self) -> float:
        """C as the solver takes it."""
        return math.inf if self.hard else self.C

    def make_kernel(self) -> Kernel:
        return make_kernel(
            self.kernel, sigma=self.sigma, degree=self.degree, scale=self.scale, coef0=self.coef0
        )


@dataclass(frozen=True)
class Recipe:
    """How a preset's points were drawn."""

    name: str
    n: int
    noise: float
    seed: int


@dataclass(frozen=True, eq=False)
class Scene:
    """Edits share arrays that they leave alone, so nothing may write to X or y."""

    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    y: Floats = field(default_factory=lambda: np.empty(0))  # +1 is green, −1 is pink
    settings: Settings = Settings()
    recipe: Recipe | None = None  # set while the points come from a preset
    axis_names: tuple[str, str] = ("x₁", "x₂")
    class_names: tuple[str, str] = ("Pink", "Green")  # negative, positive
    window: Box = (-4.0, 4.0, -3.0, 3.0)  # the least that the canvas shows
    equal_axes: bool = True
    view: str = ""  # the view beside the canvas
    options: Mapping[str, Any] = field(default_factory=dict)  # of the views, as "view.name"
    lesson: tuple[str, int] | None = None  # slug, and step from 0

    def __post_init__(self) -> None:
        if len(self.y) > MAX_POINTS:
            raise InputError(f"The canvas holds at most {MAX_POINTS:,} points.")
        if len(self.options) > MAX_OPTIONS:
            raise InputError(f"A scene has at most {MAX_OPTIONS} options.")
        if not (np.abs(self.X) <= MAX_COORDINATE).all():
            raise InputError(f"Coordinates must be numbers within ±{MAX_COORDINATE:g}.")

    @property
    def has_both_classes(self) -> bool:
        return len(self.y) > 0 and bool(self.y.min() < self.y.max())

    def same_problem(self, other: "Scene") -> bool:
        return self.X is other.X and self.y is other.y and self.settings == other.settings

    def with_options(self, options: Mapping[str, Any]) -> "Scene":
        """None takes an option back to its default."""
        merged = {**self.options, **options}
        return replace(self, options={k: v for k, v in merged.items() if v is not None})

    def framed(self) -> "Scene":
        """With the window round the points, and equal axes unless that would flatten them."""
        if len(self.y) == 0:
            return replace(self, window=Scene.window, equal_axes=True)
        low, high = self.X.min(axis=0), self.X.max(axis=0)
        spans = high - low
        equal = bool(spans.min() == 0 or spans.max() <= 10 * spans.min())
        room = 0.14 * np.full(2, spans.max() or 20.0) if equal else 0.1 * spans
        room = np.maximum(room, np.maximum(1e-9 * np.abs(self.X).max(axis=0), 1e-50))
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return replace(self, window=(left, right, bottom, top), equal_axes=equal)

    def visible(self, aspect: float) -> Box:
        """What a plot of this width-to-height ratio shows. static/viewport.js does the same."""
        left, right, bottom, top = self.window
        if not self.equal_axes:
            return self.window
        wider = max(0.0, (top - bottom) * aspect - (right - left)) / 2
        taller = max(0.0, (right - left) / aspect - (top - bottom)) / 2
        return left - wider, right + wider, bottom - taller, top + taller
