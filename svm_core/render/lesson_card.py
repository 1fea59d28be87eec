"""The open lesson's text, with live numbers in it."""

import re
from collections.abc import Mapping
from typing import Any

from svm_core.render.blocks import Block, Formula, Note
from svm_core.render.live_numbers import fill, fit_numbers
from svm_core.scene.lessons import REVEALED, Lesson
from svm_core.scene.snapshot import Snapshot

# The spaces in "f = 0", "c − d" and "(2, 0)", where a line should not break.
INSIDE_MATHS = re.compile(r" (?=[=≥≤−] )|(?<= [=≥≤−]) |(?<=\d,) (?=−?[\d.]+\))")


def _paragraph(text: str, numbers: Mapping[str, float]) -> Note:
    return Note(INSIDE_MATHS.sub("\N{NO-BREAK SPACE}", fill(text, numbers)))


def lesson_card(lesson: Lesson, snapshot: Snapshot, numbers: Mapping[str, float]) -> dict[str, Any]:
    scene, last = snapshot.scene, len(lesson.pages) - 1
    number = min(scene.lesson[1] if scene.lesson else 0, last)
    page, question = lesson.pages[number], lesson.question
    numbers = {**numbers, **fit_numbers(snapshot)}
    chosen = scene.options.get("lesson.answer") if number == last else None
    if chosen is None:
        blocks: list[Block] = [_paragraph(page.text, numbers)]
    else:
        verdict = {question.answer: "Right. ", REVEALED: ""}.get(chosen, "Not quite. ")
        blocks = [_paragraph(verdict + question.explanation, numbers)]
    if page.formula:
        blocks.append(Formula(fill(page.formula, numbers, tex=True)))
    view = (page if chosen is None else question).scene.view
    if view and view != scene.view:
        blocks.append(Note(f"This step goes with the {view.title()} view, under Views."))
    return {
        "slug": lesson.slug,
        "title": lesson.title,
        "heading": fill(page.title, numbers),
        "page": number,
        "last": last,
        "blocks": blocks,
        "source": page.equations and f"{lesson.book}, eq. {page.equations}".removeprefix(", "),
        "choices": question.choices if number == last else [],
        "controls": page.controls if number < last or chosen is not None else [],
        "chosen": chosen,
        "answer": question.answer if chosen is not None else None,
    }
