"""What a server needs of compiling: whether any is due, how far it is, and a way to share it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, cast

import numba
import numpy as np
from numba.core import event

from svm_core.arrays import Floats
from svm_core.solver.ascent.dual import Dual
from svm_core.solver.ascent.row_rounds import Goal, Variables, row_rounds
from svm_core.solver.ascent.subproblem import ascend
from svm_core.solver.jit import cache_folder
from svm_core.solver.matrix import rows, triangles
from svm_core.solver.matrix.gram import full_cache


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
    state, goal = Variables(matrix, ints, floats, ints, floats, 0.0), Goal(0.0, 0, 0, 0, False)
    arguments = (state, full_cache(matrix), goal, 0)
    row_rounds.compile(tuple(map(numba.typeof, arguments)))  # type: ignore[attr-defined]


def compile_for_large() -> None:
    """Only many points reach these versions of the loops, so call them on two."""
    singles, floats, every = cast(Floats, np.eye(2, dtype=np.float32)), np.zeros(2), np.arange(2)
    rows.add_chosen(floats, floats, singles, every)
    for table in (singles.copy(), np.eye(2)):
        rows.gather(singles, every, every, table)
        rows.finish_rows(rows.Form(rows.DOT), singles, (floats, floats), table, every, 0)
    triangle = np.zeros(3, dtype=np.float32)
    for table in (singles, np.eye(2)):
        triangles.pack(table, every, every, 1.0, triangle)
    triangles.add_product(triangle, triangle[:2], triangle[1:])
    rows.gather(np.eye(2), every, every, np.eye(2))
    rows.apply_profile(rows.Form(rows.DOT), floats)
    dual = Dual(floats, floats, floats, floats, floats, np.array([0, 2]), np.zeros(1))
    ascend(dual, full_cache(singles), 1.0, 0, 0, None)
