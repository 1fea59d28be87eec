"""Links that can be typed and read, such as #preset=moons&kernel=linear&C=0.1."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from svm_core.errors import InputError
from svm_core.scene import edits, presets, saving
from svm_core.scene.dataset import CLASS_NAMES, Dataset, check_size
from svm_core.scene.lessons import Lesson
from svm_core.scene.scene import Scene
from svm_core.scene.schema import known_name

STARTS = ("scene", "lesson", "points", "preset")  # a link names one, which the rest then change
RECIPE = ("n", "noise", "seed")
# The model and the kernel come first, since they decide what gamma means.
SETTINGS = (
    "model", "kernel", "C", "sigma", "gamma", "degree", "scale", "coef0", "nu", "epsilon",
    "standardize",
)  # fmt: skip
CHANGES = (*SETTINGS, "test", "view", "mode", "controls")
KEYS = (*STARTS, *RECIPE, *CHANGES)
MODES = ("present", "worksheet")
CONTROLS = (
    "model", "kernel", "C", "sigma", "degree", "scale", "coef0", "nu", "epsilon", "hard",
    "standardize", "weights", "compare", "data", "features", "tools", "views", "lessons", "files",
    "none",
)  # fmt: skip
SIGNS = {"-1": 0, "0": 0, "1": 1, "+1": 1}


@dataclass(frozen=True)
class Opened:
    scene: Scene
    faults: list[str]  # what was passed over


@dataclass(frozen=True)
class LinkReader:
    """A link that names nothing to start from opens ``first_scene``."""

    first_scene: Scene = field(default_factory=lambda: presets.preset_scene({"name": "eight"}))
    lessons: Mapping[str, Lesson] = field(default_factory=dict)
    views: Collection[str] = ()

    def open(self, link: str) -> Opened:
        """A fault in what the link starts from is raised. Any other spoils only its own key."""
        fields = dict(parse_qsl(link.removeprefix("#"), keep_blank_values=True))
        if fields and not fields.keys() & KEYS:
            raise InputError(
                f"This link is damaged: it names no scene, preset or lesson, only "
                f"{next(iter(fields))!r:.40}."
            )
        scene, faults = self._start(fields), _unused(fields)
        for key in filter(fields.__contains__, CHANGES):
            try:
                scene = self._change(scene, key, fields)
            except InputError as error:
                faults.append(f"The link's {key} was left out. {error}")
        return Opened(scene, faults)

    def lesson(self, slug: str) -> Lesson:
        return self.lessons[known_name(slug, self.lessons, "lesson")]

    def _start(self, fields: Mapping[str, str]) -> Scene:
        if "scene" in fields:
            return saving.unpack(fields["scene"])
        if "lesson" in fields:
            return self.lesson(fields["lesson"]).scene(0)
        if "points" in fields:
            return Scene(_written_points(fields["points"])).framed()
        if "preset" in fields:
            numbers: dict[str, Any] = {key: fields[key] for key in RECIPE if key in fields}
            return presets.preset_scene({"name": fields["preset"], **numbers})
        return self.first_scene

    def _change(self, scene: Scene, key: str, fields: Mapping[str, str]) -> Scene:
        word = fields[key]
        if key in SETTINGS:
            value = (word or True) if key == "standardize" else _number_or_word(word)
            hard = {"hard": False} if key == "C" else {}
            return replace(scene, settings=scene.settings.changed({key: value, **hard}))
        if key == "test":
            split = {"op": "split", "fraction": word, "seed": fields.get("seed", 0)}
            return edits.apply(scene, split)
        if key == "view":
            return edits.showing.ShowView(view=word and known_name(word, self.views, "view")).apply(
                scene
            )
        if key == "controls":
            names = [
                known_name(name.strip(), CONTROLS, "control") for name in word.split(",") if name
            ]
            return scene.with_options({"page.controls": ",".join(dict.fromkeys(names)) or "none"})
        scene = scene.with_options({"page.mode": known_name(word, MODES, "mode")})
        return replace(scene, view="worksheet") if word == "worksheet" else scene


def from_link(link: str, views: Collection[str] = ()) -> Scene:
    """The scene of a link that must have no fault."""
    opened = LinkReader(views=views).open(link)
    if opened.faults:
        raise InputError(" ".join(opened.faults))
    return opened.scene


def _unused(fields: Mapping[str, str]) -> list[str]:
    faults = []
    if unknown := [f"{key!r:.40}" for key in fields if key not in KEYS]:
        faults.append(f"A link has no key {', '.join(unknown[:5])}; choose from {', '.join(KEYS)}.")
    starts = [key for key in STARTS if key in fields]
    if len(starts) > 1:
        faults.append(f"The link names both {starts[0]} and {starts[1]}; {starts[0]} was opened.")
    idle = [key for key in RECIPE if key in fields and not (key == "seed" and "test" in fields)]
    if idle and "preset" not in fields:
        faults.append(f"The link's {idle[0]} was left out, since it needs a preset.")
    return faults


def _number_or_word(word: str) -> float | str:
    try:
        return float(word.replace("−", "-").replace("∞", "inf"))
    except ValueError:
        return word  # the setting's own check names it


def _written_points(text: str) -> Dataset:
    """``x,y,class;x,y,class``. Regression and one-class need no class."""
    rows = [[cell.strip() for cell in row.split(",")] for row in text.split(";") if row.strip()]
    check_size(len(rows), 2)
    places = []
    for number, row in enumerate(rows, 1):
        place = [_number_or_word(cell) for cell in row[:2]]
        finite = all(isinstance(value, float) and math.isfinite(value) for value in place)
        if not (finite and len(row) in (2, 3) and len(row) == len(rows[0]) and all(row)):
            raise InputError(
                f"Point {number} of the link must be x,y,class, not {','.join(row)!r:.40}."
            )
        places.append(place)
    X = np.array(places, dtype=float).reshape(-1, 2)
    words = [row[2].replace("−", "-") for row in rows if len(row) == 3]
    if not words:
        return Dataset.of(X)
    colours = {name.lower(): index for index, name in enumerate(CLASS_NAMES)}
    for known in (SIGNS, colours):
        if {word.lower() for word in words} <= known.keys() and not {"-1", "0"} <= set(words):
            return Dataset.of(X, [known[word.lower()] for word in words])
    names, labels = np.unique(words, return_inverse=True)
    return Dataset.of(X, labels, class_names=names.tolist())
