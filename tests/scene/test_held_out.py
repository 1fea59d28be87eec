"""What an earlier release saved from Tune opens with the numbers that it showed then."""

import json
from pathlib import Path

import pytest

from svm_core.render.live_numbers import fill, fit_numbers
from svm_core.scene.lessons import load_lessons
from svm_core.scene.saving import unpack
from svm_core.views import VOCABULARY
from tests.views.opened import Open

GOLDEN = Path(__file__).with_name("golden") / "tuning"
SCENES = json.loads((GOLDEN / "scenes.json").read_text())


def numbers_of(scene, **options):
    opened = Open(scene.view, scene, options)
    return fit_numbers(opened.snapshot) | opened.draw().numbers


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_has_its_numbers(name):
    scene, saved = unpack(SCENES[name]["link"].removeprefix("scene=")), SCENES[name]["numbers"]
    assert scene.view == ("evaluate" if "held_out_points" in saved else "tune")
    found = numbers_of(scene, on="leave_one_out")
    if name in ("split", "regression"):  # leave-one-out is now of the rows that are left
        saved = {key: value for key, value in saved.items() if not key.startswith("loo_")}
    assert {key: found[key] for key in saved} == pytest.approx(saved, rel=1e-4)


def test_a_lesson_says_what_it_said():
    lesson = load_lessons(GOLDEN, VOCABULARY)["held-out"]
    steps = [(page.scene, page.text) for page in lesson.pages]
    steps.append((lesson.question.scene, lesson.question.explanation))
    said = [fill(text, numbers_of(scene)) for scene, text in steps]
    assert said == (GOLDEN / "held-out.txt").read_text().splitlines()
