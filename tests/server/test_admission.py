"""Who gets in, and what a socket may send."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError

from svm_core.server.admission import MAX_MESSAGE_BYTES, POLICY_VIOLATION, TRY_LATER
from tests.frames import chunk
from tests.panel_visitor import PanelVisitor
from tests.server.asking import eventually, get, visitors
from tests.serving import Server
from tests.visitor import Visitor

SPY = [sys.executable, "-m", "tests.server.spy"]
SCRIPT = "static/js/bokeh.min.js"
ADD = {"op": "add", "points": [[0.5, 0.5, 1]]}


def long_fit(size):
    settings = {"kernel": "rbf", "C": 1e6, "sigma": 0.05}
    return {"op": "preset", "name": "overlap", "n": size}, {"op": "set", "values": settings}


async def count_after(visitor, *requests):
    return len((await visitor.ask(*requests))["scene"]["data"]["X"])


@pytest.fixture(scope="module")
def running():
    settings = {"SVM_LAB_MAX_VISITORS": "3", "SVM_LAB_ALLOWED_ORIGINS": "https://friend.test"}
    with Server(command=[*SPY, "svm_core.cli", "--no-browser"], environment=settings) as server:
        yield server


@pytest.fixture
def run(running):
    """Runs ``story(new)`` on the empty server. ``new()`` makes a visitor, who leaves at the end."""

    async def tell(story):
        made = []

        def new():
            made.append(Visitor(running.url))
            return made[-1]

        try:
            await story(new)
        finally:
            for visitor in made:
                if hasattr(visitor, "socket") and visitor.socket.protocol:
                    visitor.socket.protocol.stream.close()

    assert eventually(lambda: visitors(running) == 0)
    return lambda story: asyncio.run(tell(story))


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("hall.test:8080", "http://hall.test:8080"),
        ("Lab.Test", "https://lab.test"),
        ("[::1]:81", "http://[::1]:81"),
        ("inner.test", "https://friend.test"),
    ],
)
def test_its_own_origin_under_any_name_and_allowed_ones_get_in(run, host, origin):
    async def story(new):
        visitor = await new().connect({"Host": host, "Origin": origin})
        assert await count_after(visitor, ADD) == 9

    run(story)


@pytest.mark.parametrize(
    "origin", ["http://other.test", "http://127.0.0.1:1", "https://friend.test.other.test", "null"]
)
def test_a_foreign_origin_is_refused(run, origin):
    async def story(new):
        with pytest.raises(HTTPClientError, match="403"):
            await new().join(origin=origin)

    run(story)


def test_when_full_newcomers_wait_and_the_rest_carry_on(run, running):
    async def story(new):
        seated = [await new().join() for _ in range(3)]
        page = get(running.url)
        assert page.status == 503
        assert b"The lab is full" in page.read()
        assert get(running.url + "assets/icon.svg").status == 200
        with pytest.raises(ConnectionError, match=str(TRY_LATER)):
            await (await new().connect()).message()
        assert [await count_after(visitor, ADD) for visitor in seated] == [9, 9, 9]
        seated[0].leave()
        assert await asyncio.to_thread(eventually, lambda: visitors(running) == 2)
        assert await count_after(await new().join(), ADD) == 9

    run(story)


@pytest.mark.parametrize("route", ["autoload.js?bokeh-autoload-element=1", "metadata", "ws"])
def test_no_other_route_makes_a_session(running, route):
    assert get(running.url + route).status == 404


@pytest.mark.parametrize(
    "payload",
    [
        "{",
        "[1, 2]",
        '["1", []]',
        "[1, [3]]",
        "[" * 50_000,
        "7",
        "hello",
        json.dumps([1, [{}] * 201]),
    ],
    ids=lambda payload: str(payload)[:12],
)
def test_a_malformed_request_gets_an_error_and_the_socket_goes_on(run, payload):
    async def story(new):
        visitor = await new().join()
        await visitor.post(payload)
        assert "refused" in (await visitor.until(lambda state: "error" in state))["error"]
        assert await count_after(visitor, ADD) == 9

    run(story)


ABUSES = {
    "binary": [b"\0\1"],
    "oversized": [json.dumps("x" * MAX_MESSAGE_BYTES)],
    "a flood": ["[1, []]"] * 5000,
    "a flood of data": ["[1, []]".ljust(MAX_MESSAGE_BYTES)] * 120,
}


@pytest.mark.parametrize("abuse", ABUSES)
def test_abuse_closes_that_socket_and_no_other(run, running, abuse):
    async def story(new):
        bystander, rogue = await new().join(), await new().join()
        with suppress(WebSocketClosedError):
            for part in ABUSES[abuse]:
                await rogue.socket.write_message(part, binary=isinstance(part, bytes))
        assert await count_after(bystander, ADD) == 9
        with pytest.raises(ConnectionError):
            await rogue.until(lambda _: False)
        assert rogue.socket.close_code == POLICY_VIOLATION or abuse == "oversized"
        assert await asyncio.to_thread(eventually, lambda: visitors(running) == 1)
        assert await count_after(bystander, ADD) == 10

    run(story)


def test_a_socket_that_reads_no_answers_is_closed(run, running):
    async def story(new):
        deaf = await new().connect()
        async with asyncio.timeout(60):
            while "not being read" not in running.log:
                await deaf.post(json.dumps([1, [{"op": "a megabyte"}]]))
                await asyncio.sleep(0.01)
        assert visitors(running) == 0

    run(story)


def test_when_memory_is_short_newcomers_wait_until_some_is_freed():
    async def story(server):
        hoarder = await Visitor(server.url).join()
        await hoarder.ask(chunk(bytes(600_000)))
        await hoarder.ask(chunk(bytes(600_000)) | {"first": False})
        assert get(server.url).status == 503
        with pytest.raises(ConnectionError, match=str(TRY_LATER)):
            await (await Visitor(server.url).connect()).message()
        hoarder.leave()
        assert await asyncio.to_thread(eventually, lambda: get(server.url).status == 200)

    with Server("--memory", 1) as server:
        asyncio.run(story(server))


def test_each_socket_has_a_session_of_its_own(run):
    async def story(new):
        first, second = await new().join(), await new().join()
        assert [await count_after(each, ADD) for each in (first, second, first)] == [9, 9, 10]

    run(story)


def test_a_closed_tabs_work_is_cancelled(run, running):
    def slices(size):
        return running.log.count(f"A slice of {size} points")

    async def story(new):
        leaver, stayer = await new().join(), await new().join()
        await leaver.ask(*long_fit(20_000))
        assert await asyncio.to_thread(eventually, lambda: slices(20_000) > 0)
        leaver.socket.protocol.stream.close()
        assert await asyncio.to_thread(eventually, lambda: visitors(running) == 1)
        # Long fits take turns, so the stayer's slices serve as a clock.
        await stayer.ask(*long_fit(19_999))
        before = slices(20_000)
        assert await asyncio.to_thread(eventually, lambda: slices(19_999) >= 5)
        assert slices(20_000) == before

    run(story)


def test_a_script_is_compressed_once_for_a_crowd(running):
    with ThreadPoolExecutor(6) as pool:
        (script,) = set(pool.map(lambda url: get(url).read(), [running.url + SCRIPT] * 6))
    assert running.log.count(f"Compressed {len(script)} bytes") == 1


def test_replies_are_not_delayed_and_silence_is_noticed(run, running):
    run(lambda new: new().join())
    assert "TCP_NODELAY is True; pings every 45 s" in running.log
    assert "TCP_NODELAY is False" not in running.log


def test_replies_are_not_delayed_under_panel_serve():
    command = [*SPY, "panel.command", "serve", "app.py", "--address", "127.0.0.1", "--liveness"]

    async def story(url):
        visitor = await PanelVisitor(url + "app").connect()
        assert await count_after(visitor, ADD) == 9

    with Server(command=command) as server:
        asyncio.run(story(server.url))
        assert "TCP_NODELAY is True" in server.log
