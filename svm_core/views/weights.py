"""Weights: how much each feature counts in a linear fit."""

import numpy as np

from svm_core.model.kernels import Linear
from svm_core.render import captions, phrases, theme
from svm_core.render.blocks import Axis, Chart, Facts, Note, figure
from svm_core.render.marks import mark
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene.snapshot import Snapshot

MAX_BARS, BAR_PIXELS, MAX_LETTERS = 30, 32, 34


class WeightsView(View):
    slug, title = "weights", "Weights"
    summary = "How much each feature counts"

    def obstacle(self, snapshot: Snapshot) -> str:
        if isinstance(snapshot.training.spec.kernel, Linear):
            return ""
        return "This view does not apply: only a plain linear fit has one weight for each feature."

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        scene, fit = snapshot.scene, snapshot.fit
        if fit is None or fit.weights is None:
            return without_fit(snapshot)
        if fit.flat:
            return Drawing([Note("w = 0: no feature counts at all.", "warning")])
        order = np.argsort(-np.abs(fit.weights), kind="stable")[:MAX_BARS]
        weights, heights = fit.weights[order], -np.arange(len(order), dtype=float)
        names = [_short(scene.data.column_names[scene.inputs[n]]) for n in order]
        reach = 2.0 ** np.ceil(np.log2(1.05 * np.abs(weights[0])))
        marks = []
        for sign, (color, label) in _sides(snapshot).items():
            own = np.flatnonzero((weights >= 0) == (sign > 0))
            marks += [
                mark(
                    "Quad", left=np.zeros(len(own)), right=weights[own], bottom=heights[own] - 0.42,
                    top=heights[own] - 0.05, fill_color=color, line_color=None, label=label,
                ),
                # Above the bar, where a name has the whole width.
                mark(
                    "Text", x=np.full(len(own), -reach), y=heights[own], text_color=theme.INK,
                    text=[f"{names[n]}  {figure(weights[n], 3)}" for n in own], x_offset=5,
                    text_font_size="12px", background_fill_color="white",
                ),
            ]  # fmt: skip
        classifies = snapshot.training.spec.task == "classes"
        chart = Chart(
            f"w of {captions.machine_name(snapshot)}" if classifies else "w, largest first",
            Axis("Weight", -reach, reach),
            Axis(None, heights[-1] - 0.6, 0.6),
            marks,
            height=56 + BAR_PIXELS * len(order),
        )
        facts = Facts([("‖w‖", figure(np.sqrt(fit.norm_squared))), ("b", figure(fit.intercept))])
        units = (
            "Each weight is for one standard deviation of its feature, so their sizes compare."
            if scene.settings.standardize
            else "Each weight is for one unit of its feature, so sizes compare only if units do."
        )
        left_out = len(fit.weights) - len(order)
        rest = f"The {left_out:,} smallest are not shown." if left_out else ""
        return Drawing([chart, facts, *phrases.remarks(units, rest)])


def _sides(snapshot: Snapshot) -> dict[int, tuple[str, str]]:
    """The colour and the meaning of a bar of each sign."""
    machine = snapshot.machine
    if machine is None or snapshot.training.spec.task != "classes":
        return {1: (theme.BLUE, "Raises f"), -1: (theme.AMBER, "Lowers f")}
    negative, positive = snapshot.side_names()
    other = theme.MUTED if machine.negative is None else theme.CLASSES[machine.negative].color
    return {
        1: (theme.CLASSES[machine.positive].color, f"Speaks for {positive}"),
        -1: (other, f"Speaks for {negative}"),
    }


def _short(name: str) -> str:
    return name if len(name) <= MAX_LETTERS else f"{name[: MAX_LETTERS - 1]}…"


VIEW = WeightsView()
