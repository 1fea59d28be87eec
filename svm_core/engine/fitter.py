"""Keeps one fit in step with a changing scene."""

from collections.abc import Iterator
from dataclasses import replace

from svm_core.model.predictor import Predictor
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot, snapshots


class Fitter:
    def __init__(self) -> None:
        self._latest: Snapshot | None = None
        self._steps: Iterator[Snapshot] = iter(())
        self._warm_start: Predictor | None = None

    @property
    def busy(self) -> bool:
        return self._latest is not None and self._latest.state == "solving"

    def follow(self, scene: Scene, pixels: tuple[float, float]) -> Snapshot:
        """The scene with its fit so far. A new problem drops the old solve."""
        latest = self._latest
        if latest is None or not latest.scene.same_problem(scene):
            self._steps = snapshots(scene, self._warm_start, pixels)
            latest = self.advance()
        if latest.scene is not scene or latest.pixels != pixels:
            latest = self._latest = replace(latest, scene=scene, pixels=pixels)
        return latest

    def advance(self) -> Snapshot:
        """One slice of the solver's work."""
        self._latest = next(self._steps)
        if self._latest.state == "solved":
            self._warm_start = self._latest.predictor
        return self._latest
