"""A model and its data: from them to the solver's problem, and from its solution to a Fit."""

import math
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats
from svm_core.model.fit import Fit, Outcome
from svm_core.model.formulations import Formulation
from svm_core.model.kernels import Kernel
from svm_core.model.rounding import FAINT
from svm_core.solver.problem import Problem
from svm_core.solver.program import Solution


@dataclass(frozen=True, eq=False)
class Task:
    formulation: Formulation
    kernel: Kernel
    X: Floats
    y: Floats
    sample_weight: Floats

    def problem(self, focus: Floats | None = None) -> Problem:
        with np.errstate(all="ignore"):
            program = self.formulation.program(self.y, self.sample_weight)
            return Problem(program, self.kernel, self.X, focus)

    def fit(self, solution: Solution, outcome: Outcome) -> Fit:
        solution, C = self.formulation.read(solution, self.y, self.sample_weight)
        fit = Fit(**vars(solution), **vars(self), C=C, outcome=outcome)
        if np.count_nonzero(self.sample_weight) < len(self.y):
            left_out = self.sample_weight == 0
            with np.errstate(all="ignore"):
                fit.values[left_out] = fit.decision(self.X[left_out])
        if fit.converged and self.formulation.task == "classes":
            # The solver's running sums are too coarse to give the sign of a faint f.
            faint = np.abs(fit.values) < FAINT
            if faint.any():
                fit.values[faint] = fit.decision(self.X[faint])
        return fit

    def without_boundary(self, outcome: Outcome, iterations: int = 0) -> Fit:
        """f = 0, with nothing certified."""
        with np.errstate(all="ignore"):
            features = self.kernel.features(self.X[:1])
        return Fit(
            **vars(self),
            C=self.formulation.price,
            outcome=outcome,
            coefficients=np.zeros(len(self.y)),
            intercept=0.0,
            values=np.zeros(len(self.y)),
            weights=None if features is None else np.zeros(len(features)),
            norm_squared=0.0,
            primal=math.inf,
            dual=0.0,
            drift=0.0,
            iterations=iterations,
        )
