"""How a data set is divided among machines."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.fit import Fit
from svm_core.model.formulations import ROUNDING, Ability, InfeasibleNu
from svm_core.model.instance import Instance, Rows
from svm_core.model.spec import MAX_CLASSES, Spec
from svm_core.model.training import checked_weights

SIGNS = np.array([-1.0, 1.0])


@dataclass(frozen=True, eq=False)
class Machine:
    """One SVM. Regression and one-class have a single one, with ``positive`` 0."""

    positive: int
    negative: int | None  # None: all the other classes
    rows: Ints  # of the predictor's X. A pair of many classes has only those with weight.
    fit: Fit


class Part(NamedTuple):
    """A machine that is yet to be fitted."""

    positive: int
    negative: int | None
    rows: Ints
    instance: Instance

    def fitted(self, fit: Fit) -> Machine:
        return Machine(self.positive, self.negative, self.rows, fit)


class Division(NamedTuple):
    classes: Ints  # the indices that have weight; empty unless it classifies
    parts: list[Part]
    members: list[Ints] | None = None  # each class's rows, if the machines are pairs of many


def divide(spec: Spec, X: Floats, target: Ints | Floats, sample_weight: Floats | None) -> Division:
    if len(X) == 0 or (sample_weight is not None and not sample_weight.any()):
        raise InputError("There is nothing to fit: no row has a weight above zero.")
    everything, model, kernel = np.arange(len(X)), spec.formulation, spec.kernel

    def whole(positive: int, negative: int | None, y: Floats) -> Part:
        instance = Instance(formulation=model, kernel=kernel, X=X, y=y, sample_weight=weights)
        return Part(positive, negative, everything, instance)

    if not spec.task.has_classes:
        weights = checked_weights(sample_weight, len(X))
        y = np.asarray(target, dtype=float) if spec.task.has_target else np.ones(len(X))
        return Division(everything[:0], [whole(0, None, y)])

    labels = np.asarray(target, dtype=np.int64)
    given = spec.row_weights(labels, sample_weight)
    totals = np.bincount(labels, given).astype(float)
    classes = totals.nonzero()[0]
    if len(classes) < 2:
        raise InputError("An SVM needs two classes, and only one class has any weight.")
    if len(classes) > MAX_CLASSES:
        raise InputError(f"There are {len(classes):,} classes; the limit is {MAX_CLASSES}.")
    weights, indices = checked_weights(given, len(X)), classes.tolist()
    if model.can(Ability.NU_BOUNDS):
        _check_nu(spec, totals, indices)
    if len(indices) == 2:
        return Division(classes, [whole(indices[1], indices[0], SIGNS.take(labels == indices[1]))])
    if spec.multi_class == "ovr":
        return Division(classes, [whole(own, None, SIGNS.take(labels == own)) for own in indices])

    members = {own: ((labels == own) & (weights > 0)).nonzero()[0] for own in indices}
    signs = {own: SIGNS.take(labels == own) for own in indices}

    def pair(negative: int, positive: int) -> Part:
        rows = np.concatenate((members[negative], members[positive]))
        rows.sort()
        instance = Instance(
            formulation=model,
            kernel=kernel,
            X=Rows(X, rows),  # type: ignore[arg-type]
            y=signs[positive].take(rows),
            sample_weight=weights[: len(rows)] if given is None else weights.take(rows),
        )
        return Part(positive, negative, rows, instance)

    return Division(classes, [pair(*two) for two in combinations(indices, 2)], [*members.values()])


def _check_nu(spec: Spec, totals: Floats, classes: list[int]) -> None:
    """Go by the most lopsided machine, so that a refusal names a ν that suits them all."""

    def name(index: int) -> str:
        return spec.class_names[index] if index < len(spec.class_names) else f"class {index}"

    by_weight = sorted(classes, key=lambda index: totals[index])
    lightest, heaviest = by_weight[0], by_weight[-1]
    if spec.multi_class == "ovr":  # a heavy class leaves a rest that has the lightest in it
        whole, machine = totals.sum(), f"{name(lightest)} against the rest"
    else:
        whole = totals[lightest] + totals[heaviest]
        machine = f"{name(max(lightest, heaviest))} against {name(min(lightest, heaviest))}"
    nu, largest = spec.parameters["nu"], float(2 * totals[lightest] / whole)
    if nu > largest * (1 + ROUNDING):
        raise InfeasibleNu(nu, largest, machine if len(classes) > 2 else "these classes")
