"""Regression with a tube round the curve, inside which a point costs nothing."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from svm_core.arrays import Floats
from svm_core.estimators.base import Estimator, warn_if_unconverged
from svm_core.estimators.inputs import as_labels, as_numbers, as_points, as_weights
from svm_core.model import metrics
from svm_core.model.rule import Rule


class Regressor(Estimator):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        points = as_points(X)
        target = as_numbers(as_labels(y, len(points)), "y")
        warn_if_unconverged(self._train(X, points, target, sample_weight))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        predicted: Floats = self._ask(Rule.predict, X)
        return predicted

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R², which is NaN if y is constant."""
        predicted = self.predict(X)
        target = as_numbers(as_labels(y, len(predicted)), "y")
        return metrics.r_squared(target, predicted, as_weights(sample_weight, len(target)))

    @property
    def epsilon_(self) -> float:
        """The tube's half-width."""
        return float(self._fitted().tubes[0])

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags

        return self._tags("regressor", regressor_tags=RegressorTags())


@dataclass(eq=False, repr=False)
class KernelSVR(Regressor):
    """Regression that pays ``C`` for each unit by which a point lies outside a tube of
    ± ``epsilon`` round the curve. The other parameters are KernelSVM's.
    """

    __module__ = "svm_core"  # the name that pickles hold
    C: float = 1.0
    epsilon: float = 0.1


@dataclass(eq=False, repr=False)
class NuSVR(Regressor):
    """Regression that fits its tube too: at most a share ``nu`` of the points lie outside it, and
    at least that share are support vectors. The other parameters are KernelSVR's.
    """

    __module__ = "svm_core"
    nu: float = 0.5
    C: float = 1.0
