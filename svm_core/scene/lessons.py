"""Lessons, read from TOML. docs/teaching.md describes the format."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import Any

from svm_core.errors import InputError
from svm_core.scene import checks, edits
from svm_core.scene.scene import Scene

PAGE_FIELDS = {"title", "text", "formula", "equations", "edits", "view", "options", "claims"}
QUESTION_FIELDS = {"choices", "answer", "explanation", "check", "check_claims"}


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
            lessons.append(_lesson(path.stem, document, views))
    return {lesson.slug: lesson for lesson in sorted(lessons, key=lambda lesson: lesson.order)}


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _known(table: Any, fields: set[str]) -> Mapping[str, Any]:
    for name in checks.table(table, "It"):
        if name not in fields:
            raise InputError(f"{name}: unknown field; choose from {', '.join(sorted(fields))}.")
    return dict(table)


def _prose(table: Mapping[str, Any], name: str, default: str | None = None) -> str:
    value = table.get(name, default)
    if not isinstance(value, str):
        raise InputError(f"{name}: must be given, as text.")
    if not Template(value).is_valid():
        raise InputError(f"{name}: write $name for a live number, and $$ for a dollar sign.")
    return " ".join(value.split())


def _list(table: Mapping[str, Any], name: str, least: int) -> list[Any]:
    value = table.get(name, [])
    if not isinstance(value, list) or len(value) < least:
        raise InputError(f"{name}: must be a list of at least {least}.")
    return value


def _edited(scene: Scene, table: Mapping[str, Any], name: str, views: Collection[str]) -> Scene:
    for number, request in enumerate(_list(table, name, 0), 1):
        with _field(f"{name}: edit {number}"):
            scene = _shown(edits.apply(scene, checks.table(request, "An edit")), views)
    return scene


def _shown(scene: Scene, views: Collection[str]) -> Scene:
    """A misspelt view would otherwise just show nothing."""
    if scene.view and scene.view not in views:
        raise InputError(f"there is no view {scene.view!r}; choose from {', '.join(views)}.")
    for name in scene.options:
        if name.rpartition(".")[0] not in (*views, "compare"):
            raise InputError(f'{name}: write an option in full and in quotes, as "hulls.cap".')
    return scene


def _claims(table: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    with _field(name):
        claims = checks.table(table.get(name, {}), "It")
        for key, claim in claims.items():
            for end in checks.items(claim, key, 2) if isinstance(claim, list) else [claim]:
                checks.number(end, key)
        return claims


def _page(table: Mapping[str, Any], previous: Scene, views: Collection[str]) -> Page:
    scene = _edited(replace(previous, options={}), table, "edits", views)
    with _field("view"):
        scene = _shown(replace(scene, view=checks.text(table.get("view", ""), "It")), views)
    with _field("options"):
        options = checks.table(table.get("options", {}), "It")
        scene = _shown(scene.with_options(options), views)
        checks.options(options)
    return Page(
        _prose(table, "title"),
        _prose(table, "text"),
        _prose(table, "formula", ""),
        _prose(table, "equations", ""),
        scene,
        _claims(table, "claims"),
    )


def _lesson(slug: str, document: Mapping[str, Any], views: Collection[str]) -> Lesson:
    _known(document, {"title", "summary", "order", "steps", "question"})
    pages, scene = [], Scene()
    for number, step in enumerate(_list(document, "steps", 1), 1):
        with _field(f"step {number}"):
            pages.append(_page(_known(step, PAGE_FIELDS), scene, views))
            scene = pages[-1].scene
    with _field("question"):
        table = _known(document.get("question"), PAGE_FIELDS | QUESTION_FIELDS)
        pages.append(_page({"title": "Predict, then check", **table}, scene, views))
        choices = [checks.text(choice, "choices") for choice in _list(table, "choices", 2)]
        question = Question(
            choices,
            checks.whole(table.get("answer"), "answer", 1, len(choices)),
            _prose(table, "explanation"),
            _edited(pages[-1].scene, table, "check", views),
            _claims(table, "check_claims"),
        )
    order = checks.number(document.get("order", 1000), "order")
    title, summary = _prose(document, "title"), _prose(document, "summary", "")
    return Lesson(slug, title, summary, order, pages, question)
