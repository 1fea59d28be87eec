"""Ends the workers that Bokeh forks, to which it passes no signal on."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait


def _end_when_cut(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(0)


@contextmanager
def tied_to_parent() -> Iterator[None]:
    """Fork within this. Only the workers come out of it.

    They watch a pipe, which the parent closes when it is told to stop, and the system closes if
    the parent is killed.
    """
    lifeline, parents_end = multiprocessing.Pipe(duplex=False)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: parents_end.close())
    try:
        yield
    except SystemExit:
        os._exit(0)  # or multiprocessing would signal a compiler that Tornado reaped long ago
    parents_end.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_when_cut, args=(lifeline,), daemon=True).start()
