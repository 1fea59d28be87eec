"""The heaviest things that visitors can ask of a server, beside one who only clicks."""

import asyncio
import json
import time
from itertools import count

import numpy as np
from tornado.websocket import WebSocketClosedError

from benchmarks import SECONDS
from benchmarks.hands import LINK, edit, upload
from tests.visitor import Visitor

HOGS = 2
RANDOM = np.random.default_rng(0)


def table(rows, columns, classes, spread=1.0, decimals=3):
    """A CSV file whose equal classes overlap."""
    labels = np.arange(rows) % classes
    X = spread * (RANDOM.normal(size=(rows, columns)) + 0.1 * labels[:, None])
    header = ",".join([*(f"v{n}" for n in range(columns)), "class"])
    cells = zip(X.round(decimals).tolist(), labels, strict=True)
    lines = (",".join([*map(str, row), "abcdefghij"[label]]) for row, label in cells)
    return "\n".join([header, *lines]).encode()


def dragging(file, settings, rest=False):
    """Open a file, and move its first point; with ``rest``, to the end of each fit."""

    async def hog(visitor):
        await upload(visitor, "table.csv", file)
        await visitor.ask({"op": "set", "values": {"standardize": False, **settings}})
        await visitor.ask({"op": "project", "picture": "slice"}, {"op": "frame"})
        for step in count():
            move = {"op": "move", "index": 0, "to": [step % 7 / 7, 0], "live": not rest}
            assert "error" not in await visitor.ask(move), visitor.state["error"]
            await asyncio.sleep(1 / 60)
            if rest:
                await visitor.until(lambda state: state["status"]["state"] != "solving")
            yield

    return hog


def opening(file):
    async def hog(visitor):
        while True:
            await upload(visitor, "table.csv", file)
            yield

    return hog


def sending(message):
    """Again and again; and from a new socket, if that one is closed."""

    async def hog(visitor):
        while True:
            try:
                await visitor.post(message)
                await visitor.message()
            except (ConnectionError, WebSocketClosedError):
                await visitor.connect()
            yield

    return hog


def cases():
    hard = {"kernel": "poly", "degree": 2, "hard": True}
    rbf = {"kernel": "rbf", "sigma": 1}
    zeros = [1, [{"op": "add", "points": [0] * 450_000}]]
    yield "no hard margin, 2,900 × 20, quadratic", dragging(table(2900, 20, 2), hard, rest=True)
    yield "a drag of 8 classes spread over 10⁴", dragging(table(400, 2, 8, spread=1e4), rbf)
    yield (
        "20,000 × 14 with 8 classes",
        dragging(table(20_000, 14, 8), {"kernel": "linear"}, rest=True),
    )
    yield "a malformed message of 900 kB", sending(json.dumps(zeros, separators=(",", ":")))
    yield "a file of 500,000 rows", opening(table(500_000, 2, 2))
    yield "a file of 20,000 × 15 and a label", opening(table(20_000, 15, 2))


async def keep_up(rounds):
    """For a few seconds, and to the end of at least one round."""
    end = time.perf_counter() + SECONDS
    async for _ in rounds:
        if time.perf_counter() > end:
            return


async def stalls(server):
    """A click's wait, while two other visitors each do one of the heaviest things."""
    for name, hog in cases():
        clicker, *others = [await Visitor(server.url).join(LINK) for _ in range(1 + HOGS)]
        hogging, waits = asyncio.gather(*(keep_up(hog(visitor)) for visitor in others)), []
        while not hogging.done():
            waits += await edit(clicker, 0, count=5, pause=0.1)
        await hogging
        for visitor in (clicker, *others):
            visitor.leave()
        print(f"  {name}: at worst {max(waits):.0f} ms, median {np.median(waits):.0f} ms")
