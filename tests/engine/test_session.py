import asyncio
import json
import threading

from svm_core.engine import session
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.session import Session
from tests.frames import decode

ADD = {"op": "add", "points": [[2, 2, 1]]}
LONG_FIT = [
    {"op": "preset", "name": "overlap", "n": 20_000},
    {"op": "set", "values": {"kernel": "rbf", "sigma": 0.3, "C": 1e4}},
]


class Tab:
    def __init__(self):
        self.frames, self.sent = [], 0
        self.session = Session(Course(), lambda frame: self.frames.append(decode(frame)))

    def send(self, *requests):
        self.sent += 1
        self.session.receive(json.dumps([self.sent, requests]))

    async def answer(self):
        async with asyncio.timeout(60):
            while not (found := [frame for frame in self.frames if frame.get("ack") == self.sent]):
                await asyncio.sleep(0.005)
        return found[0]


def test_requests_that_pile_up_are_all_kept_and_solved_once():
    async def scenario():
        tab = Tab()
        for _ in range(20):
            tab.send(ADD)
        assert len((await tab.answer())["points"]["y"]) == 28 and len(tab.frames) == 1

    asyncio.run(scenario())


def test_a_small_scene_is_answered_while_the_slow_lane_is_held():
    async def scenario():
        release, studying, small = threading.Event(), Tab(), Tab()
        session.LANES["slow"].submit(release.wait, 60)
        try:
            studying.send({"op": "view", "view": "tune"})
            await studying.answer()
            for tab in (studying, small):
                tab.send(ADD)
                assert (await tab.answer())["status"]["state"] == "solved"
        finally:
            release.set()

    asyncio.run(scenario())


def test_a_batch_that_takes_many_turns_moves_to_the_slow_lane(monkeypatch):
    async def scenario():
        release, busy, other = threading.Event(), Tab(), Tab()
        session.LANES["slow"].submit(release.wait, 60)
        busy.send(ADD, ADD, ADD)
        other.send(ADD)
        await other.answer()
        assert not busy.frames
        release.set()
        assert len((await busy.answer())["points"]["y"]) == 11

    monkeypatch.setattr(session, "TURN", -1)
    asyncio.run(scenario())


def test_two_long_fits_take_turns():
    async def scenario():
        first, second = Tab(), Tab()
        for tab in (first, second):
            tab.send(*LONG_FIT)
            assert (await tab.answer())["status"]["state"] == "solving"
        assert first.session.engine.delay == 0

    asyncio.run(scenario())


def test_a_fault_is_answered_and_the_session_goes_on(monkeypatch, caplog):
    async def scenario():
        tab = Tab()
        with monkeypatch.context() as patch:
            patch.setattr(Engine, "_draw", lambda _: 1 / 0)
            tab.send(ADD)
            assert "failed" in (await tab.answer())["error"]
        tab.send(ADD)
        assert len((await tab.answer())["points"]["y"]) == 10

    asyncio.run(scenario())
    assert "ZeroDivisionError" in caplog.text
