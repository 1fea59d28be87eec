"""`--processes`: one port, several workers."""

import os
import signal

import pytest
from playwright.sync_api import expect
from tornado.httpclient import HTTPClientError

from svm_core.errors import InputError
from svm_core.server.processes import listen
from tests.server.asking import children, eventually, run_apart, running, visitors
from tests.server.pages import PATIENCE, add_point, expect_points
from tests.serving import Server
from tests.visitor import Visitor


def test_a_visitor_outlives_their_worker_and_a_signal_ends_all(browser):
    with Server("--processes", 2) as server, browser.new_page() as page:
        page.goto(server.url)
        add_point(page)
        first = children(server)
        assert len(first) == 2
        os.kill(first[0], signal.SIGKILL)
        os.kill(first[1], signal.SIGTERM)
        assert eventually(lambda: len(set(children(server)) - set(first)) == 2)
        assert eventually(lambda: page.wait_for_timeout(20) or visitors(server) == 1)
        expect_points(page, 9)
        add_point(page, before=9)
        second = children(server)
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert not any(map(running, second))
        assert "Traceback" not in server.log


def test_every_worker_seats_visitors_and_the_port_is_not_shared_with_a_second_server():
    async def fill(server):
        seated = []
        for _ in range(100):
            try:
                seated.append(await Visitor(server.url).join())
            except HTTPClientError:  # that worker was full
                continue
            if len(seated) == 4:
                return visitors(server)
        return None

    with Server("--processes", 2, "--max-visitors", 2) as server:
        assert run_apart(fill(server)) == 4
        with pytest.raises(InputError, match="Cannot listen"):
            listen("127.0.0.1", server.port, processes=2)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0


def test_a_page_that_finds_the_lab_full_says_so(browser):
    with Server("--max-visitors", 1) as server, browser.new_page() as page:
        page.goto(server.url)
        expect_points(page, 8)
        with browser.new_page() as late:
            late.goto(server.url)
            # These words come of the socket's refusal, and are not the page's own.
            expect(late.locator("#loading")).to_contain_text("Keep this tab open", timeout=PATIENCE)
