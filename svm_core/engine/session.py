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
from svm_core.scene.scene import Scene

log = logging.getLogger(__name__)

MAX_BATCH = 200  # requests in one message; state/channel.js keeps to it
MAX_WAITING_BYTES = 3_000_000
TURN = 0.05  # seconds; a visitor whose answers take longer moves to the slow lane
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
        self.on_frame: Callable[[], None] = lambda: None  # the engine rests while this runs
        self._send = send
        self._budget = budget or Budget(math.inf)
        self._weighed_at = -math.inf
        self._upload_refused = self._working = False
        self._refusal = False  # the next frame must tell of one
        self._waiting: deque[Message] = deque()
        self._waiting_bytes = self._sequence = self._file_size = 0
        self._owed = False  # an answer is
        self._given: Scene | None = None
        self._cost = 0.0  # seconds of CPU that an answer took lately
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
        self._sequence, self._owed = sequence, True
        self._wake()

    def show(self, scene: Scene) -> None:
        """Put a scene in the place of the visitor's own. Call it on the event loop."""
        self._given = scene
        self._wake()

    def _wake(self) -> None:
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
        """The fit and the studies can be worked out again."""
        if self._working or self._mail.is_set() or self.engine.delay is not None:
            return None
        self.engine.recover()
        return self._size()

    def _size(self) -> int:
        editor = self.engine.editor
        shared = (editor.course, editor.course.first_scene, editor.links)
        return deep_size(self.engine, without=shared)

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
        # What an answer will cost is best told by the last ones, unless it brings a new scene.
        brought = max(map(loads.points_brought, self._waiting), default=0)
        quick = self._mail.is_set() and self._cost <= TURN and brought <= loads.SMALL_SCENE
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
        self._waiting, self._waiting_bytes, self._owed = deque(), 0, False
        return requests

    async def _take_turn(self) -> None:
        """Show a given scene; or answer all that has come by now; or do background work."""
        given, self._given = self._given, None
        answering, ack = self._owed and not given, self._sequence
        requests = self._take_requests() if answering else deque()
        if not self._owed:
            self._mail.clear()
        work: Callable[[], bytes] = self.engine.advance
        if given or answering:
            work = (
                partial(self.engine.show, given) if given else partial(self._answer, requests, ack)
            )
        frame = await self._run(work, moving=answering and loads.mid_gesture(requests))
        if frame is None:
            frame = self.engine.recover()
            frame += encode_section("error", "That failed on the server. Your scene is kept.")
            self._send(frame + encode_section("ack", ack) if answering else frame)
        elif frame:
            self._send(frame + encode_section("error", SHORT_OF_MEMORY) if self._refusal else frame)
            self._refusal = False
            self.on_frame()
        elif answering:
            self._waiting, self._owed = requests + self._waiting, True
            self._mail.set()

    async def _run(self, work: Callable[[], bytes], *, moving: bool) -> bytes | None:
        """Do the work in our lane, and tell the budget what is held after it. None: it failed."""

        def weighed() -> tuple[bytes, int | None]:
            frame = work()
            at_rest = not moving and self.engine.delay is None
            due = at_rest or time.monotonic() > self._weighed_at + WEIGHING_PAUSE
            return frame, self._size() if due else None

        self._working = True
        try:
            brief = moving and self._brief and self._lane == "quick"
            frame, size = await lane(self._lane).run(self, weighed, brief=brief)
        except Exception:
            log.exception("A request failed")
            return None
        finally:
            self._working = False
        if size is not None:
            self._weighed_at = time.monotonic()
            self._budget.record(self, size)
        return frame

    def _answer(self, requests: deque[Message], ack: int) -> bytes:
        """The frame; or nothing yet, if the requests take longer than one turn."""
        began = time.thread_time()
        while len(requests) > 1:
            self.engine.carry_out(requests.popleft())
            if time.thread_time() - began > TURN:
                self._cost, self._brief = time.thread_time() - began, False
                return b""
        frame = self.engine.respond(requests, ack)
        spent = time.thread_time() - began
        # It fades, so that one cheap request between two dear ones wins no quick turn.
        self._cost = max(spent, min(self._cost / 2, 2 * TURN))
        self._brief = loads.mid_gesture(requests) and spent < BRIEF
        return frame
