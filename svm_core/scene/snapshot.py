"""A scene and its fit. Everything on screen is drawn from one of these."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svm_core.analysis.field import Box
from svm_core.arrays import Floats
from svm_core.model.fit import Fit, Outcome
from svm_core.model.scaling import Scaling
from svm_core.model.training import solve_steps
from svm_core.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Snapshot:
    scene: Scene
    scaling: Scaling  # from the canvas's coordinates to the solver's
    X: Floats  # the points in the solver's coordinates
    result: Fit | None = None  # None without both classes
    seconds: float = 0.0
    pixels: tuple[float, float] = (750, 500)  # the plot's width and height

    @property
    def fit(self) -> Fit | None:
        """The result, if it has a boundary to show."""
        return self.result if self.result and len(self.result.support) else None

    @property
    def state(self) -> str:
        if self.result is None:
            return "one-class" if len(self.X) else "empty"
        named = {Outcome.RUNNING: "solving", Outcome.NOT_SEPARABLE: "not-separable"}
        return "solved" if self.result.converged else named.get(self.result.outcome, "stopped")

    @property
    def box(self) -> Box:
        """A little more than the canvas shows, in the solver's coordinates."""
        visible = self.scene.visible(self.pixels[0] / self.pixels[1])
        corners = self.scaling.apply(np.reshape(visible, (2, 2)).T)
        room = 0.03 * (corners[1] - corners[0])
        (left, bottom), (right, top) = (corners[0] - room).tolist(), (corners[1] + room).tolist()
        return left, right, bottom, top


def solver_points(scene: Scene) -> tuple[Scaling, Floats]:
    if not scene.settings.standardize:
        return Scaling.identity(), scene.X
    scaling = Scaling.of(scene.X)
    return scaling, scaling.apply(scene.X)


def snapshots(scene: Scene, start: Fit | None = None) -> Iterator[Snapshot]:
    """One after each slice of the solver's work; the last is final."""
    settings = scene.settings
    snapshot = Snapshot(scene, *solver_points(scene))
    if not scene.has_both_classes:
        yield snapshot
        return
    seconds, resumed = 0.0, time.perf_counter()
    for fit in solve_steps(snapshot.X, scene.y, settings.make_kernel(), settings.price, start):
        seconds += time.perf_counter() - resumed
        yield replace(snapshot, result=fit, seconds=seconds)
        resumed = time.perf_counter()


def solved(scene: Scene) -> Snapshot:
    *_, last = snapshots(scene)
    return last
