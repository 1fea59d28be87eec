"""What to train, and how that divides a data set among machines."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.formulations import Formulation, NuSVC
from svm_core.model.kernels import Kernel
from svm_core.model.scaling import Scaling

MAX_CLASSES = 100
SIGNS = np.array([-1.0, 1.0])
MULTI_CLASS = {"ovo": "One against one", "ovr": "One against the rest"}

ClassWeight = Literal["balanced"] | tuple[float, ...] | None  # a tuple is by class index


@dataclass(frozen=True, eq=False)
class Part:
    """One machine's share of the data. y is ±1, the target, or all ones."""

    positive: int
    negative: int | None
    rows: Ints
    X: Floats
    y: Floats
    weights: Floats | None


@dataclass(frozen=True)
class Spec:
    """A row of weight 0 is as good as left out, also of the scaling and the classes' sizes."""

    kernel: Kernel
    formulation: Formulation
    multi_class: str = "ovo"
    class_weight: ClassWeight = None
    standardize: bool = False

    @property
    def task(self) -> str:
        return self.formulation.task

    def scaling(self, X: Floats, sample_weight: Floats | None) -> Scaling:
        if not self.standardize:
            return Scaling.identity(X.shape[1])
        return Scaling.of(X if sample_weight is None else X[sample_weight > 0])

    def row_weights(self, labels: Ints, sample_weight: Floats | None) -> Floats | None:
        """Each row's own weight times its class's. None: all are 1."""
        if self.class_weight is None or self.task != "classes":
            return sample_weight
        factors = np.ones(labels.max(initial=0) + 1)
        if self.class_weight == "balanced":
            sizes = _class_sizes(labels, sample_weight)
            present = np.flatnonzero(sizes)
            factors[present] = sizes.sum() / (len(present) * sizes[present])
        else:
            factors[: len(self.class_weight)] = self.class_weight[: len(factors)]
        return factors[labels] if sample_weight is None else factors[labels] * sample_weight

    def classes(self, labels: Ints, sample_weight: Floats | None = None) -> Ints:
        """The class indices that have a row with weight. Classifying needs two."""
        return _class_sizes(labels, self.row_weights(labels, sample_weight)).nonzero()[0]

    def divide(
        self, X: Floats, target: Ints | Floats, sample_weight: Floats | None
    ) -> tuple[Ints, list[Part]]:
        """The classes present, and a part for each machine."""
        everything = np.arange(len(X))
        if len(X) == 0 or (sample_weight is not None and not sample_weight.any()):
            raise InputError("There is nothing to fit: no row has a weight above zero.")
        if self.task != "classes":
            y = np.asarray(target, dtype=float) if self.task == "regression" else np.ones(len(X))
            return everything[:0], [Part(0, None, everything, X, y, sample_weight)]

        labels = np.asarray(target, dtype=np.int64)
        weights = self.row_weights(labels, sample_weight)
        classes = _class_sizes(labels, weights).nonzero()[0]
        if len(classes) < 2:
            raise InputError("An SVM needs two classes, and only one class has any weight.")
        if len(classes) > MAX_CLASSES:
            raise InputError(f"There are {len(classes):,} classes; the limit is {MAX_CLASSES}.")

        def whole(positive: int, negative: int | None) -> Part:
            return Part(positive, negative, everything, X, _signs(labels, positive), weights)

        def pair(positive: int, negative: int) -> Part:
            rows = np.flatnonzero((labels == positive) | (labels == negative))
            shares = None if weights is None else weights[rows]
            return Part(positive, negative, rows, X[rows], _signs(labels[rows], positive), shares)

        indices = classes.tolist()
        if len(indices) == 2:
            return classes, [whole(indices[1], indices[0])]
        if self.multi_class == "ovr":
            parts = [whole(index, None) for index in indices]
        else:
            parts = [pair(later, earlier) for earlier, later in combinations(indices, 2)]
        if isinstance(self.formulation, NuSVC):
            _check_nu(self.formulation, parts)
        return classes, parts


def _check_nu(formulation: NuSVC, parts: list[Part]) -> None:
    """State the most lopsided problem first, so that a refusal names a ν that suits them all."""
    problems = [(p.y, np.ones(len(p.y)) if p.weights is None else p.weights) for p in parts]
    formulation.program(*min(problems, key=lambda problem: NuSVC.largest_feasible(*problem)))


def _class_sizes(labels: Ints, weights: Floats | None) -> Ints:
    return np.bincount(labels if weights is None else labels[weights > 0])


def _signs(labels: Ints, positive: int) -> Floats:
    signs: Floats = SIGNS.take(labels == positive)
    return signs
