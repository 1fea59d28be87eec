"""Words that say which model a picture shows, and from where."""

import numpy as np

from svm_core.model.kernels import PARAMETERS, Linear, Mapped, Typed
from svm_core.model.predictor import Machine
from svm_core.model.spec import MULTI_CLASS
from svm_core.render.blocks import figure
from svm_core.render.phrases import coordinates, linear_sum
from svm_core.render.tally import Tally
from svm_core.scene.gaps import gap_sentences
from svm_core.scene.settings import Settings
from svm_core.scene.snapshot import Snapshot

MAX_TERMS, MAX_HELD = 3, 6


def model_name(settings: Settings) -> str:
    """With its parameters, as in "C-SVM, RBF kernel, C = 10, σ = 0.8"."""
    model, kernel = settings.record, settings.make_kernel()
    is_typed = isinstance(kernel, Typed | Mapped)
    parts = [model.title, f"k = {kernel.formula}" if is_typed else f"{kernel.title} kernel"]
    for name in (*model.parameters(), *kernel.parameters()):
        value = f"{PARAMETERS[name].symbol} = {figure(getattr(settings, name)).replace(',', '')}"
        parts.append("hard margin" if name == "C" and settings.price != settings.C else value)
    if model.task.has_classes and settings.balanced:
        parts.append("balanced classes")
    elif model.task.has_classes and any(weight != 1 for weight in settings.class_weights):
        parts.append("class weights " + " : ".join(map(figure, settings.class_weights)))
    if settings.scaler:
        parts.append(settings.scaler.adjective)
    return ", ".join(parts)


def model_caption(snapshot: Snapshot) -> str:
    settings, predictor = snapshot.scene.settings, snapshot.predictor
    parts = [model_name(settings)]
    if (snapshot.scene.data.weights != 1).any():
        parts.append("weighted points")
    if predictor and len(predictor.machines) > 1:
        parts.append(MULTI_CLASS[settings.multi_class].lower())
    return ", ".join(parts)


def machine_name(snapshot: Snapshot, machine: Machine | None = None) -> str:
    negative, positive = snapshot.side_names(machine)
    return f"{positive} against {negative}"


def machine_names(snapshot: Snapshot) -> list[str]:
    """To choose from; none if there is only one."""
    machines = snapshot.predictor.machines if snapshot.predictor else ()
    return [machine_name(snapshot, machine) for machine in machines if len(machines) > 1]


def equation(snapshot: Snapshot, tally: Tally | None, chosen: int | None) -> str:
    """A linear fit's f, if it has few enough terms to read."""
    if tally is None or chosen is None:
        return ""
    fit, scaling = tally.predictor.machines[chosen].fit, tally.predictor.scaling
    if not isinstance(fit.kernel, Linear) or fit.weights is None or len(fit.weights) > MAX_TERMS:
        return ""
    if fit.flat:
        return f"f(x) = {figure(fit.constant, 3)}"
    # In the axes' own units, whatever scaling the solver saw.
    w = np.array(list(coordinates("w", fit.weights).values())) / scaling.spread
    names = snapshot.feature_names
    return f"f(x) = {linear_sum([*w, fit.intercept - w @ scaling.mean], [*names, ''])}"


def axis_labels(snapshot: Snapshot) -> list[str | None]:
    """Data with one feature lies on a line, and has no vertical axis."""
    scene = snapshot.scene
    across, up = (scene.data.column_names[axis] for axis in scene.axes)
    if snapshot.shows_scores:
        return [
            "f(x)",
            "What f leaves out" if scene.target_column is None else up,
        ]
    unused = scene.projection.up not in (*scene.inputs, scene.target_column)
    return [across, None if unused and not scene.data.X[:, scene.projection.up].any() else up]


def picture_label(snapshot: Snapshot, chosen: int | None) -> str:
    """What the canvas shows and leaves out, unless it is plainly all that the model sees."""
    sentences = [*gap_sentences(snapshot.scene), _projection_label(snapshot, chosen)]
    return " ".join(filter(None, sentences))


def _projection_label(snapshot: Snapshot, chosen: int | None) -> str:
    several = snapshot.predictor is not None and len(snapshot.predictor.machines) > 1
    if snapshot.shows_scores:
        if snapshot.scene.target_column is not None:
            return "Scores: each point's prediction against its target."
        whose = f" of {machine_name(snapshot)}" if several else ""
        return f"Scores{whose}: each point lies at its own f(x), on the side that the fit gives it."
    sentences = [_slice_label(snapshot)]
    if several and chosen is not None:
        sentences.append(f"Margins and rings: {machine_name(snapshot)}.")
    return " ".join(filter(None, sentences))


def _slice_label(snapshot: Snapshot) -> str:
    scene = snapshot.scene
    names, inputs = scene.data.column_names, scene.inputs
    held = [column for column in inputs if column not in scene.axes]
    if not held:
        unused = [axis for axis in scene.axes if axis not in (*inputs, scene.target_column)]
        visible = unused and scene.data.X[:, unused[0]].any()
        return f"The fit does not use {names[unused[0]]}." if visible else ""
    anchor = scene.anchor()
    typical = "typical values" if any(scene.data.levels[c] for c in held) else "their means"
    where = typical if scene.projection.anchor is None else "a chosen point"
    values = ", ".join(
        f"{names[column]} = {scene.data.shown(column, anchor[column], 3)}"
        for column in held[:MAX_HELD]
    )
    if len(held) > MAX_HELD:
        values += f", and {len(held) - MAX_HELD:,} more"
    return f"A slice; errors are the full fit's. Held at {where}: {values}."
