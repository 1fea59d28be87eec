"""A scene and its fit. Everything on screen is drawn from one of these."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from svm_core.analysis.plane.field import Box
from svm_core.analysis.plane.score_plane import remaining_direction
from svm_core.arrays import Bools, Floats, Ints
from svm_core.caching import cached_property
from svm_core.errors import InputError
from svm_core.model.fit import Fit, Outcome
from svm_core.model.kernels import NotFinite
from svm_core.model.predictor import Machine, Predictor, train_steps
from svm_core.model.scaling import Scaling
from svm_core.scene.gaps import skipped_rows
from svm_core.scene.scene import Scene
from svm_core.scene.training import Training

OVERSCAN = 0.03  # of the canvas's size: drawn beyond each edge, so that no line ends in view
QUICK_SLICES = 1  # pauses that a count may pass over, so that a drag keeps its rings


@dataclass(frozen=True, eq=False)
class Snapshot:
    scene: Scene
    training: Training
    pixels: tuple[float, float] = (750, 500)  # the plot's width and height

    @property
    def predictor(self) -> Predictor | None:
        return self.training.predictor

    @property
    def scaling(self) -> Scaling:
        """From the inputs' own units to the solver's."""
        return self.training.scaling

    @cached_property
    def state(self) -> str:
        if self.scene.hides_solution:
            return "hidden"
        if self.training.refusal:
            return "stopped"
        if self.predictor is None:
            return "one-class" if len(self.training.train) else "empty"
        if not self.training.counted:
            return "solving"
        if self.predictor.converged:
            return "solved"
        named = {Outcome.RUNNING: "solving", Outcome.NOT_SEPARABLE: "not-separable"}
        return named.get(self.predictor.outcome, "stopped")

    @cached_property
    def skipped(self) -> Bools:
        """The rows that neither train nor test."""
        return skipped_rows(self.scene)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Of the columns that the model takes, in which a category has one for each level."""
        return self.training.coding.names

    def features(self, rows: Floats) -> Floats:
        """Whole rows of the data as the model takes them, in the data's units."""
        return self.training.coding.apply(rows[:, self.scene.inputs])

    # The canvas.

    @property
    def planar(self) -> bool:
        """Whether the canvas shows all that the model sees: its two inputs, on the two axes."""
        return self.scene.inputs == self.scene.axes and self.scene.projection.picture == "slice"

    @cached_property
    def places(self) -> Floats:
        """Every row on the canvas. The score picture needs a fit; until then it is the slice."""
        values = self.values if self.shows_scores else None
        return self.scene.places if values is None else self._scores(self.scene.data.X, values)

    @property
    def extent(self) -> Floats:
        """What a window should hold: the rows that are drawn, and those to predict."""
        places: Floats = np.vstack([self.places[~self.skipped], self.query_places])
        return places[np.isfinite(places).all(axis=1)]

    @cached_property
    def query_places(self) -> Floats:
        """Of ``training.queries``. NaN where a gap, or an unfinished fit, leaves it open."""
        data, training = self.scene.data, self.training
        if data.queries is None:
            return np.empty((0, 2))
        rows = data.queries[training.queries.indices]
        if not self.shows_scores:
            return rows[:, self.scene.axes]
        if self.values is None or not training.counted:
            return np.full((len(rows), 2), np.nan)
        values = np.append(self.values, training.query_decisions[:, self.machine_index])
        return self._scores(np.vstack([data.X, rows]), values)[len(data) :]

    def _scores(self, rows: Floats, values: Floats) -> Floats:
        """The score picture's places, for rows that begin with the scene's."""
        column = self.scene.target_column
        if column is None:
            up = remaining_direction(self._scaled(rows), values, self.training.train.indices)
        else:  # a row without a target lies where it is predicted
            up = np.where(np.isnan(rows[:, column]), values, rows[:, column])
        return np.column_stack([values, up])

    @property
    def shows_scores(self) -> bool:
        return self.scene.projection.picture == "score" and self.predictor is not None

    def embed(self, places: Floats) -> Floats:
        """The model's inputs, in the data's units, at places in the slice."""
        return self.features(self.scene.rows_at(places))

    def _scaled(self, rows: Floats) -> Floats:
        """In the solver's coordinates. A skipped row's gap is given the mean, to have a place."""
        data = self.scene.data
        if not self.scene.settings.fill_gaps and (gaps := np.isnan(rows)).any():
            rows = np.where(gaps & [not levels for levels in data.levels], data.means(), rows)
        return self.scaling.apply(self.features(rows))

    @property
    def canvas_box(self) -> Box:
        """A little more than the canvas shows."""
        left, right, bottom, top = self.scene.visible(self.pixels[0] / self.pixels[1])
        wider, taller = OVERSCAN * (right - left), OVERSCAN * (top - bottom)
        return left - wider, right + wider, bottom - taller, top + taller

    @property
    def plane_scaling(self) -> Scaling:
        """From the canvas to a MachineView's coordinates: the solver's, if it is planar."""
        return self.scaling if self.planar else Scaling.identity()

    @property
    def box(self) -> Box:
        """``canvas_box`` in a MachineView's coordinates."""
        corners = self.plane_scaling.apply(np.reshape(self.canvas_box, (2, 2)).T)
        left, right, bottom, top = corners.T.ravel().tolist()
        return left, right, bottom, top

    # The chosen machine. With two classes, regression or one-class it is the only one.

    @property
    def machine_index(self) -> int:
        chosen = self.scene.projection.machine or 0
        return chosen if self.predictor and chosen < len(self.predictor.machines) else 0

    @property
    def machine(self) -> Machine | None:
        return self.predictor.machines[self.machine_index] if self.predictor else None

    def side_names(self, machine: Machine | None = None) -> tuple[str, str]:
        """Of its negative and its positive side."""
        names, machine = self.scene.data.class_names, machine or self.machine
        if machine is None:
            return names[0], names[1]
        negative = "the rest" if machine.negative is None else names[machine.negative]
        return negative, names[machine.positive]

    @property
    def result(self) -> Fit | None:
        return self.machine.fit if self.machine else None

    @property
    def fit(self) -> Fit | None:
        """The result, if it has a boundary to show."""
        result = self.result
        return result if result and result.has_function else None

    @cached_property
    def rows(self) -> Ints:
        """Its rows in the scene."""
        training = self.training.train.indices
        return training[self.machine.rows] if self.machine else training

    @property
    def X(self) -> Floats:
        """Its inputs, in the solver's coordinates."""
        return self.result.X if self.result else self.scaling.apply(self.training.train.X)

    @property
    def y(self) -> Floats:
        """Its labels, ±1."""
        return self.result.y if self.result else np.where(self.labels > 0, 1.0, -1.0)

    @property
    def labels(self) -> Ints:
        """Its rows' own classes."""
        return self.scene.data.labels[self.rows]

    @property
    def spots(self) -> Floats:
        """Its rows on the canvas, in a MachineView's coordinates."""
        return self.X if self.planar else self.places[self.rows]

    @cached_property
    def values(self) -> Floats | None:
        """Its f at every row of the scene, also those that it did not train on."""
        if self.result is None:
            return None
        values, others = np.empty(len(self.scene.data)), np.full(len(self.scene.data), True)
        values[self.rows], others[self.rows] = self.result.values, False
        if others.any():
            with np.errstate(all="ignore"):
                values[others] = self.result.decision(self._scaled(self.scene.data.X[others]))
        return np.nan_to_num(values, posinf=1e50, neginf=-1e50)


