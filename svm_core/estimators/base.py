"""What the four estimators share: scikit-learn's conventions, without needing scikit-learn."""

import inspect
import math
import warnings
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators import inputs, pickling
from svm_core.model.formulations import Formulation
from svm_core.model.kernels import Kernel, Linear, check_parameter, make_kernel
from svm_core.model.predictor import Predictor, Spec, train

# Attributes that are worked out when first read, which keeps a warm refit quick.
_DERIVED = (
    "alpha_", "support_", "support_vectors_", "n_support_", "dual_coef_", "intercept_", "coef_",
    "gap_", "converged_", "estimators_",
)  # fmt: skip


class Estimator:
    _formulation: ClassVar[type[Formulation]]  # its parameters are the estimator's too

    kernel: str
    sigma: float
    degree: int
    scale: float
    coef0: float
    gamma: float | str | None
    tol: float
    warm_start: bool

    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    n_iter_: int
    _predictor: Predictor

    def _spec(self, points: Floats, weights: Floats | None, **more: Any) -> Spec:
        """The checked parameters."""
        if not (isinstance(self.tol, (float, Real)) and 0 < self.tol < 1):
            raise InputError(f"tol must be a number between 0 and 1, not {self.tol!r}")
        names = self._formulation.parameters()
        own = {name: check_parameter(name, getattr(self, name)) for name in names}
        return Spec(self._kernel(points, weights), self._formulation(**own), **more)

    def _kernel(self, points: Floats, weights: Floats | None) -> Kernel:
        sigma, scale = self.sigma, self.scale
        if self.gamma is not None:
            scale = gamma_value(self.gamma, points if weights is None else points[weights > 0])
            sigma = math.sqrt(0.5 / scale)
        return make_kernel(
            self.kernel, sigma=sigma, degree=self.degree, scale=scale, coef0=self.coef0
        )

    def _train(
        self,
        spec: Spec,
        points: Floats,
        target: Ints | Floats,
        weights: Floats | None,
        names: NDArray[np.object_] | None,
    ) -> Predictor:
        start: Predictor | None = getattr(self, "_predictor", None) if self.warm_start else None
        tol = float(self.tol)
        predictor = train(spec, points, target, sample_weight=weights, start=start, tol=tol)
        kept = {machine.fit for machine in start.machines} if start else set()
        steps = sum(m.fit.iterations for m in predictor.machines if m.fit not in kept)
        self._adopt(predictor, names, steps)
        return predictor

    def _adopt(self, predictor: Predictor, names: NDArray[np.object_] | None, steps: int) -> None:
        for name in (*_DERIVED, "feature_names_in_"):
            vars(self).pop(name, None)
        self._predictor, self.n_features_in_ = predictor, predictor.X.shape[1]
        self.n_iter_ = max(1, steps)  # a start that is already optimal was checked once
        if names is not None:
            self.feature_names_in_ = names

    def _warn_if_unconverged(self) -> None:
        if not self._predictor.converged:
            category = inputs.sklearn_exception("ConvergenceWarning", UserWarning)
            warnings.warn(self._predictor.message, category, stacklevel=3)

    def _fitted(self) -> Predictor:
        if not hasattr(self, "_predictor"):
            error = inputs.sklearn_exception("NotFittedError", _NotFitted)
            raise error(f"This {type(self).__name__} is not fitted: call fit")
        return self._predictor

    def _new_points(self, X: ArrayLike) -> Floats:
        """X, if it has the columns of the fit."""
        expected, name = self._fitted().X.shape[1], type(self).__name__
        inputs.check_column_names(X, getattr(self, "feature_names_in_", None), name)
        points = inputs.as_points(X)
        if points.shape[1] != expected:
            raise InputError(
                f"X has {points.shape[1]} features, but {name} is expecting {expected} features "
                "as input"
            )
        return points

    @cached_property
    def support_(self) -> Ints:
        return self._fitted().support.copy()

    @cached_property
    def support_vectors_(self) -> Floats:
        return self._fitted().X[self.support_]

    @cached_property
    def n_support_(self) -> Ints:
        predictor = self._fitted()
        if predictor.spec.task != "classes":
            return np.array([len(predictor.support)])
        labels = predictor.target[predictor.support]
        return np.array([np.count_nonzero(labels == label) for label in predictor.classes])

    @cached_property
    def dual_coef_(self) -> Floats:
        """(machines, support vectors): f = dual_coef_ @ k(support_vectors_, x) + intercept_."""
        predictor = self._fitted()
        coefficients = np.zeros((len(predictor.machines), len(predictor.support)))
        for row, machine in zip(coefficients, predictor.machines, strict=True):
            places = np.searchsorted(predictor.support, machine.rows[machine.fit.support])
            row[places] = machine.fit.coefficients[machine.fit.support]
        return coefficients

    @cached_property
    def alpha_(self) -> Floats:
        alpha = np.zeros((len(self.dual_coef_), len(self._predictor.X)))
        alpha[:, self._predictor.support] = np.abs(self.dual_coef_)
        return alpha[0] if len(alpha) == 1 else alpha

    @cached_property
    def intercept_(self) -> float | Floats:
        intercepts = [float(machine.fit.intercept) for machine in self._fitted().machines]
        return intercepts[0] if len(intercepts) == 1 else np.array(intercepts)

    @cached_property
    def coef_(self) -> Floats:
        """w, for the linear kernel."""
        predictor = self._fitted()
        if not isinstance(predictor.spec.kernel, Linear):
            raise AttributeError("coef_ exists only for the linear kernel")
        weights = np.array([machine.fit.weights for machine in predictor.machines])
        return weights[0] if len(weights) == 1 else weights

    @cached_property
    def gap_(self) -> float:
        return self._fitted().gap

    @cached_property
    def converged_(self) -> bool:
        return self._fitted().converged

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise InputError(f"Invalid parameter {name!r}; choose from {', '.join(known)}")
            setattr(self, name, value)
        return self

    def get_metadata_routing(self) -> Any:
        """With scikit-learn's metadata routing on, ask for any weights that are passed."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=True)
        return request

    def __repr__(self) -> str:
        signature = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(signature[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in _DERIVED}
        if "_predictor" in state:
            state["_predictor"] = pickling.to_record(self._predictor)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickling.upgraded(state))
        if "_predictor" in vars(self):
            self._predictor = pickling.from_record(vars(self)["_predictor"])


class _NotFitted(ValueError, AttributeError):
    pass


def gamma_value(gamma: float | str, points: Floats) -> float:
    """γ as a number. "scale" and "auto" mean what they do in scikit-learn."""
    if isinstance(gamma, str) and gamma in ("scale", "auto"):
        variance = float(points.var()) if gamma == "scale" else 1.0
        gamma = 1 / (points.shape[1] * variance) if variance else 1.0
    try:
        return check_parameter("scale", gamma)
    except InputError:
        message = f'gamma must be from 1e-100 to 1e100, "scale" or "auto", not {gamma!r:.40}'
        raise InputError(message) from None
