"""What the estimators share: scikit-learn's conventions, without needing scikit-learn."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.estimators import inputs, pickling
from svm_core.estimators.own_kernels import PRECOMPUTED, Called, Precomputed
from svm_core.estimators.trained import Trained, coefficient_table
from svm_core.model.formulations import FORMULATIONS, Formulation
from svm_core.model.kernels import PARAMETERS, Linear
from svm_core.model.predictor import Predictor, train_steps
from svm_core.model.rule import Rule
from svm_core.model.spec import Spec, make_spec
from svm_core.model.steps import finish
from svm_core.model.training import TOLERANCE
from svm_core.solver.cores import all_cores

_LARGE = ("alpha_", "dual_coef_", "estimators_")  # worked out when first read


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator:
    """A subclass that a model's record names has that model's parameters as its fields."""

    kernel: str | Callable[[Floats, Floats], ArrayLike] = "rbf"
    sigma: float | None = None
    degree: int = 3
    scale: float = 1.0
    coef0: float = 1.0
    tol: float = TOLERANCE
    warm_start: bool = False
    gamma: float | str | None = None
    map: str | None = None

    @classmethod
    def _record(cls) -> type[Formulation]:
        records = {kind.estimator: kind for kind in FORMULATIONS.values()}
        return next(records[kind.__name__] for kind in cls.__mro__ if kind.__name__ in records)

    @property
    def _is_precomputed(self) -> bool:
        return isinstance(self.kernel, str) and self.kernel == PRECOMPUTED

    def _spec(self, points: Floats, **more: Any) -> Spec:
        kernel: Any = self.kernel
        if self._is_precomputed:
            kernel = Precomputed(points)
        elif callable(kernel):
            kernel = Called(kernel)
        values = {name: getattr(self, name) for name in PARAMETERS if hasattr(self, name)}
        if unset := [name for name, value in values.items() if value is None and name != "sigma"]:
            raise InputError(f"{unset[0]} must be a number, not None")
        name = self._record().name
        return make_spec(name, kernel, map=self.map, gamma=self.gamma, **values, **more)

    def _train(
        self, X: ArrayLike, points: Floats, target: Ints | Floats, weights: Any, **more: Any
    ) -> Predictor:
        """``points`` is X, checked, and ``more`` goes to ``make_spec``."""
        if not (isinstance(self.tol, (float, Real)) and 0 < self.tol < 1):
            raise InputError(f"tol must be a number between 0 and 1, not {self.tol!r}")
        weights, spec = inputs.as_weights(weights, len(points)), self._spec(points, **more)
        if isinstance(spec.kernel, Precomputed):
            points = spec.kernel.points
        # The same function may give other values by now.
        can_be_warm = not isinstance(spec.kernel, Precomputed | Called)
        start: Predictor | None = None
        if self.warm_start and can_be_warm:
            start = vars(self).get("_predictor")
        with all_cores():
            predictor = finish(
                train_steps(
                    spec, points, target, sample_weight=weights, start=start, tol=float(self.tol)
                )
            )
        kept = {machine.fit for machine in start.machines} if start else set()
        steps = sum(m.fit.iterations for m in predictor.machines if m.fit not in kept)
        self._adopt(Trained.of(predictor), inputs.column_names(X), steps)
        if self.warm_start and can_be_warm:
            self._predictor = predictor  # with every row, for the next fit to start from
        return predictor

    def _adopt(self, trained: Trained, names: NDArray[np.object_] | None, steps: int) -> None:
        for name in (*_LARGE, "feature_names_in_", "_predictor"):
            vars(self).pop(name, None)
        self._trained, self.n_features_in_ = trained, trained.width
        self.n_iter_ = max(1, steps)  # a start that is already optimal was checked once
        if names is not None:
            self.feature_names_in_ = names

    def _fitted(self) -> Trained:
        if not hasattr(self, "_trained"):
            error = inputs.sklearn_exception("NotFittedError", _NotFitted)
            raise error(f"This {type(self).__name__} is not fitted: call fit")
        return self._trained

    def _ask(self, question: Callable[[Rule, Floats], Any], X: ArrayLike) -> Any:
        """A method of the rule on X, if that has the columns of the fit."""
        trained, name = self._fitted(), type(self).__name__
        inputs.check_column_names(X, getattr(self, "feature_names_in_", None), name)
        points = inputs.as_points(X, gaps=trained.rule.scaling.fill is not None)
        if points.shape[1] != trained.width:
            raise InputError(
                f"X has {points.shape[1]} features, but {name} is expecting {trained.width} "
                "features as input"
            )
        with all_cores():
            return question(trained.rule, trained.inputs(points))

    @property
    def support_(self) -> Ints:
        return self._fitted().support.copy()

    @property
    def support_vectors_(self) -> Floats:
        trained = self._fitted()
        if trained.precomputed:
            return np.zeros((0, 0))
        return trained.rule.scaling.undo(trained.rule.expansion.vectors)

    @property
    def n_support_(self) -> Ints:
        trained = self._fitted()
        classes = trained.rule.classes if len(trained.rule.classes) else np.zeros(1, np.int64)
        return np.bincount(trained.labels, minlength=classes[-1] + 1)[classes]

    @cached_property
    def dual_coef_(self) -> Floats:
        """(machines, support vectors): f = dual_coef_ @ k(support_vectors_, x) + intercept_."""
        return coefficient_table(self._fitted().rule.expansion)

    @cached_property
    def alpha_(self) -> Floats:
        alpha = np.zeros((len(self.dual_coef_), self._trained.rows))
        alpha[:, self._trained.support] = np.abs(self.dual_coef_)
        return alpha[0] if len(alpha) == 1 else alpha

    @property
    def intercept_(self) -> float | Floats:
        rule = self._fitted().rule
        intercepts = rule.expansion.intercepts.copy()
        if rule.scaling.moves and hasattr(self, "coef_"):  # the canvas's own fit
            intercepts -= self.coef_ @ rule.scaling.mean
        return float(intercepts[0]) if len(intercepts) == 1 else intercepts

    @property
    def coef_(self) -> Floats:
        """w, for the linear kernel."""
        trained = self._fitted()
        weights = trained.rule.expansion.weights
        if trained.precomputed or weights is None or type(trained.rule.spec.kernel) is not Linear:
            raise AttributeError("coef_ exists only for the linear kernel")
        weights = weights / trained.rule.scaling.spread
        return weights[0] if len(weights) == 1 else weights

    @property
    def gap_(self) -> float:
        return float(self._fitted().gaps.max())

    @property
    def converged_(self) -> bool:
        return bool(self._fitted().converged.all())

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

    def _tags(self, kind: str, **more: Any) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        takes = InputTags(sparse=True, pairwise=self._is_precomputed)
        return Tags(kind, TargetTags(self._record().task.supervised), input_tags=takes, **more)

    def __repr__(self) -> str:
        signature = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(signature[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __getstate__(self) -> dict[str, Any]:
        left_out = _LARGE if self.warm_start else (*_LARGE, "_predictor")
        return pickling.written({k: v for k, v in vars(self).items() if k not in left_out})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickling.read(state))


def warn_if_unconverged(predictor: Predictor) -> None:
    if not predictor.converged:
        category = inputs.sklearn_exception("ConvergenceWarning", UserWarning)
        warnings.warn(predictor.message, category, stacklevel=3)


class _NotFitted(ValueError, AttributeError):
    pass
