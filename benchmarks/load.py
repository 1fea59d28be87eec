"""`make load`, or `make load ARGS=draggers` for a part: a hall on one process, over loopback."""

import asyncio
import base64
import io
import math
import sys
import time
import urllib.request
from pathlib import Path

import numpy as np
import openpyxl
import psutil

from benchmarks import SECONDS, hands, run_parts
from benchmarks.hands import LINK, cpu_seconds
from tests.serving import Server
from tests.visitor import Visitor

VISITORS, DRAGGERS, STUDENTS = 100, 30, 300
PAUSE = SECONDS / 2  # between one visitor's edits
SMOOTH = 20  # fits a second
CHUNK = 300_000  # bytes of a file in one message
LONG_FIT = [
    {"op": "preset", "name": "overlap", "n": 20_000},
    {"op": "set", "values": {"kernel": "rbf", "sigma": 0.1, "C": 1e4}},
]


def points_of(visitor):
    return visitor.state["scene"]["data"]["X"].tolist()


async def edit(visitor, number, count, pause=PAUSE):
    """Add points that no other visitor adds, and check that exactly those arrive."""
    random, waits = np.random.default_rng([number, visitor.sent]), []
    expected, began = points_of(visitor), time.perf_counter()
    # Each edit falls anywhere in its pause, as unrelated hands do.
    for moment in pause * (np.arange(count) + random.random(count)):
        await asyncio.sleep(began + moment - time.perf_counter())
        place, asked = random.normal(size=2).tolist(), time.perf_counter()
        await visitor.ask({"op": "add", "points": [[*place, int(random.choice([-1, 1]))]]})
        await visitor.until(lambda state: state["status"]["state"] == "solved")
        waits.append(1000 * (time.perf_counter() - asked))
        expected.append(place)
        assert points_of(visitor) == expected, "an edit was lost or crossed"
    return waits


async def join(server, count):
    return await asyncio.gather(*(Visitor(server.url).join(LINK) for _ in range(count)))


async def edit_together(server, visitors, count, pause=PAUSE):
    """The 95th percentile of the replies, and the server's CPU per edit, in milliseconds."""
    before = cpu_seconds(server)
    edits = (edit(visitor, n, count, pause) for n, visitor in enumerate(visitors))
    waits = np.concatenate(await asyncio.gather(*edits))
    return np.percentile(waits, 95), 1000 * (cpu_seconds(server) - before) / len(waits)


async def leave(visitors):
    for visitor in visitors:
        visitor.leave()
    await asyncio.sleep(0.5)


def on_a_server(story):
    def part():
        with Server() as server:
            asyncio.run(story(server))

    part.__doc__ = story.__doc__
    return part


@on_a_server
async def hall(server):
    """A hundred visitors who each add a point every two seconds."""

    def resident():
        return psutil.Process(server.process.pid).memory_info().rss / 1e6

    visitors = await join(server, 1)
    lone, lone_cpu = await edit_together(server, visitors, 25, PAUSE / 8)
    print(f"  1 visitor: p95 {lone:.1f} ms, {lone_cpu:.1f} ms of CPU an edit")
    empty, began = resident(), time.perf_counter()
    visitors += await join(server, VISITORS - 1)
    print(f"  {VISITORS - 1} more join at once in {time.perf_counter() - began:.1f} s")
    p95, cpu = await edit_together(server, visitors, 10)
    print(f"  {VISITORS}: p95 {p95:.1f} ms ({p95 / lone:.1f} x), {cpu:.1f} ms of CPU an edit")
    print(f"  no edit lost or crossed; {(resident() - empty) / (VISITORS - 1):.2f} MB a visitor")

    fitting, tuning = hogs = await join(server, 2)
    await fitting.ask(*LONG_FIT)
    await tuning.ask({"op": "preset", "name": "spiral", "n": 2000}, {"op": "view", "view": "tune"})
    p95, _ = await edit_together(server, visitors, 3)
    print(f"  beside a 20,000-point fit and a map: p95 {p95:.1f} ms ({p95 / lone:.1f} x)")
    await leave(visitors + hogs)

    levels = []
    for _ in range(5):
        visitors = await join(server, VISITORS)
        await edit_together(server, visitors, 1)
        await leave(visitors)
        levels.append(f"{resident():.0f}")
    print(f"  memory after each of five waves: {', '.join(levels)} MB")


