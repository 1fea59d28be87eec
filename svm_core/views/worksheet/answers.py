"""The student's answer. It is kept as typed in the view's options, so it outlasts a reload."""

from dataclasses import dataclass

import numpy as np

from svm_core.analysis.homework.algebra import feature_space
from svm_core.analysis.homework.exact import MAX_POINTS
from svm_core.analysis.homework.marking import Answer
from svm_core.analysis.homework.typed import Typed, parse_typed
from svm_core.arrays import Bools, Floats
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.formula.expansion import MAX_COLUMNS
from svm_core.formula.parser import MAX_ITEMS
from svm_core.model.kernels import Linear, Mapped
from svm_core.render.view import Options
from svm_core.scene.dataset import SUBSCRIPTS
from svm_core.scene.schema import Name, choice_of
from svm_core.scene.snapshot import Snapshot

WAYS = ("w", "alpha")
MAX_WEIGHTS = MAX_ITEMS + MAX_COLUMNS
OPTION_TYPES = {
    "on": bool,
    "given": choice_of(WAYS),
    "shown": bool,
    "checked": bool,
    "marked": Name,  # the points' numbers, with commas
    "b": Name,
    **{f"w{n}": Name for n in range(1, MAX_WEIGHTS + 1)},
    **{f"alpha{n}": Name for n in range(1, MAX_POINTS + 1)},
}


@dataclass(frozen=True, eq=False)
class Sheet:
    snapshot: Snapshot
    options: Options

    @cached_property
    def rows(self) -> list[int]:
        """The training points' rows in the scene."""
        return list(self.snapshot.training.train.indices.tolist())

    @property
    def y(self) -> Floats:
        labels = self.snapshot.training.train.target
        return np.where(labels == labels.max(), 1.0, -1.0)

    @cached_property
    def space(self) -> Mapped | None:
        """The features in which w may be given, if the kernel has a few."""
        return feature_space(self.snapshot.training.spec.kernel, self.snapshot.X.shape[1])

    @property
    def given(self) -> str:
        """A kernel's problem is set in α, and a map's in w."""
        is_explicit = isinstance(self.snapshot.training.spec.kernel, Linear | Mapped)
        ways = WAYS if is_explicit else WAYS[::-1]
        return self.options.choice("given", ways) if self.space else "alpha"

    @property
    def w_fields(self) -> list[tuple[str, str]]:
        """Options and their labels."""
        fields, inputs = [], self.snapshot.X.shape[1]
        for n, feature in enumerate(self.space.labels(inputs) if self.space else [], 1):
            w, own = (f"{letter}{n}".translate(SUBSCRIPTS) for letter in "wx")
            fields.append((f"w{n}", w if feature == own else f"{w}, of {feature}"))
        return fields

    @cached_property
    def marked(self) -> Bools:
        numbers = self._text("marked").replace(",", " ").split()
        return np.array([str(row + 1) in numbers for row in self.rows])

    def answer(self) -> Answer:
        """An InputError says what is missing, or is no number."""
        if self.given == "w":
            w = [self._number(option, label) for option, label in self.w_fields]
            return Answer(self.marked, w=w, b=self._number("b", "b"))
        alpha = [
            self._number(f"alpha{row + 1}", f"α of point {row + 1}")
            if marked or self._text(f"alpha{row + 1}")
            else Typed(0.0)
            for row, marked in zip(self.rows, self.marked, strict=True)
        ]
        b = self._number("b", "b") if self._text("b") else None
        return Answer(self.marked, alpha=alpha, b=b)

    def _text(self, option: str) -> str:
        return str(self.snapshot.scene.options.get(f"{self.options.slug}.{option}", "")).strip()

    def _number(self, option: str, label: str) -> Typed:
        if not (text := self._text(option)):
            raise InputError(f"{label} is still empty.")
        try:
            return parse_typed(text)
        except InputError as error:
            raise InputError(f"{label}: {error}") from error
