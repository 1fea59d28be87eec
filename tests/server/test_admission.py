"""Who gets in, and what a socket may send."""

import asyncio
import json
import sys
from contextlib import suppress

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError

from svm_core.server.admission import MAX_MESSAGE_BYTES
from svm_core.server.routes import POLICY_VIOLATION
from tests.frames import chunk
from tests.panel_visitor import PanelVisitor
from tests.server.asking import eventually, get, visitors
from tests.serving import Server
from tests.visitor import Visitor

SPY = [sys.executable, "-m", "tests.server.spy"]
on_both_transports = pytest.mark.parametrize("kind", [Visitor, PanelVisitor])
ADD = {"op": "add", "points": [[0.5, 0.5, 1]]}


def long_fit(size):
    settings = {"kernel": "rbf", "C": 1e6, "sigma": 0.05}
    return {"op": "preset", "name": "overlap", "n": size}, {"op": "set", "values": settings}


async def count_after(visitor, *requests):
    return len((await visitor.ask(*requests))["scene"]["data"]["X"])


@pytest.fixture(scope="module")
def running():
    allowed = "https://friend.test:443,hall.test:8080"
    settings = {"SVM_LAB_MAX_VISITORS": "3", "SVM_LAB_ALLOWED_ORIGINS": allowed}
    with Server(command=[*SPY, "svm_core.cli", "--no-browser"], environment=settings) as server:
        yield server


@pytest.fixture
def run(running):
    """Runs ``story(new)`` on the empty server. ``new()`` makes a visitor, who leaves at the end."""

    async def tell(story):
        made = []

        def new(kind=Visitor):
            made.append(kind(running.url))
            return made[-1]

        try:
            await story(new)
        finally:
            for visitor in made:
                if hasattr(visitor, "socket") and visitor.socket.protocol:
                    visitor.socket.protocol.stream.close()

    assert eventually(lambda: visitors(running) == 0)
    return lambda story: asyncio.run(tell(story))


@on_both_transports
@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("hall.test:8080", "http://hall.test:8080"),
        ("Friend.Test", "https://friend.test"),
        ("[::1]:PORT", "http://[::1]:PORT"),
        ("localhost:PORT", "https://friend.test"),
    ],
)
def test_loopback_names_and_allowed_ones_get_in(run, running, kind, host, origin):
    async def story(new):
        visitor = await new(kind).connect(headers)
        assert await count_after(visitor, ADD) == 9

    port = str(running.port)
    headers = {"Host": host.replace("PORT", port), "Origin": origin.replace("PORT", port)}
    assert get(running.url, **headers).status == 200
    run(story)


@on_both_transports
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "https://friend.test.other.test"},
        {"Origin": "null"},
        {"Origin": "http://other.test", "Host": "other.test"},
        {"Host": "localhost.other.test"},
    ],
    ids=lambda headers: " ".join(headers.values()),
)
def test_a_foreign_origin_or_name_is_refused(run, kind, headers):
    async def story(new):
        with pytest.raises(HTTPClientError, match="403"):
            await new(kind).connect(headers)

    run(story)


@pytest.mark.parametrize("route", ["", "assets/bundle.json", "autoload.js", "metadata", "liveness"])
def test_no_route_answers_to_a_foreign_name(running, route):
    refusal = get(running.url + route, Host="other.test")
    assert refusal.status == 403 and b"--allowed-origins" in refusal.read()


def test_when_full_newcomers_wait_and_the_rest_carry_on(run, running):
    async def story(new):
        seated = [await new(kind).join() for kind in (PanelVisitor, Visitor, PanelVisitor)]
        page = get(running.url)
        assert page.status == 503
        assert b"The lab is full" in page.read()
        assert get(running.url + "assets/icon.svg").status == 200
        with pytest.raises(HTTPClientError, match="503"):
            await new().connect()
        with pytest.raises(ConnectionError, match="full"):
            await new(PanelVisitor).connect()
        assert [await count_after(visitor, ADD) for visitor in seated] == [9, 9, 9]
        seated[0].leave()
        assert await asyncio.to_thread(eventually, lambda: visitors(running) == 2)
        assert await count_after(await new().join(), ADD) == 9

    run(story)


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
    "not text": [b"\0\1"],
    "oversized": [json.dumps("x" * MAX_MESSAGE_BYTES)],
    "a flood": ["[1, []]"] * 5000,
    "a flood of data": ["[1, []]".ljust(MAX_MESSAGE_BYTES)] * 120,
    "slow to parse": [json.dumps([[]] * 200_000)] * 40,
}


@pytest.mark.parametrize(
    ("kind", "abuse"),
    [*((Visitor, each) for each in ABUSES), (PanelVisitor, "oversized"), (PanelVisitor, "a flood")],
)
def test_abuse_sends_that_visitor_away_and_no_other(run, running, kind, abuse):
    async def story(new):
        bystander, rogue = await new().join(), await new(kind).join()
        with suppress(WebSocketClosedError):
            for part in ABUSES[abuse][: None if kind is Visitor else 1000]:
                if isinstance(part, bytes):
                    await rogue.socket.write_message(part, binary=True)
                else:
                    await rogue.post(part)
        assert await count_after(bystander, ADD) == 9
        with pytest.raises(ConnectionError) as loss:
            await rogue.until(lambda _: False)
        assert loss.value.args[0] in (POLICY_VIOLATION, "lost") or abuse == "oversized"
        assert await asyncio.to_thread(eventually, lambda: visitors(running) == 1)
        assert await count_after(bystander, ADD) == 10

    run(story)


def test_a_visitor_who_reads_no_answers_is_sent_away(run, running):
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
        with pytest.raises(HTTPClientError, match="503"):
            await Visitor(server.url).connect()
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


@on_both_transports
def test_replies_are_not_delayed_and_silence_is_noticed(run, running, kind):
    logged = len(running.log)
    run(lambda new: new(kind).join())
    assert "TCP_NODELAY is True; pings every 45 s" in running.log[logged:]
