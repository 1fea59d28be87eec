"""`svm-lab serve`."""

import argparse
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
        flag: str,
        value: str,
        default: str | None,
        meaning: str,
        read: Callable[[str], object],
        also: str | None = None,
    ) -> None:
        """``also`` is another program's variable, which counts when ours is not set."""
        ours = "SVM_LAB_" + flag.replace("-", "_").upper()
        variable = also if also and not os.environ.get(ours) else ours

        def parse(word: str) -> object:
            try:
                return read(word)
            except ValueError as wanted:
                source = f" (from {variable})" if word == os.environ.get(variable) else ""
                raise argparse.ArgumentTypeError(f"{word!r}{source} is not {wanted}") from None

        sources = filter(None, [f"${ours}", also and f"${also}", default])
        shown = f"{meaning} (default: {', or '.join(sources)})"
        given = os.environ.get(variable) or default
        parser.add_argument(f"--{flag}", metavar=value, default=given, help=shown, type=parse)

    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file or scene to open on")
    setting("address", "HOST", "127.0.0.1", "the address to listen on", str)
    setting("port", "N", "5006", "the port; 0 takes a free one", _whole(0, 65535), also="PORT")
    setting("prefix", "PATH", "", "a path to serve under, such as /svm", _prefix)
    others = "other origins that may open a socket"
    setting("allowed-origins", "HOSTS", "", others, _hosts, also="BOKEH_ALLOW_WS_ORIGIN")
    setting("lessons", "DIR", None, "a folder of your own lessons", Path)
    setting("max-visitors", "N", "200", "open tabs for each process", _whole(1, 100_000))
    setting("memory", "MB", "500", "for visitors' data, in each process", _whole(1, 1_000_000))
    setting("processes", "N", "1", "processes behind the port, one for each core", _whole(1, 256))
    setting("workers", "N", "1", "threads for long fits", _whole(1, 64))
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> int:
    # Scenes live in the browsers, so there is nothing to finish. A container's first process
    # ignores SIGTERM unless it has a handler, so set one before the slow start.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))
    if args.processes > 1 and not hasattr(os, "fork"):
        raise InputError("--processes needs Linux or macOS.")
    # Imported here, so that `svm-lab fit` does not load the server.
    from svm_core.engine import lanes
    from svm_core.engine.editor import Course
    from svm_core.server import assets, serve
    from svm_core.server.admission import Admission
    from svm_core.tables import read_file

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    course = Course(assets.lessons(args.lessons))
    if args.file:
        try:
            course = course.with_file(Path(args.file).name, read_file(args.file))
        except InputError as error:
            raise InputError(f"{args.file}: {error}") from error
    lanes.THREADS["slow"] = args.workers
    admission = Admission(
        max_visitors=args.max_visitors,
        megabytes=args.memory,
        allowed_origins=args.allowed_origins,
        processes=args.processes,
    )
    place = serve.Place(args.address, args.port, args.prefix)
    serve.serve(course, admission, place, browser=not args.no_browser)
    return 0
