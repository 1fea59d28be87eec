"""One visitor's engine, run in turns on the threads that the whole process shares."""

import asyncio
import json
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.lanes import lane
from svm_core.engine.wire import encode_section
from svm_core.scene.request import REQUESTS, Message

log = logging.getLogger(__name__)

MAX_BATCH = 200  # requests in one message; state/channel.js keeps to it
MAX_WAITING_BYTES = 3_000_000
TURN = 0.05  # seconds
BRIEF = 0.008  # seconds; a gesture whose last step took less is answered on the event loop
SMALL_SCENE = 3000  # points; a slice of work on more may take too long for the quick lane
SMALL_FILE = 400_000  # characters of base64; a workbook of that size takes about half a second


class Session:
    def __init__(self, course: Course, send: Callable[[bytes], None]) -> None:
        self.engine = Engine(course)
        self._send = send
        self._waiting: deque[Message] = deque()
        self._waiting_bytes = self._sequence = self._file_size = 0
        self._overran = False  # the last turn ended with requests left over
        self._brief = False
        self._mail = asyncio.Event()
        self._lane = "quick"
        self._task: asyncio.Task[None] | None = None

    def receive(self, message: object) -> None:
        """Take ``[sequence number, [request, ...]]`` as JSON text. Call it on the event loop."""
        try:
            if not isinstance(message, str):
                raise ValueError("it is not text")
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
        for chunk in (request for request in requests if request.get("op") == "chunk"):
            earlier = 0 if chunk.get("first") else self._file_size
            self._file_size = earlier + len(str(chunk.get("data")))
        self._waiting += requests
        self._waiting_bytes += len(message)
        self._sequence = sequence
        self._mail.set()
        if self._lane != self._right_lane():
            lane(self._lane).withdraw(self)
        self._task = self._task or asyncio.create_task(self._serve())

    def close(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None

    async def _serve(self) -> None:
        while True:
            await self._mail_within(self.engine.delay)
            self._lane = self._right_lane()
            async with lane(self._lane).turn(self) as granted:
                due = granted and self._lane == self._right_lane()
                if due and (frame := await self._take_turn()):
                    self._send(frame)

    async def _mail_within(self, seconds: float | None) -> None:
        try:
            async with asyncio.timeout(seconds):
                await self._mail.wait()
        except TimeoutError:
            pass

    def _right_lane(self) -> str:
        if any(map(_reads_file, self._waiting)):
            return "small files" if self._file_size <= SMALL_FILE else "large files"
        points = max([len(self.engine.editor.scene.data), *map(_points_brought, self._waiting)])
        quick = self._mail.is_set() and not self._overran and points <= SMALL_SCENE
        return "quick" if quick else "slow"

    async def _take_turn(self) -> bytes:
        """Answer all that has come by now; or else do a slice of background work."""
        answering, ack = self._mail.is_set(), self._sequence
        requests, self._waiting, self._waiting_bytes = self._waiting, deque(), 0
        self._mail.clear()
        work = partial(self._answer, requests, ack) if answering else self.engine.advance
        brief = self._brief and self._lane == "quick" and _mid_gesture(requests)
        try:
            frame = await lane(self._lane).run(work, brief=brief)
        except Exception:
            log.exception("A request failed")
            frame = self.engine.recover()
            frame += encode_section("error", "That failed on the server. Your scene is kept.")
            frame += encode_section("ack", ack) if answering else b""
        self._overran = answering and not frame
        if self._overran:
            self._waiting = requests + self._waiting
            self._mail.set()
        return frame

    def _answer(self, requests: deque[Message], ack: int) -> bytes:
        """The frame; or nothing yet, if the requests take longer than one turn."""
        deadline, began = time.monotonic() + TURN, time.thread_time()
        self._brief = False
        while len(requests) > 1:
            self.engine.carry_out(requests.popleft())
            if time.monotonic() > deadline:
                return b""
        frame = self.engine.respond(requests, ack)
        self._brief = _mid_gesture(requests) and time.thread_time() - began < BRIEF
        return frame


def _mid_gesture(requests: deque[Message]) -> bool:
    return all(request.get("live") for request in requests)


def _reads_file(request: Message) -> bool:
    kind = REQUESTS.get(str(request.get("op")))
    return kind is not None and kind.reads_file


def _points_brought(request: Message) -> float:
    """Roughly, and before the request is checked: a link spends ten characters on a point."""
    if request.get("op") == "restore" and "scene" not in request:  # so large that it came in chunks
        return math.inf
    count = request.get("n")
    return count if isinstance(count, int | float) else len(str(request.get("link"))) / 10
