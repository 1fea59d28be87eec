"""How the model on the canvas does on the scene's rows."""

from dataclasses import dataclass

import numpy as np

from svm_core.model.predictor import Predictor
from svm_core.model.tasks import Score, Target
from svm_core.scene.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Tally:
    predictor: Predictor
    test_predicted: Target
    train: Score
    test: Score

    @classmethod
    def of(cls, snapshot: Snapshot, predictor: Predictor) -> "Tally":
        """``predictor`` is the snapshot's, or one that a view shows in its place."""
        train, test, task = snapshot.training.train, snapshot.training.test, predictor.spec.task
        predicted: Target = np.empty(0)
        if len(test) and predictor is snapshot.predictor:
            predicted = snapshot.training.test_predicted
        elif len(test):
            with np.errstate(all="ignore"):
                predicted = predictor.predict(test.X)
        scores = task.score(train.target, predictor.predicted), task.score(test.target, predicted)
        return cls(predictor, predicted, *scores)
