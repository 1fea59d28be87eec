"""Other classifiers, to set beside the SVM. Each yields its best so far, and the last is final."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.coordinate import penalised_steps
from svm_core.arrays import Floats, Ints
from svm_core.model.kernels import RBF, Kernel, Linear
from svm_core.model.rounding import without_noise
from svm_core.model.sampling import stable_order
from svm_core.model.scaling import Scaling
from svm_core.model.training import solve_steps

NEWTON_STEPS = 100
BUDGET = 3_000_000_000  # in the solver's units of work

FeatureMap = Callable[[Floats], Floats]  # (N, D) points to (N, features)


@dataclass(frozen=True, eq=False)
class Rival:
    """f(x) = ⟨weights, features(x)⟩ + intercept."""

    weights: Floats
    intercept: float
    objective: float
    converged: bool
    features: FeatureMap | None = None  # None: x itself, so the boundary is straight

    def decision(self, Z: Floats) -> Floats:
        features = self.features(Z) if self.features else Z
        return without_noise(features @ self.weights + self.intercept)


def _design(X: Floats) -> tuple[Floats, Scaling]:
    """Standardised columns and a constant one: the same lines, far better conditioned."""
    scaling = Scaling.of(X)
    return np.column_stack([scaling.apply(X), np.ones(len(X))]), scaling


def _line(theta: Floats, scaling: Scaling, objective: float, converged: bool) -> Rival:
    weights = theta[:-1] / scaling.spread
    return Rival(weights, float(theta[-1] - weights @ scaling.mean), objective, converged)


def least_squares(X: Floats, y: Floats) -> Iterator[Rival]:
    """Minimise Σ (y − f(x))², with no regulariser."""
    design, scaling = _design(X)
    theta = np.linalg.lstsq(design, y, rcond=1e-10)[0].astype(float)
    yield _line(theta, scaling, float(np.sum((y - design @ theta) ** 2)), True)


def logistic(X: Floats, y: Floats, C: float) -> Iterator[Rival]:
    """Minimise ½‖w‖² + C Σ log(1 + exp(−y f(x))) by Newton's method with backtracking."""
    design, scaling = _design(X)
    Z = y[:, None] * design
    penalty = np.append(np.maximum(scaling.spread, 1e-100) ** -2.0, 0.0)

    def objective(theta: Floats) -> float:
        return float(0.5 * penalty @ theta**2 + C * np.logaddexp(0.0, -Z @ theta).sum())

    theta = np.zeros(Z.shape[1])
    value, converged = objective(theta), False
    for count in range(1, NEWTON_STEPS + 1):
        doubt = np.exp(-np.logaddexp(0.0, Z @ theta))  # the probability of the wrong label
        gradient = penalty * theta - C * doubt @ Z
        hessian = np.diag(penalty) + C * (Z.T * (doubt * (1 - doubt))) @ Z
        unit = np.maximum(np.diag(hessian), 1e-300) ** -0.5  # so that no direction looks null
        step = unit * np.linalg.lstsq(unit[:, None] * hessian * unit, unit * gradient)[0]
        promised = float(gradient @ step)
        if converged := promised <= 1e-12 * value:
            break
        for length in 0.5 ** np.arange(30):
            if (lower := objective(theta - length * step)) <= value - 0.1 * length * promised:
                break
        else:
            break
        theta, value = theta - length * step, lower
        if count % max(1, 50_000 // len(y)) == 0:
            yield _line(theta, scaling, value, False)
    yield _line(theta, scaling, value, converged)


def penalised_bias(X: Floats, y: Floats, C: float) -> Iterator[Rival]:
    """Minimise ½‖w‖² + ½ b² + C Σ hinge."""
    for theta, objective, converged in penalised_steps(X, y, C):
        yield Rival(theta[:-1], float(theta[-1]), objective, converged)


def landmarks(count: int, rank: int) -> Ints:
    """The rows that Nyström's method builds on. A higher rank only adds to them."""
    return stable_order(count)[:rank]


def nystrom_features(centres: Floats, kernel: Kernel) -> FeatureMap:
    """φ(x) = Λ^(−½) U' k(centres, x), where U Λ U' is the Gram matrix of the centres."""
    values, vectors = np.linalg.eigh(kernel.matrix(centres, centres))
    kept = values > max(1e-12 * values[-1], 1e-300)
    whitening = vectors * np.where(kept, np.maximum(values, 1e-300) ** -0.5, 0.0)
    return lambda Z: kernel.matrix(centres, Z).T @ whitening


def fourier_features(kernel: RBF, rank: int, columns: int = 2) -> FeatureMap:
    """φ(x) = √(2/rank) cos(⟨ω, x⟩ + phase) with ω ~ N(0, 1/σ²), so that E ⟨φ(x), φ(z)⟩ = k."""
    # Separate streams, so that a higher rank only adds waves.
    frequencies = np.random.default_rng(1).normal(size=(rank, columns)).T / kernel.sigma
    phases = np.random.default_rng(2).uniform(0, 2 * np.pi, rank)
    return lambda Z: (2 / rank) ** 0.5 * np.cos(Z @ frequencies + phases)


def svm_on(features: FeatureMap, X: Floats, y: Floats, C: float) -> Iterator[Rival]:
    """The linear SVM, with a free bias, on explicit features."""
    for fit in solve_steps(features(X), y, Linear(), C, tol=1e-6, budget=BUDGET):
        assert fit.weights is not None
        yield Rival(fit.weights, fit.intercept, fit.primal, fit.converged, features)
