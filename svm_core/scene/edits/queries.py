"""Edits of the rows to predict."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formula import parse_number
from svm_core.scene.dataset import MAX_COLUMNS, Dataset, QueryText
from svm_core.scene.edits.edit import Edit
from svm_core.scene.learning import with_fewer_rows
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Name, Number

Typed = Number | Name | None  # None, or blank, is a gap


def with_queries(scene: Scene, rows: Floats, texts: Sequence[QueryText] = ()) -> Scene:
    """After those that it has, and in sight."""
    known = scene.data.queries
    queries = rows if known is None else np.vstack([known, rows])
    earlier, later = (
        {text.name: text for text in each} for each in (scene.data.query_texts, texts)
    )
    joined = []
    for name, text in (later | earlier).items():
        first = earlier[name].cells if name in earlier else ("",) * (len(queries) - len(rows))
        last = later[name].cells if name in later else ("",) * len(rows)
        joined.append(replace(text, cells=first + last))
    data = replace(scene.data, queries=queries, query_texts=tuple(joined))
    scene = replace(scene, data=data)
    places = rows[:, scene.axes]
    places = np.where(np.isnan(places), data.means()[scene.axes], places)
    low, high = np.reshape(scene.window, (2, 2)).T
    in_sight = scene.projection.picture == "slice" and ((low < places) & (places < high)).all()
    return scene if in_sight else scene.framed(np.vstack([scene.places, places]))


class Ask(Edit):
    """One row, by its columns' names. A feature that is not named has its mean."""

    op = "ask"
    row: Annotated[dict[Name, Typed], Field(max_length=MAX_COLUMNS)]

    def apply(self, scene: Scene) -> Scene:
        data = scene.data
        cells = np.full(data.X.shape[1], np.nan)
        cells[scene.inputs] = data.means()[scene.inputs]
        # Where names repeat, a feature is meant.
        columns = {data.column_names[c]: c for c in (*range(len(cells)), *scene.inputs)}
        for name, typed in self.row.items():
            if name not in columns:
                raise InputError(f"There is no column “{name}”.")
            cells[columns[name]] = _cell(data, columns[name], typed)
        return with_queries(scene, cells[None])


def _cell(data: Dataset, column: int, typed: float | str | None) -> float:
    name, levels = data.column_names[column], data.levels[column]
    if typed is None or typed == "":
        return np.nan
    if levels:
        if typed not in levels:
            raise InputError(f"“{name}” has no level “{typed}”.")
        return levels.index(str(typed))
    try:
        return parse_number(typed) if isinstance(typed, str) else typed
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


class Forget(Edit):
    op = "forget"

    def apply(self, scene: Scene) -> Scene:
        return with_fewer_rows(scene, replace(scene.data, queries=None, query_texts=()))
