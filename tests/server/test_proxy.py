"""deploy/haproxy.cfg, unchanged, in the real HAProxy, in front of two real servers."""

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
from tests.server.asking import eventually, get, run_apart, visitors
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


def answering(url):
    with suppress(OSError):
        return get(url + "liveness").status == 200


async def reaches_both(url, replicas):
    if any(map(visitors, replicas)):
        return False
    both = [await Visitor(url).join() for _ in replicas]
    spread = all(map(visitors, replicas))
    for visitor in both:
        visitor.socket.protocol.stream.close()
    return spread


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
        url = f"http://{bind}{prefix}/"
        assert eventually(lambda: answering(url))
        assert eventually(lambda: run_apart(reaches_both(url, replicas)))
        yield url, replicas


@pytest.fixture(scope="module")
def pair():
    with cluster("") as running:
        yield running


@pytest.fixture
def empty_pair(pair):
    assert eventually(lambda: not any(map(visitors, pair[1])))
    return pair


def test_no_replica_is_full_until_all_are(empty_pair):
    url, replicas = empty_pair

    async def visit():
        # The proxy does not see these two, so it takes their replica for the emptier one.
        seated = [await Visitor(replicas[0].url).join() for _ in range(2)]
        for _ in range(2):
            assert [get(url).status for _ in range(4)] == [200] * 4
            seated.append(await Visitor(url).join())
        assert get(url).status == get(url + "socket").status == 503
        for visitor in seated:
            visitor.leave()

    run_apart(visit())


def test_a_cross_site_iframe_works_without_a_cookie(empty_pair, browser):
    with browser.new_page() as page, embedded(page, empty_pair[0]) as frame:
        add_point(frame)
        assert page.context.cookies() == []


def test_under_a_prefix_a_visitor_outlives_their_replica(browser):
    with cluster("/course/svm") as (url, replicas), browser.new_page() as page:
        assert eventually(lambda: not any(map(visitors, replicas)))
        page.goto(url.rstrip("/"))
        add_point(page)
        Lab(page, url).scene(lambda scene: len(scene.data) == 9)
        address = page.url
        spare, used = sorted(replicas, key=visitors)
        used.kill()
        assert eventually(lambda: page.wait_for_timeout(20) or visitors(spare))
        expect_points(page, 9)
        assert (page.url, visitors(spare)) == (address, 1)
        add_point(page, before=9)
