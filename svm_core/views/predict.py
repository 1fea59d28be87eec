"""Predict: what the fit says of rows that have no label."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Ints
from svm_core.render import theme
from svm_core.render.blocks import Block, Facts, Note, Table, figure
from svm_core.render.marks import Mark, path, tags
from svm_core.render.phrases import remarks
from svm_core.render.requesting import RequestButtons, Sent
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene.predictions import Predictions
from svm_core.scene.snapshot import Snapshot
from svm_core.tables.text import counted

FIRST_ROWS, LAST_ROWS, MAX_FEATURES = 8, 4, 20  # in the table
MAX_TAGS, MAX_QUESTIONS = 10, 500  # more rows go without their number, or their question mark


@dataclass(frozen=True)
class QueryForm(Block):
    """sidebar/query-form.js makes a field for each feature of the browser's scene."""


class Predict(View):
    slug, title = "predict", "Predict"
    summary = "Ask about new rows: open, paste or type them"
    number_names = ("asked", "asked_value")  # how many rows, and f of the last

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        rows, found = snapshot.scene.data.queries, Predictions.of(snapshot)
        actions: list[tuple[str, Sent]] = [("Open rows", {"pick": "predict"})]
        if found:
            actions.append(("Save with predictions", {"op": "export", "kind": "predictions"}))
        if rows is not None:
            actions.append(("Remove", {"op": "forget"}))
        asking = [RequestButtons(actions), QueryForm()]
        if rows is None:
            return Drawing([Note("Open or paste rows that have no label, or type one."), *asking])
        if found is None:
            return Drawing([*without_fit(snapshot).blocks, *asking])
        columns = found.columns(snapshot)
        last = columns.get("f(x)", columns["predicted"])[-1]
        return Drawing(
            [*asking, *_answers(snapshot, found, columns)],
            overlay=list(_marks(snapshot, found)),
            numbers={"asked": len(rows)}
            | ({"asked_value": last} if isinstance(last, float) else {}),
        )


def _answers(
    snapshot: Snapshot, found: Predictions, columns: dict[str, list[float | str | None]]
) -> Iterator[Block]:
    scene, count = snapshot.scene, len(found.rows)
    data, features = scene.data, scene.inputs[:MAX_FEATURES]
    if count > FIRST_ROWS + LAST_ROWS and scene.target_column is None:
        names, sizes = np.unique(
            [each for each in columns["predicted"] if each], return_counts=True
        )
        yield Facts([(name, counted(size, "row")) for name, size in zip(names, sizes, strict=True)])

    def line(row: int) -> list[str]:
        said = [cells[row] for cells in columns.values()]
        return [
            str(row + 1),
            *(figure(cell) if isinstance(cell, float) else cell or "–" for cell in said),
            *(data.shown(column, found.rows[row, column]) for column in features),
        ]

    header = ["#", *(name.replace("pred", "Pred") for name in columns)]
    header += [data.column_names[column] for column in features]
    lines = [line(row) for row in range(count) if not FIRST_ROWS <= row < count - LAST_ROWS]
    if len(lines) < count:
        lines.insert(FIRST_ROWS, ["…"] * len(header))
    yield Table(header, lines)
    blank = count - len(found.answered)
    yield from remarks(
        f"No prediction for {counted(blank, 'row')}, for {_why_blank(snapshot, found)}."
        * (blank > 0),
        snapshot.training.coding.unseen(found.rows[:, scene.inputs]),
        "A slice shows two features of each row, and all of them decide."
        * (not snapshot.shows_scores and not set(scene.inputs) <= set(scene.axes)),
    )


def _why_blank(snapshot: Snapshot, found: Predictions) -> str:
    data, rows = snapshot.scene.data, np.delete(found.rows, found.answered, axis=0)
    lacking = [
        c for c in snapshot.scene.inputs if not data.levels[c] and np.isnan(rows[:, c]).any()
    ]
    if not lacking or snapshot.scene.settings.fill_gaps:
        return "the kernel has no value there"
    names = ", ".join(data.column_names[column] for column in lacking[:5])
    return f"a gap in {names}. The Columns view can fill gaps with the mean"


def _marks(snapshot: Snapshot, found: Predictions) -> Iterator[Mark]:
    """In the shape and colour of the class that is predicted, with a question mark."""
    task, numbers = snapshot.training.spec.task, found.answered
    places = found.places.copy()
    if task.has_target and not snapshot.shows_scores:
        places[:, 1] = found.predicted
    is_placed = np.isfinite(places).all(axis=1)
    groups: Ints = found.predicted.astype(int) if task.has_classes else np.zeros(len(places), int)
    size = 22 if len(places) <= MAX_TAGS else 15 if len(places) <= MAX_QUESTIONS else 6
    for group in np.unique(groups):
        style, name = theme.CLASSES[group], snapshot.scene.data.class_names[group]
        yield path(
            "Scatter",
            places[is_placed & (groups == group)],
            marker=style.marker if task.has_classes else "square",
            size=size * (style.scale if task.has_classes else 1),
            fill_color="white",
            line_color=style.color if task.has_classes else theme.INK,
            line_width=2.5,
            label=f"Predicted {name}" if task.has_classes else "Predicted",
        )
    if len(places) <= MAX_QUESTIONS:
        yield path(
            "Text", places[is_placed], text=["?"] * int(is_placed.sum()), text_color=theme.INK,
            text_font_size=f"{0.6 * size:.0f}px", text_font_style="bold", text_align="center",
            text_baseline="middle",
        )  # fmt: skip
    if len(places) <= MAX_TAGS:
        yield tags(
            places[is_placed], [f"#{number + 1}" for number in numbers[is_placed]], x_offset=13
        )


VIEW = Predict()
