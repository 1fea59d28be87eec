"""How the model on the canvas does on the scene's rows."""

from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.model.predictor import Predictor
from svm_core.scene.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Tally:
    predictor: Predictor
    test_predicted: Ints | Floats
    # Among the training rows and the test rows: misclassified or, for one-class, outside.
    wrong: Ints
    test_wrong: Ints

    @classmethod
    def of(cls, snapshot: Snapshot, predictor: Predictor) -> "Tally":
        train, test = snapshot.training.train, snapshot.training.test
        test_predicted: Ints | Floats = np.empty(0)
        if len(test) and predictor is snapshot.predictor:
            test_predicted = snapshot.training.test_predicted
        elif len(test):
            with np.errstate(all="ignore"):
                test_predicted = predictor.predict(test.X)

        def missed(predicted: Ints | Floats, target: Ints | Floats) -> Ints:
            if predictor.spec.task == "regression" or len(target) == 0:
                return np.empty(0, dtype=np.int64)
            wanted = target if predictor.spec.task == "classes" else 1
            return np.not_equal(predicted, wanted).nonzero()[0]

        return cls(
            predictor=predictor,
            test_predicted=test_predicted,
            wrong=missed(predictor.predicted, train.target),
            test_wrong=missed(test_predicted, test.target),
        )
