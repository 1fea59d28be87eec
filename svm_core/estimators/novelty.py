"""OneClassSVM: novelty detection."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats, Ints
from svm_core.estimators.base import Estimator, warn_if_unconverged
from svm_core.estimators.inputs import as_points
from svm_core.model.rule import Rule


@dataclass(eq=False, repr=False)
class OneClassSVM(Estimator):
    """A region that leaves out at most a share ``nu`` of the points, and rests on at least that
    share. The other parameters are KernelSVM's.
    """

    __module__ = "svm_core"  # the name that pickles hold
    nu: float = 0.5

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """y is ignored."""
        points = as_points(X)
        warn_if_unconverged(self._train(X, points, np.ones(len(points)), sample_weight))
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f, which is negative outside the region."""
        scores: Floats = self._ask(Rule.scores, X)
        return scores[:, 1]

    def predict(self, X: ArrayLike) -> Ints:
        """+1 inside, and −1 outside."""
        predicted: Ints = self._ask(Rule.predict, X)
        return predicted

    def fit_predict(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Ints:
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def score_samples(self, X: ArrayLike) -> Floats:
        """f without its intercept."""
        return self.decision_function(X) + self.offset_

    @property
    def offset_(self) -> float:
        return -float(self.intercept_)

    def __sklearn_tags__(self) -> Any:
        return self._tags("outlier_detector")
