"""The server against the first release, which is taken from git's history for the run."""

import asyncio
import atexit
import io
import runpy
import shutil
import statistics
import subprocess
import tarfile
import tempfile
import time
import urllib.request
from functools import cache
from pathlib import Path

from benchmarks import SECONDS, hands
from tests.serving import ROOT, Server
from tests.visitor import Visitor

COMMIT = "91425cd"


@cache
def _folder():
    folder = Path(tempfile.mkdtemp(prefix="svm-lab-release-"))
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def _released_server():
    """It compiles when it first starts in this run."""
    return Server(cwd=_folder(), environment={"NUMBA_CACHE_DIR": str(_folder() / "cache")})


def _released_visitor(url):
    return runpy.run_path(str(_folder() / "tests/visitor.py"))["Visitor"](url)


def _times(server, visitor_for):
    """Seconds from the command to a page, and to the first fit."""

    async def first_fit():
        visitor = await visitor_for(server.url).join()
        await visitor.until(lambda state: state["status"]["state"] == "solved")

    began = time.perf_counter()
    with server:
        urllib.request.urlopen(server.url).read()
        page = time.perf_counter() - began
        asyncio.run(first_fit())
        return page, time.perf_counter() - began


def start():
    """From `svm-lab` to a page and to the first fit, against the release."""
    shutil.rmtree(_folder() / "cache", ignore_errors=True)
    # The killed server's compilers may still write into the folder.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        cold = Server(environment={"NUMBA_CACHE_DIR": empty}, wait_for="alive")
        page, fit = _times(cold, Visitor)
    then = _times(_released_server(), _released_visitor)[1]
    print(f"  no cache: a page with progress in {page:.1f} s")
    print(f"  no cache: first fit in {fit / then:.2f} of the time ({fit:.1f} against {then:.1f} s)")
    with Server():  # fills the usual cache
        pass
    fit, then = _times(Server(), Visitor)[1], _times(_released_server(), _released_visitor)[1]
    print(f"  cached: first fit in {fit / then:.2f} of the time ({fit:.1f} against {then:.1f} s)")


def cpu():
    """The whole server's CPU for each fit of a drag at N = 200, against the release."""
    point = hands.point_to_drag(hands.LINK)

    async def cost(server, visitor):
        before = hands.cpu_seconds(server)
        fits = await hands.drag(visitor, point, SECONDS / 3, rate=60)
        return 1000 * (hands.cpu_seconds(server) - before) / fits

    async def compare(ours, theirs):
        pairs = [
            (ours, await Visitor(ours.url).join(hands.LINK)),
            (theirs, await _released_visitor(theirs.url).join(hands.LINK)),
        ]
        # Many short turns, so that both meet the same changes in the machine's speed.
        rounds = [[await cost(*pair) for pair in pairs] for _ in range(15)]
        return map(statistics.mean, zip(*rounds, strict=True))

    with Server() as ours, _released_server() as theirs:
        now, then = asyncio.run(compare(ours, theirs))
    print(f"  {now / then:.2f} x ({now:.2f} against {then:.2f} ms)")
