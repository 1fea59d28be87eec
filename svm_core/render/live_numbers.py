"""The numbers that lessons and formulas quote as $name, and how they are written."""

import math
import re
from collections.abc import Mapping
from string import Template

import numpy as np

from svm_core.analysis.solution.losses import ON_MARGIN, margin_of
from svm_core.arrays import Floats, Ints
from svm_core.model.fit import BOUND, FREE, IDLE
from svm_core.model.kernels import Linear
from svm_core.render import phrases
from svm_core.render.blocks import figure
from svm_core.render.tally import Tally
from svm_core.scene.snapshot import Snapshot

FIT_NUMBERS = (
    "C", "sigma", "gamma", "degree", "scale", "coef0", "nu", "epsilon", "solved",
    "n_points", "n_positive", "n_classes", "n_features", "n_test", "n_machines",
    "n_support", "n_idle", "n_free", "n_bound", "support_share", "bound_share",
    "errors", "train_error", "test_errors", "test_error", "train_rmse", "test_rmse",
    "outside", "outside_share", "n_missed_positive", "n_positive_support",
    "b", "w1", "w2", "margin", "norm", "norm_squared", "primal", "dual", "gap",
    "sum_alpha", "sum_slack", "equivalent_c",
)  # fmt: skip
# Written as percentages, as their views write them.
SHARES = {
    "held_out_accuracy", "recall_positive", "recall_negative", "loo_error", "loo_bound",
    "best_cv_error", "worst_cv_error", "subgradient_final_excess",
    "support_share", "bound_share", "outside_share", "train_error", "test_error",
    "error_rate", "balanced_error", "precision", "recall", "false_alarms", "bayes_error",
    "test_outside_share",
}  # fmt: skip
TEX_SIGNS = str.maketrans({"−": "-", ",": "{,}", "%": r"\%", "∞": r"\infty", "–": r"\text{--}"})


def fit_numbers(snapshot: Snapshot, *, of_the_machine: bool = False) -> dict[str, float]:
    """What any lesson may quote, in any view. Counts are the whole model's by default."""
    settings, training = snapshot.scene.settings, snapshot.training
    labels = snapshot.scene.data.labels[training.train.indices]
    named = ("sigma", "degree", "scale", "coef0", "nu", "epsilon")
    numbers = {name: getattr(settings, name) for name in named} | {
        "C": settings.price,
        "gamma": 0.5 / settings.sigma**2,
        "solved": snapshot.state == "solved",
        "n_points": len(labels),
        "n_positive": int((labels == 1).sum()),
        "n_classes": len(np.unique(labels)),
        "n_features": len(snapshot.scene.inputs),
        "n_test": len(training.test),
    }
    if snapshot.fit is None:
        return numbers
    assert snapshot.predictor is not None
    numbers["n_machines"] = len(snapshot.predictor.machines)
    if of_the_machine or numbers["n_machines"] == 1:
        numbers |= _counts(snapshot.fit.status, snapshot.fit.sample_weight)
    else:
        numbers |= _counts(snapshot.predictor.status, np.ones(len(labels)))
    return numbers | (_errors(snapshot) if training.counted else {}) | _of_the_machine(snapshot)


def _counts(status: Ints, weights: Floats) -> dict[str, float]:
    """Shares go by weight, as ν's bounds do."""
    cases = np.bincount(status, minlength=3).tolist()
    shares = (np.bincount(status, weights, minlength=3) / weights.sum()).tolist()
    return {
        "n_support": cases[FREE] + cases[BOUND],
        "n_idle": cases[IDLE],
        "n_free": cases[FREE],
        "n_bound": cases[BOUND],
        "support_share": shares[FREE] + shares[BOUND],
        "bound_share": shares[BOUND],
    }


def _errors(snapshot: Snapshot) -> dict[str, float]:
    training, predictor, fit = snapshot.training, snapshot.predictor, snapshot.fit
    assert predictor is not None and fit is not None
    tally, task = Tally.of(snapshot, predictor), training.spec.task
    scores = {"train": tally.train} | ({"test": tally.test} if len(training.test) else {})
    loss = next(iter(task.losses))
    numbers = {f"{rows}_{loss}": score.loss for rows, score in scores.items()}
    if task.has_classes:
        wrong = tally.train.wrong
        numbers |= {
            "errors": len(wrong),
            "n_missed_positive": (training.train.target[wrong] == 1).sum(),
        }
        numbers["n_positive_support"] = (training.train.target[predictor.support] == 1).sum()
        return numbers | ({"test_errors": len(tally.test.wrong)} if len(training.test) else {})
    outside = fit.slack > ON_MARGIN  # of the tube, or of the region that counts as normal
    return numbers | {"outside": int(outside.sum()), "outside_share": float(outside.mean())}


def _of_the_machine(snapshot: Snapshot) -> dict[str, float]:
    fit = snapshot.fit
    assert fit is not None
    numbers = {
        "b": fit.intercept,
        "sum_alpha": float(fit.alpha.sum()),
        "sum_slack": float(np.where(fit.slack > ON_MARGIN, fit.slack, 0.0) @ fit.sample_weight),
        "dual": fit.dual,
        "equivalent_c": fit.C,
    }
    if fit.formulation.task.has_target:
        numbers["epsilon"] = fit.formulation.tube(fit)
    if isinstance(fit.kernel, Linear) and fit.weights is not None:
        numbers |= phrases.coordinates("w", fit.weights[:2])
    if fit.kernel.convex:  # otherwise w has no length, and the primal bounds nothing
        margin = margin_of(fit)
        numbers.update(margin=margin, norm=1 / margin, norm_squared=margin**-2)
        numbers.update(primal=fit.primal, gap=fit.gap)
    return numbers


def fill(text: str, numbers: Mapping[str, float], tex: bool = False) -> str:
    """A number that the scene does not have just now shows as a dash."""
    template, shown = Template(text), {}
    for name in template.get_identifiers():
        value = numbers.get(name, math.nan)
        plain = f"{value:.1%}" if name in SHARES and math.isfinite(value) else figure(value)
        shown[name] = _as_tex(plain) if tex else plain
    filled = template.substitute(shown)
    return filled.replace("+ {-", "- {") if tex else filled  # x − 2, not x + −2


def _as_tex(plain: str) -> str:
    tex = re.sub(r"e(.+)", r"\\cdot 10^{\1}", plain)
    return "{" + tex.translate(TEX_SIGNS) + "}"
