"""For views that draw straight lines, which only the linear kernel has."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from svm_core.analysis.plane.field import Box
from svm_core.analysis.plane.lines import Line
from svm_core.model.kernels import Linear
from svm_core.render.blocks import Block, Buttons, Note
from svm_core.render.marks import Mark, segments
from svm_core.render.needs import C_SVM, EQUAL_WEIGHTS, PLANE, Need
from svm_core.render.view import MachineView, Options
from svm_core.scene.scene import Scene
from svm_core.scene.snapshot import Snapshot


class PlaneView(MachineView):
    """A view that draws straight lines on the canvas, which only the linear kernel has."""

    needs: ClassVar[Sequence[Need]] = (C_SVM, PLANE, EQUAL_WEIGHTS)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action == "use_linear":
            scene = snapshot.scene
            return replace(scene, settings=replace(scene.settings, kernel=Linear.name, map=""))
        return super().act(snapshot, options, action, value)


def is_linear(snapshot: Snapshot) -> bool:
    return isinstance(snapshot.training.spec.kernel, Linear)


def linear_only(why: str) -> list[Block]:
    """For a PlaneView, which answers the button."""
    return [Note(why), Buttons([("use_linear", "Switch to the linear kernel")])]


def boundary(snapshot: Snapshot) -> Line | None:
    """The SVM's boundary, if it has one and that is a straight line."""
    fit = snapshot.fit
    if (
        fit is None
        or fit.weights is None
        or not (is_linear(snapshot) and snapshot.planar)
        or fit.flat
    ):
        return None
    return Line(fit.weights, fit.intercept)


def rules(lines: Iterable[Line], box: Box, **properties: Any) -> Mark:
    """Straight lines across the canvas."""
    ends = np.vstack([np.empty((0, 2)), *(line.chord(box) for line in lines)])
    return segments(ends[::2], ends[1::2], **properties)
