"""Edits of the pinned fits."""

from dataclasses import replace

from svm_core.errors import InputError
from svm_core.scene.edits.edit import Edit
from svm_core.scene.pins import with_drawn
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Index


class DrawPin(Edit):
    op = "draw-pin"
    index: Index
    drawn: bool = True

    def apply(self, scene: Scene) -> Scene:
        if self.index >= len(scene.pins):
            raise InputError("That pinned fit is gone.")
        return replace(scene, pins=with_drawn(scene.pins, self.index, self.drawn))
