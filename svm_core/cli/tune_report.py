"""What `svm-lab tune` found, as JSON and as text."""

import math
from typing import Any

import numpy as np

from svm_core.analysis.evaluation.choosing import best_cell, simplest_cell
from svm_core.analysis.evaluation.search import Cell, Search
from svm_core.analysis.evaluation.validation import Folds


class SearchReport:
    def __init__(self, search: Search, folds: Folds) -> None:
        self.search, self.folds, self.table = search, folds, search.table()
        self.task = search.spec.task
        self.best = best_cell(self.table.loss) if self.task.supervised else None
        self.simplest = self.best and simplest_cell(search, self.table, self.best)

    def warning(self) -> str:
        if self.search.done < self.search.fits:
            return f"Stopped after {self.search.done:,} of {self.search.fits:,} fits."
        if failed := int(np.isinf(self.table.loss).sum()):
            return (
                f"{failed:,} of {self.table.loss.size:,} settings have no score: "
                "a fold's fit was refused, or not solved within its budget."
            )
        return (
            "" if self.task.supervised else "Without labels no setting is best, so none is fitted."
        )

    def as_json(self) -> dict[str, Any]:
        search, chosen = self.search, {"best": self.best, "simplest": self.simplest}
        found = {
            "folds": self.folds.count,
            "repeats": self.folds.repeats,
            "cells": [
                search.values_at(cell) | self._score(cell) for cell in np.ndindex(search.shape)
            ],
            **{name: cell and search.values_at(cell) for name, cell in chosen.items()},
        }
        if self.best is None:
            return found
        return found | {self._key: self._score(self.best)[self._key], "cv_converged": True}

    @property
    def _key(self) -> str:
        return f"cv_{next(iter(self.task.figures))}"

    def _score(self, cell: Cell) -> dict[str, float | None]:
        """Errors are counted, as `fit --cv` counts them; with repeats, on average."""
        loss, spread = float(self.table.loss[cell]), float(self.table.spread[cell])
        if not math.isfinite(loss):
            return {self._key: None, "spread": None}
        if self.task.has_target:
            return {self._key: loss, "spread": spread}
        rows, repeats = len(self.folds.sample), self.folds.repeats
        errors = round(loss * rows * repeats)
        return {self._key: errors / repeats if repeats > 1 else errors, "spread": spread * rows}

    def as_text(self) -> str:
        folds, name = self.folds, next(iter(self.task.losses.values()))
        how = "leave-one-out" if folds.leave_one_out else f"{folds.count} folds"
        how += f", {folds.repeats} repeats" if folds.repeats > 1 else ""
        unit = "" if self.task.has_target else " in %"
        lines = [f"{name}{unit} ± its standard error, by {how}", "", *self._grid_lines(), ""]
        for title, cell in (("* Best", self.best), ("+ Simplest", self.simplest)):
            if cell is not None:
                values = self.search.values_at(cell).items()
                where = ", ".join(f"{name} = {value:g}" for name, value in values)
                lines.append(f"{title:<17}{where}: {self._cell_text(cell)}")
        return "\n".join([*lines, ""] if self.best else lines)

    def _grid_lines(self) -> list[str]:
        """Of two or more parameters, the last runs across."""
        axes, shape = self.search.axes, self.search.shape
        down = axes[:-1] or axes
        across = [(at,) for at in range(shape[-1])] if len(axes) > 1 else [()]
        rows = [[axis.name for axis in down]]
        if len(axes) > 1:
            rows[0][-1] += f" \\ {axes[-1].name}"
        rows[0] += [f"{axes[-1].values[at[0]]:g} " if at else "" for at in across]
        marks = {self.simplest: "+", self.best: "*"}
        for start in np.ndindex(shape[: len(down)]):
            values = [f"{axis.values[at]:g}" for axis, at in zip(down, start, strict=True)]
            cells = [(*start, *end) for end in across]
            rows.append(values + [self._cell_text(cell) + marks.get(cell, " ") for cell in cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [" ".join(map(str.rjust, row, widths)).rstrip() for row in rows]

    def _cell_text(self, cell: Cell) -> str:
        loss, spread = float(self.table.loss[cell]), float(self.table.spread[cell])
        if not math.isfinite(loss):
            return "." if math.isnan(loss) else "?"
        if self.task.has_target:
            return f"{float(f'{loss:.4g}'):g}±{float(f'{spread:.2g}'):g}"
        return f"{100 * loss:.1f}±{100 * spread:.1f}"
