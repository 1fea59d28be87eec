"""A course's door: a password over TLS, and OAuth against a stand-in provider."""

import json
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from svm_core.errors import InputError
from svm_core.server import login
from tests.conftest import missing
from tests.server.pages import PATIENCE, add_point, embedded, expect_points
from tests.serving import ROOT, Server

LINK = "#preset=moons&n=12"
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "x" * 22 + "==",
    "Sec-WebSocket-Version": "13",
}


def statuses(page, url):
    """Of what a visitor must log in for, and then of `/liveness`."""
    routes = [("socket", SOCKET), ("ws", SOCKET), ("assets/bundle.json", {}), ("liveness", {})]
    return [page.request.get(url + route, headers=headers).status for route, headers in routes]


def offers_a_new_tab(page, url):
    with embedded(page, url + LINK) as frame:
        link = frame.get_by_role("link", name="Open the lab in a new tab")
        expect(link).to_be_visible(timeout=PATIENCE)
        return link.evaluate("link => link.href") == url + LINK


def log_in(page, password):
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


@pytest.fixture
def certificate(tmp_path):
    files = ["-out", tmp_path / "cert.pem", "-keyout", tmp_path / "key.pem"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    names = ["-subj", "/CN=lab", "-addext", "subjectAltName=IP:127.0.0.1"]
    openssl = shutil.which("openssl") or missing("OpenSSL")
    subprocess.run([openssl, "req", "-x509", *key, *names, *files], check=True, capture_output=True)
    return ["--certfile", files[1], "--keyfile", files[3]]


def test_a_password_keeps_the_link_and_outlives_the_server(browser, certificate):
    door = {"SVM_LAB_PASSWORD": "größer als 0"}
    server = Server(*certificate, "--processes", 2, prefix="/svm", environment=door)
    with server, browser.new_page(ignore_https_errors=True) as page:
        assert statuses(page, server.url) == [403, 403, 403, 200]
        own = {"PORT": str(server.port), "SVM_LAB_PREFIX": "/svm", "SVM_LAB_CERTFILE": "any"}
        subprocess.run([sys.executable, ROOT / "deploy/health.py"], env=own, check=True)
        assert offers_a_new_tab(page, server.url)
        hosts = set()
        page.on("request", lambda r: r.url[:4] == "http" and hosts.add(urlsplit(r.url).netloc))
        page.goto(server.url.rstrip("/") + LINK)
        log_in(page, "kleiner")
        expect(page.get_by_role("alert")).to_contain_text("not the password", timeout=PATIENCE)
        log_in(page, door["SVM_LAB_PASSWORD"])
        add_point(page, before=12)
        (cookie,) = [each for each in page.context.cookies() if each["name"] == "user"]
        assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/svm/")

        server.stop()
        expect(page.get_by_test_id("status")).to_have_attribute("data-state", "offline")
        server.start()
        add_point(page, before=13)

        # Once the login has ended, the page says so, and the work waits behind the next one.
        page.context.clear_cookies()
        server.stop()
        server.start()
        page.get_by_role("alert").get_by_role("button", name="Log in").click(timeout=PATIENCE)
        log_in(page, door["SVM_LAB_PASSWORD"])
        expect_points(page, 14)
        assert hosts == {f"127.0.0.1:{server.port}"}
        assert "Traceback" not in server.log, server.log


class Provider(BaseHTTPRequestHandler):
    """It asks on a page of its own, as a university does, and so loses the address's `#`."""

    def do_GET(self):
        query = {name: value for name, (value,) in parse_qs(urlsplit(self.path).query).items()}
        if self.path.startswith("/user"):
            self.answer(json.dumps({"email": "ada@example.edu"}))
            return
        back = f"{query['redirect_uri']}?{urlencode({'state': query['state']})}"
        self.answer(f'<a href="{back}&code=7">Allow</a> <a href="{back}&error=denied">Deny</a>')

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        right = form["code"] == ["7"] and form["client_secret"] == ["the secret"]
        self.answer(json.dumps({"access_token": "token"} if right else {"error": "wrong"}))

    def answer(self, text):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(text.encode())


@contextmanager
def provider():
    """The environment that leads to it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        url = f"http://127.0.0.1:{site.server_port}"
        settings = {"PROVIDER": "generic", "KEY": "lab", "SECRET": "the secret"}
        settings |= {
            f"{name}_URL": f"{url}/{name.lower()}" for name in ("AUTHORIZE", "TOKEN", "USER")
        }
        try:
            yield {f"PANEL_OAUTH_{name}": value for name, value in settings.items()}
        finally:
            site.shutdown()


def test_a_providers_sign_in_keeps_the_link_from_the_provider_and_for_the_lab(browser):
    with (
        provider() as door,
        Server(prefix="/svm", environment=door) as server,
        browser.new_page() as page,
    ):
        assert statuses(page, server.url) == [403, 403, 403, 200]
        assert offers_a_new_tab(page, server.url)
        page.goto(server.url + LINK, wait_until="commit")
        page.get_by_text("Deny").click()
        expect(page.get_by_role("alert")).to_contain_text("denied", timeout=PATIENCE)
        page.get_by_role("link", name="Log in").click()
        page.wait_for_url("**/authorize?*")
        assert "moons" not in page.url
        page.get_by_text("Allow").click()
        add_point(page, before=12)
        page.goto(server.url + "logout")
        assert statuses(page, server.url) == [403, 403, 403, 200]


def test_the_cookie_secret_follows_the_password_unless_one_is_given(monkeypatch):
    def secret(password):
        monkeypatch.setenv("SVM_LAB_PASSWORD", password)
        return login.panel_settings("")["cookie_secret"]

    assert secret("one") == secret("one") != secret("two") and len(secret("one")) >= 64
    monkeypatch.setenv("PANEL_COOKIE_SECRET", "given")
    assert secret("one") == "given"


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({"SVM_LAB_PASSWORD": " "}, "nothing but spaces"),
        ({"SVM_LAB_PASSWORD": __file__}, "name of a file"),
        ({"SVM_LAB_PASSWORD": "a", "PANEL_OAUTH_PROVIDER": "github"}, "not both"),
        ({"PANEL_OAUTH_PROVIDER": "githb"}, "choose from"),
        ({"PANEL_OAUTH_PROVIDER": "github"}, "needs PANEL_OAUTH_KEY"),
    ],
)
def test_a_door_that_would_not_shut_is_refused(monkeypatch, environment, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=message):
        login.panel_settings("")
