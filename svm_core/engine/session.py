"""One visitor's engine, run on workers that the whole process shares."""

import asyncio
import json
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.wire import encode_section
from svm_core.scene.request import REQUESTS, Message

log = logging.getLogger(__name__)

MAX_BATCH = 200  # requests in one message; state/channel.js keeps to it
MAX_WAITING_BYTES = 3_000_000
TURN = 0.05  # seconds
SMALL_SCENE = 3000  # points; a slice of work on more may take too long for the quick lane

# Edits to small scenes have threads of their own, so that no long job can hold them up. Long jobs
# come a slice at a time, and so take turns. The solver holds its row cache only during a slice,
# so the number of threads also bounds its memory. Reading a file cannot be sliced.
LANES = {
    "quick": ThreadPoolExecutor(2),
    "slow": ThreadPoolExecutor(1),
    "files": ThreadPoolExecutor(1),
}


def set_workers(count: int) -> None:
    LANES["slow"] = ThreadPoolExecutor(count)


class Session:
    def __init__(self, course: Course, send: Callable[[bytes], None]) -> None:
        self.engine = Engine(course)
        self._send = send
        self._waiting: deque[Message] = deque()
        self._waiting_bytes = self._sequence = 0
        self._mail = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def receive(self, message: Any) -> None:
        """Take ``[sequence number, [request, ...]]`` as JSON text. Call it on the event loop."""
        try:
            sequence, requests = json.loads(message)
            if not (type(sequence) is int and isinstance(requests, list)):
                raise ValueError("it is not a number and a list")
            if len(requests) > MAX_BATCH or not all(isinstance(each, dict) for each in requests):
                raise ValueError(f"it is not a list of at most {MAX_BATCH} requests")
            if self._waiting_bytes > MAX_WAITING_BYTES or len(self._waiting) > 3 * MAX_BATCH:
                raise ValueError("too many are waiting")
        except (ValueError, TypeError, RecursionError) as error:
            self._send(encode_section("error", f"The server refused a message: {error}."))
            return
        self._waiting += requests
        self._waiting_bytes += len(message)
        self._sequence = sequence
        self._mail.set()
        self._task = self._task or asyncio.create_task(self._serve())

    def close(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None

    async def _serve(self) -> None:
        while True:
            answering = await self._mail_within(self.engine.delay)
            sequence = self._sequence
            try:
                frame = await (self._respond() if answering else self._advance())
            except Exception:
                log.exception("A request failed")
                self.engine.recover()
                frame = encode_section("error", "That failed on the server. Your scene is kept.")
                frame += encode_section("ack", sequence) if answering else b""
            if frame:
                self._send(frame)

    async def _mail_within(self, seconds: float | None) -> bool:
        try:
            async with asyncio.timeout(seconds):
                return await self._mail.wait()
        except TimeoutError:
            return False

    async def _respond(self) -> bytes:
        requests, self._waiting, self._waiting_bytes = self._waiting, deque(), 0
        self._mail.clear()
        lane, ack = _lane_for(requests, len(self.engine.editor.scene.y)), self._sequence
        while not (
            frame := await asyncio.wrap_future(LANES[lane].submit(self._work_off, requests, ack))
        ):
            lane = "slow" if lane == "quick" else lane
        return frame

    def _work_off(self, requests: deque[Message], ack: int) -> bytes:
        """The answer; or nothing yet, if the requests take longer than one turn."""
        deadline = time.monotonic() + TURN
        while len(requests) > 1:
            self.engine.carry_out(requests.popleft())
            if time.monotonic() > deadline:
                return b""
        return self.engine.respond(requests, ack)

    async def _advance(self) -> bytes:
        """A slice of background work, unless a request comes while it waits for its turn."""
        job = LANES["slow"].submit(self.engine.advance)
        result, mail = asyncio.wrap_future(job), asyncio.ensure_future(self._mail.wait())
        try:
            await asyncio.wait((result, mail), return_when=asyncio.FIRST_COMPLETED)
        finally:
            mail.cancel()
            withdrawn = job.cancel()
        return b"" if withdrawn else await result


def _lane_for(requests: deque[Message], points: int) -> str:
    kinds = [REQUESTS.get(str(request.get("op"))) for request in requests]
    if any(kind and kind.reads_file for kind in kinds):
        return "files"
    sizes = [points, *(len(str(request.get("link"))) / 10 for request in requests)]
    sizes += [request["n"] for request in requests if type(request.get("n")) in (int, float)]
    return "quick" if max(sizes) <= SMALL_SCENE else "slow"
