"""How each of a search's losses is written."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from svm_core.arrays import Floats
from svm_core.model.tasks import TASKS
from svm_core.render.blocks import Block, Select, figure
from svm_core.render.view import Options

Loss = TypeVar("Loss", float, Floats)
TITLES = {name: title for task in TASKS.values() for name, title in task.losses.items()}


@dataclass(frozen=True)
class ScoreStyle:
    """A loss is lower for a better fit. Its value is what people know it as."""

    title: str
    write: Callable[[float], str]  # a plotted value or its spread, with no unit
    is_share: bool = True  # from 0 to 1, and not in the target's units
    in_percent: bool = True
    rises: bool = False  # the value is 1 − loss

    @property
    def axis(self) -> str:
        return f"{self.title.lower()} in %" if self.in_percent else self.title

    @property
    def factor(self) -> float:
        return 100.0 if self.in_percent else 1.0

    def value(self, loss: Loss) -> Loss:
        return 1 - loss if self.rises else loss

    def plotted(self, loss: Loss) -> Loss:
        return self.factor * self.value(loss)

    def full(self, loss: float, spread: float) -> str:
        """Such as "3.1% ± 0.3". A spread of NaN is left out."""
        if not math.isfinite(loss):
            return "–"
        text = self.write(self.plotted(loss)) + ("%" if self.in_percent else "")
        if not math.isfinite(spread):
            return text
        return f"{text} ± {self.write(self.factor * spread) if self.is_share else _rough(spread)}"


def _rough(value: float) -> str:
    return figure(float(f"{value:.2g}"))


SCORE_STYLES = {name: ScoreStyle(title, "{:.1f}".format) for name, title in TITLES.items()} | {
    "auc": ScoreStyle(TITLES["auc"], "{:.3f}".format, in_percent=False, rises=True),
    "rmse": ScoreStyle(TITLES["rmse"], figure, is_share=False, in_percent=False),
}


def score_select(options: Options, losses: Sequence[str]) -> list[Block]:
    if len(losses) < 2:
        return []
    choices = [(name, TITLES[name]) for name in losses]
    return [Select("score", "Score", options.choice("score", losses), choices)]