@on_a_server
async def draggers(server):
    """Visitors who all drag at once at N = 200, and one who clicks among them."""
    point, seconds, clicks = hands.point_to_drag(LINK), 2 * SECONDS, 40

    async def crowd(count, rate):
        """Each one's fits a second, the cores that the server used, and the clicks' waits."""
        clicker, *visitors = await join(server, count + 1)
        before = cpu_seconds(server)
        drags = (hands.drag(v, point, seconds, rate, n / count) for n, v in enumerate(visitors))
        waits, *fits = await asyncio.gather(edit(clicker, 0, clicks, seconds / clicks), *drags)
        cores = (cpu_seconds(server) - before) / seconds
        await leave([clicker, *visitors])
        return np.array(fits) / seconds, cores, waits

    alone = np.median((await crowd(0, rate=60))[2])
    rates, cores, waits = await crowd(DRAGGERS, rate=60)
    median, p95 = np.percentile(waits, [50, 95])
    print(
        f"  {DRAGGERS} draggers: {np.median(rates):.1f} fits a second each, on {cores:.2f} cores; "
        f"the slowest gets {rates.min() / rates.max():.2f} of the fastest\n"
        f"  a click among them: {median:.1f} ms ({median / alone:.1f} x alone), p95 {p95:.1f} ms"
    )
    per_core = rates.sum() / cores / SMOOTH
    print(
        f"  so {per_core:.1f} draggers a core at {SMOOTH} fits a second, and on paper "
        f"{math.ceil(STUDENTS / per_core)} cores for {STUDENTS} who all drag at once"
    )
    rates, cores, _ = await crowd(max(1, math.floor(per_core)), rate=SMOOTH)
    print(f"  check: {len(rates)} draggers get at least {rates.min():.1f}, on {cores:.2f} cores")


async def upload(visitor, name, data):
    """Milliseconds from the last chunk to the answer."""
    for start in range(0, len(data), CHUNK):
        text = base64.b64encode(data[start : start + CHUNK]).decode()
        await visitor.ask({"op": "chunk", "data": text, "first": start == 0})
    began = time.perf_counter()
    assert "error" not in await visitor.ask({"op": "file", "name": name}), visitor.state["error"]
    return 1000 * (time.perf_counter() - began)


@on_a_server
async def files(server):
    """A small CSV file, opened while another visitor's large workbook is being read."""
    random, book, saved = np.random.default_rng(0), openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for n, row in enumerate(random.normal(size=(int(11_000 * SECONDS), 10)).tolist()):
        sheet.append([*row, "ab"[n % 2]])
    book.save(saved)
    small = "".join(f"{n % 7},{n % 11},{'ab'[n % 7 > 3]}\n" for n in range(200)).encode()
    large, other = await join(server, 2)
    alone = np.median([await upload(other, "small.csv", small) for _ in range(9)])
    reading, waits = asyncio.create_task(upload(large, "large.xlsx", saved.getvalue())), []
    while not reading.done():
        waits.append(await upload(other, "small.csv", small))
        await asyncio.sleep(0.05)
    print(
        f"  at worst {max(waits):.0f} ms ({max(waits) / alone:.1f} x alone), while a workbook of "
        f"{saved.tell() / 1e6:.1f} MB takes {reading.result():.0f} ms"
    )


def page():
    """The server's CPU to build and send the page, against a bare Panel page."""

    def cost(server, path, count):
        for requests in (5, count):  # the first few warm it up
            before = cpu_seconds(server)
            for _ in range(requests):
                urllib.request.urlopen(server.url + path).read()
        return 1000 * (cpu_seconds(server) - before) / count

    bare_app = Path(__file__).with_name("bare_app.py")
    panel = [sys.executable, "-m", "panel", "serve", "--liveness", "--address", "127.0.0.1"]
    with Server() as server, Server(bare_app, command=panel) as bare:
        own, yardstick = (
            cost(server, "", int(250 * SECONDS)),
            cost(bare, "bare_app", int(25 * SECONDS)),
        )
    print(f"  {own / yardstick:.2f} x ({own:.1f} against {yardstick:.1f} ms)")


if __name__ == "__main__":
    run_parts({"draggers": draggers, "hall": hall, "files": files, "page": page})
