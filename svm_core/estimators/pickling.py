"""A pickle holds plain arrays and public names only, so that private modules are free to move.

The keys written here are a file format: they stay, whatever becomes of the classes.
"""

import math
import sys
from dataclasses import asdict
from types import ModuleType
from typing import Any

import numpy as np

from svm_core.estimators.own_kernels import Called
from svm_core.estimators.trained import Trained
from svm_core.model import kernels
from svm_core.model.expansion import Expansion
from svm_core.model.fit import Fit, Outcome
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.instance import Rows
from svm_core.model.predictor import Machine, Predictor
from svm_core.model.rule import Rule
from svm_core.model.scaling import Scaling
from svm_core.model.spec import Spec

Record = dict[str, Any]

_TRAINED = (
    "precomputed",
    "rows",
    "support",
    "labels",
    "sides",
    "gaps",
    "converged",
    "steps",
    "tubes",
)
_EXPANSION = ("vectors", "starts", "columns", "coefficients", "intercepts", "weights")
_SCALING = ("mean", "spread", "moves", "fill", "unseen")
_FIT = (
    "y", "C", "intercept", "values", "weights", "norm_squared", "primal", "dual", "drift",
    "iterations", "coefficients", "sample_weight",
)  # fmt: skip


def written(state: Record) -> Record:
    """An estimator's state as a pickle holds it. "_predictor" has every training row."""
    writers: dict[str, Any] = {"_trained": _write_trained, "_predictor": _write_predictor}
    return state | {key: write(state[key]) for key, write in writers.items() if key in state}


def read(state: Record) -> Record:
    state = _from_first_format(dict(state))
    if "_predictor" in state:
        state["_predictor"] = _read_predictor(state["_predictor"])
    if "_trained" in state:
        state["_trained"] = _read_trained(state["_trained"])
    elif "_predictor" in state:  # the second format
        state["_trained"] = Trained.of(state["_predictor"])
    return state


def _fields(source: object, names: tuple[str, ...]) -> Record:
    return {name: getattr(source, name) for name in names}


def _write_spec(spec: Spec) -> Record:
    kernel = spec.kernel
    called = isinstance(kernel, Called) and (kernel.function, kernel.standing.name)
    return {
        "kernel": called or kernel.arguments,
        "model": (spec.formulation.name, asdict(spec.formulation)),
        "multi_class": spec.multi_class,
    }


def _read_spec(record: Record) -> Spec:
    saved, (model, parameters) = record["kernel"], record["model"]
    if isinstance(saved, dict):
        kernel = kernels.make_kernel(**saved)
    else:
        kernel = Called(saved[0], standing=kernels.Standing[saved[1]])
    return Spec(kernel, FORMULATIONS[model](**parameters), record["multi_class"])


def _write_trained(trained: Trained) -> Record:
    rule = trained.rule
    return {
        **_write_spec(rule.spec),
        **_fields(trained, _TRAINED),
        "classes": rule.classes,
        "scaling": _fields(rule.scaling, _SCALING),
        "expansion": _fields(rule.expansion, _EXPANSION),
    }


def _read_trained(record: Record) -> Trained:
    spec = _read_spec(record)
    expansion = Expansion(kernel=spec.kernel, **record["expansion"])
    rule = Rule(spec, Scaling(**record["scaling"]), record["classes"], expansion)
    return Trained(rule, **{name: record[name] for name in _TRAINED})


def _write_predictor(predictor: Predictor) -> Record:
    return {
        **_write_spec(predictor.spec),
        **_fields(predictor, ("X", "target", "classes")),
        "machines": [
            {
                "classes": (machine.positive, machine.negative),
                "rows": machine.rows,
                **_fields(machine.fit, (*_FIT, "converged", "biases")),
            }
            for machine in predictor.machines
        ],
    }


def _read_predictor(record: Record) -> Predictor:
    X, spec = record["X"], _read_spec(record)

    def machine(saved: Record) -> Machine:
        (positive, negative), rows = saved["classes"], saved["rows"]
        fit = Fit(
            **{name: saved[name] for name in _FIT},
            biases=saved.get("biases", ()),
            X=X if len(rows) == len(X) else Rows(X, rows),  # type: ignore[arg-type]
            kernel=spec.kernel,
            formulation=spec.formulation,
            outcome=Outcome.SOLVED if saved["converged"] else Outcome.BUDGET,
        )
        return Machine(positive, negative, rows, fit)

    return Predictor(
        spec=spec,
        scaling=Scaling.identity(X.shape[1]),
        X=X,
        target=record["target"],
        classes=record["classes"],
        machines=tuple(map(machine, record["machines"])),
        tol=math.nan,  # equals none, so a refit solves each machine again, and knows its outcome
    )


def _from_first_format(state: Record) -> Record:
    """The first format had KernelSVM alone, with its attributes and a private Fit."""
    if (fit := state.pop("_fit", None)) is None:
        return state
    later = {"coefficients": fit.alpha * fit.y, "sample_weight": np.ones(len(fit.y))}
    machine = {"classes": (1, 0), "rows": np.arange(len(fit.y)), "converged": state["converged_"]}
    state["_predictor"] = {
        "kernel": fit.kernel.arguments,
        "model": ("svc", {"C": fit.C}),
        "multi_class": "ovo",
        "X": fit.X,
        "target": (fit.y > 0).astype(np.int64),
        "classes": np.arange(2),
        "machines": [vars(fit) | later | machine],
    }
    # Its other fitted attributes would outlive a refit.
    kept = ("classes_", "n_features_in_", "feature_names_in_", "n_iter_")
    return {name: value for name, value in state.items() if name in kept or name[-1] != "_"}


class _FirstFit:
    """Takes the attributes of the Fit that the first format names."""


class _FirstOutcome(str):
    """Python pickles a member of an enum by its value or, in some versions, by its name."""

    SOLVED = STATIONARY = NOT_SEPARABLE = THIN_MARGIN = BUDGET = PRECISION = SCALING = ""


_first = ModuleType("svm_core.numerics.fit")
vars(_first).update(Fit=_FirstFit, Outcome=_FirstOutcome)
sys.modules.update({_first.__name__: _first, "svm_core.numerics.kernels": kernels})
