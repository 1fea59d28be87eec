"""`svm-lab serve`: its settings, its errors and its end."""

import argparse
import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import zipfile

import ifaddr
import pytest
from tornado.httpclient import HTTPClientError
from tornado.web import create_signed_value

from svm_core.cli import main, serve
from svm_core.server.hosts import Place
from tests.server.asking import get
from tests.serving import COMMAND, ROOT, Server
from tests.visitor import Visitor


def settings(*words):
    parser = argparse.ArgumentParser()
    serve.add_arguments(parser)
    return parser.parse_args(words)


def test_it_listens_on_loopback_alone_by_default(server):
    assert settings().address == "127.0.0.1"
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", server.port), timeout=2)


def test_liveness(server):
    reply = get(server.url + "liveness")
    assert json.load(reply)["alive"]
    assert reply.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("variable", "word", "name", "value"),
    [
        ("SVM_LAB_ADDRESS", "::1", "address", "::1"),
        ("SVM_LAB_PORT", "81", "port", 81),
        ("SVM_LAB_PORT", "", "port", 5006),
        ("PORT", "8080", "port", 8080),
        ("SVM_LAB_PROCESSES", "4", "processes", 4),
        ("SVM_LAB_PREFIX", "a/b/", "prefix", "/a/b"),
        ("SVM_LAB_PREFIX", "/", "prefix", ""),
        ("SVM_LAB_MAX_VISITORS", "7", "max_visitors", 7),
        ("SVM_LAB_WORKERS", "2", "workers", 2),
        ("SVM_LAB_ALLOWED_ORIGINS", "https://A.test/, b:81", "allowed_origins", ["a.test", "b:81"]),
        ("SVM_LAB_ALLOWED_ORIGINS", "https://a.test:443", "allowed_origins", ["a.test"]),
        ("BOKEH_ALLOW_WS_ORIGIN", "a.test,b:81", "allowed_origins", ["a.test", "b:81"]),
    ],
)
def test_settings_come_from_the_environment(monkeypatch, variable, word, name, value):
    monkeypatch.setenv(variable, word)
    assert getattr(settings(), name) == value


def test_a_flag_beats_our_variable_which_beats_the_platforms(monkeypatch):
    monkeypatch.setenv("PORT", "80")
    monkeypatch.setenv("SVM_LAB_PORT", "81")
    assert (settings().port, settings("--port", "82").port) == (81, 82)


def test_on_every_address_it_says_what_students_should_type(monkeypatch):
    def adapter(name, *ips):
        return ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name) for ip in ips])

    adapters = [
        adapter("lo", "127.0.0.1", ("::1", 0, 0)),
        adapter("wifi", "192.0.2.7", ("fe80::1", 0, 2), ("2001:db8::7", 0, 0)),
        adapter("unplugged", "169.254.3.4"),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert Place("0.0.0.0", 81, "/svm").announcement().splitlines() == [
        "SVM Lab is running at http://localhost:81/svm/",
        "Students can type http://192.0.2.7:81/svm/ (wifi)",
    ]
    assert "http://[2001:db8::7]:81/ (wifi)" in Place("::", 81, "").announcement()
    assert "Students" not in Place("127.0.0.1", 81, "").announcement()


def test_only_a_server_on_loopback_minds_its_names():
    addresses = {"127.0.0.1": True, "localhost": True, "::1": True, "0.0.0.0": False, "": False}
    assert {each: Place(each, 81, "").on_loopback for each in addresses} == addresses


@pytest.mark.parametrize(
    ("name", "word"),
    [("PORT", "70000"), ("MAX_VISITORS", "many"), ("PREFIX", "/a(b"), ("ALLOWED_ORIGINS", "a:b")],
)
def test_a_bad_setting_is_named_in_one_line(monkeypatch, capsys, name, word):
    monkeypatch.setenv(f"SVM_LAB_{name}", word)
    assert main(["serve"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{word!r} (from SVM_LAB_{name}) is not" in line


@pytest.mark.parametrize(
    ("words", "message"),
    [([], "Cannot listen"), (["no.csv"], "no.csv"), (["--certfile", "app.py"], "in PEM form")],
)
def test_a_busy_port_or_a_missing_file_is_one_line(server, words, message):
    command = [*COMMAND, *words, "--no-browser", "--port", str(server.port)]
    ended = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=300)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2
    assert message in line


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_it_serves_a_file_under_a_prefix_and_stops_during_a_fit(tmp_path, number):
    file = tmp_path / "fruit.csv"
    file.write_text("mass,width,kind\n1,2,fig\n2,1,fig\n5,6,plum\n6,5,plum\n7,7,plum\n")

    async def visit(server):
        visitor = await Visitor(server.url).join()
        assert len(visitor.state["scene"]["data"]["X"]) == 5
        assert visitor.state["scene"]["data"]["column_names"] == ["mass", "width", "kind"]
        await visitor.ask(
            {"op": "preset", "name": "overlap", "n": 20_000},
            {"op": "set", "values": {"kernel": "rbf", "C": 1e6, "sigma": 0.05}},
        )
        assert visitor.state["status"]["state"] == "solving"
        server.process.send_signal(number)
        assert server.process.wait(60) == 0

    def health(server, variable="SVM_LAB_PORT"):
        chosen = {"PORT": "0", variable: str(server.port), "SVM_LAB_PREFIX": "/a/b/"}
        command = [sys.executable, ROOT / "deploy/health.py"]
        return subprocess.run(command, env=os.environ | chosen, capture_output=True).returncode

    with Server(file, prefix="/a/b") as server:
        assert get(server.url.rstrip("/")).url == server.url
        assert get(f"http://127.0.0.1:{server.port}/liveness").status == 404
        assert health(server) == health(server, "PORT") == 0
        asyncio.run(visit(server))
        assert health(server) == 1
        assert "Traceback" not in server.log


def test_a_wheel_holds_the_static_files(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    files = [path for path in (ROOT / "static").rglob("*") if path.is_file()]
    files = [path for path in files if not path.name.endswith(("package.json", ".d.ts"))]
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
    assert files
    assert {f"svm_core/{path.relative_to(ROOT).as_posix()}" for path in files} <= names


def test_panel_serve_mounts_the_socket_behind_its_own_login_and_within_our_limits():
    async def visit(server, headers):
        with pytest.raises(HTTPClientError, match="403"):
            await Visitor(server.url).connect()
        visitor = await Visitor(server.url).connect(headers)
        assert (await visitor.ask({"op": "start"}))["status"]["state"] == "solved"
        assert b"The lab is full" in get(server.url + "app", **headers).read()

    command = [sys.executable, "-m", "panel", "serve", "app.py", "--plugins", "app"]
    door = ["--address", "127.0.0.1", "--basic-auth", "word", "--cookie-secret", "secret"]
    with Server(*door, command=command, environment={"SVM_LAB_MAX_VISITORS": "1"}) as server:
        headers = {"Cookie": f"user={create_signed_value('secret', 'user', 'ada').decode()}"}
        assert b"assets/bundle.json" in get(server.url + "app", **headers).read()
        asyncio.run(visit(server, headers))
