"""`python -m tests.server.spy MODULE ...` runs MODULE's command, and logs what no client sees."""

import importlib
import os
import socket
import sys

from tornado.websocket import WebSocketHandler

from svm_core.engine.engine import Engine

set_nodelay, advance, respond = WebSocketHandler.set_nodelay, Engine.advance, Engine.respond


def log_option(handler, value):
    set_nodelay(handler, value)
    connection = handler.ws_connection.stream.socket
    option = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    print(f"TCP_NODELAY is {bool(option)}; pings every {handler.ping_interval} s", flush=True)


def log_slice(engine):
    print(f"A slice of {len(engine.editor.scene.data)} points", flush=True)
    return advance(engine)


def pad(engine, requests, ack):
    wanted = any(request.get("op") == "a megabyte" for request in requests)
    return os.urandom(1_000_000) if wanted else respond(engine, requests, ack)


if __name__ == "__main__":
    WebSocketHandler.set_nodelay, Engine.respond = log_option, pad
    Engine.advance = log_slice
    sys.exit(importlib.import_module(sys.argv.pop(1)).main())
