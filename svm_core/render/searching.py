"""A search as a view's study: what it remembers, how it is paced, and its bar and buttons."""

import hashlib
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import TypeVar

import numpy as np

from svm_core.analysis.evaluation.search import Search
from svm_core.analysis.evaluation.validation import Sample
from svm_core.arrays import Floats
from svm_core.render.blocks import Block, Buttons, Note, Progress
from svm_core.scene.snapshot import Snapshot
from svm_core.scene.training import Rows

T = TypeVar("T")
TURN, BETWEEN_FRAMES = 0.015, 0.25  # seconds
MAX_FITS = 50_000
PAUSES = {"stop": True, "resume": None}  # by action, the value of the option "stopped"


def sample_of(rows: Rows) -> Sample:
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    return Sample(rows.X, rows.target, weights)


def digest(rows: Rows) -> str:
    parts = (rows.X, rows.target, np.empty(0) if rows.weights is None else rows.weights)
    found = hashlib.sha256(repr([part.shape for part in parts]).encode())
    for part in parts:
        found.update(part.tobytes())
    return found.hexdigest()


def waiting(snapshot: Snapshot) -> Note:
    is_solving = snapshot.state == "solving"
    return Note("This starts when the solver has finished." if is_solving else "Fitting…")


def too_many(fits: int) -> str:
    return f"This would take {fits:,} fits, and the page does {MAX_FITS:,}. Ask for fewer."


def remembered(search: Search, *key: Hashable) -> Search:
    """The search with what it has found before. ``key`` must determine its splits."""
    known = (search.spec, search.axes, search.losses, *key)
    search.ledger = _ledger(known, search.ledger.shape)
    return search


@lru_cache(maxsize=128)
def _ledger(key: Hashable, shape: tuple[int, ...]) -> Floats:
    """Its entries depend on nothing but the key, so all who ask for it may share it."""
    return np.full(shape, np.nan)


def frames(searches: Sequence[Search], stopped: bool, frame: Callable[[], T]) -> Iterator[T | None]:
    """A frame now and then, and at the end; and None when others should have a turn."""
    turn_began = drawn = time.monotonic()
    for _ in chain.from_iterable(search.steps() for search in searches if not stopped):
        if (now := time.monotonic()) - turn_began > TURN:
            is_due = now - drawn > BETWEEN_FRAMES
            yield frame() if is_due else None
            turn_began, drawn = time.monotonic(), now if is_due else drawn
    yield frame()


def progress(done: int, total: int, stopped: bool, *actions: tuple[str, str]) -> list[Block]:
    """Until all is done, Stop or Resume takes the place of all but the first action."""
    label = f"{done:,} of {total:,} fits"
    if done < total:
        label += ", stopped" if stopped else ""
        actions = (*actions[:1], ("resume", "Resume") if stopped else ("stop", "Stop"))
    return [Progress(label, done / total if total else 0), *([Buttons(actions)] if actions else [])]
