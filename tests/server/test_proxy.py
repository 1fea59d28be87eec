"""deploy/haproxy.cfg, unchanged, in the real HAProxy, in front of two real servers."""

import asyncio
import os
import shutil
import socket
import socketserver
import struct
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from unittest.mock import patch

import pytest

from tests.browser.lab import Lab
from tests.conftest import missing
from tests.server.asking import eventually, get, visitors
from tests.server.pages import add_point, embedded, expect_points
from tests.serving import ROOT, Server, free_port
from tests.visitor import Visitor

ADDRESSES = ["127.0.0.2", "127.0.0.3"]


class DockerDns(socketserver.BaseRequestHandler):
    """Gives both replicas' addresses for any name, as Docker does for a service's."""

    def handle(self):
        query, reply = self.request
        question = query[12 : query.index(0, 12) + 5]
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(ADDRESSES), 0, 0)
        record = struct.pack("!3HIH", 0xC00C, 1, 1, 600, 4)
        answers = b"".join(record + socket.inet_aton(address) for address in ADDRESSES)
        reply.sendto(header + question + answers, self.client_address)


def cookie_from(url):
    with suppress(OSError):
        return get(url + "liveness").headers["Set-Cookie"]


@contextmanager
def cluster(prefix):
    """The proxy's URL and the replicas."""
    haproxy = shutil.which("haproxy") or shutil.which("/usr/sbin/haproxy") or missing("HAProxy")
    try:
        socket.create_server((ADDRESSES[0], 0)).close()
    except OSError:
        missing("A second loopback address")
    with ExitStack() as stack:
        with patch("tests.serving.free_port", return_value=free_port()):
            replicas = [
                Server("--address", address, "--max-visitors", 2, prefix=prefix)
                for address in ADDRESSES
            ]
        for replica, address in zip(replicas, ADDRESSES, strict=True):
            replica.url = replica.url.replace("127.0.0.1", address)
        with ThreadPoolExecutor() as pool:
            list(pool.map(stack.enter_context, replicas))
        dns = stack.enter_context(socketserver.UDPServer(("127.0.0.1", 0), DockerDns))
        threading.Thread(target=dns.serve_forever, args=(0.05,), daemon=True).start()
        stack.callback(dns.shutdown)
        bind = f"127.0.0.1:{free_port()}"
        settings = {
            "PROXY_BIND": bind,
            "PROXY_DNS": f"127.0.0.1:{dns.server_address[1]}",
            "PROXY_REPLICAS": f"lab:{replicas[0].port}",
            "SVM_LAB_PREFIX": prefix,
        }
        command = [haproxy, "-db", "-f", ROOT / "deploy/haproxy.cfg"]
        proxy = stack.enter_context(subprocess.Popen(command, env=os.environ | settings))
        stack.callback(proxy.kill)
        url, cookies = f"http://{bind}{prefix}/", {None}
        assert eventually(lambda: cookies.add(cookie_from(url)) or len(cookies) == 3)
        yield url, replicas


@pytest.fixture(scope="module")
def pair():
    with cluster("") as running:
        yield running


@pytest.fixture
def empty_pair(pair):
    assert eventually(lambda: not any(map(visitors, pair[1])))
    return pair


def test_a_cookie_keeps_a_visitor_on_one_replica_until_it_is_full(empty_pair):
    url, replicas = empty_pair
    cookie = {"Cookie": cookie_from(url).split(";")[0]}

    async def visit():
        both = [Visitor(url), Visitor(url)]
        for visitor in both:
            await visitor.connect(await visitor.fetch_token(headers=cookie), cookie)
        assert sorted(map(visitors, replicas)) == [0, 2]
        moved = get(url, **cookie)
        assert moved.status == 200
        assert not moved.headers["Set-Cookie"].startswith(cookie["Cookie"])
        for visitor in both:
            visitor.leave()

    asyncio.run(visit())


def test_a_replica_takes_the_socket_of_a_page_from_another(empty_pair):
    first, second = empty_pair[1]

    async def visit():
        visitor = await Visitor(second.url).connect(await Visitor(first.url).fetch_token())
        assert len((await visitor.ask({"op": "start"}))["points"]["y"]) == 8
        visitor.leave()

    asyncio.run(visit())


def test_a_cross_site_iframe_works_without_the_cookie(empty_pair, browser):
    with browser.new_page() as page, embedded(page, empty_pair[0]) as frame:
        add_point(frame)
        assert page.context.cookies() == []


def test_under_a_prefix_a_visitor_outlives_their_replica(browser):
    with cluster("/course/svm") as (url, replicas), browser.new_page() as page:
        page.goto(url.rstrip("/"))
        add_point(page)
        Lab(page, url).scene(lambda scene: len(scene.y) == 9)
        address = page.url
        spare, used = sorted(replicas, key=visitors)
        with page.expect_event("load", timeout=60_000):
            used.kill()
        expect_points(page, 9)
        assert (page.url, visitors(spare)) == (address, 1)
        add_point(page, before=9)
