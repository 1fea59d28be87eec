"""What a server needs of compiling: whether any is due, how far it is, and a way to share it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, cast

import numba
import numpy as np
from numba.core import event

from svm_core.solver import rows
from svm_core.solver.jit import cache_folder
from svm_core.solver.row_rounds import row_rounds


class CacheMiss(BaseException):
    """Not an Exception, so that no guard round a fit or a view takes it for a fault."""


def _before(kind: str, action: Callable[[], object]) -> AbstractContextManager[Any]:
    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            action()

        def on_end(self, _: Any) -> None:
            pass

    return cast(AbstractContextManager[Any], event.install_listener(kind, Listener()))


def cached_only() -> AbstractContextManager[Any]:
    """Within it, code that the disk cache lacks raises CacheMiss, and is not compiled."""

    def refuse() -> None:
        raise CacheMiss

    return _before("numba:compile", refuse)


def loading_after(wait: Callable[[], object]) -> AbstractContextManager[Any]:
    """Within it, code that is not yet in memory calls ``wait`` before it looks in the cache."""
    return _before("numba:compiler_lock", wait)


def cached_routines() -> int:
    return len(list(cache_folder().rglob("*.nbc")))


def compile_rounds() -> None:
    """The solver's main loop, by itself. It takes longest, so it should begin first."""
    matrix, floats, ints = np.zeros((1, 1)), np.zeros(1), np.arange(1)
    arguments = (matrix, ints, floats, ints, rows.Form(rows.DOT), matrix, 0.0, 0.0, 0, 0, 0, 0)
    row_rounds.compile(tuple(map(numba.typeof, arguments)))  # type: ignore[attr-defined]
