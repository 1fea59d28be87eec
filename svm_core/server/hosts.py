"""The names by which a server is known."""

import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

import ifaddr
from bokeh.server.util import match_host
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher
from tornado.web import RequestHandler

EVERY_ADDRESS = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Place:
    address: str
    port: int
    prefix: str
    scheme: str = "http"

    def host(self, name: str) -> str:
        return f"{f'[{name}]' if ':' in name else name}:{self.port}"

    def url(self, name: str) -> str:
        return f"{self.scheme}://{self.host(name)}{self.prefix}/"

    @property
    def own_url(self) -> str:
        return self.url("localhost" if self.address in EVERY_ADDRESS else self.address)

    @property
    def on_loopback(self) -> bool:
        found = socket.getaddrinfo(self.address or None, self.port, flags=socket.AI_PASSIVE)
        return all(_is_loopback(str(place[0])) for *_, place in found)

    def announcement(self) -> str:
        """With the address that others should type, read off each network adapter."""
        lines = [f"SVM Lab is running at {self.own_url}"]
        for adapter in ifaddr.get_adapters() if self.address in EVERY_ADDRESS else ():
            for each in adapter.ips:
                host = ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
                listening = host.version == (6 if self.address == "::" else 4)
                if listening and not (host.is_loopback or host.is_link_local):
                    lines.append(f"Students can type {self.url(str(host))} ({adapter.nice_name})")
        return "\n".join(lines)


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


class ForeignName(Matcher):
    """Any site can point its own name at 127.0.0.1, and its scripts could then read the course."""

    def __init__(self, allowed: Sequence[str]) -> None:
        self._names = [host.lower().partition(":")[0] for host in allowed]

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        name = request.host_name
        known = _is_loopback(name) or any(match_host(name, each) for each in self._names)
        return None if known else {}


class Refusal(RequestHandler):
    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish("This lab answers only to localhost, and to the names in --allowed-origins.\n")
