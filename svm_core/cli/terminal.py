"""Writing to a terminal: results to standard output, and all else to standard error."""

import sys
import time
from collections.abc import Callable
from typing import TextIO

PROGRESS_SECONDS = 2.0


def say(text: str) -> None:
    _write(text, sys.stdout)


def warn(text: str) -> None:
    _write(text, sys.stderr)


def progress_display() -> Callable[[str], None]:
    """A function that prints what it is given, but only now and then."""
    began = shown = time.monotonic()

    def show(text: str) -> None:
        nonlocal shown
        if (now := time.monotonic()) - shown >= PROGRESS_SECONDS:
            shown = now
            warn(f"{now - began:.0f} s: {text}")

    return show


def _write(text: str, stream: TextIO) -> None:
    # Names come from the file, and the terminal's encoding may lack their letters.
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
