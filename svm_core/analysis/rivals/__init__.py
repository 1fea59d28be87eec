"""Other methods, to set beside the SVM. Each is a linear method on some features of its kernel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from svm_core.analysis.rivals import ascent, newton, perceptron
from svm_core.analysis.rivals.features import Features, Finding, exact, fourier, nystrom
from svm_core.analysis.rivals.method import Linear, Method, Steps
from svm_core.arrays import Floats
from svm_core.caching import cached_property
from svm_core.model import kernels
from svm_core.model.formulations import CSVC
from svm_core.model.kernels import Kernel
from svm_core.model.rounding import without_noise
from svm_core.model.training import fit_steps

BUDGET = 3_000_000_000  # in the solver's units of work


@dataclass(frozen=True, eq=False)
class Fitted:
    features: Features
    linear: Linear

    @property
    def values(self) -> Floats:
        """f at the rows that it was trained on."""
        return without_noise(self.features.train @ self.linear.weights + self.linear.intercept)

    def decision(self, Z: Floats) -> Floats:
        return without_noise(self._function(Z) + self.linear.intercept)

    @cached_property
    def _function(self) -> Callable[[Floats], Floats]:
        return self.features.function(self.linear.weights)


@dataclass(frozen=True)
class Rival:
    title: str
    tex: str  # what it does
    method: Method
    features: Callable[[Kernel, Floats, int], Finding] = exact
    regresses: bool = False  # it takes any y, not only ±1
    takes_c: bool = True
    unfinished: str = "Not converged: this is only where it has got to."

    @property
    def takes_rank(self) -> bool:
        return self.features is not exact

    def steps(
        self, kernel: Kernel, X: Floats, y: Floats, C: Floats, rank: int = 0
    ) -> Iterator[Fitted | None]:
        """After each slice of work, the best so far or nothing new. The last is final.

        The kernel is positive semi-definite, and each point's C is finite and above 0.
        """
        features = yield from self.features(kernel, X, rank)
        for linear in self.method(features.train, y, C):
            yield Fitted(features, linear) if linear else None


def _svm(features: Floats, y: Floats, C: Floats) -> Steps:
    top = float(C.max())
    for fit in fit_steps(
        CSVC(top), kernels.Linear(), features, y, sample_weight=C / top, tol=1e-6, budget=BUDGET
    ):
        weights = np.asarray(fit.weights)
        yield Linear(weights, fit.intercept, fit.primal, fit.converged)


_MINIMISE = r"\min\ \tfrac12 \|w\|^2 + "
_HINGE = r"C \sum \max\{0, 1 - y_n f(x_n)\}"
RIVALS = {
    "least_squares": Rival(
        "Least squares (ridge)",
        _MINIMISE + r"C \sum (y_n - f(x_n))^2",
        partial(newton.minimise, newton.squared),
        regresses=True,
    ),
    "logistic": Rival(
        "Logistic regression",
        _MINIMISE + r"C \sum \log(1 + e^{-y_n f(x_n)})",
        partial(newton.minimise, newton.logistic),
    ),
    "perceptron": Rival(
        "Perceptron",
        r"y f(x) \le 0:\ w \gets w + y \phi(x),\ b \gets b + y",
        perceptron.passes,
        takes_c=False,
        unfinished="It did not separate the classes, and was stopped at this boundary.",
    ),
    "squared_hinge": Rival(
        "SVM, squared hinge",
        _MINIMISE + _HINGE + "^2",
        partial(newton.minimise, newton.squared_hinge),
    ),
    "penalised_bias": Rival(
        "SVM, b penalised", _MINIMISE + r"\tfrac12 b^2 + " + _HINGE, ascent.penalised_bias
    ),
    "no_bias": Rival("SVM, b = 0", _MINIMISE + _HINGE + r",\ b = 0", ascent.without_bias),
    "nystrom": Rival(
        "Nyström features", r"\phi(x) = K_{LL}^{-1/2}\, k(\text{landmarks}, x)", _svm, nystrom
    ),
    "fourier": Rival(
        "Fourier features",
        r"\phi_j(x) \propto \cos(\langle \omega_j, x \rangle + u_j)",
        _svm,
        fourier,
    ),
}
