"""KernelSVM: the solver in scikit-learn's conventions, without needing scikit-learn."""

import inspect
import sys
import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.estimators.pickling import ReleasedFit, from_record, to_record
from svm_core.model.fit import Fit
from svm_core.model.kernels import Linear, check_parameter, make_kernel
from svm_core.model.training import TOLERANCE, solve


class KernelSVM:
    """A binary soft-margin SVM whose every fit carries its duality gap.

    ``kernel`` is linear, poly ``(scale <x, z> + coef0)^degree``, rbf
    ``exp(-|x - z|^2 / (2 sigma^2))`` or tanh ``tanh(scale <x, z> + coef0)``. ``C`` may be ``inf``,
    for a hard margin. ``tol`` is the relative duality gap that counts as solved. With
    ``warm_start`` a fit starts from the last one, also after rows were added, moved or removed.
    """

    __module__ = "svm_core"  # the name that pickles hold

    classes_: NDArray[Any]
    n_features_in_: int
    _fit: Fit

    def __init__(
        self,
        kernel: str = "rbf",
        C: float = 1.0,
        sigma: float = 1.0,
        degree: int = 3,
        scale: float = 1.0,
        coef0: float = 1.0,
        tol: float = TOLERANCE,
        warm_start: bool = False,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.sigma = sigma
        self.degree = degree
        self.scale = scale
        self.coef0 = coef0
        self.tol = tol
        self.warm_start = warm_start

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        kernel = make_kernel(
            self.kernel, sigma=self.sigma, degree=self.degree, scale=self.scale, coef0=self.coef0
        )
        C = check_parameter("C", self.C)
        if not (isinstance(self.tol, Real) and 0 < self.tol < 1):
            raise InputError(f"tol must be a number between 0 and 1, not {self.tol!r}")
        points = as_points(X)
        classes, signs = as_signs(as_labels(y, len(points)))
        start: Fit | None = getattr(self, "_fit", None) if self.warm_start else None
        self._fit = fit = solve(points, signs, kernel, C, start, float(self.tol))
        self.classes_ = classes
        self.n_features_in_ = points.shape[1]
        self.alpha_ = fit.alpha.copy()
        self.support_ = fit.support.copy()
        self.intercept_ = fit.intercept
        self.gap_ = fit.gap
        self.converged_ = fit.converged
        self.n_iter_ = max(1, fit.iterations)  # a start that is already optimal was checked once
        if not fit.converged:
            warnings.warn(fit.message, _sklearn("ConvergenceWarning", UserWarning), stacklevel=2)
        return self

    @property
    def coef_(self) -> Floats:
        """w, for the linear kernel."""
        fit = self._fitted()
        if not isinstance(fit.kernel, Linear) or fit.weights is None:
            raise AttributeError("coef_ exists only for the linear kernel")
        return fit.weights.copy()

    def decision_function(self, X: ArrayLike) -> Floats:
        fit, points = self._fitted(), as_points(X)
        if points.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {points.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        return fit.decision(points)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        positive = self.decision_function(X) >= 0
        return self.classes_.take(positive.astype(int))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of rows predicted correctly."""
        predicted = self.predict(X)
        return float(np.mean(predicted == as_labels(y, len(predicted))))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise InputError(f"Invalid parameter {name!r}; choose from {', '.join(known)}")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = KernelSVM().get_params()
        changed = {k: v for k, v in self.get_params().items() if repr(v) != repr(defaults.get(k))}
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in changed.items())})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_fit": to_record(self._fit)} if hasattr(self, "_fit") else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if saved := state.get("_fit"):
            record = to_record(saved) if isinstance(saved, ReleasedFit) else saved
            self._fit = from_record(record, self.converged_)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        binary = ClassifierTags(multi_class=False)
        return Tags("classifier", TargetTags(required=True), classifier_tags=binary)

    def _fitted(self) -> Fit:
        if not hasattr(self, "_fit"):
            raise _sklearn("NotFittedError", _NotFitted)("This KernelSVM is not fitted: call fit")
        return self._fit


class _NotFitted(ValueError, AttributeError):
    pass


def _sklearn(name: str, fallback: type) -> Any:
    """scikit-learn's exception of that name, if the caller has loaded it and so may catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, fallback)


# scikit-learn's estimator checks look for certain phrases in the messages below.


def as_points(X: ArrayLike) -> Floats:
    if hasattr(X, "toarray"):
        raise InputError("sparse X is not supported: pass X.toarray()")
    given = np.asarray(X)
    if given.dtype.kind == "c":
        raise InputError("Complex data not supported")
    points = np.array(given, dtype=float, order="C")  # a copy, since the fit keeps it
    if points.ndim != 2:
        raise InputError(f"X has {points.ndim} dimension(s). Reshape your data to (rows, features)")
    if points.size == 0:
        what = "feature(s)" if len(points) else "sample(s)"
        raise InputError(f"X has 0 {what} (shape={points.shape}) while a minimum of 1 is required.")
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise InputError(f"X contains NaN or infinity, first at X[{row}, {column}]")
    return points


def as_labels(y: ArrayLike | None, count: int) -> NDArray[Any]:
    if y is None:
        raise InputError("KernelSVM requires y to be passed, but the target y is None")
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected"
        warnings.warn(message, _sklearn("DataConversionWarning", UserWarning), stacklevel=3)
        labels = labels[:, 0]
    if labels.shape != (count,):
        raise InputError(f"X has {count} rows, but y has shape {labels.shape}: lengths must match")
    return labels


def as_signs(labels: NDArray[Any]) -> tuple[NDArray[Any], Floats]:
    """The two classes, sorted, and +1 where a row has the second."""
    try:
        first = labels == labels[0]
        pair = labels[[0, first.argmin()]]
        # Sorting all the labels would take as long as a warm fit.
        binary = np.count_nonzero(first) + np.count_nonzero(labels == pair[1]) == len(labels)
        classes = np.sort(pair) if binary else np.unique(labels)
        if labels.dtype.kind in "fO" and any(c != c or c == np.inf for c in classes.tolist()):
            raise InputError("y contains NaN or infinity")
    except TypeError as error:
        raise InputError("y has missing labels, or labels of mixed types") from error
    if len(classes) == 1:
        raise InputError(f"y has only one class, {classes[0]}; an SVM needs two")
    if len(classes) > 2:
        continuous = labels.dtype.kind == "f" and np.any(classes % 1)
        found = "is continuous" if continuous else f"has {len(classes)} classes"
        raise InputError(f"Only binary classification is supported. y {found}")
    return classes, np.where(labels == classes[1], 1.0, -1.0)
