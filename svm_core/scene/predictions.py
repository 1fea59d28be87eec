"""What a fit says of the scene's rows to predict."""

from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.scene.snapshot import Snapshot

SIDES = {1: "inside", -1: "outside"}  # of a one-class boundary


@dataclass(frozen=True, eq=False)
class Predictions:
    rows: Floats  # with the data's columns
    answered: Ints  # the others have a gap in a feature, or the kernel has no value there
    predicted: Ints | Floats  # as Predictor.predict has it, for the answered rows
    values: Floats | None  # their f, if there is one classifier
    places: Floats  # theirs on the canvas

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Predictions | None":
        """None unless the fit has converged: a saved prediction could not say that it had not."""
        training, predictor, rows = (
            snapshot.training,
            snapshot.predictor,
            snapshot.scene.data.queries,
        )
        if rows is None or predictor is None or snapshot.state != "solved":
            return None
        is_finite = np.isfinite(training.query_decisions).all(axis=1)
        answered, decisions = (
            training.queries.indices[is_finite],
            training.query_decisions[is_finite],
        )
        has_one = decisions.shape[1] == 1 and not training.spec.task.has_target
        predicted, values = predictor.tally(decisions)[0], decisions[:, 0] if has_one else None
        return cls(rows, answered, predicted, values, snapshot.query_places[is_finite])

    def columns(self, snapshot: Snapshot) -> dict[str, list[float | str | None]]:
        """A cell for every row, None where it has no answer."""
        task, names = snapshot.training.spec.task, snapshot.scene.data.class_names
        said = self.predicted.tolist()
        if not task.has_target:
            said = [names[each] if task.has_classes else SIDES[each] for each in said]
        found = {"predicted": said} | (
            {} if self.values is None else {"f(x)": self.values.tolist()}
        )
        columns = {name: np.full(len(self.rows), None, dtype=object) for name in found}
        for name, cells in found.items():
            columns[name][self.answered] = cells
        return {name: cells.tolist() for name, cells in columns.items()}
