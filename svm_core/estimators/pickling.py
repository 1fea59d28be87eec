"""A pickle holds plain arrays and public names only, so that private modules are free to move.

The keys written here are a file format: they stay, whatever becomes of the classes.
"""

import math
import sys
from dataclasses import asdict
from types import ModuleType
from typing import Any

import numpy as np

from svm_core.model import kernels
from svm_core.model.fit import Fit, Outcome
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.predictor import Machine, Predictor, Spec
from svm_core.model.scaling import Scaling

Record = dict[str, Any]

_RELEASED_FIELDS = (
    "y", "C", "intercept", "values", "weights", "norm_squared", "primal", "dual", "drift",
    "iterations",
)  # fmt: skip
_FIT_FIELDS = (*_RELEASED_FIELDS, "coefficients", "sample_weight")


def to_record(predictor: Predictor) -> Record:
    spec = predictor.spec
    return {
        "kernel": {"name": spec.kernel.name, **asdict(spec.kernel)},
        "model": (spec.formulation.name, asdict(spec.formulation)),
        "multi_class": spec.multi_class,
        "X": predictor.X,
        "target": predictor.target,
        "classes": predictor.classes,
        "machines": [
            {
                "classes": (machine.positive, machine.negative),
                "rows": machine.rows,
                "converged": machine.fit.converged,
                **{name: getattr(machine.fit, name) for name in _FIT_FIELDS},
            }
            for machine in predictor.machines
        ],
    }


def from_record(record: Record) -> Predictor:
    """Enough to predict, and to start warm from."""
    X, (model, parameters) = record["X"], record["model"]
    kernel, formulation = kernels.make_kernel(**record["kernel"]), FORMULATIONS[model](**parameters)

    def machine(saved: Record) -> Machine:
        (positive, negative), rows = saved["classes"], saved["rows"]
        fit = Fit(
            **{name: saved[name] for name in _FIT_FIELDS},
            X=X if len(rows) == len(X) else X[rows],
            kernel=kernel,
            formulation=formulation,
            outcome=Outcome.SOLVED if saved["converged"] else Outcome.BUDGET,
        )
        return Machine(positive, negative, rows, fit)

    return Predictor(
        spec=Spec(kernel, formulation, record["multi_class"]),
        scaling=Scaling.identity(X.shape[1]),
        X=X,
        target=record["target"],
        classes=record["classes"],
        machines=tuple(map(machine, record["machines"])),
        tol=math.nan,  # equals none, so a refit solves each machine again, and knows its outcome
    )


def upgraded(state: Record) -> Record:
    """An estimator's state in today's form, also if release 0.1 wrote it."""
    if "gamma" in state:
        return state
    state = {"gamma": None, "class_weight": None, "multi_class": "ovo", **state}
    if (fit := state.pop("_fit", None)) is None:
        return state
    machine = {
        "classes": (1, 0),
        "rows": np.arange(len(fit.y)),
        "converged": state["converged_"],
        "coefficients": fit.alpha * fit.y,
        "sample_weight": np.ones(len(fit.y)),
        **{name: getattr(fit, name) for name in _RELEASED_FIELDS},
    }
    state["_predictor"] = {
        "kernel": {"name": fit.kernel.name, **asdict(fit.kernel)},
        "model": ("svc", {"C": fit.C}),
        "multi_class": "ovo",
        "X": fit.X,
        "target": (fit.y > 0).astype(np.int64),
        "classes": np.arange(2),
        "machines": [machine],
    }
    return state


class _ReleasedFit:
    """Takes the attributes of the private Fit that pickles of release 0.1 name."""


class _ReleasedOutcome(str):
    """Python pickles a member of an enum by its value or, in some versions, by its name."""

    SOLVED = STATIONARY = NOT_SEPARABLE = THIN_MARGIN = BUDGET = PRECISION = SCALING = ""


_released = ModuleType("svm_core.numerics.fit")
vars(_released).update(Fit=_ReleasedFit, Outcome=_ReleasedOutcome)
sys.modules.update({_released.__name__: _released, "svm_core.numerics.kernels": kernels})
