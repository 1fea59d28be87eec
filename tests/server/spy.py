"""`python -m tests.server.spy MODULE ...` runs MODULE's command, and logs what no client sees."""

import importlib
import socket
import sys

from panel.io.server import WSHandler

from svm_core.ui.workbench import Workbench

on_message, advance = WSHandler.on_message, Workbench.advance


def log_option(handler, fragment):
    if "PULL-DOC-REQ" in fragment:
        connection = handler.ws_connection.stream.socket
        option = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        print(f"TCP_NODELAY is {bool(option)}", flush=True)
    return on_message(handler, fragment)


def log_slice(workbench):
    print(f"A slice of {len(workbench.desk.scene.y)} points", flush=True)
    return advance(workbench)


if __name__ == "__main__":
    WSHandler.on_message, Workbench.advance = log_option, log_slice
    sys.exit(importlib.import_module(sys.argv.pop(1)).main())
