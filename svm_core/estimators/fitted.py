"""Estimators for a caller that has trained the model already, or has only its keywords."""

from collections.abc import Collection
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.estimators.base import Estimator
from svm_core.estimators.trained import Trained
from svm_core.model.formulations import FORMULATIONS, Formulation
from svm_core.model.predictor import Predictor


def estimator_class(record: type[Formulation] | Formulation) -> type[Estimator]:
    kind: type[Estimator] = getattr(import_module("svm_core"), record.estimator)
    return kind


def model_for(keywords: Collection[str], *, unlabelled: bool) -> str:
    """The first model that takes the most of these keywords. Only X alone may mean one-class."""

    def suits(record: type[Formulation]) -> tuple[int, bool]:
        return len({*record.parameters()} & {*keywords}), unlabelled and not record.task.supervised

    records = [kind for kind in FORMULATIONS.values() if unlabelled or kind.task.supervised]
    best = max(records, key=suits)
    return (best if suits(best)[0] else records[0]).name


def fitted_estimator(predictor: Predictor, labels: NDArray[Any], **params: Any) -> Estimator:
    """It takes rows in the data's own units. ``labels`` names each class index."""
    spec = predictor.spec
    kernel = dict(spec.kernel.arguments)
    own = {"kernel": kernel.pop("name"), **kernel, **spec.parameters}
    if spec.task.has_classes:
        weights: Any = spec.class_weight
        if isinstance(weights, tuple):
            weights = dict(zip(labels.tolist(), [*weights, *[1.0] * len(labels)], strict=False))
        own |= {"multi_class": spec.multi_class, "class_weight": weights}
    estimator, trained = estimator_class(spec.formulation)(**own | params), Trained.of(predictor)
    estimator._adopt(trained, None, int(trained.steps.sum()))
    if spec.task.has_classes:
        vars(estimator)["classes_"] = np.asarray(labels)[predictor.classes]
    return estimator
