"""Every lesson, replayed as a student would see it and held to what it says."""

import json
import re
import tomllib
from pathlib import Path
from string import Template

import numpy as np
import pytest

from svm_core.engine import engine
from svm_core.engine.editor import Course
from svm_core.errors import InputError
from svm_core.render.lesson_card import lesson_card
from svm_core.render.live_numbers import fill, fit_numbers
from svm_core.scene.links import CONTROLS
from svm_core.server import assets
from svm_core.views import VOCABULARY
from tests.frames import decode

LESSONS = assets.lessons()
CHAPTER = [
    "hyperplanes", "margin", "hard-margin", "soft-margin", "hinge-loss", "dual", "hulls",
    "kernels", "bandwidth", "smo", "pitfalls",
]  # fmt: skip
SLUGS = list(LESSONS)
# The labels, and the 0 and 1 of the chapter's definitions, are true of every scene.
DEFINITIONS = re.compile(r"(?:[+−±]1|(?:f|f\(x\)|α) [=≥] [01])(?![.,]?\d)|1/‖w‖")
NUMBER = re.compile(r"(?<![\w$])[−-]?\d+(?:[.,]\d+)*")
SPELT = ["three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
OWN = """
title = "Mine"

[[steps]]
title = "First"
text = "The margin is $margin."
edits = [{ op = "preset", name = "eight" }]
view = "hulls"
options = { "hulls.cap" = 0.5 }
claims = { margin = 1 }

[question]
text = "Well?"
choices = ["Yes", "No"]
answer = 2
check = [{ op = "view", view = "dual" }]
explanation = "Because."
"""


class Student:
    def __init__(self, lessons=LESSONS):
        self.engine, self.seen = engine.Engine(Course(lessons)), {}

    def ask(self, op, **arguments):
        self.seen.update(decode(self.engine.respond([{"op": op, **arguments}], 0), self.seen))
        while self.engine.delay is not None:
            self.seen.update(decode(self.engine.advance(), self.seen))
        assert "error" not in self.seen
        return self.seen


@pytest.fixture
def numbers(monkeypatch):
    """The numbers behind the latest card, which its frame carries only as rounded text."""
    latest = {}

    def card(lesson, snapshot, of_views):
        latest.clear()
        latest.update(of_views)
        for name, value in fit_numbers(snapshot).items():
            assert latest.setdefault(name, value) == pytest.approx(value), f"two meanings of {name}"
        return lesson_card(lesson, snapshot, of_views)

    monkeypatch.setattr(engine, "lesson_card", card)
    return latest


def source(slug):
    return tomllib.loads(assets.read(f"lessons/{slug}.toml"))


def hold(seen, numbers, texts, claims):
    assert claims
    for name in Template(" ".join(texts)).get_identifiers():
        assert not np.isnan(numbers.get(name, np.nan)), f"${name} is missing"
    for name, claim in claims.items():
        if isinstance(claim, list):
            assert claim[0] <= numbers[name] <= claim[1], name
        else:
            assert numbers[name] == pytest.approx(claim, rel=2e-4, abs=1e-6), name
    for block, text, tex in zip(seen["lesson"]["blocks"], texts, (False, True), strict=True):
        assert " ".join(block["tex" if tex else "text"].split()).endswith(fill(text, numbers, tex))
    assert "view failed" not in str(seen["view"])


def unbacked(text, *backing):
    """The numbers written out in a text that appear nowhere in the claims and edits given."""
    known = {float(number) for number in NUMBER.findall(json.dumps(backing))}
    found = NUMBER.findall(DEFINITIONS.sub("", text))
    written = {float(number.replace("−", "-").replace(",", "")) for number in found}
    written |= {n for n, word in enumerate(SPELT, 3) if re.search(rf"\b{word}\b", text, re.I)}
    return written - known


def test_the_course_is_in_order_and_its_answers_move_about():
    assert SLUGS[: len(CHAPTER)] == CHAPTER
    assert {"many-classes", "weights", "nu", "regression", "one-class"} <= set(SLUGS)
    assert {lesson.question.answer for lesson in LESSONS.values()} == {1, 2, 3}


@pytest.mark.parametrize("slug", SLUGS)
def test_every_page_shows_what_it_claims(slug, numbers):
    student, lesson = Student(), LESSONS[slug]
    for number, page in enumerate(lesson.pages):
        seen = student.ask("lesson", slug=slug, page=number)
        hold(seen, numbers, [page.text, page.formula], page.claims)
        assert seen["lesson"]["answer"] is None
    question = lesson.question
    for choice in range(1, len(question.choices) + 1):
        seen = student.ask("lesson", slug=slug, answer=choice)
        hold(seen, numbers, [question.explanation, page.formula], question.claims)
        verdict = seen["lesson"]["blocks"][0]["text"]
        assert verdict.startswith("Right." if choice == question.answer else "Not quite.")


@pytest.mark.parametrize("slug", SLUGS)
def test_every_page_stays_true_after_the_student_does_what_it_suggests(slug, numbers):
    student, lesson, written = Student(), LESSONS[slug], source(slug)
    for number, step in enumerate([*written["steps"], written["question"]]):
        page, is_question = lesson.pages[number], number == len(written["steps"])
        if "tried" not in step:
            assert is_question or "Point at" in page.text, f"{page.title} suggests nothing"
            continue
        student.ask("lesson", slug=slug, page=number, answer=1 if is_question else None)
        for edit in step["tried"]:
            seen = student.ask(**edit)
        text = lesson.question.explanation if is_question else page.text
        hold(seen, numbers, [text, page.formula], page.tried_claims)


@pytest.mark.parametrize("slug", SLUGS)
def test_steps_are_short_and_complete(slug):
    *steps, _ = pages = LESSONS[slug].pages
    assert 3 <= len(steps) <= 6
    for step in steps:
        assert step.scene.view or slug not in CHAPTER
        assert 2 <= len(re.findall(r"[.?](?: |$)", step.text)) <= 4, step.title
    for page in pages:
        assert Template(page.formula).get_identifiers(), page.title
        assert page.equations.startswith("12.") or slug not in CHAPTER


@pytest.mark.parametrize("slug", SLUGS)
def test_every_number_written_out_is_backed(slug):
    steps, question = source(slug)["steps"], source(slug)["question"]
    for step in steps:
        assert not unbacked(step["text"], *map(step.get, ("claims", "edits", "options")))
    backing = [*map(question.get, ("claims", "edits", "options", "check", "check_claims"))]
    for text in (question["text"], question["explanation"], *question["choices"]):
        assert not unbacked(text, *backing)


def test_a_number_without_backing_is_caught():
    text = "At f = 0, $w1 is −2.5 for three of 1,000 points, and f = 1.5."
    assert unbacked(text, {"w1": [-2.5, 0]}) == {3, 1000, 1.5}


def test_numbers_are_written_for_people():
    values = {"b": -2, "gap": 2e-7, "loo_error": 0.05}
    assert fill("$b, $loo_error, $absent, $$", values) == "−2, 5.0%, –, $"
    assert fill("x + $b $gap $loo_error", values, tex=True) == r"x - {2} {2\cdot 10^{-7}} {5.0\%}"


def test_a_student_who_wanders_to_another_view_is_shown_the_way_back():
    student = Student()
    student.ask("lesson", slug="hulls")
    _, formula, hint = student.ask("view", view="dual")["lesson"]["blocks"]
    assert r"\text{--}" in formula["tex"]
    assert "Hulls view" in hint["text"]


def test_a_lecturers_folder_adds_lessons_and_replaces_ours_by_name(tmp_path):
    for slug in ("mine", "dual"):
        (tmp_path / f"{slug}.toml").write_text(OWN, encoding="utf-8")
    lessons = assets.lessons(tmp_path)
    assert list(lessons) == [*SLUGS, "mine"]
    assert lessons["dual"].title == "Mine"
    seen = Student(lessons).ask("start", link="lesson=mine")
    assert seen["lesson"]["blocks"][0]["text"] == "The margin is 1."


@pytest.mark.parametrize("slug", ["soft-margin", "bandwidth"])
def test_a_lesson_file_of_the_first_release_opens_and_holds(slug, numbers):
    """Never edit the golden files: every later release must open them."""
    lessons = assets.lessons(Path(__file__).with_name("golden") / "lessons")
    student = Student(lessons)
    for number, page in enumerate(lessons[slug].pages):
        seen = student.ask("lesson", slug=slug, page=number)
        hold(seen, numbers, [page.text, page.formula], page.claims)


def test_a_lecturers_titles_and_sources_are_their_own(tmp_path):
    own = OWN.replace('"Mine"', '"For $$5"').replace('"First"', '"$$ and $margin"\nequations = "3"')
    (tmp_path / "mine.toml").write_text(own, encoding="utf-8")
    student = Student(assets.lessons(tmp_path))
    card = student.ask("lesson", slug="mine")["lesson"]
    assert (card["title"], card["heading"], card["source"]) == ("For $5", "$ and 1", "eq. 3")
    assert student.ask("lesson", slug="dual")["lesson"]["source"].startswith("Mathematics for")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent is not a folder"):
        assets.lessons(tmp_path / "absent")


@pytest.mark.parametrize(
    ("good", "bad", "where"),
    [
        ('"Mine"', "Mine", "line 2"),
        ('title = "Mine"', "", "title: must be given"),
        ('title = "First"', 'titel = "First"', "step 1: titel: unknown field"),
        ("$margin", "$ 5", "step 1: text:"),
        ('"eight"', '"ate"', "step 1: edits: edit 1: There is no preset"),
        ('"hulls"', '"hull"', "step 1: view:"),
        ('"hulls.cap"', "cap", "step 1: options: cap:"),
        (
            '"hulls.cap"',
            "hulls.cap",
            "step 1: options: hulls: write an option in full and in quotes",
        ),
        ("margin = 1", 'margin = "one"', "step 1: claims: margin"),
        ('["Yes", "No"]', '["Yes"]', "question: choices:"),
        ("answer = 2", "answer = 3", "question: answer"),
        ('"dual"', '"duel"', "question: check: edit 1: There is no view"),
        ('explanation = "Because."', "", "question: explanation:"),
        (
            "$margin",
            "$margim",
            "step 1: text: there is no live number $margim. Did you mean $margin",
        ),
        ("margin = 1", "margim = 1", "step 1: claims: there is no live number"),
        ("Because.", "$why", "question: explanation: there is no live number $why"),
        ('"hulls.cap"', '"hulls.cup"', "step 1: options: hulls.cup: There is no option"),
        ("= 0.5", '= "half"', "step 1: options: hulls.cap: must be a number"),
        ('"hulls.cap" = 0.5', '"loss.mode" = "pat"', "step 1: options: loss.mode: There is no"),
        ('"eight"', '"eight", size = 9', "step 1: edits: edit 1: size: unknown field"),
        ('op = "view", view = "dual"', 'op = "undo"', "question: check: edit 1: There is no edit"),
        ('"Mine"', '"$margin"', "title: $margin has no value here"),
        pytest.param("answer = 2", "answer = " + "[" * 5000, "nested too deeply", id="nested"),
    ],
)
def test_a_faulty_lesson_is_reported_by_file_and_field(tmp_path, good, bad, where):
    path = tmp_path / "mine.toml"
    path.write_text(OWN.replace(good, bad), encoding="utf-8")
    with pytest.raises(InputError) as fault:
        assets.lessons(tmp_path)
    assert str(fault.value).startswith(f"{path}: ")
    assert where in str(fault.value)


def test_the_manuals_example_holds(tmp_path, numbers):
    manual = (assets.STATIC.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
    example = re.search(r"```toml(.+?)```", manual, re.S)[1]
    (tmp_path / "mine.toml").write_text(example, encoding="utf-8")
    lessons = assets.lessons(tmp_path)
    student, step = Student(lessons), lessons["mine"].pages[0]
    hold(student.ask("lesson", slug="mine"), numbers, [step.text, step.formula], step.claims)
    card = student.ask("lesson", slug="mine", answer=2)["lesson"]
    assert card["blocks"][0]["text"] == "Right. Slack is cheaper, so the margin grows to 3."


def test_the_best_cut_of_the_lift_lessons_line_gets_two_wrong():
    step = LESSONS["lift"].pages[0]
    x, green = step.scene.data.X[:, 0], step.scene.data.labels == 1
    errors = [((way * (x - cut) > 0) != green).sum() for cut in x + 0.5 for way in (1, -1)]
    assert min(errors) == 2 and "the best cut gets two wrong" in step.text


@pytest.mark.parametrize("slug", SLUGS)
def test_a_step_names_only_controls_that_the_page_has(slug):
    for page in LESSONS[slug].pages:
        assert set(page.controls) <= {*CONTROLS, *VOCABULARY.option_types}, page.title
