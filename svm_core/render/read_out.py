"""The `status` section: the verdict, the figures beneath the canvas, and its captions."""

from typing import Any

import numpy as np

from svm_core.analysis import metrics
from svm_core.model.fit import BOUND, Fit
from svm_core.model.kernels import RBF
from svm_core.model.scaling import scales_differ
from svm_core.render import captions
from svm_core.render.blocks import figure
from svm_core.render.tally import Tally
from svm_core.render.verdict import gap_figure, offers, verdict
from svm_core.scene.snapshot import Rows, Snapshot

Facts = list[tuple[str, str]]
UNKNOWN = "–"


def read_out(
    snapshot: Snapshot, tally: Tally | None, *, chosen: int | None, shown: Fit | None, unsure: bool
) -> dict[str, Any]:
    """``tally`` is None if there is no fit to show, and ``chosen`` the machine whose margins do."""
    scene, training, said = (
        snapshot.scene,
        snapshot.training,
        verdict(snapshot, shown=shown, unsure=unsure),
    )
    train, test, kernel, task = (
        training.train,
        training.test,
        training.spec.kernel,
        training.spec.task,
    )
    fit = tally.predictor.machines[chosen].fit if tally and chosen is not None else None
    support = len(tally.predictor.support) if tally else 0
    errors, error_details = (_regression_errors if task == "regression" else _errors)(
        snapshot, tally
    )
    facts = [
        ("Points", f"{len(train):,}"),
        ("Support vectors", f"{support:,}" if tally else UNKNOWN),
    ]
    details = list(error_details)
    several = len(scene.data.class_names) > 2 and task == "classes"
    if "nu" in training.spec.formulation.parameters():
        promise, equivalent = _nu_facts(snapshot, fit)
        facts += [*promise, *equivalent] if fit or not several else []
        details += [("Margin r", _margin(fit))] if fit and task == "classes" else []
    elif task == "classes" and (fit or not several):
        facts.append(("Margin r", _margin(fit)))
    return {
        "state": snapshot.state,
        "tone": said.tone,
        "message": said.message,
        "facts": facts + errors,
        "details": details + _solver_facts(snapshot),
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
        "gamma": f"γ = 1/2σ² = {figure(kernel.gamma, 3)}" if isinstance(kernel, RBF) else "",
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


def _nu_facts(snapshot: Snapshot, fit: Fit | None) -> tuple[Facts, Facts]:
    """ν lies between the shares of the weight that is at its bound, and that is in the support."""
    shares = UNKNOWN
    if fit is not None:
        weights = fit.sample_weight / fit.sample_weight.sum()
        parts = (
            weights[fit.status == BOUND].sum(),
            snapshot.scene.settings.nu,
            weights[fit.support].sum(),
        )
        shares = " ≤ ".join(_percent(float(part)) for part in parts)
    promise = [("Bound SVs ≤ ν ≤ all SVs", shares)]
    if snapshot.training.spec.task != "classes":
        return promise, []
    return promise, [("Equivalent C", figure(fit.C, 3) if fit and fit.converged else UNKNOWN)]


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
