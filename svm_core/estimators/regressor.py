"""KernelSVR: ε-insensitive regression."""

from typing import Any, Self

from numpy.typing import ArrayLike

from svm_core.arrays import Floats
from svm_core.estimators.base import Estimator
from svm_core.estimators.inputs import as_labels, as_numbers, as_points, as_weights, column_names
from svm_core.model import metrics
from svm_core.model.formulations import SVR
from svm_core.model.training import TOLERANCE


class KernelSVR(Estimator):
    """Regression that pays ``C`` for each unit by which a point lies outside a tube of
    ± ``epsilon`` round the curve. The other parameters are KernelSVM's.
    """

    __module__ = "svm_core"  # the name that pickles hold
    _formulation = SVR

    def __init__(
        self,
        C: float = 1.0,
        epsilon: float = 0.1,
        *,
        kernel: str = "rbf",
        sigma: float = 1.0,
        degree: int = 3,
        scale: float = 1.0,
        coef0: float = 1.0,
        tol: float = TOLERANCE,
        warm_start: bool = False,
        gamma: float | str | None = None,
    ) -> None:
        self.C, self.epsilon, self.kernel, self.sigma = C, epsilon, kernel, sigma
        self.degree, self.scale, self.coef0, self.gamma = degree, scale, coef0, gamma
        self.tol, self.warm_start = tol, warm_start

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        points = as_points(X)
        target = as_numbers(as_labels(y, len(points)), "y")
        weights = as_weights(sample_weight, len(points))
        self._train(self._spec(points, weights), points, target, weights, column_names(X))
        self._warn_if_unconverged()
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._fitted().decisions(self._new_points(X))[:, 0]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R², which is NaN if y is constant."""
        predicted = self.predict(X)
        target = as_numbers(as_labels(y, len(predicted)), "y")
        return metrics.r_squared(target, predicted, as_weights(sample_weight, len(target)))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())
