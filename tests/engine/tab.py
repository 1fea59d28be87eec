"""A session, and what it has sent."""

import asyncio
import json

from svm_core.engine.editor import Course
from svm_core.engine.session import Session
from tests.frames import decode


class Tab:
    def __init__(self, budget=None):
        self.frames, self.sent, held = [], 0, {}
        self.session = Session(
            Course(), lambda frame: self.frames.append(decode(frame, held)), budget
        )

    def send(self, *requests):
        self.sent += 1
        self.session.receive(json.dumps([self.sent, requests]))

    async def answer(self):
        async with asyncio.timeout(60):
            while not (found := [frame for frame in self.frames if frame.get("ack") == self.sent]):
                await asyncio.sleep(0.005)
        return found[0]

    async def ask(self, *requests):
        """The answer, once all background work is done."""
        self.send(*requests)
        answer = await self.answer()
        while self.session.engine.delay is not None or self.session._working:
            await asyncio.sleep(0.005)
        return answer
