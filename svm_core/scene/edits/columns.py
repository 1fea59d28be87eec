"""Edits of the columns that are fitted and shown."""

from dataclasses import replace
from typing import Literal

from svm_core.scene.edits.edit import Edit, checked_row
from svm_core.scene.projection import Columns, Picture
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index


class Project(Edit):
    op = "project"
    across: Index | None = None
    up: Index | None = None
    features: Columns | None = None
    picture: Picture | None = None
    anchor: Index | Literal["means"] | None = None  # a row
    machine: Index | None = None  # given as null, it shows all the machines

    def apply(self, scene: Scene) -> Scene:
        old = scene.projection
        across, up = self._axes(old.across, old.up)
        # A fit on just what the canvas shows goes on being one.
        shown = {old.across: across, old.up: up}
        follows = set(old.features) <= shown.keys()
        features = self.features or ([shown[each] for each in old.features] if follows else None)
        new = replace(
            old,
            across=across,
            up=up,
            features=tuple(sorted(set(features or old.features))),
            picture=self.picture or old.picture,
            anchor=self._anchor(scene),
            machine=self.machine if "machine" in self.model_fields_set else old.machine,
        )
        projected = replace(scene, projection=new)
        moved = (across, up) != (old.across, old.up) or "score" in (old.picture, new.picture)
        return projected.framed() if moved else projected

    def _axes(self, across: int, up: int) -> tuple[int, int]:
        """A column that is chosen for one axis while on the other swaps with it."""
        if self.across is None and self.up == across:
            return up, across
        if self.up is None and self.across == up:
            return up, across
        return across if self.across is None else self.across, up if self.up is None else self.up

    def _anchor(self, scene: Scene) -> tuple[float, ...] | None:
        if isinstance(self.anchor, int):
            return tuple(scene.data.X[checked_row(scene, self.anchor)].tolist())
        return None if self.anchor == "means" else scene.projection.anchor
