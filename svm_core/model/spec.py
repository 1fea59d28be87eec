"""What to train, and how that divides a data set among machines."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from typing import Any, Literal

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.formulations import (
    FORMULATIONS,
    ROUNDING,
    Ability,
    Formulation,
    InfeasibleNu,
    NuSVC,
)
from svm_core.model.kernels import Kernel, Linear, check_kernel, check_parameter, make_kernel
from svm_core.model.scaling import MIN_MAX, STANDARD, Scaler, Scaling
from svm_core.model.tasks import Task

MAX_CLASSES = 100
SIGNS = np.array([-1.0, 1.0])
MULTI_CLASS = {"ovo": "One against one", "ovr": "One against the rest"}
GAMMA_RULES = ("scale", "auto")  # as in scikit-learn: 1 / (features × variance), and 1 / features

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

    @property
    def largest_nu(self) -> float:
        weights = np.ones(len(self.y)) if self.weights is None else self.weights
        return NuSVC.largest_feasible(self.y, weights)


@dataclass(frozen=True)
class Spec:
    """A row of weight 0 is as good as left out, also of the scaling and the classes' sizes."""

    kernel: Kernel
    formulation: Formulation
    multi_class: str = "ovo"
    class_weight: ClassWeight = None
    standardize: bool = False
    min_max: bool = False
    fill_gaps: bool = False  # X may hold NaN, which stands for the training rows' mean
    indicators: tuple[int, ...] = ()  # the 0/1 columns of categories
    gamma_rule: str | None = None  # each fit takes γ from its own rows, and not from ``kernel``
    class_names: tuple[str, ...] = field(default=(), compare=False)  # for a refusal's words

    @property
    def task(self) -> Task:
        return self.formulation.task

    @property
    def scaler(self) -> Scaler | None:
        return STANDARD if self.standardize else MIN_MAX if self.min_max else None

    @property
    def parameters(self) -> dict[str, float]:
        """The model's, then the kernel's."""
        return asdict(self.formulation) | self.kernel.values

    @property
    def ignores_idle_rows(self) -> bool:
        """Whether leaving out a row with alpha = 0 leaves the others' problem as it is."""
        learns = self.scaler or self.fill_gaps or self.gamma_rule or self.class_weight == "balanced"
        return self.formulation.can(Ability.IGNORES_IDLE) and not learns and not self.indicators

    def changed(self, **values: Any) -> "Spec":
        """With other parameters, checked. Those that the model and the kernel lack are ignored.

        ``gamma`` is a number or a rule, and stands for the kernel's σ or else its scale.
        """
        gamma, rule = values.pop("gamma", None), self.gamma_rule
        values = {name: check_parameter(name, value) for name, value in values.items()}
        if _width(self.kernel) in values:
            rule = None
        if isinstance(gamma, str) and gamma in GAMMA_RULES:
            rule = gamma
        elif gamma is not None:
            values, rule = values | gamma_as_parameter(self.kernel, gamma), None
        kernel, formulation = (
            replace(part, **{name: values[name] for name in part.parameters() if name in values})
            for part in (self.kernel, self.formulation)
        )
        rule = rule if _width(self.kernel) in self.kernel.parameters() else None
        return replace(self, kernel=kernel, formulation=formulation, gamma_rule=rule)

    def scaling(self, X: Floats, sample_weight: Floats | None) -> Scaling:
        if not (self.scaler or self.fill_gaps or self.indicators):
            return Scaling.identity(X.shape[1])
        rows = _with_weight(X, sample_weight)
        return Scaling.of(rows, self.scaler, fill_gaps=self.fill_gaps, indicators=self.indicators)

    def prepare(self, X: Floats, sample_weight: Floats | None) -> tuple["Spec", Scaling, Floats]:
        """All that is learnt from the rows before a fit: the spec, the scaling, and X scaled.

        The spec's kernel has its γ, and knows whether it is convex on these rows. The spec keeps
        its rule, so on other rows it finds γ afresh.
        """
        scaling, kernel = self.scaling(X, sample_weight), self.kernel
        scaled = scaling.apply(X)
        if self.gamma_rule:
            rows = _with_weight(scaled, sample_weight)
            # A level that these rows lack is no feature of theirs.
            rows = np.delete(rows, scaling.unseen, axis=1) if scaling.unseen else rows
            kernel = self.changed(gamma=_gamma_by(self.gamma_rule, rows)).kernel
        kernel = kernel.on(scaled)
        return self if kernel is self.kernel else replace(self, kernel=kernel), scaling, scaled

    def row_weights(self, labels: Ints, sample_weight: Floats | None) -> Floats | None:
        """Each row's own weight times its class's. None: all are 1."""
        if self.class_weight is None or not self.task.has_classes:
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
        if not self.task.has_classes:
            y = np.asarray(target, dtype=float) if self.task.has_target else np.ones(len(X))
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
            parts = [whole(indices[1], indices[0])]
        elif self.multi_class == "ovr":
            parts = [whole(index, None) for index in indices]
        else:
            parts = [pair(later, earlier) for earlier, later in combinations(indices, 2)]
        if isinstance(self.formulation, NuSVC):
            _check_nu(self.formulation.nu, parts, self.class_names)
        return classes, parts


