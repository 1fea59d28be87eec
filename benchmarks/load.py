"""`make load`: a lecture hall on one process, over loopback. Linux only, for /proc."""

import asyncio
import os
import sys
import time
import urllib.request
from pathlib import Path

import numpy as np

from benchmarks.startup import status_megabytes
from tests.serving import Server
from tests.visitor import Visitor

VISITORS = 100
EDITS = 10
PAUSE = 2.0  # seconds between one visitor's edits
LINK = "preset=moons&n=200"
LONG_FIT = [
    {"op": "preset", "name": "overlap", "n": 20_000},
    {"op": "set", "values": {"kernel": "rbf", "sigma": 0.1, "C": 1e4}},
]


def cpu_seconds(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def edit(visitor, number, count):
    """Add points that no other visitor adds, and check that exactly those arrive."""
    random, waits = np.random.default_rng([number, visitor.sent]), []
    expected, began = visitor.state["scene"]["data"]["X"].tolist(), time.perf_counter()
    # Each edit falls anywhere in its two seconds, as unrelated hands do.
    for moment in PAUSE * (np.arange(count) + random.random(count)):
        await asyncio.sleep(began + moment - time.perf_counter())
        place, asked = random.normal(size=2).tolist(), time.perf_counter()
        await visitor.ask({"op": "add", "points": [[*place, int(random.choice([-1, 1]))]]})
        await visitor.until(lambda state: state["status"]["state"] == "solved")
        waits.append(time.perf_counter() - asked)
        expected.append(place)
        assert visitor.state["scene"]["data"]["X"].tolist() == expected, (
            "an edit was lost or crossed"
        )
    return waits


async def join(server, count):
    return await asyncio.gather(*(Visitor(server.url).join(LINK) for _ in range(count)))


async def hall(server, visitors, count=EDITS):
    """The 95th percentile of the replies, and the server's CPU per edit, in milliseconds."""
    before = cpu_seconds(server)
    waits = np.concatenate(
        await asyncio.gather(*(edit(v, n, count) for n, v in enumerate(visitors)))
    )
    return 1000 * np.percentile(waits, 95), 1000 * (cpu_seconds(server) - before) / len(waits)


async def leave(visitors):
    for visitor in visitors:
        visitor.leave()
    await asyncio.sleep(20)  # Bokeh keeps a session for 15 s after its socket closes


async def lecture(server):
    def resident():
        return status_megabytes(server.process.pid, "VmRSS")

    visitors = await join(server, 1)
    lone, lone_cpu = await hall(server, visitors, 25)
    print(f"1 visitor: p95 {lone:.1f} ms, {lone_cpu:.1f} ms of CPU an edit", flush=True)
    empty, began = resident(), time.perf_counter()
    visitors += await join(server, VISITORS - 1)
    print(f"{VISITORS - 1} more join at once in {time.perf_counter() - began:.1f} s")
    p95, cpu = await hall(server, visitors)
    print(
        f"{VISITORS} visitors: p95 {p95:.1f} ms ({p95 / lone:.1f} x), {cpu:.1f} ms of CPU an edit"
    )
    print(f"  no edit lost or crossed; {(resident() - empty) / (VISITORS - 1):.2f} MB a visitor")

    fitting, tuning = hogs = await join(server, 2)
    await fitting.ask(*LONG_FIT)
    await tuning.ask({"op": "preset", "name": "spiral", "n": 2000}, {"op": "view", "view": "tune"})
    p95, _ = await hall(server, visitors, 3)
    print(f"Beside a 20,000-point fit and a map: p95 {p95:.1f} ms ({p95 / lone:.1f} x)", flush=True)
    await leave(visitors + hogs)

    levels = []
    for _ in range(5):
        visitors = await join(server, VISITORS)
        await hall(server, visitors, 1)
        await leave(visitors)
        levels.append(f"{resident():.0f}")
    print(f"Memory after each of five waves: {', '.join(levels)} MB", flush=True)


def page_cost(server, path=""):
    """Milliseconds of the server's CPU to build and send the page."""
    for count in (5, 100):  # the first few warm it up
        before = cpu_seconds(server)
        for _ in range(count):
            urllib.request.urlopen(server.url + path).read()
    return 1000 * (cpu_seconds(server) - before) / count


def main():
    bare_app = Path(__file__).with_name("bare_app.py")
    panel = [sys.executable, "-m", "panel", "serve", "--liveness", "--address", "127.0.0.1"]
    with Server() as server, Server(bare_app, command=panel) as bare:
        own, yardstick = page_cost(server), page_cost(bare, "bare_app")
    print(
        f"Page building: {own / yardstick:.2f} x a bare page ({own:.1f} against {yardstick:.1f} ms)"
    )
    with Server() as server:
        asyncio.run(lecture(server))


if __name__ == "__main__":
    main()
