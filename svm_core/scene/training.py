"""A scene's rows as a model takes them, with their fit and its predictions."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.caching import cached_property
from svm_core.model.predictor import Predictor
from svm_core.model.scaling import Scaling
from svm_core.model.spec import Spec
from svm_core.model.steps import finish
from svm_core.scene.gaps import needed_columns, skipped_rows
from svm_core.scene.scene import Scene
from svm_core.scene.settings import Settings
from svm_core.tables import Coding


@dataclass(frozen=True, eq=False)
class Rows:
    """A scene's training rows or its test rows, as a model takes them."""

    indices: Ints  # in the scene
    X: Floats  # in the data's units, with categories coded; NaN is a gap to fill
    target: Ints | Floats  # class indices, or numbers under regression
    weights: Floats | None  # None: all are 1

    @classmethod
    def of(cls, scene: Scene, chosen: Bools) -> "Rows":
        """Before any coding."""
        data, column = scene.data, scene.target_column
        indices = chosen.nonzero()[0]
        if len(indices) == 0:
            return cls(indices, np.empty((0, len(scene.inputs))), indices, None)
        # take is several times as fast as indexing, which shows at 20,000 rows.
        X, weights = data.X.take(indices, axis=0), data.weights.take(indices)
        return cls(
            indices=indices,
            X=X if scene.inputs == list(range(X.shape[1])) else X.take(scene.inputs, axis=1),
            target=data.labels.take(indices) if column is None else X[:, column].copy(),
            weights=weights if np.count_nonzero(weights != 1) else None,
        )

    @classmethod
    def to_predict(cls, scene: Scene) -> "Rows":
        """Its indices count the data's ``queries``."""
        rows = scene.data.queries
        if rows is None:
            return cls.of(scene, np.zeros(0, dtype=bool))
        needed = [column for column in needed_columns(scene) if column != scene.target_column]
        indices = np.flatnonzero(~np.isnan(rows[:, needed]).any(axis=1))
        return cls(indices, rows[indices][:, scene.inputs], np.zeros(len(indices)), None)

    def coded(self, coding: Coding) -> "Rows":
        if not coding.indicators:
            return self
        return Rows(self.indices, coding.apply(self.X), self.target, self.weights)

    def __len__(self) -> int:
        return len(self.indices)


@dataclass(frozen=True, eq=False)
class Training:
    """What depends on the problem alone, and so outlasts panning and a change of view."""

    spec: Spec
    train: Rows
    test: Rows
    queries: Rows  # the rows to predict that have no gap to stop it; they have no target
    coding: Coding
    predictor: Predictor | None = None  # None: there is too little to fit, or a refusal
    refusal: str = ""  # why these settings cannot be fitted to these points
    seconds: float = 0.0
    counted: bool = True  # False: its predictions are not there yet, and would take long

    @classmethod
    def of(cls, scene: Scene) -> "Training":
        """Before any fit."""
        data, used = scene.data, ~skipped_rows(scene)
        train, test = Rows.of(scene, used & ~data.test), Rows.of(scene, used & data.test)
        coding = Coding.of(
            train.X,
            [data.column_names[column] for column in scene.inputs],
            [data.levels[column] for column in scene.inputs],
        )
        spec = scene.settings.spec(coding.indicators, data.class_names)
        queries = Rows.to_predict(scene).coded(coding)
        return cls(spec, train.coded(coding), test.coded(coding), queries, coding)

    def spec_for(self, settings: Settings) -> Spec:
        """For trying other settings on these rows."""
        return settings.spec(self.coding.indicators, self.spec.class_names)

    @cached_property
    def scaling(self) -> Scaling:
        if self.predictor:
            return self.predictor.scaling
        return self.spec.scaling(self.train.X, self.train.weights)

    @cached_property
    def test_decisions(self) -> Floats:
        """(test rows, machines)."""
        return finish(self._decision_steps(self.test.X))

    @cached_property
    def query_decisions(self) -> Floats:
        return finish(self._decision_steps(self.queries.X))

    def _decision_steps(self, X: Floats) -> Generator[None, None, Floats]:
        assert self.predictor is not None
        parts = [np.empty((0, len(self.predictor.machines)))]
        size = self.predictor.rule.expansion.rows_per_slice if len(X) else 1
        for start in range(0, len(X), size):
            if start:
                yield None
            with np.errstate(all="ignore"):  # a polynomial may overflow away from its points
                parts.append(self.predictor.decisions(X[start : start + size]))
        return np.concatenate(parts)

    def counting(self) -> Iterator[None]:
        """Work out the predictions for every kind of row, a slice at a time."""
        assert self.predictor is not None
        if all(machine.fit.has_function for machine in self.predictor.machines):
            yield from self.predictor.predicted_steps()
            for name, rows in (("test_decisions", self.test), ("query_decisions", self.queries)):
                if len(rows):
                    vars(self)[name] = yield from self._decision_steps(rows.X)

    @cached_property
    def test_predicted(self) -> Ints | Floats:
        assert self.predictor is not None
        return self.predictor.tally(self.test_decisions)[0]

    @property
    def has_enough(self) -> bool:
        train = self.train
        if self.spec.task.has_classes:
            labels = np.asarray(train.target, dtype=np.int64)
            return len(train) > 1 and len(self.spec.classes(labels, train.weights)) > 1
        return len(train) > 0 and (train.weights is None or bool(train.weights.any()))
