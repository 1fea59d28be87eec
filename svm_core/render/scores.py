"""How good a model's predictions are, as blocks."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

from svm_core.arrays import Ints
from svm_core.model import metrics
from svm_core.model.tasks import Task
from svm_core.render.blocks import Table, figure
from svm_core.render.phrases import percent

MAX_NAMED, MAX_LETTERS = 3, 21  # classes, and their names' length, that fit across the column
CORNER = "Actual\N{NO-BREAK SPACE}↓ Predicted\N{NO-BREAK SPACE}→"


def unbroken(settings: str) -> str:
    """So that a narrow column does not part "C = 1"."""
    return settings.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


def loss_name(task: Task) -> str:
    """Of a Score's loss, within a sentence."""
    title = next(iter(task.losses.values()))
    return title if title.isupper() else title.lower()


def loss_text(task: Task, loss: float) -> str:
    """A Score's loss, which is an RMSE or else a share of the rows."""
    return figure(loss) if task.has_target and math.isfinite(loss) else percent(loss)


def confusion_tables(counts: Ints, names: Sequence[str]) -> list[Table]:
    """Actual classes down and predicted ones across, with recall and precision.

    Where one table would be too wide, the classes go by letters, which a second table explains.
    """
    cells = [[f"{count:,}" for count in row] for row in counts.tolist()]
    recall, precision = ([*map(percent, of(counts))] for of in (metrics.recall, metrics.precision))
    if len(names) <= MAX_NAMED and len("".join(names)) <= MAX_LETTERS:
        rows = [[name, *row, share] for name, row, share in zip(names, cells, recall, strict=True)]
        return [Table([CORNER, *names, "Recall"], [*rows, ["Precision", *precision, ""]])]
    brief = all(len(name) <= 2 for name in names)
    keys = names if brief else ascii_uppercase[: len(names)]
    titles = names if brief else [f"{key}: {name}" for key, name in zip(keys, names, strict=True)]
    return [
        Table([CORNER, *keys], [[key, *row] for key, row in zip(keys, cells, strict=True)]),
        Table(["Class", "Precision", "Recall"], [*zip(titles, precision, recall, strict=True)]),
    ]
