"""The lab in a notebook."""

from dataclasses import replace
from typing import Any

import numpy as np
import panel as pn
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats
from svm_core.engine.editor import Course
from svm_core.errors import InputError
from svm_core.estimators.classifier import KernelSVM
from svm_core.estimators.inputs import as_classes, as_labels, as_points
from svm_core.scene.dataset import Dataset
from svm_core.scene.scene import Scene
from svm_core.server import assets
from svm_core.server.component import LabComponent
from svm_core.server.startup import warm_up


class Lab:
    """The live canvas, shown when it ends a notebook cell.

    X has two columns and y two classes. Without them it opens on the eight-point example.
    """

    def __init__(self, X: ArrayLike | None = None, y: ArrayLike | None = None) -> None:
        course = Course(assets.lessons())
        self._classes: NDArray[Any] = np.array([-1, 1])
        if X is not None:
            points = as_points(X)
            if points.shape[1] != 2:
                raise InputError(f"The canvas shows two columns, and X has {points.shape[1]}.")
            self._classes, labels = as_classes(as_labels(y, len(points)))
            if len(self._classes) > 2:
                raise InputError(f"The canvas shows two classes, and y has {len(self._classes)}.")
            axes = tuple(str(name) for name in getattr(X, "columns", ()))
            names = [*map(str, self._classes)]
            scene = Scene(Dataset.of(points, labels, column_names=axes, class_names=names)).framed()
            course = replace(course, first_scene=scene)
        source = assets.bundle(course)
        self._component = LabComponent(course, bundle_source=source, sizing_mode="stretch_width")

    @property
    def _scene(self) -> Scene:
        return self._component.session.engine.editor.scene

    @property
    def X(self) -> Floats:
        """The points on the canvas now."""
        return self._scene.data.X.copy()

    @property
    def y(self) -> NDArray[Any]:
        """Their labels, in the caller's own values."""
        return self._classes.take(self._scene.data.labels)

    @property
    def model(self) -> KernelSVM:
        """A fit with the canvas's settings. With Standardise on, it takes standardised points."""
        chosen = self._scene.settings
        model = KernelSVM(
            chosen.kernel, chosen.price, chosen.sigma, chosen.degree, chosen.scale, chosen.coef0
        )
        return model.fit(chosen.spec().scaling(self.X, None).apply(self.X), self.y)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        warm_up()
        pn.extension(inline=True)  # so that it works offline
        display(self._component)
