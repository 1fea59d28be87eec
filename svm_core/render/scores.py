"""How good a model's predictions are, as blocks."""

import math
from collections.abc import Sequence

from svm_core.analysis import metrics
from svm_core.arrays import Ints
from svm_core.render.blocks import Table

MAX_NAMED_COLUMNS = 3  # with more classes, the columns go by the rows' numbers


def percent(share: float) -> str:
    return f"{share:.1%}" if math.isfinite(share) else "–"


def confusion_table(counts: Ints, names: Sequence[str]) -> Table:
    """True classes down and predicted ones across, with recall and precision at the ends."""
    if len(names) > MAX_NAMED_COLUMNS:
        across = [str(number) for number in range(1, len(names) + 1)]
        down = [f"{number} {name}" for number, name in zip(across, names, strict=True)]
        digits = 0
    else:
        across, down, digits = [*names], [*names], 1

    def share(value: float) -> str:
        return f"{value:.{digits}%}" if math.isfinite(value) else "–"

    rows = [
        [name, *(f"{count:,}" for count in row), share(recall)]
        for name, row, recall in zip(down, counts.tolist(), metrics.recall(counts), strict=True)
    ]
    rows.append(["Precision", *map(share, metrics.precision(counts)), ""])
    return Table(["Is ↓ Called →", *across, "Recall"], rows)
