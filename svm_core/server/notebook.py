"""The lab in a notebook."""

from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats
from svm_core.engine.editor import Course
from svm_core.errors import InputError
from svm_core.estimators import inputs
from svm_core.estimators.base import Estimator, gamma_value
from svm_core.estimators.classifier import KernelSVM, NuSVM, weights_by_index
from svm_core.estimators.novelty import OneClassSVM
from svm_core.estimators.regressor import KernelSVR
from svm_core.scene.dataset import Dataset, column_name
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Scene
from svm_core.scene.settings import Settings
from svm_core.server import assets
from svm_core.server.admission import Admission
from svm_core.server.component import Component
from svm_core.server.display import show

ESTIMATORS: dict[str, type[Estimator]] = {
    "svc": KernelSVM,
    "nu": NuSVM,
    "svr": KernelSVR,
    "one-class": OneClassSVM,
}
NOT_ON_THE_CANVAS = ("tol", "warm_start")  # these reach `model` alone
SIGNS = np.array([-1, 1])


class Lab:
    """The live canvas, shown when it ends a notebook cell.

    X has any number of columns and y up to eight classes. Without them it opens on the eight-point
    example. The keywords are the estimators' parameters, and also choose the model: ``epsilon``
    means regression on y, and ``nu`` the ν-SVM, or the one-class SVM if X comes without y.
    """

    def __init__(
        self, X: ArrayLike | None = None, y: ArrayLike | None = None, **parameters: Any
    ) -> None:
        model = _model_for(parameters, unlabelled=X is not None and y is None)
        self._own = {name: parameters.pop(name) for name in NOT_ON_THE_CANVAS if name in parameters}
        course = Course(assets.lessons())
        if X is None and y is not None:
            raise InputError("y needs an X to go with it.")
        scene, self._classes = (course.first_scene, SIGNS) if X is None else _scene_of(X, y, model)
        scene = replace(scene, settings=scene.settings.changed({"model": model}))
        scene = replace(scene, settings=_settings(scene, parameters, self._classes))
        course = replace(course, first_scene=scene)
        source = assets.bundle(course)
        self._component = Component(
            course,
            Admission(1, np.inf),
            bundle_source=source,
            katex_address=assets.cdn_address(assets.KATEX),
            sizing_mode="stretch_width",
        )
        self._component._seat = self._component._take_seat()

    @property
    def _scene(self) -> Scene:
        return self._component._seat.session.engine.editor.scene

    @property
    def X(self) -> Floats:
        """The training points on the canvas now, in the columns that the fit uses."""
        return _inputs(self._scene)

    @property
    def y(self) -> NDArray[Any]:
        """Their labels, in the caller's own values; under regression, their targets."""
        scene = self._scene
        if scene.target_column is not None:
            return scene.data.X[~scene.data.test, scene.target_column]
        return self._labels().take(scene.data.labels[~scene.data.test])

    @property
    def model(self) -> Any:
        """A fit with the canvas's settings. With Standardise on, it takes standardised points."""
        data, chosen = self._scene.data, self._scene.settings
        by_class = dict(zip(self._labels().tolist(), chosen.class_weights, strict=False))
        present = {label: by_class[label] for label in set(self.y.tolist()) & by_class.keys()}
        values = vars(chosen) | self._own | {"C": chosen.price}
        values["class_weight"] = "balanced" if chosen.balanced else present or None
        kind = ESTIMATORS[chosen.model]
        taken = signature(kind).parameters
        estimator: Any = kind(**{name: values[name] for name in taken if name in values})
        weights = data.weights[~data.test]
        return estimator.fit(chosen.spec().scaling(self.X, weights).apply(self.X), self.y, weights)

    def _labels(self) -> NDArray[Any]:
        """One for each class. A class added on the canvas gets the next number, or its name."""
        added = self._scene.data.class_names[len(self._classes) :]
        if not added:
            return self._classes
        if self._classes.dtype.kind in "biuf":
            return np.append(self._classes, self._classes.max() + np.arange(1, len(added) + 1))
        return np.append(self._classes, added)

    def _ipython_display_(self) -> None:
        show(self._component)


def _model_for(parameters: dict[str, Any], *, unlabelled: bool) -> str:
    by_nu = "one-class" if unlabelled else "nu"
    model = "svr" if "epsilon" in parameters else by_nu if "nu" in parameters else "svc"
    known = signature(ESTIMATORS[model]).parameters
    for name in parameters:
        if name not in known:
            title = ESTIMATORS[model].__name__
            raise InputError(f"{title} has no parameter {name!r}; choose from {', '.join(known)}.")
    return model


def _scene_of(X: ArrayLike, y: ArrayLike | None, model: str) -> tuple[Scene, NDArray[Any]]:
    """A scene that fits on every column, and the caller's classes."""
    points, classes = inputs.as_points(X), SIGNS
    count, width = points.shape
    names = [str(name) for name in getattr(X, "columns", map(column_name, range(width)))]
    projection = Projection(features=tuple(range(width)))
    if model == "svr":
        target = inputs.as_numbers(inputs.as_labels(y, count), "y")
        names.append(str(getattr(y, "name", None) or "y"))
        data = Dataset.of(np.column_stack([points, target]), column_names=names)
        projection = Projection(up=width, features=tuple(range(width + 1)))
    elif model == "one-class":
        data = Dataset.of(points, column_names=names)
    else:
        classes, labels = inputs.as_classes(inputs.as_labels(y, count))
        data = Dataset.of(points, labels, column_names=names, class_names=[*map(str, classes)])
    return Scene(data, projection=projection).framed(), classes


def _settings(scene: Scene, parameters: dict[str, Any], classes: NDArray[Any]) -> Settings:
    values = dict(parameters)
    if (gamma := values.pop("gamma", None)) is not None:
        values["gamma"] = gamma_value(gamma, _inputs(scene))
    weights = weights_by_index(values.pop("class_weight", None), classes.tolist())
    if weights is not None:
        values |= {"balanced": True} if weights == "balanced" else {"class_weights": weights}
    return scene.settings.changed(values)


def _inputs(scene: Scene) -> Floats:
    return scene.data.X[~scene.data.test][:, sorted(scene.inputs)]
