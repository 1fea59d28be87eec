"""One verdict on a snapshot, in plain words, with advice that the page lets one follow."""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.model.fit import BOUND, Fit
from svm_core.model.kernels import RBF
from svm_core.model.outcomes import Cure, Outcome
from svm_core.model.predictor import Predictor
from svm_core.render.blocks import figure
from svm_core.render.captions import machine_name
from svm_core.scene.opening import needs_scaling
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot

FEW_POINTS = 4  # in so small a scene it is no fault that every point is a support vector
NEARLY_ALL = 0.95
NEGLIGIBLE = 0.01  # a share of the objective
SOLVED = "Solved: this is the best fit at these settings."
UNSURE = "Where it is white, f is undefined or its sign is lost in rounding, so no line is drawn."
# The control that each cure needs, as `page.controls` names it.
CONTROLS = {
    Cure.STANDARDIZE: "standardize",
    Cure.FINITE_C: "hard",
    Cure.LOWER_C: "C",
    Cure.HIGHER_NU: "nu",
    Cure.LOWER_DEGREE: "degree",
    Cure.LOWER_SIGMA: "sigma",
    Cure.RBF_KERNEL: "kernel",
}


@dataclass(frozen=True)
class Verdict:
    tone: str  # the snapshot's state, or "caution" for a solved fit that should not pass as good
    message: str


def offers(scene: Scene, control: str) -> bool:
    chosen = scene.options.get("page.controls")
    return not isinstance(chosen, str) or control in chosen.split(",")


def verdict(snapshot: Snapshot, *, shown: Fit | None, unsure: bool) -> Verdict:
    predictor, state = snapshot.predictor, snapshot.state
    if state == "hidden":
        return Verdict(state, "The solution is hidden. The Worksheet view can show it.")
    if predictor is None:
        return Verdict(state, snapshot.training.refusal or _what_is_missing(snapshot))
    if shown is not None and not shown.converged:
        replay = "A replay: the picture and these counts are of one step, not of the optimum."
        return Verdict("caution" if state == "solved" else state, replay)
    if state == "solving":
        return Verdict(state, Outcome.RUNNING.value)
    if state != "solved":
        is_finding = predictor.outcome is Outcome.AROUND_ORIGIN
        return Verdict("caution" if is_finding else state, _why_unsolved(snapshot, predictor))
    certified = predictor.certified
    doubts = [_why_useless(snapshot, predictor), UNSURE if unsure else ""]
    if not any(doubts):
        message = SOLVED if certified else predictor.outcome.value
        if len(predictor.support) == len(predictor.X):
            message += " Every point is a support vector."
        return Verdict("solved" if certified else "caution", message)
    opening = "Solved, but" if certified else "Stationary but not certified, and"
    if not doubts[0]:
        doubts[0] = "partly undecided."
    return Verdict("caution", " ".join(filter(None, [opening, *doubts])))


def _what_is_missing(snapshot: Snapshot) -> str:
    train, names = snapshot.training.train, snapshot.scene.data.class_names
    if len(train) == 0:
        if len(snapshot.training.test):
            return "Every point is a test point. Click the canvas to place one to train on."
        pick = ", or pick a data set" if offers(snapshot.scene, "data") else ""
        return f"No points yet. Click the canvas to place one{pick}."
    present, scene = np.unique(train.target), snapshot.scene
    if scene.source and scene.data.label is None and len(present) == 1:
        return "Choose the label in the Columns view."
    if not snapshot.training.spec.task.has_classes or len(present) > 1:
        return "Too few points have a weight above 0 to fit."
    missing = names[1] if present[0] == 0 else names[0]
    return f"One class so far. Add a point of “{missing}” to get a boundary."


def _why_unsolved(snapshot: Snapshot, predictor: Predictor) -> str:
    scene, fit = snapshot.scene, predictor.worst
    barred = [cure for cure, control in CONTROLS.items() if not offers(scene, control)]
    if scene.settings.scaler:
        barred.append(Cure.STANDARDIZE)
    message = predictor.message_without(*barred)
    if len(predictor.machines) > 1:
        machine = next(each for each in predictor.machines if each.fit is fit)
        message = f"{machine_name(snapshot, machine)}. {message}"
    return message


