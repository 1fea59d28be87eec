"""How everything is compiled: without the GIL, and cached on disk."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def cache_folder() -> Path:
    """A writable folder named after the jitted sources.

    Numba does not notice an edit to a callee in another file, so each edit gets a new folder.
    """
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    jitted = b"".join(source for source in sources if b"@jit" in source)
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    base = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(user_cache, "svm-lab"))
    folder = base / hashlib.sha256(jitted + numba.__version__.encode()).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # Numba reads only from a cache that it could write to, which a read-only image lacks.
        copy = Path(tempfile.mkdtemp(prefix="svm-lab-"))
        if folder.is_dir():
            shutil.copytree(folder, copy, dirs_exist_ok=True, copy_function=shutil.copyfile)
            for path in (copy, *copy.iterdir()):
                path.chmod(0o700)
        return copy
    return folder


class _Announcer(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, _: Any) -> None:
        if not self.said:
            self.said = True
            print("Compiling the solver, once. It takes about a minute.", file=sys.stderr)

    def on_end(self, _: Any) -> None:
        pass


def announce_compiling() -> AbstractContextManager[Any]:
    """Within it, a miss in the disk cache explains the wait on standard error."""
    return cast(AbstractContextManager[Any], event.install_listener("numba:compile", _Announcer()))


def jit(*fastmath: str, allocates: bool = True) -> Callable[[Function], Function]:
    """``@jit()`` compiles a function. It may fuse multiply-adds, and take the named liberties.

    One that makes no array can say so, and is spared counting references to those that it borrows.
    It must then return none, not even a view.
    """
    return _compiler(fastmath, _nrt=allocates, cache=True)


def inner(*fastmath: str, allocates: bool = True) -> Callable[[Function], Function]:
    """``jit`` for a function that Python must never call. With no way in, it compiles sooner."""
    return _compiler(fastmath, _nrt=allocates, no_cpython_wrapper=True)


def _compiler(fastmath: tuple[str, ...], **options: Any) -> Callable[[Function], Function]:
    options.update(fastmath={"contract", *fastmath}, error_model="numpy", no_cfunc_wrapper=True)

    def compile_lazily(function: Function) -> Function:
        # The setting is read at decoration. Put it back, for the caller's own Numba code.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
        try:
            return cast(Function, numba.njit(nogil=True, **options)(function))
        finally:
            numba.config.CACHE_DIR = theirs

    return compile_lazily
