"""What to train, and what is learnt from the rows before the fit."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.formulations import (
    FORMULATIONS,
    Ability,
    Formulation,
)
from svm_core.model.kernels import Kernel, Linear, check_kernel, check_parameter, make_kernel
from svm_core.model.scaling import MIN_MAX, STANDARD, Scaler, Scaling
from svm_core.model.tasks import Task

MAX_CLASSES = 100
MULTI_CLASS = {"ovo": "One against one", "ovr": "One against the rest"}
GAMMA_RULES = ("scale", "auto")  # as in scikit-learn: 1 / (features × variance), and 1 / features
# The default: "scale", with a row of weight 2 counted as two rows, as it is in the fit itself.
WEIGHTED_SCALE = "weighted"

ClassWeight = Literal["balanced"] | tuple[float, ...] | None  # a tuple is by class index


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

        def taken(names: list[str]) -> dict[str, Any]:
            return {name: values[name] for name in names if name in values}

        kernel = replace(self.kernel, **taken(self.kernel.parameters()))
        formulation = replace(self.formulation, **taken(self.formulation.parameters()))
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
            # A level that these rows lack is no feature of theirs.
            rows = np.delete(scaled, scaling.unseen, axis=1) if scaling.unseen else scaled
            kernel = self.changed(gamma=_gamma_by(self.gamma_rule, rows, sample_weight)).kernel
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
        gamma_rule=WEIGHTED_SCALE if "sigma" in kernel.parameters() else None,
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


def _gamma_by(rule: str, X: Floats, weights: Floats | None) -> float:
    rows, variance = _with_weight(X, weights), 1.0
    if rule != "auto" and rows.size:
        shares = weights[weights > 0] if weights is not None and rule == WEIGHTED_SCALE else None
        mean = np.average(rows.mean(axis=1), weights=shares)
        # In blocks, since a second array of X's size may not fit.
        blocks = np.array_split(rows, 1 + rows.size // 1_000_000)
        squares = np.concatenate([((block - mean) ** 2).mean(axis=1) for block in blocks])
        variance = float(np.average(squares, weights=shares))
    gamma = 1 / (rows.shape[1] * variance) if variance and rows.size else 1.0
    if not 1e-100 <= gamma <= 1e100:
        raise InputError(
            f"The features' variance, {variance:.3g}, is too extreme to take gamma from."
        )
    return gamma


def _width(kernel: Kernel) -> str:
    return "sigma" if "sigma" in kernel.parameters() else "scale"


def _with_weight(X: Floats, sample_weight: Floats | None) -> Floats:
    return X if sample_weight is None or sample_weight.all() else X[sample_weight > 0]


def _class_sizes(labels: Ints, weights: Floats | None) -> Ints:
    return np.bincount(labels if weights is None else labels[weights > 0])