def _why_useless(snapshot: Snapshot, predictor: Predictor) -> str:
    """What follows "Solved, but", if anything does."""
    fault, remedies = _fault(snapshot, predictor)
    if not remedies:
        return fault
    scene, fit = snapshot.scene, predictor.machines[0].fit
    present = {*fit.formulation.parameters(), *fit.kernel.parameters()}
    if math.isinf(fit.C) or not (predictor.status == BOUND).any():
        present.discard("C")  # no alpha is held back by it
    if not isinstance(fit.kernel, RBF):
        present.add("kernel")
    if len(predictor.classes) and not scene.settings.balanced:
        sizes = np.bincount(snapshot.training.train.target)[predictor.classes]
        present.update(["weights"] if np.ptp(sizes) else [])
    steps = [text for name, text in remedies.items() if name in present and offers(scene, name)]
    steps = _data_remedies(snapshot) or steps
    advice = ", or ".join(steps)
    return f"{fault} {advice[0].upper()}{advice[1:]}." if advice else fault


def _data_remedies(snapshot: Snapshot) -> list[str]:
    """While the fit misses what the table holds, no other kernel or C will help much."""
    scene, training = snapshot.scene, snapshot.training
    if len(scene.inputs) <= 2 < scene.data.X.shape[1] - len(scene.data.reserved):
        return ["fit on all features, in the Columns view"] if offers(scene, "features") else []
    unscaled = not scene.settings.scaler and needs_scaling(training)
    return [Cure.STANDARDIZE.value] if unscaled and offers(scene, "standardize") else []


def _fault(snapshot: Snapshot, predictor: Predictor) -> tuple[str, dict[str, str]]:
    """What makes an optimal fit useless, and by control what might help."""
    fit, task = predictor.machines[0].fit, predictor.spec.task
    flat = [machine for machine in predictor.machines if machine.fit.flat]
    if task.has_target and flat:
        fault = f"flat: w = 0, so it predicts {figure(fit.constant)} everywhere."
        if len(fit.support):
            return fault, _bend(fit)
        return f"{fault} The tube holds every point.", {"epsilon": "lower ε"} if np.ptp(
            fit.y
        ) else {}
    if task.has_classes and not np.count_nonzero(predictor.predicted != predictor.predicted[0]):
        one = f"one class, “{snapshot.scene.data.class_names[int(predictor.predicted[0])]}”,"
        if len(flat) == len(predictor.machines):
            return (
                f"useless: w = 0, so there is no margin, and {one} is predicted everywhere.",
                _bend(fit),
            )
        remedies = {"C": "raise C", "weights": "balance the classes", **_bend(fit)}
        return f"useless: {one} is predicted at every point.", remedies
    if flat:
        return (
            f"w = 0 for {machine_name(snapshot, flat[0])}, so that classifier is useless.",
            _bend(fit),
        )
    weights = snapshot.training.train.weights
    count = len(predictor.X) if weights is None else np.count_nonzero(weights)
    support = len(predictor.support)
    if count > FEW_POINTS and support >= NEARLY_ALL * count:
        fault = f"{'every' if support == count else 'nearly every'} point is a support vector, so"
        if isinstance(fit.kernel, RBF) and _reaches_no_neighbour(fit):
            return f"{fault} it only memorises them.", {"sigma": "raise σ"}
        stuck = task.has_classes and _slack_rules(fit)
        remedies = {"C": "raise C", "nu": "lower ν", "epsilon": "raise ε"}
        return f"{fault} the fit is not sparse.", _bend(fit) if stuck else remedies
    return "", {}


def _slack_rules(fit: Fit) -> bool:
    """Whether f spans both margins, yet ‖w‖² hardly counts, so that a higher C changes little."""
    return bool(np.ptp(fit.values) > 2 and fit.norm_squared < NEGLIGIBLE * fit.primal)


def _bend(fit: Fit) -> dict[str, str]:
    """What would let the boundary bend."""
    if isinstance(fit.kernel, RBF) and 0 < np.ptp(fit.X, axis=0).max() < fit.kernel.sigma / 4:
        return {"sigma": "lower σ"}  # as after standardising large units
    return {"kernel": "use the RBF kernel"}


def _reaches_no_neighbour(fit: Fit) -> bool:
    """Whether most points' own terms outweigh all the others in their f."""
    others = fit.values - fit.intercept - fit.coefficients
    return bool(np.median(np.abs(others) - fit.alpha) < 0)
