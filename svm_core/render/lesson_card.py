"""The open lesson's text, with live numbers in it."""

import math
import re
from collections.abc import Mapping
from string import Template
from typing import Any

from svm_core.analysis.losses import Objective, margin_of
from svm_core.model.fit import BOUND, FREE
from svm_core.model.kernels import Linear
from svm_core.render import phrases
from svm_core.render.blocks import Block, Formula, Note, figure
from svm_core.scene.lessons import Lesson
from svm_core.scene.snapshot import Snapshot

# Written as percentages, as their views write them.
SHARES = {
    "held_out_accuracy", "recall_positive", "recall_negative", "loo_error", "loo_bound",
    "best_cv_error", "worst_cv_error", "subgradient_final_excess",
}  # fmt: skip
# The spaces in "f = 0", "c − d" and "(2, 0)", where a line should not break.
INSIDE_MATHS = re.compile(r" (?=[=≥≤−] )|(?<= [=≥≤−]) |(?<=\d,) (?=−?[\d.]+\))")
TEX_SIGNS = str.maketrans({"−": "-", ",": "{,}", "%": r"\%", "∞": r"\infty", "–": r"\text{--}"})


def fit_numbers(snapshot: Snapshot) -> dict[str, float]:
    """What any lesson may quote, whichever view is open."""
    settings, fit = snapshot.scene.settings, snapshot.fit
    numbers = {name: getattr(settings, name) for name in ("sigma", "degree", "scale", "coef0")}
    numbers.update(C=settings.price, gamma=0.5 / settings.sigma**2, n_points=len(snapshot.X))
    numbers["n_positive"] = int((snapshot.scene.y > 0).sum())
    numbers["solved"] = snapshot.state == "solved"
    if fit is None:
        return numbers
    if isinstance(fit.kernel, Linear) and fit.weights is not None:
        numbers |= phrases.coordinates("w", fit.weights)
    if fit.kernel.convex:
        margin = margin_of(fit)
        numbers.update(margin=margin, norm=1 / margin, norm_squared=fit.norm_squared)
        numbers.update(primal=fit.primal, gap=fit.gap)  # without convexity they bound nothing
    return numbers | {
        "b": fit.intercept,
        "n_support": len(fit.support),
        "n_idle": len(fit.y) - len(fit.support),
        "n_free": int((fit.status == FREE).sum()),
        "n_bound": int((fit.status == BOUND).sum()),
        "errors": fit.errors,
        "sum_alpha": float(fit.alpha.sum()),
        "sum_slack": float(Objective.of(fit).slack.sum()),
        "dual": fit.dual,
    }


def fill(text: str, numbers: Mapping[str, float], tex: bool = False) -> str:
    """A number that the scene does not have just now shows as a dash."""
    template, shown = Template(text), {}
    for name in template.get_identifiers():
        value = numbers.get(name, math.nan)
        plain = f"{value:.1%}" if name in SHARES and math.isfinite(value) else figure(value)
        shown[name] = _as_tex(plain) if tex else plain
    filled = template.substitute(shown)
    return filled.replace("+ {-", "- {") if tex else filled  # x − 2, not x + −2


def _paragraph(text: str, numbers: Mapping[str, float]) -> Note:
    return Note(INSIDE_MATHS.sub("\N{NO-BREAK SPACE}", fill(text, numbers)))


def _as_tex(plain: str) -> str:
    tex = re.sub(r"e(.+)", r"\\cdot 10^{\1}", plain)
    return "{" + tex.translate(TEX_SIGNS) + "}"


def lesson_card(lesson: Lesson, snapshot: Snapshot, numbers: Mapping[str, float]) -> dict[str, Any]:
    scene, last = snapshot.scene, len(lesson.pages) - 1
    number = min(scene.lesson[1] if scene.lesson else 0, last)
    page, question = lesson.pages[number], lesson.question
    numbers = {**numbers, **fit_numbers(snapshot)}
    chosen = scene.options.get("lesson.answer") if number == last else None
    if chosen is None:
        blocks: list[Block] = [_paragraph(page.text, numbers)]
    else:
        verdict = "Right. " if chosen == question.answer else "Not quite. "
        blocks = [_paragraph(verdict + question.explanation, numbers)]
    if page.formula:
        blocks.append(Formula(fill(page.formula, numbers, tex=True)))
    view = (page if chosen is None else question).scene.view
    if view and view != scene.view:
        blocks.append(Note(f"This step goes with the {view.title()} view, in the top bar."))
    return {
        "slug": lesson.slug,
        "title": lesson.title,
        "heading": page.title,
        "page": number,
        "last": last,
        "blocks": blocks,
        "source": page.equations and f"Mathematics for Machine Learning, eq. {page.equations}",
        "choices": question.choices if number == last else [],
        "chosen": chosen,
        "answer": question.answer if chosen is not None else None,
    }
