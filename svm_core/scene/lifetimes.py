"""How long each setting and option lives. Every transition asks this table, the browser's too."""

from collections.abc import Mapping
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Life(IntEnum):
    """What a value lasts for. The end of one also ends all that are shorter."""

    DATA = 1  # until other points come: places, amounts and answers
    STEP = 2  # until a lesson's step or a link opens: a view's modes, and ways of fitting
    TAB = 3  # not even Undo ends it


# Options are "view.name", and settings "settings.name". What is not here lives with the data.
LIVES = {
    "page.*": Life.TAB,
    "*.mode": Life.STEP,
    "*.first": Life.STEP,
    "layers.*": Life.STEP,
    "lesson.answer": Life.STEP,
    "compare.rival": Life.STEP,
    "evaluate.bayes": Life.STEP,
    "solver.descent": Life.STEP,
    "tune.along": Life.STEP,
    "tune.score": Life.STEP,
    "tune.x": Life.STEP,
    "tune.y": Life.STEP,
    "tune.repeats": Life.STEP,
    "tune.draws": Life.STEP,
    "worksheet.on": Life.STEP,
    "worksheet.problem": Life.STEP,
    "worksheet.given": Life.STEP,
    "settings.kernel": Life.STEP,
    "settings.degree": Life.STEP,
    "settings.coef0": Life.STEP,
    "settings.multi_class": Life.STEP,
}


def life_of(name: str) -> Life:
    owner, _, word = name.partition(".")
    return LIVES.get(name) or LIVES.get(f"{owner}.*") or LIVES.get(f"*.{word}") or Life.DATA


def outliving(values: Mapping[str, T], ended: Life, prefix: str = "") -> dict[str, T]:
    return {name: value for name, value in values.items() if life_of(prefix + name) > ended}
