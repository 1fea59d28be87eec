"""The data sets on offer, each with the settings that suit it."""

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from svm_core.analysis import datasets
from svm_core.analysis.homework import exercises
from svm_core.errors import InputError
from svm_core.model.formulations import Ability
from svm_core.scene import opening
from svm_core.scene.dataset import MAX_POINTS, Dataset
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Recipe, Scene
from svm_core.scene.schema import TYPED, Index, Record, checked, one_of
from svm_core.scene.settings import Settings

EXERCISE = "exercise"  # only links offer it
SAMPLES = Path(__file__).with_name("samples")
Seed = Annotated[Index, TYPED]


@dataclass(frozen=True)
class Preset:
    title: str
    settings: Settings
    n: int = 200
    noise: float = 0.0
    projection: Projection = Projection()
    credit: str = ""  # a measured data set has one
    read: Callable[[], Dataset] | None = None  # and a way to read it


@cache
def _measurements(name: str) -> Dataset:
    """A sample's classes, and its first four columns of numbers."""
    text = (SAMPLES / name).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    classes, labels = np.unique([row[0] for row in rows], return_inverse=True)
    X = np.array([row[1:5] for row in rows], dtype=float)
    return Dataset.of(X, labels, column_names=header[1:5], class_names=classes.tolist())


@cache
def _penguins_by_sex() -> Dataset:
    return opening.read_sample(SAMPLES / "penguins-table.csv", label=6)


PALMER = "Kristen Gorman and Palmer Station LTER; Horst, Hill and Gorman (2020). CC0."
PRESETS = {
    "eight": Preset("Widest gap", Settings("linear", C=1.0), n=8),
    "nine": Preset("One stray", Settings("linear", C=10.0), n=9),
    "blobs": Preset("Blobs", Settings("linear", C=10.0), n=60, noise=0.5),
    "overlap": Preset("Overlap", Settings("linear", C=1.0), n=120, noise=0.8),
    "xor": Preset("XOR", Settings("rbf", C=10.0, sigma=1.0, degree=2), n=120, noise=0.5),
    "rings": Preset("Rings", Settings("rbf", C=10.0, sigma=1.0, degree=2), n=120, noise=0.2),
    "moons": Preset("Moons", Settings("rbf", C=10.0, sigma=0.8), noise=0.3),
    "spiral": Preset("Spiral", Settings("rbf", C=30.0, sigma=0.5), n=300, noise=0.12),
    "imbalanced": Preset("Imbalanced", Settings("linear", C=1.0), noise=0.8),
    "three": Preset("Three classes", Settings("linear", C=1.0), n=120, noise=0.7),
    "iris": Preset(
        "Iris",
        Settings("linear", C=1.0),
        n=150,
        projection=Projection(across=2, up=3, features=(2, 3)),
        credit="Measured by Edgar Anderson; published by R. A. Fisher (1936).",
        read=partial(_measurements, "iris.csv"),
    ),
    "penguins": Preset(
        "Penguins",
        Settings("linear", C=1.0, standardize=True),
        n=342,
        projection=Projection(across=2, up=0, features=(0, 2)),
        credit=PALMER,
        read=partial(_measurements, "penguins-table.csv"),
    ),
    "penguins-table": Preset(
        "Penguins' table",
        Settings("linear", C=1.0, standardize=True),
        n=342,
        projection=Projection(across=2, up=4, features=(1, 2, 3, 4)),
        credit=PALMER,
        read=_penguins_by_sex,
    ),
    "line": Preset("On a line", Settings(C=100.0), n=9, projection=Projection(features=(0,))),
    "wave": Preset("Wave", Settings("rbf", C=10.0, model="svr", epsilon=0.3), n=60, noise=0.25),
    EXERCISE: Preset("Exercise", Settings("linear", hard=True)),
}


class Order(Record):
    """A preset's name, and whichever of its numbers are to differ."""

    name: Annotated[str, one_of(PRESETS, "preset")]
    n: Annotated[int, Field(ge=2, le=MAX_POINTS), TYPED] | None = None
    noise: Annotated[float, Field(ge=0, le=10), TYPED] | None = None
    seed: Seed = 0

    def recipe(self) -> Recipe:
        preset = PRESETS[self.name]
        noise = preset.noise if self.noise is None else self.noise
        return Recipe(self.name, self.n or preset.n, noise, self.seed)


def is_generated(name: str) -> bool:
    """Whether size, noise and seed apply, and more points can be drawn."""
    return name in datasets.SHAPES


def numbers_of(name: str) -> tuple[str, ...]:
    """Those of an order that change its points."""
    if name == EXERCISE:
        return ("seed",)
    return ("n", "noise", "seed") if is_generated(name) else ()


def draw(recipe: Recipe) -> Dataset:
    if read := PRESETS[recipe.name].read:
        return read()
    if recipe.name == EXERCISE:
        return _exercise(recipe.seed, PRESETS[EXERCISE].settings)
    return Dataset.of(*datasets.generate(recipe.name, recipe.n, recipe.noise, recipe.seed))


@lru_cache(maxsize=64)
def _exercise(seed: int, settings: Settings) -> Dataset:
    return Dataset.of(*exercises.exercise(seed, settings.make_kernel(), settings.price))


def as_exercise(scene: Scene, seed: int) -> Scene:
    """With points whose solution is neat under the scene's own kernel and C."""
    if not scene.settings.record.can(Ability.HINGE) or scene.settings.scaler:
        raise InputError("An exercise is for the C-SVM, on points that are not scaled.")
    return replace(scene, data=_exercise(seed, scene.settings)).framed(exercises.GRID)


def preset_scene(order: Order | Mapping[str, Any]) -> Scene:
    recipe = checked(Order, order).recipe()
    preset, data = PRESETS[recipe.name], draw(recipe)
    return Scene(data, preset.settings, preset.projection, replace(recipe, n=len(data))).framed()


def is_unedited(scene: Scene) -> bool:
    """Whether the scene begins with its preset's rows, and has only test rows after them."""
    if scene.recipe is None:
        return False
    drawn = draw(scene.recipe)
    return scene.data.starts_with(drawn) and bool(scene.data.test[len(drawn) :].all())


def can_draw_more(scene: Scene) -> bool:
    """Whether fresh points from the preset would be like those on the canvas."""
    return scene.recipe is not None and is_generated(scene.recipe.name) and is_unedited(scene)
