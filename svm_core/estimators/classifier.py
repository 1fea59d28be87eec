"""KernelSVM and NuSVM: classifiers for two classes or many."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.estimators.base import Estimator
from svm_core.estimators.inputs import as_classes, as_labels, as_points, as_weights, column_names
from svm_core.model.formulations import CSVC, NuSVC
from svm_core.model.predictor import Machine
from svm_core.model.spec import MULTI_CLASS, ClassWeight
from svm_core.model.training import TOLERANCE


class Classifier(Estimator):
    class_weight: Mapping[Any, float] | str | None
    multi_class: str

    classes_: NDArray[Any]

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if not (isinstance(self.multi_class, str) and self.multi_class in MULTI_CLASS):
            raise InputError(f'multi_class must be "ovo" or "ovr", not {self.multi_class!r:.40}')
        points = as_points(X)
        classes, target = as_classes(as_labels(y, len(points)))
        weights = as_weights(sample_weight, len(points))
        class_weight = weights_by_index(self.class_weight, classes.tolist())
        spec = self._spec(points, weights, multi_class=self.multi_class, class_weight=class_weight)
        self.classes_ = classes[self._train(spec, points, target, weights, column_names(X)).classes]
        self._warn_if_unconverged()
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f for two classes. For more, a column for each: its votes, or its own machine's f."""
        predictor, points = self._fitted(), self._new_points(X)
        two = len(self.classes_) == 2
        return predictor.decisions(points)[:, 0] if two else predictor.scores(points)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        predictor = self._fitted()
        indices = predictor.predict(self._new_points(X))
        return self.classes_[np.searchsorted(predictor.classes, indices)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows predicted correctly."""
        predicted = self.predict(X)
        right = predicted == as_labels(y, len(predicted))
        return float(np.average(right, weights=as_weights(sample_weight, len(right))))

    @cached_property
    def estimators_(self) -> list[Self]:
        """The machines as two-class estimators, whose ``support_`` counts the caller's rows."""
        if len(self._fitted().machines) == 1:
            raise AttributeError("estimators_ exists only with more than two classes")
        return [self._alone(machine) for machine in self._predictor.machines]

    def _alone(self, machine: Machine) -> Self:
        whole, alone = self._predictor, object.__new__(type(self))
        vars(alone).update(vars(self))
        if machine.negative is None:
            alone.classes_ = np.array([False, True])
        else:
            pair = np.searchsorted(whole.classes, [machine.negative, machine.positive])
            alone.classes_ = self.classes_[pair]
        predictor = replace(
            whole,
            target=(whole.target == machine.positive).astype(np.int64),
            classes=np.arange(2),
            machines=(replace(machine, positive=1, negative=0),),
        )
        alone._adopt(predictor, getattr(self, "feature_names_in_", None), machine.fit.iterations)
        return alone

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())


class KernelSVM(Classifier):
    """A soft-margin SVM whose every fit carries its duality gap.

    ``kernel`` is linear, poly ``(scale <x, z> + coef0)^degree``, rbf
    ``exp(-|x - z|^2 / (2 sigma^2))`` or tanh ``tanh(scale <x, z> + coef0)``. ``gamma``, if given,
    replaces ``sigma`` or ``scale``, as in scikit-learn. ``C`` may be ``inf``, for a hard margin.
    ``tol`` is the relative duality gap that counts as solved. With ``warm_start`` a fit starts
    from the last one, also after rows were added, moved or removed. ``class_weight`` is
    "balanced" or a dict. More than two classes are fitted one against one, "ovo", or one against
    the rest, "ovr".
    """

    __module__ = "svm_core"  # the name that pickles hold
    _formulation = CSVC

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
        *,
        gamma: float | str | None = None,
        class_weight: Mapping[Any, float] | str | None = None,
        multi_class: str = "ovo",
    ) -> None:
        self.kernel, self.C, self.sigma, self.degree = kernel, C, sigma, degree
        self.scale, self.coef0, self.tol, self.warm_start = scale, coef0, tol, warm_start
        self.gamma, self.class_weight, self.multi_class = gamma, class_weight, multi_class


class NuSVM(Classifier):
    """The ν-SVM: at most a share ``nu`` of the points violate the margin, and at least that share
    are support vectors. The other parameters are KernelSVM's.
    """

    __module__ = "svm_core"
    _formulation = NuSVC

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
        class_weight: Mapping[Any, float] | str | None = None,
        multi_class: str = "ovo",
    ) -> None:
        self.nu, self.kernel, self.sigma, self.degree = nu, kernel, sigma, degree
        self.scale, self.coef0, self.tol, self.warm_start = scale, coef0, tol, warm_start
        self.gamma, self.class_weight, self.multi_class = gamma, class_weight, multi_class


def weights_by_index(class_weight: Any, classes: list[Any]) -> ClassWeight:
    if class_weight is None:
        return None
    if isinstance(class_weight, str) and class_weight == "balanced":
        return "balanced"
    if not isinstance(class_weight, Mapping):
        raise InputError(f'class_weight must be "balanced" or a dict, not {class_weight!r:.40}')
    unknown = [label for label in class_weight if label not in classes]
    # If it covers every class of y, the others are no slip: a fold may just lack them.
    if unknown and any(label not in class_weight for label in classes):
        raise InputError(f"class_weight names {unknown[0]!r:.40}, which is not a class of y")
    weights = [class_weight.get(label, 1.0) for label in classes]
    for label, weight in zip(classes, weights, strict=True):
        if not (isinstance(weight, Real) and 0 <= float(weight) < math.inf):
            raise InputError(f"class_weight of {label!r:.40} must be 0 or more, not {weight!r:.40}")
    return tuple(map(float, weights))
