"""`--predict`: a file's rows as CSV, each followed by what the model makes of it."""

import sys
from pathlib import Path

import numpy as np

from svm_core.cli.problem import Problem
from svm_core.cli.terminal import warn
from svm_core.errors import InputError
from svm_core.model.predictor import Predictor
from svm_core.tables import Cell, NewRows, predictions_csv
from svm_core.tables.text import counted, listed, printable

_DECISIONS_AT_ONCE = 4_000_000  # 100 classes have 4,950 for each row.


def write_predictions(
    problem: Problem, rows: NewRows, predictor: Predictor, output: str | None
) -> None:
    if not all(machine.fit.has_function for machine in predictor.machines):
        warn("--predict: The fit has no boundary, so nothing was predicted.")
        return
    X, task = problem.coding.apply(rows.X), predictor.spec.task
    gaps = np.isnan(rows.X)
    usable = np.flatnonzero(~(gaps.all(axis=1) if predictor.spec.fill_gaps else gaps.any(axis=1)))
    predicted: list[Cell] = [None] * len(X)
    values: list[Cell] = [None] * len(X)
    for part in np.array_split(
        usable, 1 + len(usable) * len(predictor.machines) // _DECISIONS_AT_ONCE
    ):
        with np.errstate(all="ignore"):  # A polynomial may overflow away from its points.
            decisions = predictor.decisions(X[part])
        is_finite = np.isfinite(decisions).all(axis=1)
        decisions = decisions[is_finite]
        answers = predictor.tally(decisions)[0].tolist()
        for row, answer, value in zip(
            part[is_finite], answers, decisions[:, 0].tolist(), strict=True
        ):
            predicted[row] = problem.data.class_names[answer] if task.has_classes else answer
            values[row] = value
    results = {"predicted": predicted}
    if len(predictor.machines) == 1 and not task.has_target:
        results["f(x)"] = values
    _write(predictions_csv(rows.header, rows.cells, results).encode(errors="replace"), output)

    blank = predicted.count(None)
    summary = f"Predicted {counted(len(X) - blank, 'row')}."
    if blank:
        lacking = gaps[~gaps.all(axis=1)].any(axis=0) if not gaps.all() else gaps[0]
        names = listed(np.compress(lacking, problem.data.feature_names).tolist(), 5)
        why = f", with a gap in {names}" if names and not predictor.spec.fill_gaps else ""
        summary += f" Left {counted(blank, 'row')} blank{why}."
    for note in filter(None, (*rows.notes, problem.coding.unseen(rows.X[usable], rows.levels))):
        warn(f"--predict: {note}")
    warn(summary)


def _write(content: bytes, output: str | None) -> None:
    """As UTF-8 whatever the terminal's encoding, since it is data."""
    if output is None:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    try:
        Path(output).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {printable(output, 200)}: {error.strerror}.") from None
