"""How the training points are dealt into folds, and the fields that say so."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field as Limits

from svm_core.analysis.evaluation.validation import (
    FOLDS,
    MAX_REPEATS,
    Folds,
    Sample,
    rarest_class,
    usual_folds,
)
from svm_core.errors import InputError
from svm_core.formula import parse_number
from svm_core.model.sampling import stratified_sample
from svm_core.model.spec import Spec
from svm_core.render.blocks import Block, Field
from svm_core.render.view import Options
from svm_core.scene.dataset import MAX_POINTS

EVERY_ROW = ("all", "n", "loo", "leave-one-out", "leave one out")


@dataclass(frozen=True)
class Count:
    """An option that is a whole number."""

    label: str
    low: int
    high: int
    usual: int | None = None  # None: it follows the data

    @property
    def option_type(self) -> Any:
        return Annotated[int, Limits(ge=self.low, le=self.high)]


COUNTS = {
    "folds": Count("Folds", 2, MAX_POINTS),
    "repeats": Count("Repeats", 1, MAX_REPEATS, 1),
    "seed": Count("Seed", 0, 2**31, 0),
    "sample": Count("Rows to use", 10, MAX_POINTS, MAX_POINTS),
    "draws": Count("Fresh draws", 2, 200, 20),
}


def count_of(options: Options, name: str) -> int:
    """0 stands for a count that follows the data."""
    count = COUNTS[name]
    given = options.number(name, -1, -1, count.high)
    return (count.usual or 0) if given < 0 else max(count.low, int(given))


def typed_count(name: str, text: str, rows: int) -> int | None:
    """An empty field asks for the usual."""
    count, text = COUNTS[name], text.strip()
    if not text:
        return None
    if name in ("folds", "sample") and text.lower() in EVERY_ROW:
        return count.high
    high = rows if name == "folds" else count.high
    if (number := parse_number(text)) != number // 1 or not count.low <= number <= high:
        raise InputError(f"{count.label} must be a whole number from {count.low} to {high:,}.")
    return int(number)


def count_field(options: Options, name: str, usual: str = "") -> Field:
    count, value = COUNTS[name], count_of(options, name)
    shown = "" if value == (count.usual or 0) else "all" if value == MAX_POINTS else str(value)
    return Field(name, count.label, shown, usual or str(count.usual))


@dataclass(frozen=True)
class Dealing:
    count: int
    repeats: int
    seed: int
    rows: int

    @classmethod
    def of(cls, options: Options) -> Self:
        return cls(*(count_of(options, name) for name in ("folds", "repeats", "seed", "sample")))

    def folds(self, spec: Spec, training: Sample) -> Folds:
        sample = _stand_in(spec, training[training.weights > 0], self.rows)
        count = min(self.count or usual_folds(spec, sample), len(sample))
        return Folds(spec, sample, count, self.repeats, self.seed)


def _stand_in(spec: Spec, training: Sample, size: int) -> Sample:
    """At most ``size`` rows, weighted so that each class weighs what it does in the whole.

    Unweighted, the same C would buy less, and an even sample would hide that at a small C the
    slightly larger class takes everything.
    """
    if len(training) <= size:
        return training
    groups = spec.task.strata(training.target).astype(np.int64)
    rows = stratified_sample(groups, size, min(FOLDS, size // len(np.unique(groups))))
    if spec.class_weight == "balanced":
        groups = np.zeros_like(groups)
    sample = training[rows]
    whole, part = np.bincount(groups, training.weights), np.bincount(groups[rows], sample.weights)
    return replace(sample, weights=sample.weights * whole[groups[rows]] / part[groups[rows]])


def losses_for(spec: Spec, folds: Folds) -> list[str]:
    """All but the first compare the classes, so they need each class in every fold."""
    losses = list(spec.task.losses)
    return losses if folds.count <= rarest_class(spec, folds.sample) else losses[:1]


def fields(options: Options) -> list[Block]:
    rows = len(options.snapshot.training.train)
    return [
        count_field(options, "folds", f"{FOLDS}; all is leave-one-out"),
        count_field(options, "repeats"),
        count_field(options, "seed"),
        count_field(options, "sample", f"all {rows:,}"),
    ]


def gist(folds: Folds) -> str:
    repeats = f" × {folds.repeats}" if folds.repeats > 1 else ""
    return "leave-one-out" if folds.leave_one_out else f"{folds.count} folds{repeats}"


def explanation(spec: Spec, folds: Folds, rows: int) -> str:
    kept = " that keep the classes' shares" if spec.task.has_classes else ""
    dealt = f"The points are dealt into {folds.count} folds{kept}. Each fold"
    scaled = f"{spec.scaler.adjective} with those alone" if spec.scaler else "without standardising"
    sentence = f"{'Each point' if folds.leave_one_out else dealt} is predicted from the others"
    sampled = (
        f" These are {len(folds.sample):,} of {rows:,} points, weighted to stand for them all."
    )
    return f"{sentence}, {scaled}.{sampled if len(folds.sample) < rows else ''}"
