"""Visitors that drag, without a browser."""

import asyncio
import math
import time

import numpy as np
import psutil

from svm_core.scene.links import from_link
from svm_core.scene.snapshot import solved

LINK = "preset=moons&n=200"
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
