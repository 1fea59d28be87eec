"""Coefficients: how much each feature counts in a linear fit."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.kernels import Linear
from svm_core.render import captions, phrases, theme
from svm_core.render.blocks import Axis, Chart, Facts, Note, figure
from svm_core.render.marks import mark
from svm_core.render.needs import Need
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene.snapshot import Snapshot

MAX_BARS, BAR_PIXELS, MAX_LETTERS = 30, 32, 34


class Coefficients(View):
    slug, title = "weights", "Coefficients"
    summary = "How much each feature counts"
    needs = (
        Need(lambda snapshot: isinstance(snapshot.training.spec.kernel, Linear), "a linear fit"),
    )

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        scene, fit = snapshot.scene, snapshot.fit
        if fit is None or fit.weights is None:
            return without_fit(snapshot)
        if fit.flat:
            return Drawing([Note("w = 0: no feature counts at all.", "warning")])
        coding = snapshot.training.coding
        order = _by_column(fit.weights, coding.source)[:MAX_BARS]
        weights, heights = fit.weights[order], -np.arange(len(order), dtype=float)
        names = [_short(coding.names[n]) for n in order]
        reach = 2.0 ** np.ceil(np.log2(1.05 * np.abs(weights).max()))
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
        classifies = snapshot.training.spec.task.has_classes
        chart = Chart(
            f"w of {captions.machine_name(snapshot)}" if classifies else "w, largest first",
            Axis("Coefficient", -reach, reach),
            Axis(None, heights[-1] - 0.6, 0.6),
            marks,
            height=56 + BAR_PIXELS * len(order),
        )
        facts = Facts([("‖w‖", figure(np.sqrt(fit.norm_squared))), ("b", figure(fit.intercept))])
        units = (
            f"The features are {scaler.adjective}, so the coefficients' sizes compare."
            if (scaler := scene.settings.scaler)
            else "Each is for one unit of its feature, so sizes compare only if units do."
        )
        levels = "A level's coefficient is what it adds to f." if coding.indicators else ""
        left_out = len(fit.weights) - len(order)
        rest = f"The other {left_out:,} are not shown." if left_out else ""
        return Drawing([chart, facts, *phrases.remarks(units, levels, rest)])


def _by_column(weights: Floats, source: Ints) -> Ints:
    """The largest first, with a category's levels together where its largest belongs."""
    largest = np.zeros(source.max() + 1)
    np.maximum.at(largest, source, np.abs(weights))
    return np.lexsort((-np.abs(weights), source, -largest[source]))


def _sides(snapshot: Snapshot) -> dict[int, tuple[str, str]]:
    """The colour and the meaning of a bar of each sign."""
    machine = snapshot.machine
    if machine is None or not snapshot.training.spec.task.has_classes:
        return {1: (theme.BLUE, "Raises f"), -1: (theme.AMBER, "Lowers f")}
    negative, positive = snapshot.side_names()
    other = theme.MUTED if machine.negative is None else theme.CLASSES[machine.negative].color
    return {
        1: (theme.CLASSES[machine.positive].color, f"Speaks for {positive}"),
        -1: (other, f"Speaks for {negative}"),
    }


def _short(name: str) -> str:
    """Its end stays, since that tells a category's levels apart."""
    half = MAX_LETTERS // 2
    return name if len(name) <= MAX_LETTERS else f"{name[:half]}…{name[1 - half :]}"


VIEW = Coefficients()
