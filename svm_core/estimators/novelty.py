"""OneClassSVM: novelty detection."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats, Ints
from svm_core.estimators.base import Estimator
from svm_core.estimators.inputs import as_points, as_weights, column_names
from svm_core.model.formulations import OneClass
from svm_core.model.training import TOLERANCE


class OneClassSVM(Estimator):
    """A region that leaves out at most a share ``nu`` of the points, and rests on at least that
    share. The other parameters are KernelSVM's.
    """

    __module__ = "svm_core"  # the name that pickles hold
    _formulation = OneClass

    def __init__(
        self,
        nu: float = 0.5,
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
        self.nu, self.kernel, self.sigma, self.degree = nu, kernel, sigma, degree
        self.scale, self.coef0, self.gamma = scale, coef0, gamma
        self.tol, self.warm_start = tol, warm_start

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """y is ignored."""
        points = as_points(X)
        weights, ones = as_weights(sample_weight, len(points)), np.ones(len(points))
        self._train(self._spec(points, weights), points, ones, weights, column_names(X))
        self._warn_if_unconverged()
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f, which is negative outside the region."""
        return self._fitted().decisions(self._new_points(X))[:, 0]

    def predict(self, X: ArrayLike) -> Ints:
        """+1 inside, and −1 outside."""
        return self._fitted().predict(self._new_points(X)).astype(np.int64)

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
        from sklearn.utils import Tags, TargetTags

        return Tags("outlier_detector", TargetTags(required=False))