def make_spec(
    model: str = "svc",
    kernel: Any = "rbf",
    *,
    map: str | None = None,
    multi_class: str = "ovo",
    class_weight: ClassWeight = None,
    standardize: bool = False,
    min_max: bool = False,
    fill_gaps: bool = False,
    indicators: Sequence[int] = (),
    class_names: Sequence[str] = (),
    **parameters: Any,
) -> Spec:
    """The one way from what people set to what is trained. A parameter of None is not given.

    With neither ``sigma`` nor ``gamma``, a kernel that has a bandwidth takes it from the data.
    """
    if not (isinstance(multi_class, str) and multi_class in MULTI_CLASS):
        raise InputError(f'multi_class must be "ovo" or "ovr", not {multi_class!r:.40}')
    if standardize and min_max:
        raise InputError("Features are either standardised or scaled to [−1, 1], not both.")
    if not isinstance(kernel, Kernel):
        if map and check_kernel(kernel) != Linear.name:
            raise InputError("A feature map goes with the linear kernel.")
        kernel = make_kernel(kernel, map or "")
    spec = Spec(
        kernel=kernel,
        formulation=FORMULATIONS[model](),
        multi_class=multi_class,
        class_weight=class_weight,
        standardize=standardize,
        min_max=min_max,
        fill_gaps=fill_gaps,
        indicators=tuple(indicators),
        gamma_rule="scale" if "sigma" in kernel.parameters() else None,
        class_names=tuple(class_names),
    )
    return spec.changed(**{name: value for name, value in parameters.items() if value is not None})


def gamma_as_parameter(kernel: Kernel, gamma: Any) -> dict[str, float]:
    """scikit-learn's γ is 1 / 2σ², or for a kernel with no σ its scale."""
    try:
        number = check_parameter("scale", gamma)
    except InputError:
        message = f'gamma must be from 1e-100 to 1e100, "scale" or "auto", not {gamma!r:.40}'
        raise InputError(message) from None
    return {"sigma": math.sqrt(0.5 / number)} if _width(kernel) == "sigma" else {"scale": number}


def _gamma_by(rule: str, rows: Floats) -> float:
    variance = float(rows.var()) if rule == "scale" and rows.size else 1.0
    size = rows.shape[1] * variance
    return min(max(1 / size, 1e-100), 1e100) if size > 0 else 1.0


def _width(kernel: Kernel) -> str:
    return "sigma" if "sigma" in kernel.parameters() else "scale"


def _with_weight(X: Floats, sample_weight: Floats | None) -> Floats:
    return X if sample_weight is None or sample_weight.all() else X[sample_weight > 0]


def _check_nu(nu: float, parts: list[Part], names: Sequence[str]) -> None:
    """Go by the most lopsided problem, so that a refusal names a ν that suits them all."""

    def name(index: int | None) -> str:
        if index is None:
            return "the rest"
        return names[index] if index < len(names) else f"class {index}"

    worst = min(parts, key=lambda part: part.largest_nu)
    if nu > worst.largest_nu * (1 + ROUNDING):
        pair = f"{name(worst.positive)} against {name(worst.negative)}"
        raise InfeasibleNu(nu, worst.largest_nu, pair if len(parts) > 1 else "these classes")


def _class_sizes(labels: Ints, weights: Floats | None) -> Ints:
    return np.bincount(labels if weights is None else labels[weights > 0])


def _signs(labels: Ints, positive: int) -> Floats:
    signs: Floats = SIGNS.take(labels == positive)
    return signs
