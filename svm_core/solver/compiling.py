"""What a server needs to know about compiling: whether any is due, and how far it has come."""

from contextlib import AbstractContextManager
from typing import Any, cast

from numba.core import event

from svm_core.solver.jit import cache_folder


class CacheMiss(BaseException):
    """Not an Exception, so that no guard round a fit or a view takes it for a fault."""


class _Refuser(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        raise CacheMiss

    def on_end(self, _: Any) -> None:
        pass


def cached_only() -> AbstractContextManager[Any]:
    """Within it, code that the disk cache lacks raises CacheMiss, and is not compiled."""
    return cast(AbstractContextManager[Any], event.install_listener("numba:compile", _Refuser()))


def cached_routines() -> int:
    return len(list(cache_folder().rglob("*.nbc")))
