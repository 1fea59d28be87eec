"""KernelSVM and NuSVM: classifiers for two classes or many."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.estimators.base import Estimator, warn_if_unconverged
from svm_core.estimators.inputs import as_classes, as_labels, as_points, as_weights
from svm_core.estimators.trained import REST
from svm_core.model.rule import Rule
from svm_core.model.spec import ClassWeight
from svm_core.model.training import TOLERANCE


@dataclass(eq=False, repr=False, kw_only=True)
class Classifier(Estimator):
    class_weight: Mapping[Any, float] | str | None = None
    multi_class: str = "ovo"

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        points = as_points(X)
        classes, target = as_classes(as_labels(y, len(points)))
        predictor = self._train(
            X,
            points,
            target,
            sample_weight,
            multi_class=self.multi_class,
            class_weight=weights_by_index(self.class_weight, classes.tolist()),
            class_names=[f"class {label!r:.40}" for label in classes.tolist()],
        )
        self.classes_: NDArray[Any] = classes[predictor.classes]
        warn_if_unconverged(predictor)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f for two classes. For more, a column for each: its votes, or its own machine's f."""
        scores: Floats = self._ask(Rule.scores, X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self._labels(self._ask(Rule.predict, X))

    def _labels(self, indices: NDArray[Any]) -> NDArray[Any]:
        return self.classes_[np.searchsorted(self._trained.rule.classes, indices)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows predicted correctly."""
        predicted = self.predict(X)
        right = predicted == as_labels(y, len(predicted))
        return float(np.average(right, weights=as_weights(sample_weight, len(right))))

    @cached_property
    def estimators_(self) -> list[Self]:
        """The machines as two-class estimators, whose ``support_`` counts the caller's rows."""
        if (count := len(self._fitted().sides)) == 1:
            raise AttributeError("estimators_ exists only with more than two classes")
        return [self._alone(machine) for machine in range(count)]

    def _alone(self, machine: int) -> Self:
        trained, alone = self._trained.alone(machine), object.__new__(type(self))
        vars(alone).update(vars(self))
        sides = self._trained.sides[machine]
        alone.classes_ = np.array([False, True]) if sides[0] == REST else self._labels(sides)
        alone._adopt(trained, getattr(self, "feature_names_in_", None), int(trained.steps[0]))
        return alone

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        return self._tags("classifier", classifier_tags=ClassifierTags())


class KernelSVM(Classifier):
    """A soft-margin SVM whose every fit carries its duality gap.

    ``kernel`` is linear, poly ``(scale <x, z> + coef0)^degree``, rbf
    ``exp(-|x - z|^2 / (2 sigma^2))``, tanh ``tanh(scale <x, z> + coef0)``, a formula such as
    ``"rbf + 0.5 linear"``, a function ``k(X, Z)`` or ``"precomputed"``. ``map`` lists features for
    the linear kernel, such as ``"x1, x2, x1*x2"``. ``gamma``, if given, replaces ``sigma`` or
    ``scale``, as in scikit-learn; with neither, sigma follows the data. ``C`` may be ``inf``, for a
    hard margin. ``tol`` is the relative duality gap that counts as solved. With ``warm_start`` a
    fit starts from the last one, also after rows were added, moved or removed. ``class_weight`` is
    "balanced" or a dict. More than two classes are fitted one against one, "ovo", or one against
    the rest, "ovr".
    """

    __module__ = "svm_core"  # the name that pickles hold

    def __init__(  # written out, because C comes between parameters that the others share
        self,
        kernel: str | Callable[[Floats, Floats], ArrayLike] = "rbf",
        C: float = 1.0,
        sigma: float | None = None,
        degree: int = 3,
        scale: float = 1.0,
        coef0: float = 1.0,
        tol: float = TOLERANCE,
        warm_start: bool = False,
        *,
        gamma: float | str | None = None,
        map: str | None = None,
        class_weight: Mapping[Any, float] | str | None = None,
        multi_class: str = "ovo",
    ) -> None:
        self.kernel, self.C, self.sigma, self.degree = kernel, C, sigma, degree
        self.scale, self.coef0, self.tol, self.warm_start = scale, coef0, tol, warm_start
        self.gamma, self.map = gamma, map
        self.class_weight, self.multi_class = class_weight, multi_class


@dataclass(eq=False, repr=False)
class NuSVM(Classifier):
    """The ν-SVM: at most a share ``nu`` of the points violate the margin, and at least that share
    are support vectors. The other parameters are KernelSVM's.
    """

    __module__ = "svm_core"
    nu: float = 0.5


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
