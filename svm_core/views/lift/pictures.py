"""The lifted points as a space that the browser turns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svm_core.analysis.plane import contours
from svm_core.analysis.plane.field import Box, Plane, decision_field, grid_axes, sample
from svm_core.analysis.solution.lift import Lift
from svm_core.arrays import Floats, Ints
from svm_core.caching import cached_property
from svm_core.model.fit import IDLE
from svm_core.render import charts
from svm_core.render.blocks import Block, figure
from svm_core.scene.snapshot import Snapshot

MAX_DOTS = 300
CELLS = 28  # along each side of the surface
FINER = 3  # the grid on which the cut is traced, beside the surface's
CUT_TOLERANCE = 1e-3  # of the floor's side
LOWEST, HIGHEST = 0.22, 0.94  # where the points' heights end, between the floor and the ceiling
NO_CLASS = -1

Singles = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Space(Block):
    """Places are (x, y, z) in the unit cube. sidebar/space.js draws it."""

    title: str
    description: str
    axes: Sequence[str]
    proportions: Sequence[float]  # the floor's width and depth; the longer is 1
    ticks: Sequence[tuple[float, str]]  # z, text
    spots: Singles
    points: NDArray[np.int32]  # the scene's rows
    labels: NDArray[np.uint8]
    status: NDArray[np.uint8]
    surface: Singles  # z on an even grid, a row for each y
    sides: Sequence[int]  # the classes of negative and positive f, or NO_CLASS
    plane: Sequence[float] | None  # f = plane · (x, y, z, 1)
    levels: Sequence[float]  # of f: the boundary and its margins, in rising order
    region: Singles  # (x, y) round where f >= 0, split by NaN rows
    cut: Singles  # where the plane meets the surface, likewise


@dataclass(frozen=True, eq=False)
class Stage:
    """What both pictures show, in the canvas's units."""

    snapshot: Snapshot
    lift: Lift

    @cached_property
    def rows(self) -> Ints:
        """Of the chosen machine: those on the canvas, thinned out."""
        snapshot = self.snapshot
        rows = charts.thinned(np.arange(len(snapshot.rows)), MAX_DOTS)
        x, y = snapshot.scene.places[snapshot.rows[rows]].T
        left, right, bottom, top = snapshot.canvas_box
        return rows.compress((left <= x) & (x <= right) & (bottom <= y) & (y <= top))

    @cached_property
    def places(self) -> Floats:
        return self.snapshot.scene.places[self.snapshot.rows[self.rows]]

    @cached_property
    def heights(self) -> Floats:
        fit = self.lift.fit
        if fit and self.lift.mix is None:
            return fit.values[self.rows]
        return self.lift.heights(self.snapshot.X[self.rows])

    @cached_property
    def floor(self) -> Box:
        """The window, and any points beyond it."""
        corners = np.vstack([np.reshape(self.snapshot.scene.window, (2, 2)).T, self.places])
        (left, bottom), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        return left, right, bottom, top

    @cached_property
    def span(self) -> tuple[float, float]:
        """The heights of the floor and of the ceiling."""
        held = np.append(self.heights, self.levels if self.lift.mix is None else [])
        if not held.any():
            return 0.0, 1.0
        size = float(np.ptp(held) or np.abs(held).max()) / (HIGHEST - LOWEST)
        floor = float(held.min()) - LOWEST * size
        return floor, floor + size

    @property
    def levels(self) -> list[float]:
        fit = self.lift.fit
        if fit is None or fit.flat:
            return []
        return [*fit.formulation.task.levels]

    @property
    def status(self) -> Ints:
        return self.lift.fit.status[self.rows] if self.lift.fit else np.full(len(self.rows), IDLE)

    @property
    def labels(self) -> Ints:
        classifies = self.snapshot.training.spec.task.has_classes
        return self.snapshot.labels[self.rows] if classifies else np.ones_like(self.rows)

    @property
    def sides(self) -> list[int]:
        machine = self.snapshot.machine
        if machine is None or not self.levels:
            return [NO_CLASS, NO_CLASS]
        if not self.snapshot.training.spec.task.has_classes:
            return [NO_CLASS, 1]
        return [NO_CLASS if machine.negative is None else machine.negative, machine.positive]

    def inputs(self, places: Floats) -> Floats:
        return self.snapshot.scaling.apply(self.snapshot.embed(places))

    def plane(self) -> list[float]:
        """f in the unit cube's coordinates, from its values at four corners."""
        (floor, ceiling), corners = self.span, np.array([(0.0, 0), (1, 0), (0, 1), (0, 0)])
        inputs = self.inputs(contours.placed(corners, self.floor))
        origin, *others = self.lift.level(inputs, np.array([floor] * 3 + [ceiling])).tolist()
        return [*(other - origin for other in others), origin]


