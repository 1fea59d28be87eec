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
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from svm_core.arrays import Floats

Function = TypeVar("Function", bound=Callable[..., Any])


_fingerprints: dict[object, str] = {}  # of each compiled function


@cache
def cache_folder() -> Path:
    """A writable folder, which has one folder for each version of each compiled function."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    base = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(user_cache, "svm-lab"))
    folder = base / f"numba-{numba.__version__}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # Numba reads only from a cache that it could write to, which a read-only image lacks.
        copy = Path(tempfile.mkdtemp(prefix="svm-lab-"))
        if folder.is_dir():
            shutil.copytree(folder, copy, dirs_exist_ok=True, copy_function=shutil.copyfile)
            for path in (copy, *copy.rglob("*")):
                path.chmod(0o700)
        return copy
    return folder


def frozen_by(function: Callable[..., Any]) -> str:
    """A hash of what compiling freezes: the code, and the constants, records and callees it names.

    Numba's own key misses a change to any of these in another file.
    """
    code, scope = function.__code__, function.__globals__
    names = [name for name in code.co_names if name != function.__name__]
    homes = [scope, *(vars(scope[name]) for name in names if _is_ours(scope.get(name)))]
    named = [home[name] for name in names for home in homes if name in home]
    parts = (code, *named, *function.__annotations__.values())
    return _digest(" ".join([function.__module__, *map(_described, parts)]).encode())


def _is_ours(value: object) -> bool:
    return isinstance(value, ModuleType) and value.__name__.startswith("svm_core.")


def _described(value: Any) -> str:
    if isinstance(value, CodeType):
        return f"{value.co_code.hex()} {value.co_names} {[*map(_described, value.co_consts)]}"
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.tolist()}"
    if isinstance(value, type) and hasattr(value, "_fields"):  # a NamedTuple
        fields = {name: _described(kind) for name, kind in value.__annotations__.items()}
        return f"{value} {fields} {value._field_defaults}"  # type: ignore[attr-defined]
    if isinstance(value, int | float | str | tuple):
        return repr(value)
    return _fingerprints.get(value, "") if callable(value) else ""


def _digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]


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
    It must then return none, not even a view. Define above it whatever it names.
    """
    return _compiler(fastmath, _nrt=allocates, cache=True)


def inner(*fastmath: str, allocates: bool = True) -> Callable[[Function], Function]:
    """``jit`` for a function that Python must never call. With no way in, it compiles sooner."""
    return _compiler(fastmath, _nrt=allocates, no_cpython_wrapper=True)


def plain(values: Floats) -> Floats:
    """Any other layout or flag would compile the loops again."""
    return values if values.flags.carray else np.array(values, order="C")


def _compiler(fastmath: tuple[str, ...], **options: Any) -> Callable[[Function], Function]:
    options.update(fastmath={"contract", *fastmath}, error_model="numpy", no_cfunc_wrapper=True)

    def compile_lazily(function: Function) -> Function:
        fingerprint = f"{frozen_by(function)} {fastmath} {options['_nrt']}"
        # Numba also goes by the function's own file, and would overwrite another version's code.
        source = Path(function.__code__.co_filename).read_bytes()
        folder = cache_folder() / _digest(fingerprint.encode() + source)
        # The setting is read at decoration. Put it back, for the caller's own Numba code.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled = numba.njit(nogil=True, **options)(function)
        finally:
            numba.config.CACHE_DIR = theirs
        _fingerprints[compiled] = fingerprint
        return cast(Function, compiled)

    return compile_lazily
