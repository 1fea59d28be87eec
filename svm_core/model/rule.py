"""What predicting needs of a trained model, which is not its training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import InputError
from svm_core.model import voting
from svm_core.model.expansion import Expansion
from svm_core.model.scaling import Scaling
from svm_core.model.spec import Spec
from svm_core.solver.cores import spread
from svm_core.solver.matrix.tiles import even_spans

MAX_DECISIONS = 300_000  # held at once while predicting: 100 classes have 4,950 for each row


@dataclass(frozen=True, eq=False)
class Reader:
    """Reads the machines' decisions, which have a row for each point and a column for each.

    It predicts a class index, a number, or for one-class +1 inside and −1 outside.
    """

    spec: Spec
    scaling: Scaling
    classes: Ints  # the indices that have weight; empty unless it classifies

    def rank(self, decisions: Floats) -> Floats:
        """(rows, classes): higher is likelier. Two classes have −f and f."""
        if decisions.shape[1] == 1:
            return np.column_stack([-decisions, decisions])
        if self.spec.multi_class == "ovr":
            return decisions
        return voting.vote_scores(decisions, len(self.classes))

    def tally(self, decisions: Floats) -> tuple[Ints | Floats, Bools]:
        """The predictions, and where classes tied for them."""
        if decisions.shape[1] == 1:
            predicted = self.spec.task.read(decisions[:, 0], self.classes)
            return predicted, np.zeros(len(decisions), dtype=bool)
        by_vote = self.spec.multi_class == "ovo"
        scores = voting.count(decisions, len(self.classes))[0] if by_vote else decisions
        winner, tied = voting.winners(scores)
        return self.classes[winner], tied


@dataclass(frozen=True, eq=False)
class Rule(Reader):
    """Z is in the data's own units."""

    expansion: Expansion

    def decisions(self, Z: Floats) -> Floats:
        """(rows, machines): each machine's f. It is NaN where the kernel has no value."""
        return self.expansion.decisions(self.scaling.apply(Z))

    def scores(self, Z: Floats) -> Floats:
        scores: Floats = self._in_chunks(Z, self.rank)
        return scores

    def predict(self, Z: Floats) -> Ints | Floats:
        predicted: Ints | Floats = self._in_chunks(Z, lambda decisions: self.tally(decisions)[0])
        return predicted

    def _in_chunks(self, Z: Floats, read: Callable[[Floats], Any]) -> Any:
        def of_rows(some: slice) -> Any:
            decisions = self.decisions(Z[some])
            if np.isnan(decisions.min(initial=0.0)):
                row = some.start + np.isnan(decisions).any(axis=1).argmax() + 1
                raise InputError(f"The kernel has no finite value at row {row:,}.")
            return read(decisions)

        most = MAX_DECISIONS // len(self.expansion.intercepts)
        return np.concatenate([*spread(of_rows, [*even_spans(len(Z), most)] or [slice(0, 0)])])
