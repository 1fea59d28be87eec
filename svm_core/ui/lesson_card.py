"""The open lesson's text, with live numbers in it."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from string import Template
from typing import Any

from svm_core.numerics.fit import BOUND, FREE
from svm_core.numerics.kernels import Linear
from svm_core.scene.lessons import Lesson
from svm_core.ui.blocks import Block, Formula, Note, figure
from svm_core.ui.snapshot import Snapshot


def fit_numbers(snapshot: Snapshot) -> dict[str, float]:
    """What any lesson may quote, whichever view is open."""
    settings, fit = snapshot.scene.settings, snapshot.fit
    numbers = {name: getattr(settings, name) for name in ("sigma", "degree", "scale", "coef0")}
    numbers.update(C=settings.price, gamma=0.5 / settings.sigma**2, n_points=len(snapshot.X))
    if fit is None:
        return numbers
    if isinstance(fit.kernel, Linear) and fit.weights is not None:
        numbers.update(w1=fit.weights[0], w2=fit.weights[1])
    if fit.kernel.convex:
        numbers.update(margin=fit.margin, norm=1 / fit.margin, norm_squared=fit.norm_squared)
    return numbers | {
        "b": fit.intercept,
        "n_support": len(fit.support),
        "n_free": int((fit.status == FREE).sum()),
        "n_bound": int((fit.status == BOUND).sum()),
        "errors": fit.errors,
        "sum_alpha": float(fit.alpha.sum()),
        "sum_slack": float(fit.slack.sum()),
        "primal": fit.primal,
        "dual": fit.dual,
        "gap": fit.gap,
    }


def fill(text: str, numbers: Mapping[str, float], tex: bool = False) -> str:
    """A number that the scene does not have just now shows as a dash."""
    show = _tex_figure if tex else figure
    shown = {name: show(value) for name, value in numbers.items()}
    return Template(text).substitute(defaultdict(lambda: show(math.nan), shown))


def _tex_figure(value: float) -> str:
    plain = re.sub(r"e(.+)", r"\\cdot 10^{\1}", figure(value).replace("−", "-").replace(",", "{,}"))
    return "{" + plain.replace("∞", r"\infty").replace("–", r"\text{--}") + "}"


def lesson_card(lesson: Lesson, snapshot: Snapshot, numbers: Mapping[str, float]) -> dict[str, Any]:
    scene, last = snapshot.scene, len(lesson.pages) - 1
    number = min(scene.lesson[1] if scene.lesson else 0, last)
    page, question = lesson.pages[number], lesson.question
    numbers = {**numbers, **fit_numbers(snapshot)}
    chosen = scene.options.get("lesson.answer") if number == last else None
    if chosen is None:
        blocks: list[Block] = [Note(fill(page.text, numbers))]
    else:
        verdict = "Right. " if chosen == question.answer else "Not quite. "
        blocks = [Note(verdict + fill(question.explanation, numbers))]
    if page.formula:
        blocks.append(Formula(fill(page.formula, numbers, tex=True)))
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
