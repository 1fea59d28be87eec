"""The server's settings, from flags and from the environment."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path

PASSWORD = "SVM_LAB_PASSWORD"  # it has no flag, which would show in every list of processes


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
    hosts = [re.sub(":(80|443)$", "", host) for host in hosts]  # as browsers leave these out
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
    setting("certfile", "FILE", None, "a certificate in PEM form, to serve HTTPS", str)
    setting("keyfile", "FILE", None, "its private key, if that is a file of its own", str)
    others = "other names that visitors know the server by"
    setting("allowed-origins", "HOSTS", "", others, _hosts, also="BOKEH_ALLOW_WS_ORIGIN")
    setting("lessons", "DIR", None, "a folder of your own lessons", Path)
    setting("max-visitors", "N", "200", "open tabs for each process", _whole(1, 100_000))
    setting("memory", "MB", "500", "for visitors' data, in each process", _whole(1, 1_000_000))
    setting("processes", "N", "1", "processes behind the port, one for each core", _whole(1, 256))
    setting("workers", "N", "1", "threads for long fits", _whole(1, 64))
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.epilog = f"Set ${PASSWORD} to ask every visitor for a password."


def from_environment() -> argparse.Namespace:
    """Where there is no command line of ours, as under `panel serve`."""
    parser = argparse.ArgumentParser(exit_on_error=False)
    add_arguments(parser)
    return parser.parse_args([])
