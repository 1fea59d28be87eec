"""What the server's tests do in a browser."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

PATIENCE = 60_000  # ms


def expect_points(page, count):
    expect(page.locator("#facts dd").first).to_have_text(str(count), timeout=PATIENCE)
    status = page.get_by_test_id("status")
    expect(status).to_have_attribute("data-state", "solved", timeout=PATIENCE)


def add_point(page, before=8):
    expect_points(page, before)
    page.get_by_test_id("canvas").click(position={"x": 20 * before, "y": 120})
    expect_points(page, before + 1)


@contextmanager
def embedded(page, url, top=0):
    """The lab's frame in a course page. To a browser, localhost and 127.0.0.1 are two sites."""

    class Course(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            frame = f'<iframe src="{url}" width="1200" height="700" style="margin-top: {top}px">'
            self.wfile.write(f"{frame}</iframe>".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Course) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        try:
            page.goto(f"http://localhost:{site.server_port}/")
            yield page.frame_locator("iframe")
        finally:
            site.shutdown()
