"""Compare: a rival's boundary, dashed, beside the SVM's. It is shown along with any other view."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_core.analysis import rivals
from svm_core.analysis.plane import contours, field
from svm_core.analysis.rivals import Rival
from svm_core.model.fit import Outcome, predict
from svm_core.model.kernels import PARAMETERS, RBF, Kernel
from svm_core.render import linear, phrases, theme
from svm_core.render.blocks import Block, Facts, Note, Select, Slider, figure
from svm_core.render.marks import Mark, path
from svm_core.render.view import Drawing, MachineView, Options, Studied
from svm_core.scene.schema import Number, choice_of
from svm_core.scene.snapshot import Snapshot

RIVALS = {
    "none": "Nothing",
    "least_squares": "Least squares",
    "logistic": "Logistic regression",
    "penalised_bias": "SVM, b penalised",
    "nystrom": "Nyström features",
    "fourier": "Fourier features",
}
RANKED = ("nystrom", "fourier")
MAX_RANK = 64
LIVE_POINTS = 500  # up to here, a rival's first slice of work fits within a frame
GRID = 96
DASHED: dict[str, Any] = {"line_color": theme.VIOLET, "line_width": 2.5, "line_dash": (10, 8)}


@dataclass(frozen=True)
class Task:
    name: str
    kernel: Kernel
    C: float
    rank: int

    @classmethod
    def of(cls, snapshot: Snapshot, options: Options) -> "Task":
        settings = snapshot.scene.settings
        # With C infinite a rival may have no optimum at all, so it gets the slider's top.
        C = PARAMETERS["C"].high if settings.hard else settings.C
        rank = int(options.number("rank", 10, 1, MAX_RANK))
        return cls(options.choice("rival", list(RIVALS)), settings.make_kernel(), C, rank)

    def obstacle(self, snapshot: Snapshot) -> str:
        if snapshot.predictor is None:
            return "Add points of both classes."
        if self.name == "fourier" and not isinstance(self.kernel, RBF):
            return "These imitate only the RBF kernel."
        if self.name == "nystrom" and not self.kernel.convex:
            return "This kernel has no features to imitate."
        if self.name in RANKED and snapshot.result and snapshot.result.outcome is Outcome.SCALING:
            return "The kernel's values are too large."
        return ""

    def steps(self, snapshot: Snapshot) -> Iterator["Result"]:
        X, y = snapshot.X, snapshot.y
        if self.name == "least_squares":
            steps = rivals.least_squares(X, y)
        elif self.name == "logistic":
            steps = rivals.logistic(X, y, self.C)
        elif self.name == "penalised_bias":
            steps = rivals.penalised_bias(X, y, self.C)
        elif self.name == "fourier" and isinstance(self.kernel, RBF):
            steps = rivals.svm_on(rivals.fourier_features(self.kernel, self.rank), X, y, self.C)
        else:
            centres = X[rivals.landmarks(len(y), self.rank)]
            steps = rivals.svm_on(rivals.nystrom_features(centres, self.kernel), X, y, self.C)
        for rival in steps:
            yield Result(self, rival, int((predict(rival.decision(X)) != y).sum()))


@dataclass(frozen=True, eq=False)
class Result:
    task: Task
    rival: Rival
    errors: int


class Compare(MachineView):
    slug, title = "compare", "Compare"
    option_types = {"rival": choice_of(RIVALS), "rank": Number}
    number_names = (
        "rival_errors", "rival_objective", "rival_converged", "rival_norm", "rival_intercept",
        "rival_crossing", "rival_rank",
    )  # fmt: skip
    needs_plane = True

    def obstacle(self, snapshot: Snapshot) -> str:
        """It sits among the controls, so it speaks only when a rival was asked for."""
        return ""

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        name = options.choice("rival", list(RIVALS))
        blocks: list[Block] = [Select("rival", "Compare with", name, list(RIVALS.items()))]
        unsuited = super().obstacle(snapshot).replace("This view", "A rival")
        if name == "none":
            return Drawing([] if unsuited else blocks)
        if unsuited:
            return Drawing([*blocks, Note(unsuited)])
        task = Task.of(snapshot, options)
        if name in RANKED:
            blocks.append(Slider("rank", "Rank", task.rank, 1, MAX_RANK, step=1))
        if obstacle := task.obstacle(snapshot):
            return Drawing([*blocks, Note(obstacle)])
        result: Result | None = studied.value
        stale = result is None or studied.stale
        if stale and len(snapshot.X) <= LIVE_POINTS:
            result, stale = next(task.steps(snapshot)), False
        if result is None or result.task.name != name:
            return Drawing([*blocks, Note("Fitting it after the SVM.")])
        rival, facts = result.rival, [("Its errors", f"{result.errors:,}")]
        if rival.features is None:
            facts.append(("Its ‖w‖", figure(float(np.hypot(*rival.weights)), 3)))
        blocks += [Facts(facts, stale), *_remark(snapshot, result)]
        numbers = {} if stale else _numbers(snapshot, result)
        return Drawing(blocks, _overlay(snapshot, result, stale), numbers)

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        if options.choice("rival", list(RIVALS)) == "none" or super().obstacle(snapshot):
            return None
        task = Task.of(snapshot, options)
        return None if task.obstacle(snapshot) else task

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Result | None]:
        for count, result in enumerate(Task.of(snapshot, options).steps(snapshot)):
            yield None if count % 20 else result
        yield result


def _remark(snapshot: Snapshot, result: Result) -> list[Block]:
    if not result.rival.converged:
        return [Note("Not converged: this is only where it has got to.", "warning")]
    straight = result.rival.features is None and not linear.is_linear(snapshot)
    priced = snapshot.scene.settings.hard and result.task.name != "least_squares"
    return phrases.remarks(
        "It uses no kernel, so it is straight." * straight,
        f"It uses C = {figure(result.task.C)}." * priced,
    )


def _overlay(snapshot: Snapshot, result: Result, stale: bool) -> list[Mark]:
    box, task, rival = snapshot.box, result.task, result.rival
    with np.errstate(all="ignore"):  # a polynomial may overflow away from its points
        values = field.sample(rival.decision, *field.grid_axes(box, GRID if rival.features else 2))
    (curve,) = contours.outlines(values, box, [0.0])
    marks = [
        path("Line", curve, label=RIVALS[task.name], line_alpha=0.3 if stale else 1.0, **DASHED)
    ]
    if task.name == "nystrom" and not stale:
        rows = rivals.landmarks(len(snapshot.X), task.rank)
        marks.append(
            path(
                "Scatter", snapshot.X[rows], label="Landmark", points=rows, marker="square",
                size=19, fill_color=None, line_color=theme.VIOLET, line_width=1.5,
            )
        )  # fmt: skip
    return marks


def _numbers(snapshot: Snapshot, result: Result) -> dict[str, float]:
    rival = result.rival
    numbers = {"rival_errors": result.errors, "rival_converged": float(rival.converged)}
    if np.isfinite(rival.objective):
        numbers["rival_objective"] = rival.objective
    if rival.features:
        return numbers | {"rival_rank": len(rival.weights)}
    numbers |= {"rival_norm": float(np.hypot(*rival.weights)), "rival_intercept": rival.intercept}
    # Where the boundary meets x₂ = 0, in the canvas's units.
    slope = float(rival.weights[0] / snapshot.scaling.spread[0])
    at_origin = float(rival.decision(snapshot.scaling.apply(np.zeros((1, 2))))[0])
    if abs(slope) > 1e-200:
        numbers["rival_crossing"] = -at_origin / slope
    return numbers


VIEW = Compare()
