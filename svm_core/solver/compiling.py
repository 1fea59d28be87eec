"""What a server needs of compiling: whether any is due, how far it is, and a way to share it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, cast

import numba
import numpy as np
from numba.core import event

from svm_core.solver.ascent import ascend
from svm_core.solver.dual import Dual
from svm_core.solver.gram import full_cache
from svm_core.solver.jit import cache_folder
from svm_core.solver.newton import newton_step
from svm_core.solver.pairs import pair_step


class CacheMiss(BaseException):
    """Not an Exception, so that no guard round a fit or a view takes it for a fault."""


def _before_compiling(action: Callable[[Any], None]) -> AbstractContextManager[Any]:
    """Within it, ``action`` gets each function that the disk cache turns out to lack."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            action(started.data["dispatcher"])

        def on_end(self, _: Any) -> None:
            pass

    return cast(AbstractContextManager[Any], event.install_listener("numba:compile", Listener()))


def cached_only() -> AbstractContextManager[Any]:
    """Within it, code that the disk cache lacks raises CacheMiss, and is not compiled."""

    def refuse(_: Any) -> None:
        raise CacheMiss

    return _before_compiling(refuse)


def cached_routines() -> int:
    return len(list(cache_folder().rglob("*.nbc")))


def _compile_step(step: Any, last_argument: object) -> None:
    dual = Dual(*np.zeros((5, 1)), edges=np.arange(2), biases=np.zeros(1))  # type: ignore[misc]
    step.compile(tuple(map(numba.typeof, (dual, full_cache(np.zeros((1, 1))), last_argument))))


def compile_newton_step() -> None:
    """It is half of all that a first fit has to compile, so it is worth a core of its own."""
    _compile_step(newton_step, np.arange(1))


def leaving_newton_step(wait_for_it: Callable[[], object]) -> AbstractContextManager[Any]:
    """Within it, compiling goes as far as it can without the Newton step, and then waits."""

    def pause(function: Any) -> None:
        if function is ascend:
            _compile_step(pair_step, 0)
            wait_for_it()

    return _before_compiling(pause)
