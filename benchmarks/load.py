"""`make load`, or `make load ARGS=draggers` for a part: a hall on one process, over loopback."""

import asyncio
import io
import math
import re
import time

import numpy as np
import openpyxl
import psutil
from tornado.httpclient import AsyncHTTPClient

from benchmarks import SECONDS, hands, run_parts, stalls
from benchmarks.hands import LINK, PAUSE, cpu_seconds, edit, upload
from tests.serving import Server
from tests.visitor import Visitor

VISITORS, DRAGGERS, STUDENTS = 100, 30, 300
SMOOTH = 20  # fits a second
LONG_FIT = [
    {"op": "preset", "name": "overlap", "n": 20_000},
    {"op": "set", "values": {"kernel": "rbf", "sigma": 0.1, "C": 1e4}},
]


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


def resident(server):
    """In megabytes."""
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


async def open_page(server):
    """As a browser with an empty cache does: the page, what it names, and the first fit."""
    client = AsyncHTTPClient(max_clients=3 * VISITORS)
    page = (await client.fetch(server.url)).body.decode()
    wanted = set(re.findall(r'(?:src|href)="(assets/.+?)"', page))
    assert len(wanted) == 2, wanted
    compressed = {"headers": {"Accept-Encoding": "gzip"}, "decompress_response": False}
    await asyncio.gather(*(client.fetch(server.url + each, **compressed) for each in wanted))
    visitor = await Visitor(server.url).join(LINK)
    assert visitor.state["status"]["state"] == "solved"
    return visitor


def on_a_server(story):
    def part():
        with Server() as server:
            asyncio.run(story(server))

    part.__doc__ = story.__doc__
    return part


@on_a_server
async def arrival(server):
    """A hundred visitors open the page within ten seconds, and then sit idle."""

    async def arrive(moment):
        await asyncio.sleep(moment)
        return await open_page(server), time.perf_counter() - began - moment

    await leave([await open_page(server) for _ in range(3)])  # what is loaded once is no one's
    empty, before, began = resident(server), cpu_seconds(server), time.perf_counter()
    moments = np.linspace(0, 2.5 * SECONDS, VISITORS)
    _, waits = zip(*await asyncio.gather(*map(arrive, moments)), strict=True)
    seconds, cpu = time.perf_counter() - began, 1000 * (cpu_seconds(server) - before) / VISITORS
    print(f"  all have a fit after {seconds:.1f} s; the longest wait is {max(waits):.2f} s")
    print(f"  each takes {cpu:.0f} ms of CPU and {(resident(server) - empty) / VISITORS:.2f} MB")


@on_a_server
async def drag_cost(server):
    """The server's CPU for each fit, as one visitor drags at N = 200."""
    (visitor,), point = await join(server, 1), hands.point_to_drag(LINK)
    await hands.drag(visitor, point, SECONDS / 4, rate=60)
    before = cpu_seconds(server)
    fits = await hands.drag(visitor, point, SECONDS, rate=60)
    print(f"  {1000 * (cpu_seconds(server) - before) / fits:.1f} ms")


@on_a_server
async def hall(server):
    """A hundred visitors who each add a point every two seconds."""
    visitors = await join(server, 1)
    lone, lone_cpu = await edit_together(server, visitors, 25, PAUSE / 8)
    print(f"  1 visitor: p95 {lone:.1f} ms, {lone_cpu:.1f} ms of CPU an edit")
    empty, began = resident(server), time.perf_counter()
    visitors += await join(server, VISITORS - 1)
    print(f"  {VISITORS - 1} more join at once in {time.perf_counter() - began:.1f} s")
    p95, cpu = await edit_together(server, visitors, 10)
    print(f"  {VISITORS}: p95 {p95:.1f} ms ({p95 / lone:.1f} x), {cpu:.1f} ms of CPU an edit")
    print(
        f"  no edit lost or crossed; {(resident(server) - empty) / (VISITORS - 1):.2f} MB a visitor"
    )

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
        levels.append(f"{resident(server):.0f}")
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


PARTS = {
    "arrival": arrival,
    "drag-cost": drag_cost,
    "draggers": draggers,
    "hall": hall,
    "files": files,
    "stalls": on_a_server(stalls.stalls),
}

if __name__ == "__main__":
    run_parts(PARTS)
