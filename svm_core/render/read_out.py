"""The `status` section: the verdict, the figures beneath the canvas, and its captions."""

from typing import Any

import numpy as np

from svm_core.model import metrics
from svm_core.model.fit import BOUND, Fit
from svm_core.model.scaling import scales_differ
from svm_core.render import captions
from svm_core.render.blocks import figure
from svm_core.render.tally import Tally
from svm_core.render.verdict import gap_figure, offers, verdict
from svm_core.scene.snapshot import Rows, Snapshot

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
    errors_of = _regression_errors if task == "regression" else _errors
    errors, error_details = errors_of(snapshot, tally)
    return {
        "state": snapshot.state,
        "tone": said.tone,
        "message": said.message,
        "facts": counts + model_facts + errors,
        "details": model_details + error_details + _solver_facts(snapshot),
        "model": scene.settings.model,
        "task": task,
        "points": len(train),
        "classes": _class_count(snapshot),
        "features": len(scene.inputs),
        "machines": captions.machine_names(snapshot),
        "support": support,
        "errors": len(tally.wrong) if tally else 0,
        "test_points": len(test),
        "test_errors": len(tally.test_wrong) if tally else 0,
        "axes": captions.axis_labels(snapshot),
        "label": captions.picture_label(snapshot, chosen),
    }


def at_rest(snapshot: Snapshot, status: dict[str, Any]) -> dict[str, Any]:
    """The rest of the section, which nobody needs while the hand moves."""
    scene, X = snapshot.scene, snapshot.training.train.X
    known = [f"{name}: {value}." for name, value in status["facts"] if value != UNKNOWN]
    may_scale = not scene.settings.standardize and offers(scene, "standardize") and len(X) > 3
    return {
        "caption": " ".join([f"{captions.model_caption(snapshot)}.", *known]),
        "suggest_scaling": may_scale and scales_differ(X),
    }


def _class_count(snapshot: Snapshot) -> int:
    """Of those that have a training point."""
    if snapshot.training.spec.task != "classes":
        return 0
    if snapshot.predictor:
        return len(snapshot.predictor.classes)
    return len(np.unique(snapshot.training.train.target))


def _margin(fit: Fit | None) -> str:
    if fit is None or not fit.kernel.convex:
        return UNKNOWN
    return "none" if fit.flat or fit.norm_squared <= 0 else figure(fit.margin)


def _errors(snapshot: Snapshot, tally: Tally | None) -> tuple[Facts, Facts]:
    """Counts, and beside test points shares too, since the sets' sizes differ."""
    train, test = snapshot.training.train, snapshot.training.test
    classifies = snapshot.training.spec.task == "classes"
    names = ("Training errors", "Test errors") if classifies else ("Outliers", "Test outliers")
    if tally is None:
        return [(name, UNKNOWN) for name in (names if len(test) else names[:1])], []
    if len(test) == 0:
        return [(names[0], f"{len(tally.wrong):,}")], []
    counts = (len(tally.wrong), len(train)), (len(tally.test_wrong), len(test))
    values = [f"{count:,} ({_percent(count / total)})" for count, total in counts]
    return list(zip(names, values, strict=True)), [("Test points", f"{len(test):,}")]


def _regression_errors(snapshot: Snapshot, tally: Tally | None) -> tuple[Facts, Facts]:
    def scores(rows: Rows, predicted: Any) -> tuple[str, str]:
        if predicted is None:
            return UNKNOWN, UNKNOWN
        target = np.asarray(rows.target, dtype=float)
        with np.errstate(all="ignore"):
            return figure(metrics.rmse(target, predicted), 3), figure(
                metrics.r_squared(target, predicted), 3
            )

    train, test = snapshot.training.train, snapshot.training.test
    rmse, r_squared = scores(train, tally and tally.predictor.predicted)
    if len(test) == 0:
        return [("Training RMSE", rmse), ("Training R²", r_squared)], []
    test_rmse, test_r_squared = scores(test, tally and tally.test_predicted)
    facts = [("Training RMSE", rmse), ("Test RMSE", test_rmse), ("Test R²", test_r_squared)]
    return facts, [("Training R²", r_squared), ("Test points", f"{len(test):,}")]


def _model_facts(
    snapshot: Snapshot, tally: Tally | None, chosen: int | None
) -> tuple[Facts, Facts]:
    """A margin and an equivalent C belong to one machine, so with many classes to a chosen one."""
    spec = snapshot.training.spec
    fits = [machine.fit for machine in tally.predictor.machines] if tally else []
    fit = fits[chosen] if fits and chosen is not None else None
    of_one = spec.task == "classes" and (fit or len(snapshot.scene.data.class_names) == 2)
    margin = [("Margin r", _margin(fit))] if of_one else []
    if "nu" not in spec.formulation.parameters():
        return margin, []
    bounds = _nu_bounds([fit] if fit else fits, snapshot.scene.settings.nu)
    facts = [("Bound SVs ≤ ν ≤ all SVs", bounds)]
    if of_one:
        facts.append(("Equivalent C", figure(fit.C, 3) if fit and fit.converged else UNKNOWN))
    return facts, margin


def _nu_bounds(fits: list[Fit], nu: float) -> str:
    """The shares of the weight that ν lies between; of several machines, the nearest to it."""
    if not fits:
        return UNKNOWN
    bound = max(np.average(fit.status == BOUND, weights=fit.sample_weight) for fit in fits)
    support = min(np.average(fit.alpha > 0, weights=fit.sample_weight) for fit in fits)
    return " ≤ ".join(_percent(float(share)) for share in (bound, nu, support))


def _solver_facts(snapshot: Snapshot) -> Facts:
    predictor, seconds = snapshot.predictor, snapshot.training.seconds
    if predictor is None:
        return []
    facts = [("Solve time", f"{1000 * seconds:.1f} ms" if seconds < 1 else f"{seconds:.1f} s")]
    if predictor.spec.kernel.convex and predictor.gap < np.inf:
        facts.append(("Duality gap", gap_figure(predictor.gap)))
    if len(predictor.machines) > 1:
        facts.append(("Machines", f"{len(predictor.machines):,}"))
    return facts


def _percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"
