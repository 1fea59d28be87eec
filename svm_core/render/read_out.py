"""The `status` section: the verdict, the figures beneath the canvas, and its captions."""

from functools import partial
from typing import Any

import numpy as np

from svm_core.model.fit import BOUND, Fit
from svm_core.model.formulations import Ability
from svm_core.model.tasks import Score
from svm_core.render import captions
from svm_core.render.blocks import figure
from svm_core.render.phrases import percent
from svm_core.render.tally import Tally
from svm_core.render.verdict import offers, verdict
from svm_core.scene.opening import needs_scaling
from svm_core.scene.snapshot import Snapshot

Facts = list[tuple[str, str]]  # a pair of them is those on the first screen, and the details
UNKNOWN = "–"


def read_out(
    snapshot: Snapshot, tally: Tally | None, *, chosen: int | None, shown: Fit | None, unsure: bool
) -> dict[str, Any]:
    """``tally`` is None if there is no fit to show, and ``chosen`` the machine whose margins do."""
    scene, training = snapshot.scene, snapshot.training
    train, test, task = training.train, training.test, training.spec.task
    said = verdict(snapshot, shown=shown, unsure=unsure)
    support = len(tally.predictor.support) if tally else 0
    counts = [
        ("Points", f"{len(train):,}"),
        ("Support vectors", f"{support:,}" if tally else UNKNOWN),
    ]
    model_facts, model_details = _model_facts(snapshot, tally, chosen)
    errors, error_details = _scores(snapshot, tally)
    return {
        "state": snapshot.state,
        "tone": said.tone,
        "message": said.message,
        "facts": counts + model_facts + errors,
        "details": model_details + error_details + _solver_facts(snapshot),
        "model": scene.settings.model,
        "task": task.name,
        "epsilon": _tube(tally),
        "points": len(train),
        "classes": _class_count(snapshot),
        "features": len(scene.inputs),
        "machines": captions.machine_names(snapshot),
        "support": support,
        "weighted": tally is not None and any(m.fit.weighted for m in tally.predictor.machines),
        "errors": len(tally.train.wrong) if tally else 0,
        "test_points": len(test),
        "test_errors": len(tally.test.wrong) if tally else 0,
        "axes": captions.axis_labels(snapshot),
        "equation": captions.equation(snapshot, tally, chosen),
        "label": captions.picture_label(snapshot, chosen),
    }


def at_rest(snapshot: Snapshot, status: dict[str, Any]) -> dict[str, Any]:
    """The rest of the section, which nobody needs while the hand moves."""
    scene, X = snapshot.scene, snapshot.training.train.X
    known = [f"{name}: {value}." for name, value in status["facts"] if value != UNKNOWN]
    may_scale = not scene.settings.scaler and offers(scene, "standardize") and len(X) > 3
    return {
        "caption": " ".join([f"{captions.model_caption(snapshot)}.", *known]),
        "suggest_scaling": may_scale and needs_scaling(snapshot.training),
    }


def _class_count(snapshot: Snapshot) -> int:
    """Of those that have a training point."""
    if not snapshot.training.spec.task.has_classes:
        return 0
    if snapshot.predictor:
        return len(snapshot.predictor.classes)
    return len(np.unique(snapshot.training.train.target))


def _margin(fit: Fit | None) -> str:
    if fit is None or not fit.kernel.convex:
        return UNKNOWN
    return "none" if fit.flat or fit.norm_squared <= 0 else figure(fit.margin)


def _tube(tally: Tally | None) -> float:
    fit = tally.predictor.machines[0].fit if tally else None
    return fit.formulation.tube(fit) if fit else 0.0


def _scores(snapshot: Snapshot, tally: Tally | None) -> tuple[Facts, Facts]:
    """Beside test points, counts come with shares, since the sets' sizes differ."""
    task, tested = snapshot.training.spec.task, len(snapshot.training.test)

    def facts(rows: str, score: Score | None) -> Facts:
        unknown = [(title, UNKNOWN) for title in task.figures.values()]
        figures = score.facts(partial(figure, digits=3), shares=tested > 0) if score else unknown
        return [(f"{rows} {title}", text) for title, text in figures]

    first, *others = facts("Training", tally.train if tally else None)
    if not tested:
        return [first, *others], []
    tests = facts("Test", tally.test if tally else None)
    return [first, *tests], [*others, ("Test points", f"{tested:,}")]


def _model_facts(
    snapshot: Snapshot, tally: Tally | None, chosen: int | None
) -> tuple[Facts, Facts]:
    """A margin and an equivalent C belong to one machine, so with many classes to a chosen one."""
    spec = snapshot.training.spec
    fits = [machine.fit for machine in tally.predictor.machines] if tally else []
    fit = fits[chosen] if fits and chosen is not None else None
    of_one = spec.formulation.can(Ability.MARGINS) and (
        fit or len(snapshot.scene.data.class_names) == 2
    )
    margin = [("Margin (half-width)", _margin(fit))] if of_one else []
    if not spec.formulation.can(Ability.NU_BOUNDS):
        return margin, []
    bounds = _nu_bounds([fit] if fit else fits, snapshot.scene.settings.nu)
    whose = ", per classifier" * (len(fits) > 1)
    facts = [(f"α at cap ≤ ν ≤ support vectors{whose}", bounds)]
    if spec.task.has_target:
        return [("Tube ε", figure(_tube(tally), 3) if tally else UNKNOWN)], facts
    if of_one:
        facts.append(("Equivalent C", figure(fit.C, 3) if fit and fit.converged else UNKNOWN))
    return facts, margin


def _nu_bounds(fits: list[Fit], nu: float) -> str:
    """The shares of the weight that ν lies between; of several machines, the nearest to it."""
    if not fits:
        return UNKNOWN
    bound = max(np.average(fit.status == BOUND, weights=fit.sample_weight) for fit in fits)
    support = min(np.average(fit.alpha > 0, weights=fit.sample_weight) for fit in fits)
    return " ≤ ".join(percent(float(share)) for share in (bound, nu, support))


def _solver_facts(snapshot: Snapshot) -> Facts:
    predictor, seconds = snapshot.predictor, snapshot.training.seconds
    if predictor is None:
        return []
    facts = [("Solve time", f"{1000 * seconds:.1f} ms" if seconds < 1 else f"{seconds:.1f} s")]
    if predictor.worst.kernel.convex and predictor.gap < np.inf:
        facts.append(("Duality gap", _gap_figure(predictor.gap)))
    facts.append(("Steps", f"{sum(each.fit.iterations for each in predictor.machines):,}"))
    if len(predictor.machines) > 1:
        facts.append(("Classifiers", f"{len(predictor.machines):,}"))
    return facts


def _gap_figure(gap: float) -> str:
    return figure(gap, 1) if gap >= 1e-11 else "below 1e−11"
