"""Words that say which model a picture shows, and from where."""

from svm_core.model.formulations import FORMULATIONS
from svm_core.model.kernels import PARAMETERS
from svm_core.model.lifted import Lifted
from svm_core.model.predictor import Machine
from svm_core.model.spec import MULTI_CLASS
from svm_core.render.blocks import figure
from svm_core.scene.settings import Settings
from svm_core.scene.snapshot import Snapshot


def model_name(settings: Settings) -> str:
    """With its parameters, as in "C-SVM, RBF kernel, C = 10, σ = 0.8"."""
    model, kernel = FORMULATIONS[settings.model], settings.make_kernel()
    parts = [model.title, f"{kernel.title} kernel"]
    if isinstance(kernel, Lifted):
        parts.append(f"with {' and '.join(kernel.labels)}")
    for name in (*model.parameters(), *kernel.parameters()):
        value = f"{PARAMETERS[name].symbol} = {getattr(settings, name):.4g}".replace("-", "−")
        parts.append("hard margin" if name == "C" and settings.price != settings.C else value)
    if model.task == "classes" and settings.balanced:
        parts.append("balanced classes")
    elif model.task == "classes" and any(weight != 1 for weight in settings.class_weights):
        parts.append("class weights " + " : ".join(map(figure, settings.class_weights)))
    if settings.standardize:
        parts.append("standardised")
    return ", ".join(parts)


def model_caption(snapshot: Snapshot) -> str:
    settings, predictor = snapshot.scene.settings, snapshot.predictor
    if predictor and len(predictor.machines) > 1:
        return f"{model_name(settings)}, {MULTI_CLASS[settings.multi_class].lower()}"
    return model_name(settings)


def machine_name(snapshot: Snapshot, machine: Machine | None = None) -> str:
    negative, positive = snapshot.side_names(machine)
    return f"{positive} against {negative}"


def machine_names(snapshot: Snapshot) -> list[str]:
    """To choose from; none if there is only one."""
    machines = snapshot.predictor.machines if snapshot.predictor else ()
    return [machine_name(snapshot, machine) for machine in machines if len(machines) > 1]


def axis_labels(snapshot: Snapshot) -> list[str | None]:
    """Data with one feature lies on a line, and has no vertical axis."""
    scene = snapshot.scene
    across, up = (scene.data.column_names[axis] for axis in scene.axes)
    if snapshot.shows_scores:
        return [
            "f(x)",
            "Leading direction that f leaves out" if scene.target_column is None else up,
        ]
    unused = scene.projection.up not in (*scene.inputs, scene.target_column)
    return [across, None if unused and not scene.data.X[:, scene.projection.up].any() else up]


def picture_label(snapshot: Snapshot, chosen: int | None) -> str:
    """What the canvas shows, unless that is plainly all that the model sees."""
    several = snapshot.predictor is not None and len(snapshot.predictor.machines) > 1
    if snapshot.shows_scores:
        if snapshot.scene.target_column is not None:
            return "Scores: each point's prediction against its target."
        whose = f" of {machine_name(snapshot)}" if several else ""
        return f"Scores{whose}: each point lies at its own f(x), and so on its true side."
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
    where = "their means" if scene.projection.anchor is None else "a chosen point"
    values = ", ".join(f"{names[column]} = {figure(anchor[column], 3)}" for column in held)
    return f"A slice; errors are the full fit's. Held at {where}: {values}."
