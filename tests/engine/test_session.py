import asyncio
import base64
import threading
import time
from contextlib import asynccontextmanager
from types import SimpleNamespace

from svm_core.engine import loads, session
from svm_core.engine.engine import Engine
from svm_core.engine.lanes import Lane, lane
from tests.engine.tab import Tab

ADD = {"op": "add", "points": [[2, 2, 1]]}
DEAR = {"op": "set", "values": {"C": 2}}
LONG_FIT = [
    {"op": "preset", "name": "overlap", "n": 20_000},
    {"op": "set", "values": {"kernel": "rbf", "sigma": 0.3, "C": 1e4}},
]


@asynccontextmanager
async def held(name):
    """As if another visitor's long job were running in it."""
    async with lane(name).turn(Tab()):
        yield


def test_requests_that_pile_up_are_all_kept_and_solved_once():
    async def scenario():
        tab = Tab()
        for _ in range(20):
            tab.send(ADD)
        assert len((await tab.answer())["scene"]["data"]["X"]) == 28 and len(tab.frames) == 1

    asyncio.run(scenario())


def test_a_small_scene_is_answered_while_the_slow_lane_is_held():
    async def scenario():
        studying, small = Tab(), Tab()
        async with held("slow"):
            studying.send({"op": "view", "view": "tune"})
            await studying.answer()
            for tab in (studying, small):
                tab.send(ADD)
                assert (await tab.answer())["status"]["state"] == "solved"

    asyncio.run(scenario())


def test_a_batch_that_takes_many_turns_moves_to_the_slow_lane(monkeypatch):
    async def scenario():
        busy, other = Tab(), Tab()
        async with held("slow"):
            busy.send(ADD, ADD, ADD)
            other.send(ADD)
            await other.answer()
            assert not busy.frames
        assert len((await busy.answer())["scene"]["data"]["X"]) == 11

    monkeypatch.setattr(session, "TURN", 0)
    asyncio.run(scenario())


def test_the_lane_follows_what_answers_cost_and_not_the_points(monkeypatch):
    def dear_if_asked(engine, requests, ack):
        now[0] += 1.0 if requests[0] == DEAR else 0.001
        return respond(engine, requests, ack)

    async def waits(tab):
        async with held("slow"):
            tab.send(ADD)
            other = Tab()
            for _ in range(2):
                await other.ask(ADD)
            waiting = tab.session._lane == "slow"
        await tab.answer()
        return waiting

    async def scenario():
        large, small = Tab(), Tab()
        await large.ask({"op": "preset", "name": "overlap", "n": 4000})
        await small.ask(DEAR)
        assert not await waits(large)
        assert [await waits(small) for _ in range(4)] == [True, True, False, False]

    respond, now = Engine.respond, [0.0]
    monkeypatch.setattr(Engine, "respond", dear_if_asked)
    clock = SimpleNamespace(thread_time=lambda: now[0], monotonic=time.monotonic)
    monkeypatch.setattr(session, "time", clock)
    asyncio.run(scenario())


def test_a_small_file_is_read_while_a_large_one_waits():
    def upload(tab, rows):
        data = base64.b64encode(b"0,0,a\n0,1,a\n2,0,b\n2,1,b\n" + b"\n" * rows).decode()
        tab.send({"op": "chunk", "data": data, "first": True}, {"op": "file", "name": "a.csv"})

    async def scenario():
        large, small = Tab(), Tab()
        async with held("large files"):
            upload(large, loads.SMALL_FILE)
            upload(small, 0)
            assert "error" not in await small.answer()
            assert not large.frames
        assert "error" not in await large.answer()

    asyncio.run(scenario())


def test_only_the_brief_steps_of_a_gesture_skip_the_threads(monkeypatch):
    def note_thread(engine, *arguments):
        on_the_loop.append(threading.current_thread() is threading.main_thread())
        return respond(engine, *arguments)

    async def scenario(*requests):
        tab = Tab()
        for request in requests:
            tab.send(request)
            await tab.answer()

    respond, on_the_loop, step = Engine.respond, [], {**ADD, "live": True}
    monkeypatch.setattr(Engine, "respond", note_thread)
    monkeypatch.setattr(Lane, "shortcut_open", True)
    monkeypatch.setattr(session, "BRIEF", 1e9)
    asyncio.run(scenario(ADD, step, step, ADD))
    monkeypatch.setattr(session, "BRIEF", 0)
    asyncio.run(scenario(step, step))
    assert on_the_loop == [False, False, True, False, False, False]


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
        assert len((await tab.answer())["scene"]["data"]["X"]) == 10

    asyncio.run(scenario())
    assert "ZeroDivisionError" in caplog.text
