"""The common ways to be nearly right. An answer has a slip if it passes once that is undone."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from svm_core.analysis.homework.marking import TOLERANCE, Answer, mark_answer, optimal_w
from svm_core.analysis.homework.typed import Typed
from svm_core.model.fit import Fit

LAST_DIGIT = 3  # times the rounding: up to one and a half units of the last place


class Slip(Enum):
    LAST_DIGIT = auto()
    SIGN_OF_B = auto()
    OPPOSITE = auto()  # of w and b, or of alpha
    SIGNED_ALPHA = auto()  # alpha y was given for alpha
    SCALE = auto()


def find_slip(answer: Answer, fit: Fit) -> Slip | None:
    """Of its numbers alone: the marks on the support vectors are taken to be right."""
    answer = replace(answer, marked=(fit.margins <= 1 + TOLERANCE) & (fit.caps > 0))
    if not (fit.converged and mark_answer(answer, fit).faults):
        return None
    signless = [_times(each, y) for each, y in zip(answer.alpha, fit.y.tolist(), strict=False)]
    mended = {
        Slip.LAST_DIGIT: _each(answer, lambda n: Typed(n.value, LAST_DIGIT * n.rounding)),
        Slip.SIGN_OF_B: replace(answer, b=answer.b and _times(answer.b, -1)),
        Slip.OPPOSITE: _each(answer, lambda n: _times(n, -1)),
        Slip.SIGNED_ALPHA: replace(answer, alpha=signless),
        Slip.SCALE: _rescaled(answer, fit),
    }
    passing = (slip for slip, each in mended.items() if not mark_answer(each, fit).faults)
    return next(passing, None)


def _times(number: Typed, factor: float) -> Typed:
    return Typed(factor * number.value, abs(factor) * number.rounding)


def _each(answer: Answer, change: Callable[[Typed], Typed]) -> Answer:
    w, alpha = [*map(change, answer.w)], [*map(change, answer.alpha)]
    return Answer(answer.marked, w, alpha, answer.b and change(answer.b))


def _rescaled(answer: Answer, fit: Fit) -> Answer:
    given = np.array([each.value for each in answer.w or answer.alpha])
    if answer.w:
        wanted, have = float(given @ optimal_w(fit)[1]), float(given @ given)
    else:  # every optimum has the same Σ alpha
        wanted, have = float(fit.alpha.sum()), float(given.sum())
    return _each(answer, lambda n: _times(n, wanted / have)) if abs(have) > 1e-100 else answer
