"""Following a long job: frames of its ledger, a bar, and a button to stop it."""

from collections.abc import Callable, Iterator
from typing import Any

from svm_core.analysis.evaluation.search import LeaveOneOut, Search
from svm_core.arrays import Floats
from svm_core.render.blocks import Block, Buttons, Progress

SLICES_PER_FRAME = 15


def frames(
    job: Search | LeaveOneOut, stopped: bool, frame: Callable[[Floats], Any]
) -> Iterator[Any]:
    """A frame of the ledger now and then as it fills, and None for the slices between."""
    for count, _ in enumerate(() if stopped else job.run()):
        yield None if count % SLICES_PER_FRAME else frame(job.ledger.copy())
    yield frame(job.ledger.copy())


def controls(done: int, total: int, stopped: bool, *actions: tuple[str, str]) -> list[Block]:
    label = f"{done:,} of {total:,} fits"
    if done < total and stopped:
        label, actions = f"{label}, stopped", (*actions, ("resume", "Resume"))
    elif done < total:
        actions = (*actions, ("stop", "Stop"))
    return [Progress(label, done / total if total else 1), *([Buttons(actions)] if actions else [])]
