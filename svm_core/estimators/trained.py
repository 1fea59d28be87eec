"""What a fitted estimator keeps: its support vectors, and none of the other rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.estimators.own_kernels import Precomputed
from svm_core.model.expansion import Expansion
from svm_core.model.kernels import Linear
from svm_core.model.predictor import Predictor
from svm_core.model.rule import Rule
from svm_core.model.scaling import Scaling

REST = -1


@dataclass(frozen=True, eq=False)
class Trained:
    rule: Rule
    precomputed: bool  # the rule takes a row's kernel values at the support vectors
    rows: int  # of the training set
    support: Ints  # the support vectors' rows
    labels: Ints  # and their classes, or zeros
    # For each machine:
    sides: Ints  # its negative class, or REST, and its positive class
    gaps: Floats
    converged: Bools
    steps: Ints
    tubes: Floats

    @classmethod
    def of(cls, predictor: Predictor) -> Self:
        rule, support, machines = predictor.rule, predictor.support, predictor.machines
        if precomputed := isinstance(rule.spec.kernel, Precomputed):
            rule = _on_kernel_values(rule)
        return cls(
            rule=rule,
            precomputed=precomputed,
            rows=len(predictor.X),
            support=support,
            labels=rule.spec.task.strata(predictor.target[support]).astype(np.int64),
            sides=np.array(
                [(REST if m.negative is None else m.negative, m.positive) for m in machines]
            ),
            gaps=np.array([machine.fit.gap for machine in machines]),
            converged=np.array([machine.fit.converged for machine in machines]),
            steps=np.array([machine.fit.iterations for machine in machines]),
            tubes=np.array([machine.fit.epsilon for machine in machines]),
        )

    @property
    def width(self) -> int:
        """Of the X that it takes."""
        return self.rows if self.precomputed else len(self.rule.scaling.mean)

    def inputs(self, X: Floats) -> Floats:
        """What the rule takes."""
        return X[:, self.support] if self.precomputed else X

    def alone(self, machine: int) -> Self:
        """One machine, as a model of the classes 0 and 1."""
        whole, one = self.rule.expansion, slice(machine, machine + 1)
        terms = slice(*whole.starts[machine : machine + 2])
        columns = whole.columns[terms]
        expansion = replace(
            whole,
            vectors=whole.vectors[columns],
            starts=np.array([0, len(columns)]),
            columns=np.arange(len(columns)),
            coefficients=whole.coefficients[terms],
            intercepts=whole.intercepts[one],
            weights=None if whole.weights is None else whole.weights[one],
        )
        rule = replace(self.rule, classes=np.arange(2), expansion=expansion)
        return replace(
            self,
            rule=_on_kernel_values(rule) if self.precomputed else rule,
            support=self.support[columns],
            labels=(self.labels[columns] == self.sides[machine, 1]).astype(np.int64),
            sides=np.array([[0, 1]]),
            gaps=self.gaps[one],
            converged=self.converged[one],
            steps=self.steps[one],
            tubes=self.tubes[one],
        )


def coefficient_table(expansion: Expansion) -> Floats:
    """(machines, support vectors), with zeros where a machine does not use one."""
    table = np.zeros((len(expansion.intercepts), len(expansion.vectors)))
    machines = np.repeat(np.arange(len(table)), np.diff(expansion.starts))
    table[machines, expansion.columns] = expansion.coefficients
    return table


def _on_kernel_values(rule: Rule) -> Rule:
    """In k(x, support vectors) f is linear, with the coefficients for weights."""
    count = len(rule.expansion.vectors)
    expansion = replace(
        rule.expansion,
        kernel=Linear(),
        vectors=np.zeros((count, 0)),
        weights=coefficient_table(rule.expansion),
    )
    spec = replace(rule.spec, kernel=Linear())
    return replace(rule, spec=spec, scaling=Scaling.identity(count), expansion=expansion)
