"""How a fit ended, and what would help one that stopped."""

import math
from collections.abc import Sequence
from enum import Enum

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.instance import Instance
from svm_core.model.kernels import RBF, Polynomial

APART = 0.1  # of the points' own spread, for means that a high ν can tell apart
ODD_SCALE = 10.0  # a feature's spread this far from 1, or its mean this many spreads from 0


class Outcome(Enum):
    SOLVED = "Solved: the duality gap certifies the optimum."
    STATIONARY = (
        "Stationary, but this kernel is not known to be positive semi-definite: "
        "if the problem is not convex, this may not be the optimum."
    )
    RUNNING = "Solving. This is the best boundary so far."
    NOT_SEPARABLE = (
        "Not separable: with this kernel no boundary splits the classes, "
        "so there is no hard margin."
    )
    THIN_MARGIN = "Stopped: if there is a hard margin, it is too thin to compute."
    NO_MARGIN = "Stopped: at this ν, w shrinks to 0 or too near it to compute a boundary."
    AROUND_ORIGIN = (
        "No boundary: a one-class SVM parts the points from the origin, "
        "and with this kernel they surround it, so w = 0."
    )
    BUDGET = "Stopped at the work budget, with the best boundary so far."
    PRECISION = "Stopped: at these settings, rounding in float64 is too large to certify the fit."
    SCALING = (
        "Stopped: with this scaling of the data, the kernel's values are too large for float64."
    )


class Cure(Enum):
    STANDARDIZE = "standardise the features"
    FINITE_C = "use a finite C"
    LOWER_C = "lower C"
    HIGHER_NU = "raise ν"
    LOWER_DEGREE = "lower the degree or the scale"
    LOWER_SIGMA = "lower σ"
    RBF_KERNEL = "use the RBF kernel"
    FEWER_POINTS = "use fewer points"


_LOOSEN = (Cure.FINITE_C, Cure.LOWER_C, Cure.HIGHER_NU)
_CURES = {
    Outcome.NOT_SEPARABLE: (Cure.FINITE_C,),
    Outcome.THIN_MARGIN: (Cure.STANDARDIZE, Cure.FINITE_C, Cure.LOWER_SIGMA),
    Outcome.NO_MARGIN: (Cure.STANDARDIZE, Cure.HIGHER_NU, Cure.LOWER_SIGMA, Cure.RBF_KERNEL),
    Outcome.AROUND_ORIGIN: (Cure.RBF_KERNEL, Cure.HIGHER_NU),
    Outcome.BUDGET: (Cure.STANDARDIZE, *_LOOSEN, Cure.FEWER_POINTS),
    Outcome.PRECISION: (Cure.STANDARDIZE, *_LOOSEN, Cure.LOWER_DEGREE),
    Outcome.SCALING: (Cure.STANDARDIZE, Cure.LOWER_DEGREE, Cure.RBF_KERNEL),
}


def cures_for(outcome: Outcome, instance: Instance) -> list[Cure]:
    """Those that this model, kernel and data leave room for, the likeliest first."""
    if outcome not in _CURES:
        return []
    formulation, kernel, X = instance.formulation, instance.kernel, instance.X
    hard, spread = math.isinf(formulation.price), X.std(axis=0)
    odd = (
        (spread > ODD_SCALE) | (spread < 1 / ODD_SCALE) | (abs(X.mean(axis=0)) > ODD_SCALE * spread)
    )
    possible = {
        Cure.STANDARDIZE: bool(odd[np.ptp(X, axis=0) > 0].any()),
        Cure.FINITE_C: hard,
        Cure.LOWER_C: "C" in formulation.parameters() and not hard,
        Cure.HIGHER_NU: _higher_nu_helps(instance),
        Cure.LOWER_DEGREE: isinstance(kernel, Polynomial),
        Cure.LOWER_SIGMA: "sigma" in kernel.parameters(),
        Cure.RBF_KERNEL: not isinstance(kernel, RBF),
        Cure.FEWER_POINTS: True,
    }
    return [cure for cure in _CURES[outcome] if possible[cure]]


def _sides(instance: Instance) -> list[Floats]:
    """The weights of each class, or of the one."""
    signs = (1, -1) if instance.formulation.task.has_classes else (1,)
    return [instance.sample_weight * (instance.y == sign) for sign in signs]


def has_room_for_nu(instance: Instance) -> bool:
    """Whether ν stands in for C, and a higher one is feasible."""
    model = instance.formulation
    if "C" in model.parameters():
        return False
    totals = [side.sum() for side in _sides(instance)]
    return bool(getattr(model, "nu", 1.0) < 0.99 * len(totals) * min(totals) / sum(totals))


def _higher_nu_helps(instance: Instance) -> bool:
    """At the highest ν, w is about the mean of the features, or the difference of two classes'."""
    if not has_room_for_nu(instance):
        return False
    sides = _sides(instance)
    with np.errstate(all="ignore"):
        if (features := instance.kernel.features(instance.X)) is None:
            return True
        means = [features @ side / side.sum() for side in sides]
        w = means[0] - means[1] if len(means) == 2 else means[0]
        return bool((np.abs(w) > APART * features.std(axis=1)).any())


def explain(outcome: Outcome, cures: Sequence[Cure]) -> str:
    if not cures:
        return outcome.value
    advice = ", or ".join(cure.value for cure in cures)
    return f"{outcome.value} {advice[0].upper()}{advice[1:]}."
