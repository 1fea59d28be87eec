"""Nagle's algorithm holds a drag to 20 replies a second, and Bokeh leaves it on."""

from functools import cache
from typing import Any

from panel.io.server import WSHandler


@cache
def disable() -> None:
    """Set TCP_NODELAY on each new socket of `panel serve`, by patching Panel's class."""
    panels_open = WSHandler.open

    def open_without_delay(socket: WSHandler, *args: Any, **kwargs: Any) -> Any:
        socket.set_nodelay(True)
        return panels_open(socket, *args, **kwargs)  # type: ignore[no-untyped-call]

    WSHandler.open = open_without_delay  # type: ignore[method-assign,assignment]
