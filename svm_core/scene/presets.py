"""The data sets on offer, each with the settings that suit it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from svm_core.analysis import datasets
from svm_core.errors import InputError
from svm_core.scene import checks
from svm_core.scene.scene import MAX_POINTS, Recipe, Scene, Settings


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


def recipe(given: Mapping[str, Any]) -> Recipe:
    """A name, and optionally n, noise and seed."""
    name = given.get("name")
    if not isinstance(name, str) or name not in PRESETS:
        raise InputError(f"There is no preset {name!r:.40}; choose from {', '.join(PRESETS)}.")
    preset = PRESETS[name]
    return Recipe(
        name,
        checks.whole(given.get("n", preset.n), "The number of points", 2, MAX_POINTS),
        checks.number(given.get("noise", preset.noise), "Noise", 0, 10),
        checks.whole(given.get("seed", 0), "The seed", 0, 2**31),
    )


def preset_scene(given: Mapping[str, Any]) -> Scene:
    made = recipe(given)
    X, y = datasets.generate(made.name, made.n, made.noise, made.seed)
    return Scene(X, y, PRESETS[made.name].settings, replace(made, n=len(y))).framed()
