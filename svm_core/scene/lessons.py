"""Lessons, read from TOML. docs/teaching.md describes the format."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PlainValidator

from svm_core.errors import InputError
from svm_core.scene.edits import Edit, parse_edit
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Name, Number, OptionTable, Place, Record, checked, must_be


def _prose(text: str) -> str:
    if not Template(text).is_valid():
        raise ValueError("write $name for a live number, and $$ for a dollar sign")
    return " ".join(text.split())


Prose = Annotated[str, AfterValidator(_prose)]
Edits = list[Annotated[Edit, PlainValidator(parse_edit)]]
Claims = dict[str, Annotated[Number | Place, must_be("a number or [low, high]")]]


class WrittenStep(Record):
    title: Prose
    text: Prose
    formula: Prose = ""
    equations: Prose = ""
    edits: Edits = []
    view: Name = ""
    options: dict[str, Any] = {}
    claims: Claims = {}


class WrittenQuestion(WrittenStep):
    title: Prose = "Predict, then check"
    choices: Annotated[list[Name], Field(min_length=2)]
    answer: Annotated[int, Field(ge=1)]
    explanation: Prose
    check: Edits = []
    check_claims: Claims = {}


class WrittenLesson(Record):
    title: Prose
    summary: Prose = ""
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
    order: float
    pages: list[Page]  # the steps, then the question's page
    question: Question

    def scene(self, page: int) -> Scene:
        return replace(self.pages[page].scene, lesson=(self.slug, page))

    def answered(self, choice: int) -> Scene:
        checked = replace(self.question.scene, lesson=(self.slug, len(self.pages) - 1))
        return checked.with_options({"lesson.answer": choice})


def load_lessons(folder: Path, views: Collection[str]) -> dict[str, Lesson]:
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
            lessons.append(_lesson(path.stem, checked(WrittenLesson, document), views))
    return {lesson.slug: lesson for lesson in sorted(lessons, key=lambda lesson: lesson.order)}


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _edited(scene: Scene, edits: Edits, name: str, views: Collection[str]) -> Scene:
    for number, edit in enumerate(edits, 1):
        with _field(f"{name}: edit {number}"):
            scene = _shown(edit.apply(scene), views)
    return scene


def _shown(scene: Scene, views: Collection[str]) -> Scene:
    """A misspelt view would otherwise just show nothing."""
    if scene.view and scene.view not in views:
        raise InputError(f"there is no view {scene.view!r}; choose from {', '.join(views)}.")
    for name in scene.options:
        if name.rpartition(".")[0] not in (*views, "compare"):
            raise InputError(f'{name}: write an option in full and in quotes, as "hulls.cap".')
    return scene


def _page(step: WrittenStep, previous: Scene, views: Collection[str]) -> Page:
    scene = _edited(replace(previous, options={}), step.edits, "edits", views)
    with _field("view"):
        scene = _shown(replace(scene, view=step.view), views)
    with _field("options"):
        _shown(scene.with_options(step.options), views)
        scene = scene.with_options(checked(OptionTable, step.options))
    return Page(step.title, step.text, step.formula, step.equations, scene, step.claims)


def _lesson(slug: str, written: WrittenLesson, views: Collection[str]) -> Lesson:
    pages, scene, asked = [], Scene(), written.question
    for number, step in enumerate(written.steps, 1):
        with _field(f"step {number}"):
            pages.append(_page(step, scene, views))
            scene = pages[-1].scene
    with _field("question"):
        if asked.answer > len(asked.choices):
            raise InputError(f"answer: there are only {len(asked.choices)} choices.")
        pages.append(_page(asked, scene, views))
        after = _edited(pages[-1].scene, asked.check, "check", views)
    question = Question(asked.choices, asked.answer, asked.explanation, after, asked.check_claims)
    return Lesson(slug, written.title, written.summary, written.order, pages, question)
