"""Lift: the points in a space with one more dimension, where the boundary is flat."""

from collections.abc import Sequence
from dataclasses import dataclass

from svm_core.analysis.solution.lift import Lift
from svm_core.model.fit import Fit
from svm_core.model.kernels import Linear
from svm_core.model.lifted import TERMS, Lifted
from svm_core.render import phrases
from svm_core.render.blocks import Block, Note, figure
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.scene.dataset import column_name
from svm_core.scene.snapshot import Snapshot
from svm_core.views.lift.pictures import Stage, profile, space

MAX_WRITTEN = 2  # inputs, for f to be written out


@dataclass(frozen=True)
class FeatureSwitches(Block):
    """Each adds a feature to ``Settings.lift`` or takes it away, and picks the linear kernel."""

    names: Sequence[str]
    chosen: Sequence[str]


class LiftView(MachineView):
    slug, title = "lift", "Lift"
    summary = "The feature space, where the boundary is flat"
    models, takes_weights = ("svc", "nu", "one-class"), True
    number_names = ("lift_features", "lift_weight")

    def obstacle(self, snapshot: Snapshot) -> str:
        if snapshot.scene.projection.picture == "score":
            return "This view stands on the slice, so it does not apply to the score picture."
        return super().obstacle(snapshot)

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        scene, fit, kernel = snapshot.scene, snapshot.fit, snapshot.training.spec.kernel
        inputs, terms = scene.inputs, kernel.terms if isinstance(kernel, Lifted) else ()
        offered = [
            name
            for name, term in TERMS.items()
            if term.within(len(inputs)) == list(term.products) or name in terms
        ]
        switches = FeatureSwitches(offered, terms)
        if isinstance(kernel, Linear | Lifted) and set(inputs) <= set(scene.axes):
            lift = Lift.by_features(kernel, fit, len(inputs))
        elif fit:
            lift = Lift.by_value(fit)
        else:
            return Drawing([switches, *without_fit(snapshot).blocks])

        stage, height = Stage(snapshot, lift), _height_name(lift)
        on_a_line = inputs == scene.axes[:1]
        blocks = [
            switches,
            (profile if on_a_line else space)(stage, height),
            Note(_explanation(snapshot, lift, "line" if on_a_line else "plane")),
            *(_about_the_fit(fit) if fit else without_fit(snapshot).blocks),
            *phrases.remarks(
                _naming_remark(snapshot) if isinstance(kernel, Linear | Lifted) else "",
                phrases.part_remark("It shows", len(stage.rows), len(snapshot.rows)),
            ),
        ]
        numbers = {"lift_features": float(len(terms))}
        if fit and terms and lift.mix is not None:
            numbers["lift_weight"] = lift.slope
        return Drawing(blocks, numbers=numbers)


def _height_name(lift: Lift) -> str:
    if lift.mix is None:
        return "f(x)"
    if not isinstance(lift.kernel, Lifted):
        return ""
    return lift.kernel.labels[0] if len(lift.mix) == 1 else "h"


def _explanation(snapshot: Snapshot, lift: Lift, cutter: str) -> str:
    kernel = lift.kernel
    if lift.mix is None:
        text = (
            "The height is f(x) itself, since this feature space cannot be drawn whole. "
            f"So the {cutter} is level, at 0, and its cut is the boundary."
        )
        if not set(snapshot.scene.inputs) <= set(snapshot.scene.axes):
            return f"{text} The surface is f on the slice; each point is at its own f."
        return f"{text} Pick a feature for an exact map."
    if not isinstance(kernel, Lifted):
        return f"Nothing is lifted yet, so the {cutter} stands upright. Pick a feature."
    cut = f"The flat {cutter} cuts the lifted space, and the cut's shadow is the boundary."
    if len(lift.mix) == 1:
        return f"Exact: the height is {kernel.labels[0]}. {cut}"
    height = _weighted_sum(lift.mix.tolist(), kernel.labels)
    return f"Exact: the height is h = {height}, the features mixed as w mixes them. {cut}"


def _about_the_fit(fit: Fit) -> list[Block]:
    if not fit.converged:
        return [Note(fit.message, "warning")]
    if fit.flat:
        return [
            Note("Here w = 0: f is the same everywhere, so nothing cuts the points.", "warning")
        ]
    inputs = fit.X.shape[1]
    if not isinstance(fit.kernel, Linear | Lifted) or fit.weights is None or inputs > MAX_WRITTEN:
        return []
    added = fit.kernel.labels if isinstance(fit.kernel, Lifted) else []
    weights = [*phrases.coordinates("w", fit.weights).values(), fit.intercept]
    names = [*map(column_name, range(inputs)), *added, ""]
    return [Note(f"f(x) = {_weighted_sum(weights, names)}", "heading")]


def _weighted_sum(weights: Sequence[float], names: Sequence[str]) -> str:
    """As in "2 x₁ − 0.5 (x₁² + x₂²) + 1". It breaks across lines only before a sign."""
    parts = []
    for weight, name in zip(weights, names, strict=True):
        if (size := figure(abs(weight), 3)) != "0":
            term = f"{'−' if weight < 0 else '+'} {size} {f'({name})' if '+' in name else name}"
            parts.append(term.strip().replace(" ", "\N{NO-BREAK SPACE}"))
    text = " ".join(parts)
    return text[2:] if text.startswith("+") else text.replace("−\N{NO-BREAK SPACE}", "−", 1) or "0"


def _naming_remark(snapshot: Snapshot) -> str:
    scene = snapshot.scene
    names = {column_name(n): scene.data.column_names[c] for n, c in enumerate(scene.inputs[:2])}
    if scene.settings.standardize:
        names = {symbol: f"{name}, standardised" for symbol, name in names.items()}
    return " ".join(f"{symbol} is {name}." for symbol, name in names.items() if symbol != name)


VIEW = LiftView()
