"""One visitor's engine, run in turns on the threads that the whole process shares."""

import asyncio
import json
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from svm_core.engine import loads
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.lanes import lane
from svm_core.engine.memory import Budget, deep_size
from svm_core.engine.protocol import Restore, Start
from svm_core.engine.wire import encode_section
from svm_core.scene.request import Message

log = logging.getLogger(__name__)

MAX_BATCH = 200  # requests in one message; state/channel.js keeps to it
MAX_WAITING_BYTES = 3_000_000
TURN = 0.05  # seconds
BRIEF = 0.012  # seconds; a gesture whose last step took less is answered on the event loop
WEIGHING_PAUSE = 1.0  # seconds between measurements of a session's memory
SHORT_OF_MEMORY = (
    "The server is short of memory just now, so it cannot take a large file or scene. Your scene "
    "is kept. Try again in a few minutes, or with fewer rows."
)


class Session:
    def __init__(
        self, course: Course, send: Callable[[bytes], None], budget: Budget | None = None
    ) -> None:
        self.engine = Engine(course)
        self._send = send
        self._budget = budget or Budget(math.inf)
        self._weighed_at = -math.inf
        self._upload_refused = self._working = False
        self._refusal = False  # the next frame must tell of one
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
        for request in requests:
            self._file_size = loads.upload_size(request, self._file_size)
        self._waiting += requests
        self._waiting_bytes += len(message)
        self._sequence = sequence
        self._mail.set()
        if self._lane != self._right_lane():
            lane(self._lane).withdraw(self)
        self._task = self._task or asyncio.create_task(self._serve())

    def close(self) -> None:
        self._budget.release(self)
        if self._task:
            self._task.cancel()
            self._task = None

    def shed(self) -> int | None:
        """The browser has the file, and the fit and the studies can be worked out again."""
        if self._working or self._mail.is_set() or self.engine.delay is not None:
            return None
        self.engine.recover()
        self.engine.editor.files.clear()
        return self._size()

    def _size(self) -> int:
        editor = self.engine.editor
        shared = (editor.course, editor.course.first_scene, editor.links)
        return editor.files.nbytes + deep_size(self.engine, without=(*shared, editor.files))

    async def _serve(self) -> None:
        while True:
            await self._mail_within(self.engine.delay)
            self._lane = self._right_lane()
            async with lane(self._lane).turn(self) as granted:
                if granted and self._lane == self._right_lane():
                    await self._take_turn()

    async def _mail_within(self, seconds: float | None) -> None:
        if seconds is None:
            await self._mail.wait()
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._mail.wait()

    def _right_lane(self) -> str:
        if any(map(loads.reads_file, self._waiting)):
            return "small files" if self._file_size <= loads.SMALL_FILE else "large files"
        points = max(
            [len(self.engine.editor.scene.data), *map(loads.points_brought, self._waiting)]
        )
        quick = self._mail.is_set() and not self._overran and points <= loads.SMALL_SCENE
        return "quick" if quick else "slow"

    def _refuses(self, request: Message) -> bool:
        """For want of memory. An upload that has lost a chunk is refused to its end."""
        if not loads.is_of_upload(request):
            large = loads.points_brought(request) > loads.SMALL_SCENE
            return large and request.get("op") != Start.op and not self._budget.make_room(self)
        if request.get("first"):
            self._upload_refused = False
        if self._file_size > loads.SMALL_FILE and not self._budget.make_room(self):
            self._upload_refused = True
            self.engine.editor.upload.clear()
        return self._upload_refused

    def _take_requests(self) -> deque[Message]:
        requests: deque[Message] = deque()
        for request in self._waiting:
            refused = self._refuses(request)
            self._refusal = self._refusal or refused
            # The browser waits to hear what became of a Restore, which fails without its upload.
            if not refused or request.get("op") == Restore.op:
                requests.append(request)
        self._waiting, self._waiting_bytes = deque(), 0
        self._mail.clear()
        return requests

    async def _take_turn(self) -> None:
        """Answer all that has come by now; or else do a slice of background work."""
        answering, ack = self._mail.is_set(), self._sequence
        requests = self._take_requests()
        work = partial(self._answer, requests, ack) if answering else self.engine.advance
        moving = answering and loads.mid_gesture(requests)
        self._working = True
        try:
            brief = moving and self._brief and self._lane == "quick"
            frame = await lane(self._lane).run(self, work, brief=brief)
        except Exception:
            log.exception("A request failed")
            frame = self.engine.recover()
            frame += encode_section("error", "That failed on the server. Your scene is kept.")
            frame += encode_section("ack", ack) if answering else b""
        self._working = False
        at_rest = not moving and self.engine.delay is None
        if at_rest or time.monotonic() > self._weighed_at + WEIGHING_PAUSE:
            self._weighed_at = time.monotonic()
            self._budget.record(self, self._size())
        if frame and self._refusal:
            frame += encode_section("error", SHORT_OF_MEMORY)
            self._refusal = False
        self._overran = answering and not frame
        if self._overran:
            self._waiting = requests + self._waiting
            self._mail.set()
        if frame:
            self._send(frame)

    def _answer(self, requests: deque[Message], ack: int) -> bytes:
        """The frame; or nothing yet, if the requests take longer than one turn."""
        deadline, began = time.monotonic() + TURN, time.thread_time()
        self._brief = False
        while len(requests) > 1:
            self.engine.carry_out(requests.popleft())
            if time.monotonic() > deadline:
                return b""
        frame = self.engine.respond(requests, ack)
        self._brief = loads.mid_gesture(requests) and time.thread_time() - began < BRIEF
        return frame
