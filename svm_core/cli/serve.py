"""`svm-lab serve`."""

import argparse
import asyncio
import logging
import os
import re
import signal
from collections.abc import Callable
from pathlib import Path

from svm_core.errors import InputError


def _whole(low: int, high: int) -> Callable[[str], int]:
    def parse(word: str) -> int:
        if not (word.isdecimal() and low <= int(word) <= high):
            raise ValueError(f"a whole number from {low} to {high}")
        return int(word)

    return parse


def _prefix(word: str) -> str:
    prefix = f"/{word.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise ValueError("a path such as /svm")
    return prefix


def _hosts(words: str) -> list[str]:
    """Host names with optional ports, from origins with or without a scheme."""
    hosts = [word.split("://")[-1].rstrip("/") for word in words.lower().replace(",", " ").split()]
    if not all(re.fullmatch(r"[\w.*-]+(:(\d+|\*))?", host) for host in hosts):
        raise ValueError("a list such as lab.example.edu,example.org:8080")
    return hosts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def setting(
        flag: str, value: str, default: str | None, meaning: str, read: Callable[[str], object]
    ) -> None:
        variable = "SVM_LAB_" + flag.replace("-", "_").upper()

        def parse(word: str) -> object:
            try:
                return read(word)
            except ValueError as wanted:
                source = f" (from {variable})" if word == os.environ.get(variable) else ""
                raise argparse.ArgumentTypeError(f"{word!r}{source} is not {wanted}") from None

        shown = f"{meaning} (default: ${variable}{f', or {default}' if default else ''})"
        given = os.environ.get(variable) or default
        parser.add_argument(f"--{flag}", metavar=value, default=given, help=shown, type=parse)

    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file or scene to open on")
    setting("address", "HOST", "127.0.0.1", "the address to listen on", str)
    setting("port", "N", "5006", "the port; 0 takes a free one", _whole(0, 65535))
    setting("prefix", "PATH", "", "a path to serve under, such as /svm", _prefix)
    bokehs = os.environ.get("BOKEH_ALLOW_WS_ORIGIN", "")
    setting("allowed-origins", "HOSTS", bokehs, "other origins that may open a socket", _hosts)
    setting("lessons", "DIR", None, "a folder of your own lessons", Path)
    setting("max-visitors", "N", "200", "open tabs at most", _whole(1, 100_000))
    setting("workers", "N", "1", "threads for long fits", _whole(1, 64))
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> int:
    # Scenes live in the browsers, so there is nothing to finish. A container's first process
    # ignores SIGTERM unless it has a handler, so set one before the slow start.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    # Imported here, so that `svm-lab fit` does not load Panel.
    from svm_core.engine import session
    from svm_core.engine.editor import Course
    from svm_core.server import assets, serve
    from svm_core.server.admission import Admission
    from svm_core.server.startup import warm_up
    from svm_core.tables import read_file

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    course = Course(assets.lessons(args.lessons))
    if args.file:
        try:
            course = course.with_file(Path(args.file).name, read_file(args.file))
        except InputError as error:
            raise InputError(f"{args.file}: {error}") from error
    session.set_workers(args.workers)
    warm_up()
    admission = Admission(args.max_visitors, args.allowed_origins)
    browser = not args.no_browser
    asyncio.run(serve.serve(course, admission, args.address, args.port, args.prefix, browser))
    return 0