def space(stage: Stage, height: str) -> Space:
    scene, lift, fit = stage.snapshot.scene, stage.lift, stage.lift.fit
    (left, right, bottom, top), (floor, ceiling) = stage.floor, stage.span
    sizes = np.array([right - left, top - bottom])

    def share(heights: Floats) -> Floats:
        """Far beyond the cube, only the direction matters."""
        return np.clip(np.nan_to_num((heights - floor) / (ceiling - floor)), -1e3, 1e3)

    region, values = np.empty((0, 2)), None
    if fit:
        field = decision_field(fit, Plane(stage.floor, stage.inputs), FINER * CELLS + 1)
        (cells,) = contours.trace(np.nan_to_num(field.sides, nan=-1.0), [0.0])
        region, values = cells / (FINER * CELLS), field.values[::FINER, ::FINER]
    # A straight cut has few vertices, but a wall meets a curved surface along a curve.
    outline = contours.simplified(region, CUT_TOLERANCE)
    upright = lift.mix is not None and lift.mix.size > 0
    cut = _lines_only(contours.without_edges(region if upright else outline))
    cut_heights = np.zeros(len(cut))
    if lift.mix is not None:
        values = sample(
            lambda at: lift.heights(stage.inputs(at)), *grid_axes(stage.floor, CELLS + 1)
        )
        cut_heights = lift.heights(stage.inputs(contours.placed(cut, stage.floor)))
    assert values is not None
    spots = np.column_stack([(stage.places - (left, bottom)) / sizes, share(stage.heights)])
    return Space(
        title=f"Lifted to height {height}" if height else "Not lifted",
        description=_description(stage, height, "plane"),
        axes=[*(scene.data.column_names[axis] for axis in scene.axes), height],
        proportions=np.maximum(sizes / sizes.max(), 0.4).tolist() if scene.equal_axes else [1, 1],
        ticks=[(float(share(np.array(tick))), figure(tick)) for tick in _ticks(stage, height)],
        spots=spots.astype(np.float32),
        points=stage.snapshot.rows[stage.rows].astype(np.int32),
        labels=stage.labels.astype(np.uint8),
        status=stage.status.astype(np.uint8),
        surface=share(values).astype(np.float32),
        sides=stage.sides,
        plane=stage.plane() if stage.levels else None,
        levels=stage.levels,
        region=outline.astype(np.float32),
        cut=np.column_stack([cut, share(cut_heights)]).astype(np.float32),
    )


def _lines_only(curve: Floats) -> Floats:
    """Without the vertices that are joined to nothing, or the gaps that they leave."""
    drawn = np.pad(~np.isnan(curve[:, 0]), 1)
    joined = drawn[1:-1] & (drawn[:-2] | drawn[2:])
    return curve.compress(joined | np.append(False, joined)[:-1], axis=0)


def _ticks(stage: Stage, height: str) -> list[float]:
    floor, ceiling = stage.span
    step, lowest = charts.round_up((ceiling - floor) / 6), floor + LOWEST / 2 * (ceiling - floor)
    return (step * np.arange(np.ceil(lowest / step), ceiling / step)).tolist() if height else []


def _description(stage: Stage, height: str, cutter: str) -> str:
    fit, count = stage.lift.fit, len(stage.snapshot.rows)
    lifted = f"The points, lifted to height {height}." if height else "The points, lying flat."
    if fit is None or not stage.levels:
        return lifted
    return f"{lifted} A flat {cutter} has {count - fit.errors:,} of {count:,} on their own side."
