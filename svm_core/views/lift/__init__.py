"""Lift: the points in a space with one more dimension, where the boundary is flat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from svm_core.analysis.solution.lift import Lift, added_features
from svm_core.formula import printing
from svm_core.formula.parser import ALL_INPUTS, parse
from svm_core.formula.tree import Node, names
from svm_core.model.fit import Fit
from svm_core.model.formulations import Ability
from svm_core.model.kernels import LIFTS, Kernel, Linear, Mapped
from svm_core.render import needs, phrases
from svm_core.render.blocks import Block, Note
from svm_core.render.own_kernel import inputs_remark
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.render.working import equation, weighted_sum
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot
from svm_core.views.lift.flat import feature_plane, profile
from svm_core.views.lift.pictures import Stage, space

MAX_WRITTEN = 2  # inputs, for f to be written out
SHORTCUTS = {parse(text, "map"): text for text in LIFTS}


@dataclass(frozen=True)
class FeatureSwitches(Block):
    """Each calls the view's `act` with its formula, which adds it to the map or takes it out."""

    switches: Sequence[tuple[str, str, bool]]  # formula, label, whether it is in the map


class LiftView(MachineView):
    slug, title = "lift", "Lift"
    summary = "Feature maps, under which the boundary is flat"
    needs = (needs.model(lambda model: model.can(Ability.BOUNDARY), "a boundary"), needs.SLICE)
    number_names = ("lift_features", "lift_weight")

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        fit, kernel = snapshot.fit, snapshot.training.spec.kernel
        inputs, items = snapshot.X.shape[1], _items(kernel)
        switches = FeatureSwitches(
            [
                (text, printing.plain(tree), tree in items)
                for tree, text in SHORTCUTS.items()
                if inputs > 1 or "x2" not in names(tree) or tree in items
            ]
        )
        if snapshot.training.refusal:
            return Drawing([switches, *without_fit(snapshot).blocks])
        added = added_features(kernel, inputs)
        numbers = {"lift_features": float(len(added or ()))}
        if added is not None and _is_on_canvas(snapshot):
            lift = Lift.by_features(kernel, fit, inputs)
            numbers |= {"lift_weight": lift.slope} if fit and added else {}
            picture = _lifted(snapshot, lift)
        elif isinstance(kernel, Mapped) and len(kernel.items(inputs)) == 2 and len(snapshot.X):
            said = "Exact: each point stands at its two features, where the boundary is straight."
            picture = [feature_plane(snapshot, kernel), Note(said)]
        elif fit:
            picture = _lifted(snapshot, Lift.by_value(fit))
        else:
            picture = []
        about = _about_the_fit(fit) if fit else without_fit(snapshot).blocks
        naming = _naming_remark(snapshot) if isinstance(kernel, Linear | Mapped) else ""
        return Drawing([switches, *picture, *about, *phrases.remarks(naming)], numbers=numbers)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action not in LIFTS:
            return super().act(snapshot, options, action, value)
        scene, items = snapshot.scene, _items(snapshot.training.spec.kernel)
        chosen = {*items} ^ {parse(action, "map")}
        own = [printing.plain(item) for item in items if item not in SHORTCUTS]
        text = ", ".join([*own, *(text for tree, text in SHORTCUTS.items() if tree in chosen)])
        values = {"kernel": Linear.name, "map": "" if text == "x" else text}
        return replace(scene, settings=scene.settings.changed(values))


def _items(kernel: Kernel) -> Sequence[Node]:
    return kernel.trees if isinstance(kernel, Mapped) else [ALL_INPUTS]


def _is_on_canvas(snapshot: Snapshot) -> bool:
    return (
        snapshot.planar
        or _is_on_a_line(snapshot)
        or snapshot.scene.inputs == snapshot.scene.axes[1:]
    )


def _is_on_a_line(snapshot: Snapshot) -> bool:
    return snapshot.scene.inputs == snapshot.scene.axes[:1]


def _lifted(snapshot: Snapshot, lift: Lift) -> list[Block]:
    stage, on_a_line = Stage(snapshot, lift), _is_on_a_line(snapshot)
    height = "f(x)" if lift.mix is None else "h" if len(lift.mix) > 1 else "".join(lift.labels)
    explanation = _explanation(snapshot, lift, "line" if on_a_line else "plane")
    thinned = phrases.part_remark(" It shows", len(stage.rows), len(snapshot.rows))
    return [(profile if on_a_line else space)(stage, height), Note(explanation + thinned)]


def _explanation(snapshot: Snapshot, lift: Lift, cutter: str) -> str:
    if lift.mix is None:
        text = (
            "The height is f(x) itself, since this feature space cannot be drawn whole. "
            f"So the {cutter} is level, at 0, and its cut is the boundary."
        )
        if not _is_on_canvas(snapshot):
            return f"{text} The surface is f on the slice; each point is at its own f."
        return (
            text if isinstance(lift.kernel, Mapped) else f"{text} Pick a feature for an exact map."
        )
    if not lift.added:
        return f"Nothing is lifted yet, so the {cutter} stands upright. Pick a feature."
    cut = f"The flat {cutter} cuts the lifted space, and the cut's shadow is the boundary."
    if len(lift.mix) == 1:
        return f"Exact: the height is {lift.labels[0]}. {cut}"
    height = weighted_sum(lift.mix.tolist(), lift.labels)
    return f"Exact: the height is h = {height}, the features mixed as w mixes them. {cut}"


def _about_the_fit(fit: Fit) -> list[Block]:
    if not fit.converged:
        return [Note(fit.message, "warning")]
    if fit.flat:
        return [
            Note("Here w = 0: f is the same everywhere, so nothing cuts the points.", "warning")
        ]
    written = isinstance(fit.kernel, Linear | Mapped) and fit.X.shape[1] <= MAX_WRITTEN
    return [Note(equation(fit), "heading")] if written else []


def _naming_remark(snapshot: Snapshot) -> str:
    kernel = snapshot.training.spec.kernel
    named = kernel.columns if isinstance(kernel, Mapped) else []
    return inputs_remark(snapshot, sorted({0, 1, *named}))


VIEW = LiftView()
