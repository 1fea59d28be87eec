"""Links that can be typed and read, such as #preset=moons&kernel=linear&C=0.1."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any
from urllib.parse import unquote

import numpy as np
from pydantic import Field

from svm_core.errors import InputError
from svm_core.formula import parse_number
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.scene import edits, presets, saving, worksheet
from svm_core.scene.dataset import CLASS_NAMES, Dataset, check_size
from svm_core.scene.lessons import Lesson
from svm_core.scene.scene import Recipe, Scene
from svm_core.scene.schema import TYPED, Index, Record, checked, known_name

STARTS = ("scene", "lesson", "points", "preset")  # a link names one, which the rest then change
RECIPE = ("n", "noise", "seed")
PLACE = ("step", "answer")  # in a lesson
NUMBERS = (*PARAMETERS, "gamma")
FLAGS = ("standardize", "min_max")
# The model and the kernel come first, since they decide what gamma means.
SETTINGS = ("model", "kernel", "map", *NUMBERS, *FLAGS)
SHOWING = ("test", "view", "mode", "controls")
KEYS = (*STARTS, *RECIPE, *PLACE, *SETTINGS, *SHOWING)
MODES = ("present", "worksheet")
CONTROLS = {
    "model": "Model",
    "kernel": "Kernel",
    **{name: f"{each.symbol}: {each.meaning.split(',')[0]}" for name, each in PARAMETERS.items()},
    "hard": "Hard margin",
    "standardize": "Scaling",
    "weights": "Class weights",
    "compare": "Compare",
    "data": "Data",
    "features": "Features",
    "tools": "Toolbar",
    "views": "Views",
    "lessons": "Lessons",
    "files": "Open, save and copy",
}
SIGNS = {"-1": 0, "0": 0, "1": 1, "+1": 1}
# In a list of points, a + that no number comes before is a space, as forms encode one.
PLUS_AS_SPACE = re.compile(r"(?<![\d)])(?<!\d[eE])\+")

Count = Annotated[int, Field(ge=1), TYPED]


class LessonPlace(Record):
    step: Count = 1
    answer: Annotated[Index, TYPED] | None = None


@dataclass(frozen=True)
class Opened:
    scene: Scene
    faults: list[str]  # what was passed over
    remarks: list[str]  # what was taken, but has no effect


@dataclass(frozen=True)
class LinkReader:
    """A link that names nothing to start from opens ``first_scene``."""

    first_scene: Scene = field(default_factory=lambda: presets.preset_scene({"name": "eight"}))
    lessons: Mapping[str, Lesson] = field(default_factory=dict)
    views: Collection[str] = ()

    def open(self, link: str) -> Opened:
        """A fault in what the link starts from is raised. Any other spoils only its own key."""
        fields = _fields(link)
        if fields and not fields.keys() & KEYS:
            raise InputError(
                f"This link is damaged: it names no scene, preset or lesson, only "
                f"{next(iter(fields))!r:.40}."
            )
        scene, faults, taken = self._start(fields), _unused(fields), []

        def changed(scene: Scene, keys: Iterable[str]) -> Scene:
            for key in filter(fields.__contains__, keys):
                try:
                    scene = self._change(scene, key, fields)
                    taken.append(key)
                except InputError as error:
                    faults.append(f"The link's {key} was left out. {error}")
            return scene

        scene = changed(scene, SETTINGS)
        if (recipe := _own_recipe(scene, fields)) and recipe.name == presets.EXERCISE:
            scene = worksheet.blank(presets.as_exercise(scene, recipe.seed))
        scene = changed(scene, SHOWING)
        return Opened(scene, faults, _idle_numbers(scene, fields) + _idle_settings(scene, taken))

    def step(self, slug: str, page: int, answer: int | None = None) -> Scene:
        """``page`` counts from 0, and ``answer`` from 1; 0 reveals the right one."""
        lesson = self.lessons[known_name(slug, self.lessons, "lesson")]
        if page >= len(lesson.pages):
            raise InputError(f"The lesson has only {len(lesson.pages)} steps.")
        if (answer or 0) > len(lesson.question.choices):
            raise InputError(f"Its question has only {len(lesson.question.choices)} answers.")
        return lesson.scene(page) if answer is None else lesson.answered(answer)

    def _start(self, fields: Mapping[str, str]) -> Scene:
        if "scene" in fields:
            return saving.unpack(fields["scene"])
        if "lesson" in fields:
            place = checked(LessonPlace, {key: fields[key] for key in PLACE if key in fields})
            return self.step(_spelt(fields["lesson"], self.lessons), place.step - 1, place.answer)
        if "points" in fields:
            return Scene(_written_points(fields["points"])).framed()
        if "preset" in fields:
            numbers: dict[str, Any] = {key: fields[key] for key in RECIPE if key in fields}
            name = _spelt(fields["preset"], presets.PRESETS)
            return presets.preset_scene({"name": name, **numbers})
        return self.first_scene

    def _change(self, scene: Scene, key: str, fields: Mapping[str, str]) -> Scene:
        word = fields[key]
        if key in SETTINGS:
            return replace(scene, settings=scene.settings.changed(_setting(key, fields, scene)))
        if key == "test":
            seed = checked(presets.Seed, fields.get("seed", 0))
            return edits.apply(scene, {"op": "split", "fraction": parse_number(word), "seed": seed})
        if key == "view":
            view = word and known_name(_spelt(word, self.views), self.views, "view")
            return edits.apply(scene, {"op": "view", "view": view})
        if key == "controls":
            names = _names(word, [*CONTROLS, "none"], "control")
            return scene.with_options({"page.controls": ",".join(names) or "none"})
        modes = _names(word, MODES, "mode")
        scene = scene.with_options({"page.mode": "present"}) if "present" in modes else scene
        return worksheet.blank(scene) if "worksheet" in modes else scene


def brings_window(link: str) -> bool:
    """Whether it holds a saved scene, whose window someone has seen."""
    return "scene" in _fields(link)


def _fields(link: str) -> dict[str, str]:
    """A + is a plus, as formulas and 1e+3 need."""
    fields = {}
    for part in filter(None, link.removeprefix("#").split("&")):
        key, _, value = part.partition("=")
        fields[unquote(key)] = unquote(PLUS_AS_SPACE.sub(" ", value) if key == "points" else value)
    return fields


def _spelt(word: str, names: Collection[str]) -> str:
    """The name that the word is but for its case, if there is one."""
    alike = (name for name in names if name.lower() == word.strip().lower())
    return word if word in names else next(alike, word)


def _names(words: str, names: Collection[str], noun: str) -> list[str]:
    listed = (
        known_name(_spelt(word, names), names, noun) for word in re.findall(r"[^,+ ]+", words)
    )
    return list(dict.fromkeys(listed))


def _setting(key: str, fields: Mapping[str, str], scene: Scene) -> dict[str, Any]:
    word = fields[key]
    if key in NUMBERS:
        return {key: parse_number(word)} | ({"hard": False} if key == "C" else {})
    if key in FLAGS:
        return {key: word or True}
    if key == "map":
        return {key: word} | ({"kernel": scene.settings.kernel} if "kernel" in fields else {})
    return {key: _spelt(word, FORMULATIONS if key == "model" else KERNELS)}


def _idle_settings(scene: Scene, keys: Iterable[str]) -> list[str]:
    settings = scene.settings
    of_kernel = settings.make_kernel().parameters()
    used = {*settings.record.parameters(), *of_kernel}
    used |= {"gamma"} if {"sigma", "scale"} & used else set()
    of_models = {name for kind in FORMULATIONS.values() for name in kind.parameters()}
    return [
        f"The link's {key} has no effect with this {'model' if key in of_models else 'kernel'}."
        for key in keys
        if key in NUMBERS and key not in used
    ]


def _own_recipe(scene: Scene, fields: Mapping[str, str]) -> Recipe | None:
    """If the link starts from a preset. A saved scene or a lesson may have a recipe too."""
    return scene.recipe if [key for key in STARTS if key in fields] == ["preset"] else None


def _idle_numbers(scene: Scene, fields: Mapping[str, str]) -> list[str]:
    recipe = _own_recipe(scene, fields)
    if recipe is None:
        return []
    preset = presets.PRESETS[recipe.name]
    used = {*presets.numbers_of(recipe.name), *(["seed"] if "test" in fields else [])}
    idle = [key for key in RECIPE if key in fields and key not in used]
    return [f"The link's {key} has no effect on “{preset.title}”." for key in idle]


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
    if (idle := [key for key in PLACE if key in fields]) and "lesson" not in fields:
        faults.append(f"The link's {idle[0]} was left out, since it needs a lesson.")
    return faults


def _coordinate(word: str) -> float:
    try:
        return parse_number(word)
    except InputError:
        return math.nan


def _written_points(text: str) -> Dataset:
    """``x,y,class;x,y,class``. Regression and one-class need no class."""
    rows = [[cell.strip() for cell in row.split(",")] for row in text.split(";") if row.strip()]
    check_size(len(rows), 2)
    places = []
    for number, row in enumerate(rows, 1):
        place = [_coordinate(cell) for cell in row[:2]]
        finite = all(map(math.isfinite, place))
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