def snapshots(
    scene: Scene, start: Predictor | None = None, pixels: tuple[float, float] = Snapshot.pixels
) -> Iterator[Snapshot]:
    """One after each slice of the solver's work; the last is final."""
    training = Training.of(scene)
    train = training.train
    if scene.hides_solution or not training.has_enough:
        yield Snapshot(scene, training, pixels)
        return
    steps = train_steps(
        training.spec, train.X, train.target, sample_weight=train.weights, start=start
    )
    seconds, resumed = 0.0, time.perf_counter()
    try:
        for predictor in steps:
            seconds += time.perf_counter() - resumed
            fitted = replace(training, predictor=predictor, seconds=seconds)
            for shown in _with_counts(fitted):
                yield Snapshot(scene, shown, pixels)
            resumed = time.perf_counter()
    except InputError as error:  # such as an infeasible ν, which the next edit may cure
        refusal = error.among(train.indices) if isinstance(error, NotFinite) else error
        yield Snapshot(scene, replace(training, refusal=str(refusal)), pixels)


def _with_counts(fitted: Training) -> Iterator[Training]:
    """A long count comes in slices, and only for the final fit."""
    assert fitted.predictor is not None
    uncounted = None
    for _ in islice(fitted.counting(), QUICK_SLICES, None):
        uncounted = uncounted or replace(fitted, counted=False)
        yield uncounted
        if fitted.predictor.running:
            return
    yield fitted


def solved(scene: Scene) -> Snapshot:
    *_, last = snapshots(scene)
    return last
