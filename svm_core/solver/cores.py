"""Threads, for a caller that has the machine to itself. Compiled loops and BLAS drop the GIL."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

_allowed = ContextVar("allowed", default=False)
_spreading = threading.Lock()  # BLAS's limit is the whole process's, so one caller at a time


@contextmanager
def all_cores() -> Iterator[None]:
    """Within it, ``spread`` takes as many threads as the caller lets BLAS have."""
    token = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(token)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def alone() -> bool:
    """Whether the caller has said that it has the machine to itself, and so serves no page."""
    return _allowed.get()


def on_a_job() -> bool:
    """Whether other threads of ``spread`` may be at work beside this one."""
    return _spreading.locked()


def _threads() -> int:
    if not alone() or on_a_job():
        return 1
    # Limits reach every library, but one that some package has loaded may be built without threads.
    return int(max((library.num_threads for library in _blas().lib_controllers), default=1))


def spread(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """``map``, on several threads where ``all_cores`` allows. A job gets one thread."""
    jobs = list(jobs)
    count = min(_threads(), len(jobs)) if len(jobs) > 1 else 1
    if count < 2 or not _spreading.acquire(blocking=False):
        yield from map(work, jobs)
        return
    context = copy_context()  # which holds NumPy's error state
    try:
        with _blas().limit(limits=1), ThreadPoolExecutor(count) as pool:
            yield from pool.map(lambda job: context.copy().run(work, job), jobs)
    finally:
        _spreading.release()
