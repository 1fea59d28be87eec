"""`python -m tests.server.spy MODULE ...` runs MODULE's command, and logs what no client sees."""

import gzip
import importlib
import socket
import sys

from panel.io.server import WSHandler

from svm_core.engine.engine import Engine

on_message, advance, compress = WSHandler.on_message, Engine.advance, gzip.compress


def log_option(handler, fragment):
    if "PULL-DOC-REQ" in fragment:
        connection = handler.ws_connection.stream.socket
        option = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        print(f"TCP_NODELAY is {bool(option)}", flush=True)
    return on_message(handler, fragment)


def log_slice(engine):
    print(f"A slice of {len(engine.editor.scene.y)} points", flush=True)
    return advance(engine)


def log_compression(data, **options):
    print(f"Compressed {len(data)} bytes", flush=True)
    return compress(data, **options)


if __name__ == "__main__":
    WSHandler.on_message, Engine.advance, gzip.compress = log_option, log_slice, log_compression
    sys.exit(importlib.import_module(sys.argv.pop(1)).main())
