"""Lessons, read from TOML. docs/lessons.md describes the format."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from string import Template
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PlainValidator

from svm_core.errors import InputError
from svm_core.scene.edits import Edit, parse_edit
from svm_core.scene.held_out import HELD_OUT_MODE, with_test_set
from svm_core.scene.migrations import upgraded_lesson
from svm_core.scene.scene import Scene
from svm_core.scene.schema import (
    Name,
    Number,
    Place,
    Record,
    checked,
    known_name,
    must_be,
)

REVEALED = 0  # the answer of one who asks to see it, and makes no choice
# For the settings and edits whose control has another name.
CONTROL_OF = {
    "gamma": "sigma",
    "balanced": "weights",
    "class_weights": "weights",
    "multi_class": "model",
    "project": "model",
    "map": "kernel",
    "erase": "tools",
    "flip": "tools",
}


@dataclass(frozen=True)
class Vocabulary:
    """What a lesson may name."""

    views: Collection[str]
    option_types: Mapping[str, Any]  # by "view.name"
    numbers: Collection[str]


def _prose(text: str) -> str:
    if not Template(text).is_valid():
        raise ValueError("write $name for a live number, and $$ for a dollar sign")
    return " ".join(text.split())


def _fixed(text: str) -> str:
    """It stands in the menu too, where there is no fit."""
    if names := Template(text).get_identifiers():
        raise ValueError(f"${names[0]} has no value here; write $$ for a dollar sign")
    return Template(text).substitute()


Prose = Annotated[str, AfterValidator(_prose)]
FixedProse = Annotated[Prose, AfterValidator(_fixed)]
Edits = list[Annotated[Edit, PlainValidator(parse_edit)]]
Claims = dict[str, Annotated[Number | Place, must_be("a number or [low, high]")]]


class WrittenStep(Record):
    title: Prose
    text: Prose
    formula: Prose = ""
    equations: FixedProse = ""
    edits: Edits = []
    view: Name = ""
    options: dict[str, Any] = {}
    claims: Claims = {}
    tried: Edits = []  # what the text suggests, for tests to carry out
    tried_claims: Claims = {}


class WrittenQuestion(WrittenStep):
    title: Prose = "Predict, then check"
    choices: Annotated[list[Name], Field(min_length=2)]
    answer: Annotated[int, Field(ge=1)]
    explanation: Prose
    check: Edits = []
    check_claims: Claims = {}


class WrittenLesson(Record):
    title: FixedProse
    summary: FixedProse = ""
    book: FixedProse = ""  # whose equations the steps cite
    order: Number = 1000
    steps: Annotated[list[WrittenStep], Field(min_length=1)]
    question: WrittenQuestion


@dataclass(frozen=True)
class Page:
    """A step. In its texts, $name stands for a live number."""

    title: str
    text: str
    formula: str
    equations: str
    scene: Scene
    claims: Mapping[str, Any]  # a number or a [low, high] by name; tests hold the step to them
    tried_claims: Mapping[str, Any]  # after the student has done what the text suggests
    controls: list[str]  # those that it takes, which the page keeps in sight


@dataclass(frozen=True)
class Question:
    choices: list[str]
    answer: int  # from 1
    explanation: str
    scene: Scene  # after the check
    claims: Mapping[str, Any]


@dataclass(frozen=True)
class Lesson:
    slug: str
    title: str
    summary: str
    book: str
    order: float
    pages: list[Page]  # the steps, then the question's page
    question: Question

    def scene(self, page: int) -> Scene:
        return replace(self.pages[page].scene, lesson=(self.slug, page))

    def answered(self, choice: int) -> Scene:
        checked = replace(self.question.scene, lesson=(self.slug, len(self.pages) - 1))
        return checked.with_options({"lesson.answer": choice})


def load_lessons(folder: Path, words: Vocabulary) -> dict[str, Lesson]:
    """Every *.toml file in the folder, by its name."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of lessons.")
    lessons = []
    for path in sorted(folder.glob("*.toml")):
        with _field(str(path)):
            try:
                document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            except (OSError, ValueError) as error:
                raise InputError(str(error)) from error
            except RecursionError as error:
                raise InputError("its lists or tables are nested too deeply.") from error
            lessons.append(
                _lesson(path.stem, checked(WrittenLesson, upgraded_lesson(document)), words)
            )
    return {lesson.slug: lesson for lesson in sorted(lessons, key=lambda lesson: lesson.order)}


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _edited(scene: Scene, edits: Edits, name: str, words: Vocabulary) -> Scene:
    for number, edit in enumerate(edits, 1):
        with _field(f"{name}: edit {number}"):
            scene = _shown(edit.apply(scene), words)
    return scene


