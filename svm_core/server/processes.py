"""What the workers that Bokeh forks lack: an even share of the visitors, and a way to end."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait

from tornado.netutil import bind_sockets

from svm_core.errors import InputError

BACKLOG = 1024  # a hall arrives at once


def listen(address: str, port: int, processes: int) -> list[list[socket.socket]]:
    """The listening sockets of each worker."""
    try:
        shared = bind_sockets(port, address, backlog=BACKLOG)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "that is no address"
        raise InputError(f"Cannot listen on {address} port {port}: {reason}.") from error
    if processes == 1 or sys.platform != "linux":
        return [shared] * processes
    # From a shared socket, the first worker to wake takes a whole burst of arrivals. Linux deals
    # them out evenly among separate sockets. The plain bind above proved the port to be ours alone.
    port = shared[0].getsockname()[1]
    for each in shared:
        each.close()
    return [bind_sockets(port, address, backlog=BACKLOG, reuse_port=True) for _ in range(processes)]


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
