"""The server behind `svm-lab serve`."""

import asyncio
import gc
import socket
import sys
import threading
import webbrowser
from dataclasses import dataclass
from ipaddress import ip_address

import ifaddr
from tornado.httpserver import HTTPServer
from tornado.web import Application

from svm_core.engine import lanes
from svm_core.engine.editor import Course
from svm_core.server import processes, routes
from svm_core.server.admission import MAX_MESSAGE_BYTES, Admission
from svm_core.server.startup import Startup

EVERY_ADDRESS = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Place:
    address: str
    port: int
    prefix: str

    def url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.prefix}/"

    @property
    def own_url(self) -> str:
        return self.url("localhost" if self.address in EVERY_ADDRESS else self.address)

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


def serve(course: Course, admission: Admission, place: Place, *, browser: bool) -> None:
    """Serve until the process is ended."""
    sockets = processes.listen(place.address, place.port, admission.processes)
    place = Place(place.address, sockets[0][0].getsockname()[1], place.prefix)
    startup = Startup()
    application = routes.application(course, admission, startup, place.prefix)
    # By default a thread holds the GIL for 5 ms, and each full collection scans every module.
    sys.setswitchinterval(0.001)
    gc.freeze()
    print(place.announcement(), flush=True)
    worker = 0
    if admission.processes > 1:
        worker = processes.fork(admission.processes)
    elif browser:
        threading.Thread(target=webbrowser.open, args=(place.own_url,), daemon=True).start()
    admission.open_in(worker)
    asyncio.run(_work(application, sockets[worker], startup))


async def _work(application: Application, sockets: list[socket.socket], startup: Startup) -> None:
    HTTPServer(application, max_body_size=MAX_MESSAGE_BYTES).add_sockets(sockets)
    await startup.follow()
    lanes.Lane.shortcut_open = True
    await asyncio.Event().wait()