def _shown(scene: Scene, words: Vocabulary) -> Scene:
    """A misspelt view or option would otherwise just do nothing."""
    if scene.view:
        known_name(scene.view, words.views, "view")
    for name, value in scene.options.items():
        if (name, value) == HELD_OUT_MODE:  # of an earlier release; _page replaces it
            continue
        with _field(name):
            view = name.rpartition(".")[0]
            siblings = [each for each in words.option_types if each.startswith(f"{view}.")]
            if not view:
                raise InputError('write an option in full and in quotes, as "hulls.cap".')
            known_name(name, siblings or words.option_types, "option")
            checked(words.option_types[name], value)
    return scene


def _quoted(step: WrittenStep, words: Vocabulary) -> set[str]:
    """The live numbers that a step quotes or claims, all of which must exist."""
    quoted: set[str] = set()
    for field, value in step:
        if field in ("title", "text", "formula", "explanation"):
            names = Template(value).get_identifiers()
        else:
            names = list(value) if field.endswith("claims") else []
        for name in names:
            if name not in words.numbers:
                close = get_close_matches(name, words.numbers, n=1)
                hint = f" Did you mean ${close[0]}?" if close else ""
                raise InputError(f"{field}: there is no live number ${name}.{hint}")
        quoted.update(names)
    return quoted


def _controls(tried: Edits) -> list[str]:
    """Settings go by their controls' names, and a view's options by their own."""
    names: list[str] = []
    for edit in tried:
        names += getattr(edit, "values", None) or CONTROL_OF.keys() & {edit.op}
    return list(dict.fromkeys(CONTROL_OF.get(name, name) for name in names))


def _scene(step: WrittenStep, previous: Scene, words: Vocabulary) -> Scene:
    scene = _edited(replace(previous, options={}), step.edits, "edits", words)
    with _field("view"):
        scene = _shown(replace(scene, view=step.view), words)
    with _field("options"):
        return _shown(scene.with_options(step.options), words)


def _page(step: WrittenStep, scene: Scene, tried_from: Scene, words: Vocabulary) -> Page:
    _edited(tried_from, step.tried, "tried", words)  # refuses what could not be tried
    return Page(
        title=step.title,
        text=step.text,
        formula=step.formula,
        equations=step.equations,
        scene=with_test_set(scene, _quoted(step, words)),
        claims=step.claims,
        tried_claims=step.tried_claims,
        controls=_controls(step.tried),
    )


def _lesson(slug: str, written: WrittenLesson, words: Vocabulary) -> Lesson:
    pages, scene, asked = [], Scene(), written.question
    for number, step in enumerate(written.steps, 1):
        with _field(f"step {number}"):
            scene = _scene(step, scene, words)
            pages.append(_page(step, scene, scene, words))
    with _field("question"):
        if asked.answer > len(asked.choices):
            raise InputError(f"answer: there are only {len(asked.choices)} choices.")
        scene = _scene(asked, scene, words)
        after = _edited(scene, asked.check, "check", words)
        # What there is to try stands in the explanation, so it follows the check.
        pages.append(_page(asked, scene, after, words))
        after = with_test_set(after, _quoted(asked, words))
    return Lesson(
        slug=slug,
        title=written.title,
        summary=written.summary,
        book=written.book,
        order=written.order,
        pages=pages,
        question=Question(
            asked.choices, asked.answer, asked.explanation, after, asked.check_claims
        ),
    )
