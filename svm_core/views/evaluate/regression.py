"""A regression's RMSE and R², and its predictions against the truth."""

import math

import numpy as np

from svm_core.arrays import Floats
from svm_core.render import charts, phrases, theme
from svm_core.render.blocks import Axis, Chart, Table, figure
from svm_core.render.marks import path
from svm_core.render.view import Drawing
from svm_core.scene.snapshot import Snapshot

MAX_DOTS = 500


def draw(snapshot: Snapshot, on_test: bool) -> Drawing:
    training, predictor = snapshot.training, snapshot.predictor
    assert predictor is not None
    sets = {"Training": (training.train, predictor.predicted)}
    sets["Test"] = (training.test, training.test_predicted)
    scores = {
        name: training.spec.task.score(rows.target, predicted).figures
        for name, (rows, predicted) in sets.items()
    }
    table = [[name, figure(each["rmse"]), figure(each["r2"], 3)] for name, each in scores.items()]

    rows, predicted = sets["Test" if on_test else "Training"]
    drawn = charts.thinned(np.arange(len(rows)), MAX_DOTS)
    places = np.column_stack([rows.target, predicted])[drawn].astype(float)
    low, high = _round_range(rows.target.astype(float))
    diagonal, name = np.array([[low, low], [high, high]]), _target_name(snapshot)
    marks = [
        path("Line", diagonal, line_color=theme.MUTED, line_dash="dashed"),
        path(
            "Scatter", places.clip(low, high), points=rows.indices[drawn], size=7,
            fill_color=theme.BLUE, fill_alpha=0.6, line_color=None,
        ),
    ]  # fmt: skip
    blocks = [
        Table(["", "RMSE", "R²"], table),
        Chart(
            f"Predicted against actual {name}",
            Axis("actual", low, high),
            Axis("predicted", low, high),
            marks,
            240,
        ),
        *phrases.remarks(
            f"RMSE is a typical miss, in the units of {name}.",
            "R² is the share of its variance that the fit explains.",
            phrases.part_remark("The chart shows", len(drawn), len(rows)),
        ),
    ]
    numbers = {"train_r2": scores["Training"]["r2"], "test_r2": scores["Test"]["r2"]}
    return Drawing(blocks, numbers=numbers)


def _target_name(snapshot: Snapshot) -> str:
    return snapshot.scene.data.column_names[snapshot.scene.projection.up]


def _round_range(values: Floats) -> tuple[float, float]:
    spread = max(float(np.ptp(values)), 1e-6 * float(np.abs(values).max()))
    step = charts.round_up(spread / 10) if spread > 1e-100 else 1.0
    return step * math.floor(values.min() / step - 0.5), step * math.ceil(values.max() / step + 0.5)
