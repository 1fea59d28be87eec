"""The data sets on offer, each with the settings that suit it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from svm_core.analysis import datasets
from svm_core.scene.scene import MAX_POINTS, Recipe, Scene, Settings
from svm_core.scene.schema import Index, Record, checked, one_of


@dataclass(frozen=True)
class Preset:
    settings: Settings
    n: int = 200
    noise: float = 0.0


PRESETS = {
    "eight": Preset(Settings("linear", C=1.0), n=8),
    "nine": Preset(Settings("linear", C=10.0), n=9),
    "blobs": Preset(Settings("linear", C=10.0), n=60, noise=0.5),
    "overlap": Preset(Settings("linear", C=1.0), n=120, noise=0.8),
    "xor": Preset(Settings("rbf", C=10.0, sigma=1.0, degree=2), n=120, noise=0.5),
    "rings": Preset(Settings("rbf", C=10.0, sigma=1.0, degree=2), n=120, noise=0.2),
    "moons": Preset(Settings("rbf", C=10.0, sigma=0.8), noise=0.3),
    "spiral": Preset(Settings("rbf", C=30.0, sigma=0.5), n=300, noise=0.12),
    "imbalanced": Preset(Settings("linear", C=1.0), noise=0.8),
}


class Order(Record):
    """A preset's name, and whichever of its numbers are to differ."""

    name: Annotated[str, one_of(PRESETS, "preset")]
    n: Annotated[int, Field(ge=2, le=MAX_POINTS)] | None = None
    noise: Annotated[float, Field(ge=0, le=10)] | None = None
    seed: Index = 0

    def recipe(self) -> Recipe:
        preset = PRESETS[self.name]
        noise = preset.noise if self.noise is None else self.noise
        return Recipe(self.name, self.n or preset.n, noise, self.seed)


def preset_scene(order: Order | Mapping[str, Any]) -> Scene:
    made = checked(Order, order).recipe()
    X, y = datasets.generate(made.name, made.n, made.noise, made.seed)
    return Scene(X, y, PRESETS[made.name].settings, replace(made, n=len(y))).framed()
