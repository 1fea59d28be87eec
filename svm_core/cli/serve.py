"""`svm-lab serve`."""

import argparse
import asyncio
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from svm_core.errors import InputError


def _whole(low: int, high: int) -> Callable[[str], int]:
    def parse(word: str) -> int:
        if not (word.isdecimal() and low <= int(word) <= high):
            raise argparse.ArgumentTypeError(f"{word!r} is not a whole number from {low} to {high}")
        return int(word)

    return parse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def setting(flag: str, default: str | None, meaning: str, **details: Any) -> None:
        variable = "SVM_LAB_" + flag.replace("-", "_").upper()
        shown = f"{meaning} (default: ${variable}{f', or {default}' if default else ''})"
        given = os.environ.get(variable) or default
        parser.add_argument(f"--{flag}", default=given, help=shown, **details)

    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file or scene to open on")
    setting("address", "127.0.0.1", "the address to listen on")
    setting("port", "5006", "the port; 0 takes a free one", type=_whole(0, 65535))
    setting("prefix", "", "a path to serve under, such as /svm", metavar="P")
    setting("lessons", None, "a folder of your own lessons", metavar="DIR", type=Path)
    setting("max-visitors", "200", "open tabs at most", metavar="N", type=_whole(1, 100_000))
    setting("workers", "1", "threads for long fits", metavar="N", type=_whole(1, 64))
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> int:
    # Imported here, so that `svm-lab fit` does not load Panel.
    from svm_core.tables import read_file
    from svm_core.ui import assets, server, session
    from svm_core.ui.desk import Course
    from svm_core.ui.startup import warm_up

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    course = Course(assets.lessons(args.lessons))
    if args.file:
        try:
            course = course.with_file(Path(args.file).name, read_file(args.file))
        except InputError as error:
            raise InputError(f"{args.file}: {error}") from error
    session.set_workers(args.workers)
    warm_up()
    browser = not args.no_browser
    asyncio.run(
        server.serve(course, args.address, args.port, args.prefix, args.max_visitors, browser)
    )
    return 0
