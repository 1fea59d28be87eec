"""A pickle holds plain arrays and public names only, so that private modules are free to move."""

import sys
from dataclasses import asdict
from types import ModuleType
from typing import Any

import numpy as np

from svm_core.model import kernels
from svm_core.model.fit import Fit, Outcome
from svm_core.model.formulations import CSVC

_PLAIN_FIELDS = (
    "X", "y", "C", "alpha", "intercept", "values", "weights", "norm_squared", "primal", "dual",
    "gap", "drift", "iterations",
)  # fmt: skip


def to_record(fit: "Fit | ReleasedFit") -> dict[str, Any]:
    record = {name: getattr(fit, name) for name in _PLAIN_FIELDS}
    return record | {"kernel": {"name": fit.kernel.name, **asdict(fit.kernel)}}


def from_record(record: dict[str, Any], converged: bool) -> Fit:
    return Fit(
        **{name: record[name] for name in _PLAIN_FIELDS if name not in ("alpha", "gap")},
        coefficients=record["alpha"] * record["y"],
        sample_weight=np.ones(len(record["y"])),
        formulation=CSVC(record["C"]),
        kernel=kernels.make_kernel(**record["kernel"]),
        outcome=Outcome.SOLVED if converged else Outcome.BUDGET,  # only `converged` is read again
    )


class ReleasedFit:
    """Takes the attributes of the private Fit that pickles of release 0.1 name."""

    kernel: kernels.Kernel


class _ReleasedOutcome(str):
    """Python pickles a member of an enum by its value or, in some versions, by its name."""

    SOLVED = STATIONARY = NOT_SEPARABLE = THIN_MARGIN = BUDGET = PRECISION = SCALING = ""


_released = ModuleType("svm_core.numerics.fit")
vars(_released).update(Fit=ReleasedFit, Outcome=_ReleasedOutcome)
sys.modules.update({_released.__name__: _released, "svm_core.numerics.kernels": kernels})
