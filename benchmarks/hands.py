"""Visitors that click, drag and open files, without a browser."""

import asyncio
import base64
import math
import time

import numpy as np
import psutil

from benchmarks import SECONDS
from svm_core.scene.snapshot import solved
from tests.opening import from_link

LINK = "preset=moons&n=200"
PAUSE = SECONDS / 2  # between one visitor's edits
CHUNK = 300_000  # bytes of a file in one message
RADIUS = 0.3  # of the circle that a hand draws, in the data's units


def on_circle(x, y, angle):
    """The circle hangs from the place where it starts."""
    return [x + RADIUS * math.sin(angle), y + RADIUS * (math.cos(angle) - 1)]


def point_to_drag(link):
    """The row and place of a central support vector whose circle lies on the wrong side.

    A point that went home to its own class would change no fit, and cost next to nothing.
    """
    snapshot = solved(from_link(link))
    predictor, places = snapshot.predictor, snapshot.places

    def share_wrong(row):
        rows = np.repeat(predictor.X[[row]], 12, axis=0)
        rows[:, :2] = [on_circle(*places[row], n * math.pi / 6) for n in range(12)]
        return np.mean(predictor.predict(rows) != predictor.target[row])

    central = sorted(predictor.support, key=lambda row: abs(places[row]).sum())[:200]
    row = max(central, key=share_wrong)
    return int(row), places[row].tolist()


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def drag(visitor, point, seconds, rate, phase=0.0):
    """Move a point in circles, ``rate`` times a second or as fast as answered. Returns the fits."""
    (row, (x, y)), began, fits = point, time.perf_counter(), 0
    due = began + phase / rate
    while (now := time.perf_counter()) < began + seconds:
        await asyncio.sleep(due - now)
        due = max(due + 1 / rate, now)
        place = on_circle(x, y, angle=4 * (time.perf_counter() - began))
        move = {"op": "move", "index": row, "to": place, "gesture": str(began), "live": True}
        state = await visitor.ask(move)
        assert "error" not in state and state["status"]["state"] == "solved", state.get("error")
        fits += 1
    await visitor.ask({"op": "settle"})
    return fits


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


async def upload(visitor, name, data):
    """Milliseconds from the last chunk to the answer."""
    for start in range(0, len(data), CHUNK):
        text = base64.b64encode(data[start : start + CHUNK]).decode()
        await visitor.ask({"op": "chunk", "data": text, "first": start == 0})
    began = time.perf_counter()
    assert "error" not in await visitor.ask({"op": "file", "name": name}), visitor.state["error"]
    return 1000 * (time.perf_counter() - began)
