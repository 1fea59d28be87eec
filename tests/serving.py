"""A real server on loopback, for tests and benchmarks."""

import json
import os
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-c", "import sys; from svm_core.cli import main; sys.exit(main())"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def compiling(liveness):
    """Panel's own route answers with a dictionary too, but one without this key."""
    return liveness.get("compiled") is not None


class Server:
    """`svm-lab serve` with the given arguments, or another command that takes --port.

    It has started when it has compiled everything; or, with ``wait_for="alive"``, when it answers.
    """

    def __init__(
        self, *arguments, prefix="", command=None, environment=None, wait_for="compiled", cwd=ROOT
    ):
        self._wait_for, self._cwd = wait_for, cwd
        words, self.tls = [*map(str, arguments)], None
        if "--certfile" in words:
            self.tls = ssl.create_default_context(cafile=words[words.index("--certfile") + 1])
        self.port = free_port()
        self.url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self.port}{prefix}/"
        ours = [*COMMAND, "serve", "--no-browser", "--prefix", prefix]
        self._command = [*(command or ours), *words, "--port", str(self.port)]
        self._environment = {**os.environ, **(environment or {})}
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        self.process = subprocess.Popen(
            self._command,
            stdout=self._output,
            stderr=self._output,
            env=self._environment,
            cwd=self._cwd,
        )
        for _ in range(12_000):  # long enough to compile
            assert self.process.poll() is None, self.log
            with (
                suppress(OSError),
                urllib.request.urlopen(self.url + "liveness", None, 60, context=self.tls) as reply,
            ):
                if self._wait_for == "alive" or not compiling(json.load(reply)):
                    return self
            time.sleep(0.05)
        self.kill()
        raise TimeoutError(self.log)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """In good order, so that the port is free when this returns, also with several workers."""
        self.process.terminate()
        self.process.wait()

    @property
    def log(self):
        self._output.seek(0)
        return self._output.read()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._output.close()
