"""A caller's arrays and keywords as a scene, and a scene's fit as arrays and an estimator."""

from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.errors import InputError
from svm_core.estimators import inputs
from svm_core.estimators.classifier import weights_by_index
from svm_core.estimators.fitted import estimator_class, fitted_estimator, model_for
from svm_core.formula.tokens import tokens
from svm_core.model.formulations import FORMULATIONS
from svm_core.scene.dataset import CLASS_NAMES, Dataset, column_name
from svm_core.scene.lifetimes import Life
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Scene
from svm_core.scene.schema import MAX_NAME
from svm_core.scene.settings import Settings
from svm_core.scene.snapshot import Snapshot, solved
from svm_core.scene.training import Training

NOT_ON_THE_CANVAS = ("tol", "warm_start")  # these reach the estimator alone
SIGNS = [-1, 1]  # the canvas shows these with its colours' names
SWAPPED = {"x1": "x2", "x2": "x1", "z1": "z2", "z2": "z1"}


class Exchange:
    """Remembers what the canvas has no place for: the caller's own labels, and two keywords."""

    def __init__(self) -> None:
        self._classes: NDArray[Any] = np.array(SIGNS)
        self._keywords: dict[str, Any] = {}

    def first_scene(
        self, example: Scene, X: ArrayLike | None, y: ArrayLike | None, keywords: dict[str, Any]
    ) -> Scene:
        if X is None and y is not None:
            raise InputError("y needs an X to go with it.")
        model = model_for(keywords, unlabelled=X is not None and y is None)
        kind = estimator_class(FORMULATIONS[model])
        known = signature(kind).parameters
        for name in keywords.keys() - known.keys():
            listed = ", ".join(known)
            raise InputError(f"{kind.__name__} has no parameter {name!r}; choose from {listed}.")
        self._keywords = {name: keywords[name] for name in NOT_ON_THE_CANVAS if name in keywords}
        if X is None:
            scene = replace(example, settings=example.settings.changed({"model": model}))
        else:
            scene = self._scene_of(X, y, Settings(model=model))
        return replace(scene, settings=self._settings(scene, keywords))

    def next_scene(self, old: Scene, X: ArrayLike, y: ArrayLike | None) -> Scene | None:
        """With the old one's settings. None while X and y differ in length."""
        if old.settings.task.supervised and np.shape(X)[:1] != np.shape(y)[:1]:  # type: ignore[arg-type]
            return None
        if np.shape(X)[:1] == (0,):
            return replace(old, data=old.data.take(np.zeros(len(old.data), dtype=bool)))
        before = self._labels(old).tolist()
        scene = self._scene_of(X, y, old.settings)
        if self._labels(scene).tolist() != before:
            scene = replace(scene, settings=scene.settings.for_classes(()))
        return scene.after(old, Life.DATA)

    def values(self, snapshot: Snapshot) -> dict[str, Any]:
        """X, y and the model."""
        snapshot = _in_column_order(snapshot)
        scene, train, predictor = snapshot.scene, snapshot.training.train, snapshot.predictor
        labels, numbers = self._labels(scene), scene.settings.task.has_target
        return {
            "X": train.X.copy(),  # the scene's own must never be written to
            "y": train.target.copy() if numbers else labels[scene.data.labels[train.indices]],
            "model": predictor and fitted_estimator(predictor, labels, **self._keywords),
        }

    def _scene_of(self, X: ArrayLike, y: ArrayLike | None, settings: Settings) -> Scene:
        """One that fits on every column."""
        points, classes = inputs.as_points(X).copy(), self._classes
        count, width = points.shape
        names = [str(name) for name in getattr(X, "columns", map(column_name, range(width)))]
        projection = Projection(features=tuple(range(width)))
        if settings.task.has_target:
            target = inputs.as_numbers(inputs.as_labels(y, count), "y")
            names.append(str(getattr(y, "name", None) or "y"))
            data = Dataset.of(np.column_stack([points, target]), column_names=names)
            projection = Projection(up=width, features=tuple(range(width + 1)))
        elif settings.task.has_classes:
            classes, labels = inputs.as_classes(inputs.as_labels(y, count))
            named = [] if classes.tolist() == SIGNS else [*map(str, classes)]
            data = Dataset.of(points, labels, column_names=names, class_names=named)
        else:
            data = Dataset.of(points, column_names=names)
        self._classes = classes
        return Scene(data, settings, projection).framed()

    def _settings(self, scene: Scene, keywords: dict[str, Any]) -> Settings:
        values = {
            name: value
            for name, value in keywords.items()
            if value is not None and name not in NOT_ON_THE_CANVAS
        }
        if callable(values.get("kernel")) or values.get("kernel") == "precomputed":
            raise InputError("The canvas needs a kernel's name or its formula.")
        weights = weights_by_index(values.pop("class_weight", None), self._classes.tolist())
        if weights is not None:
            values |= {"balanced": True} if weights == "balanced" else {"class_weights": weights}
        gamma = values.pop("gamma", None)
        settings = scene.settings.changed(values)
        # The sliders hold numbers, so a rule is worked out now. An estimator's default is a rule.
        spec = settings.spec()
        if gamma is None and ("sigma" in values or "sigma" not in spec.parameters):
            return settings
        rows = Training.of(scene).train
        found = spec.changed(gamma=gamma or "scale").prepare(rows.X, rows.weights)[0]
        return settings.changed(found.kernel.values)

    def _labels(self, scene: Scene) -> NDArray[Any]:
        """One for each class. One added on the canvas gets the next number, or its name."""
        names, classes = scene.data.class_names, self._classes
        own = {str(label)[:MAX_NAME]: label for label in classes.tolist()}
        if names[:2] == CLASS_NAMES[:2] and names[0] not in own:  # points drawn afresh
            own = dict(zip(names, classes.tolist(), strict=False))
        if names[0] not in own:  # a file's
            return np.array(names)
        added = [name for name in names if name not in own]
        numbered = classes.dtype.kind in "biuf"
        own |= {name: classes.max() + n if numbered else name for n, name in enumerate(added, 1)}
        return np.array([own[name] for name in names])


def _in_column_order(snapshot: Snapshot) -> Snapshot:
    """The same fit, with two columns that the axes have swapped put back as the caller has them."""
    scene = snapshot.scene
    if scene.inputs != scene.axes or scene.axes == sorted(scene.axes):
        return snapshot

    def swapped(formula: str) -> str:
        words = [token.text for token in tokens(formula)] if formula else []
        return " ".join(SWAPPED.get(w, w) for w in words) if SWAPPED.keys() & words else formula

    up, across = scene.axes
    chosen = scene.settings
    return solved(
        replace(
            scene,
            projection=replace(scene.projection, across=across, up=up),
            settings=replace(chosen, kernel=swapped(chosen.kernel), map=swapped(chosen.map)),
        )
    )
