"""The page's own store, run in Node and wired to an engine."""

import base64
import json
import shutil
import subprocess

from svm_core.engine import wire
from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.page_tables import page_tables
from tests.conftest import missing
from tests.serving import ROOT

MAX_EXCHANGES = 2000


class Page:
    """``stored`` are saved scenes, as the history that an earlier page left."""

    def __init__(self, link="", course=None, stored=None):
        self.course, self.errors = course or Course(), []
        command = [shutil.which("node") or missing("Node"), ROOT / "tests/js/driver.mjs"]
        pipe = subprocess.PIPE
        self._node = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
        self.ask("load", tables=page_tables(self.course), scenes=stored)
        if stored is None:
            self.send({"op": "start", "link": link})
        self.connect()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._node.communicate()

    @property
    def scene(self):
        return self.engine.editor.scene

    def ask(self, command, **values):
        print(json.dumps([command, values]), file=self._node.stdin, flush=True)
        return json.loads(self._node.stdout.readline())

    def send(self, request, data=None):
        """Whether the store took it. No server hears of it before ``settle``."""
        return self.ask("send", request=request, bytes=data and base64.b64encode(data).decode())

    def do(self, *requests, data=None):
        for request in requests:
            assert self.send(request, data)
        self.settle()
        return self.scene

    def connect(self):
        """To a server that knows nothing of it."""
        self.engine = Engine(self.course)
        self.ask("connect")
        self.settle()

    def reload(self):
        self.ask("load")
        self.connect()

    def settle(self):
        frames = []
        for _ in range(MAX_EXCHANGES):
            said = self.ask("exchange", frames=[base64.b64encode(each).decode() for each in frames])
            if not (said["messages"] or said["waiting"]):
                return
            frames = [self.engine.respond(requests, ack) for ack, requests in said["messages"]]
            self.errors += filter(None, (wire.decode(frame).get("error") for frame in frames))
        raise AssertionError("The page still waits for something.")
