"""How each of a search's losses is named and written."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from svm_core.arrays import Floats
from svm_core.render.blocks import figure


@dataclass(frozen=True)
class ScoreStyle:
    title: str
    axis: str
    best: str
    plotted: Callable[[Floats], Floats]  # from the loss, which is lower for a better fit
    exact: Callable[[float], str]  # of a plotted value
    brief: Callable[[float], str]  # the same, to fit a cell


def _share(title: str, best: str) -> ScoreStyle:
    return ScoreStyle(
        title=title,
        axis=f"{title.lower()} in %",
        best=best,
        plotted=lambda loss: 100 * loss,
        exact=lambda value: f"{value:.1f}%",
        brief=lambda value: f"{value:.0f}",
    )


SCORE_STYLES = {
    "error": _share("Error", "Least error"),
    "balanced": _share("Balanced error", "Least error"),
    "auc": ScoreStyle(
        title="AUC",
        axis="AUC",
        best="Best AUC",
        plotted=lambda loss: 1 - loss,
        exact=lambda value: f"{value:.3f}",
        brief=lambda value: f"{math.floor(100 * value + 1e-9) / 100:.2f}".removeprefix("0"),
    ),
    "rmse": ScoreStyle(
        title="RMSE",
        axis="RMSE",
        best="Least RMSE",
        plotted=lambda loss: loss,
        exact=figure,
        brief=lambda value: figure(value, 2).removeprefix("0") or "0",
    ),
    "outside": _share("Outside", ""),
}
