"""Threads, for a caller that has the machine to itself. Compiled loops and BLAS drop the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

_owning_blas = threading.Lock()  # its limit is the whole process's, so one caller at a time


class _Crew(ExitStack):
    """A caller's threads. They start when first wanted and then stay, as does BLAS's limit of one.

    New threads share a core for a while, and BLAS's idle ones would spin on the others.
    """

    _pool: ThreadPoolExecutor | None = None

    def pool(self) -> ThreadPoolExecutor | None:
        if self._pool is None and _owning_blas.acquire(blocking=False):
            if (count := _blas_threads()) < 2:
                _owning_blas.release()
                return None
            self.callback(_owning_blas.release)
            self.enter_context(_blas().limit(limits=1))
            self._pool = self.enter_context(ThreadPoolExecutor(count))
        return self._pool


_crew: ContextVar[_Crew | None] = ContextVar("crew", default=None)
_on_a_job = ContextVar("on_a_job", default=False)


@contextmanager
def all_cores() -> Iterator[None]:
    """Within it, ``spread`` takes as many threads as the caller lets BLAS have."""
    with _Crew() as crew:
        token = _crew.set(_crew.get() or crew)
        try:
            yield
        finally:
            _crew.reset(token)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def _blas_threads() -> int:
    # Limits reach every library, but one that some package has loaded may be built without threads.
    return int(max((library.num_threads for library in _blas().lib_controllers), default=1))


def alone() -> bool:
    """Whether the caller has said that it has the machine to itself, and so serves no page."""
    return _crew.get() is not None


def on_a_job() -> bool:
    """Whether other threads of ``spread`` may be at work beside this one."""
    return _on_a_job.get()


def spread(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """``map``, on several threads where ``all_cores`` allows. A job gets one thread."""
    jobs = list(jobs)
    return stream(work, jobs, ahead=len(jobs)) if len(jobs) > 1 else map(work, jobs)


def stream(work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int = 8) -> Iterator[Result]:
    """``spread`` for jobs that are made as they are needed, so many ahead of the results."""
    crew = _crew.get()
    if crew is None or on_a_job() or not (pool := crew.pool()):
        yield from map(work, jobs)
        return
    context = copy_context()  # which holds NumPy's error state
    context.run(_on_a_job.set, True)
    begun: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            begun.append(pool.submit(context.copy().run, work, job))
            if len(begun) > ahead:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        for future in begun:
            future.cancel()
