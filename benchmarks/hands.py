"""Visitors that drag, without a browser."""

import asyncio
import math
import time

import psutil

from svm_core.scene.links import from_link
from svm_core.scene.snapshot import solved

LINK = "preset=moons&n=200"
RADIUS = 0.3  # of the circle that a hand draws, in the data's units


def central_support_vector(link):
    """Its row, and its place on the canvas."""
    snapshot = solved(from_link(link))
    row = min(snapshot.predictor.support, key=lambda n: abs(snapshot.places[n]).sum())
    return int(row), snapshot.places[row].tolist()


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def drag(visitor, point, seconds, rate, phase=0.0):
    """Move a point in circles, ``rate`` times a second or as fast as answered. Returns the fits."""
    (row, (x, y)), began, fits = point, time.perf_counter(), 0
    due = began + phase / rate
    while (now := time.perf_counter()) < began + seconds:
        await asyncio.sleep(due - now)
        due = max(due + 1 / rate, now)
        angle = 4 * (time.perf_counter() - began)
        place = [x + RADIUS * math.sin(angle), y + RADIUS * (math.cos(angle) - 1)]
        move = {"op": "move", "index": row, "to": place, "gesture": str(began), "live": True}
        state = await visitor.ask(move)
        assert "error" not in state and state["status"]["state"] == "solved", state.get("error")
        fits += 1
    await visitor.ask({"op": "settle"})
    return fits
