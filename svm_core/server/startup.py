"""Compile ahead of the visitors: for the opening page, for a click on it, then the rest."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from multiprocessing.connection import Connection, wait
from typing import Any

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.lanes import Lane
from svm_core.model import warm_up as fits
from svm_core.solver import compiling, jit

# Between them these reach the compiled code that a fit alone does not.
TOUR = (
    {"op": "preset", "name": "xor"},
    {"op": "open", "link": "points=0,0,-1;1,1,1&kernel=rbf"},  # b = 0, so the field is faint
    {"op": "preset", "name": "nine"},
    {"op": "options", "values": {"compare.rival": "penalised_bias"}},
    {"op": "view", "view": "solver"},
)


def _play(*requests: dict[str, Any]) -> None:
    engine = Engine(Course())
    for request in requests:
        engine.respond([request], 0)
        while engine.delay is not None:
            engine.advance()


def _first_page() -> None:
    _play({"op": "start"})


def _first_click() -> None:
    _play({"op": "start"}, {"op": "add", "points": [[2, 2, 1]]})


def _everything() -> None:
    _first_click()
    fits.warm_up()
    _play(*TOUR)


@cache
def warm_up() -> None:
    """Compile everything, or load it from the disk cache, in this process."""
    with jit.announce_compiling():
        _everything()
    Lane.shortcut_open = True


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _child(work: Callable[[Connection], None], done: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    work(done)


def _start(work: Callable[[Connection], None]) -> tuple[Connection, multiprocessing.Process]:
    """With the far end of the pipe that ``work`` gets, and closes early or by ending."""
    reader, writer = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_child, args=(work, writer), daemon=True)
    process.start()
    writer.close()
    return reader, process


def _compile_first_page(done: Connection) -> None:
    _first_page()
    done.close()
    _play({"op": "start"}, {"op": "move", "index": 0, "to": [2, 2]})  # a warm start


def _compile_the_rest(first_click_done: Connection) -> None:
    compiling.compile_rounds()
    _first_click()
    first_click_done.close()
    _everything()


class Startup:
    """Loads the compiled code; or, if the disk cache lacks some, has two other processes fill it.

    Compiling holds the GIL for long stretches, so a server that did it itself would stutter.
    Begin before forking, and all the workers wait for the same two.
    """

    def __init__(self) -> None:
        self.ready = asyncio.Event()  # the opening page can be served
        self.finished = True
        self._following: asyncio.Task[None] | None = None

    def begin(self) -> None:
        self._cached_before = compiling.cached_routines()
        try:
            with compiling.cached_only():
                _everything()
        except compiling.CacheMiss:
            self.finished = False
            print("Compiling the solver, once. The page shows the progress.", file=sys.stderr)
            self._first_page_done, _ = _start(_compile_first_page)
            self._first_click_done, self._compiler = _start(_compile_the_rest)

    @property
    def progress(self) -> dict[str, Any]:
        compiled = None if self.finished else compiling.cached_routines() - self._cached_before
        return {"ready": self.ready.is_set(), "compiled": compiled}

    def follow(self) -> None:
        """Call it on a worker's event loop, as often as you like."""
        self._following = self._following or asyncio.create_task(self._load())

    async def _load(self) -> None:
        """Load each part when it is compiled. Should a compiler die, the loading compiles."""
        if not self.finished:
            await asyncio.to_thread(wait, [self._first_page_done])
            await asyncio.to_thread(_first_page)
            self.ready.set()
            # An early click would otherwise begin to compile what is nearly done.
            with compiling.loading_after(partial(wait, [self._first_click_done])):
                await asyncio.to_thread(wait, [self._first_click_done])
            await asyncio.to_thread(wait, [self._compiler.sentinel])
            await asyncio.to_thread(_everything)
            self.finished = True
        self.ready.set()
        Lane.shortcut_open = True
