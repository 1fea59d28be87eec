"""What the controls set: the model, its kernel and their parameters."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator, with_config

from svm_core.errors import InputError
from svm_core.formula import typed_number
from svm_core.model.formulations import FORMULATIONS, Ability, Formulation
from svm_core.model.kernels import (
    Kernel,
    Linear,
    check_kernel,
    check_map,
    check_parameter,
    make_kernel,
)
from svm_core.model.scaling import Scaler
from svm_core.model.spec import MULTI_CLASS, Spec, gamma_as_parameter, make_spec
from svm_core.model.tasks import Task
from svm_core.scene.dataset import MAX_CLASSES, MAX_WEIGHT
from svm_core.scene.schema import NO_EXTRAS, checked, must_be, one_of

Weight = Annotated[
    float,
    Field(ge=0, le=MAX_WEIGHT),
    must_be("a number from 0 to a million"),
    BeforeValidator(typed_number),
]


def _parameter(name: str) -> PlainValidator:
    return PlainValidator(lambda value: check_parameter(name, typed_number(value)))


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Settings:
    """Every parameter is kept, so that switching model or kernel and back loses nothing."""

    kernel: Annotated[str, PlainValidator(check_kernel)] = "linear"  # a name, or a formula
    C: Annotated[float, _parameter("C")] = 1.0
    hard: bool = False
    sigma: Annotated[float, _parameter("sigma")] = 1.0
    degree: Annotated[int, _parameter("degree")] = 3
    scale: Annotated[float, _parameter("scale")] = 1.0
    coef0: Annotated[float, _parameter("coef0")] = 1.0
    standardize: bool = False
    model: Annotated[str, one_of(FORMULATIONS, "model")] = "svc"
    nu: Annotated[float, _parameter("nu")] = 0.5
    epsilon: Annotated[float, _parameter("epsilon")] = 0.1
    multi_class: Annotated[str, one_of(MULTI_CLASS, "scheme for many classes")] = "ovo"
    balanced: bool = False  # weigh each class by the inverse of its size, not by class_weights
    class_weights: Annotated[tuple[Weight, ...], Field(max_length=MAX_CLASSES)] = ()
    map: Annotated[str, PlainValidator(check_map)] = ""  # the features that the linear kernel takes
    min_max: bool = False  # in place of standardize
    fill_gaps: bool = False  # with the training mean; otherwise a row with a gap is skipped

    def __post_init__(self) -> None:
        if self.standardize and self.min_max:
            raise InputError("Choose either standardize or min_max, not both.")

    @property
    def record(self) -> type[Formulation]:
        return FORMULATIONS[self.model]

    @property
    def scaler(self) -> Scaler | None:
        return self.spec().scaler

    @property
    def task(self) -> Task:
        return self.record.task

    @property
    def price(self) -> float:
        """C as the solver takes it."""
        return math.inf if self.hard and self.record.can(Ability.HARD_MARGIN) else self.C

    def make_kernel(self) -> Kernel:
        values = {name: getattr(self, name) for name in ("sigma", "degree", "scale", "coef0")}
        return make_kernel(self.kernel, self.map, **values)

    @lru_cache(maxsize=256)  # noqa: B019 (a drag asks in every frame, and Settings are small)
    def spec(self, indicators: tuple[int, ...] = (), class_names: tuple[str, ...] = ()) -> Spec:
        typed = self.class_weights if any(each != 1 for each in self.class_weights) else None
        return make_spec(
            self.model,
            self.make_kernel(),
            multi_class=self.multi_class,
            class_weight="balanced" if self.balanced else typed,
            standardize=self.standardize,
            min_max=self.min_max,
            fill_gaps=self.fill_gaps,
            indicators=indicators,
            class_names=class_names,
            C=self.price,
            nu=self.nu,
            epsilon=self.epsilon,
            sigma=self.sigma,
        )

    def changed(self, values: Mapping[str, Any]) -> "Settings":
        """With typed values, checked. C may be infinite, and gamma may stand for σ or the scale."""
        fields = {**vars(self), **values}
        for chosen, other in (("standardize", "min_max"), ("min_max", "standardize")):
            if values.get(chosen) and other not in values:
                fields[other] = False
        if values.get("map") and "kernel" not in values:
            fields["kernel"] = Linear.name
        gamma = typed_number(fields.pop("gamma", None))
        settings = checked(Settings, fields)
        if settings.map not in ("", self.map) and settings.kernel != Linear.name:
            raise InputError("A feature map goes with the linear kernel.")
        if gamma is not None:
            width = gamma_as_parameter(settings.make_kernel(), check_parameter("gamma", gamma))
            settings = checked(Settings, fields | width)
        return replace(settings, C=self.C, hard=True) if math.isinf(settings.C) else settings

    def for_classes(self, kept: Sequence[int]) -> "Settings":
        """With the weights of these classes only, in this order."""
        known = dict(enumerate(self.class_weights))
        weights = tuple(known.get(index, 1.0) for index in kept)
        return replace(self, class_weights=weights if any(w != 1 for w in weights) else ())
