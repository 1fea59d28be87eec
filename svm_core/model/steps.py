"""Long work is a generator that yields after each slice, and is cancelled by not being asked."""

from collections.abc import Generator
from typing import Any, TypeVar, cast

Result = TypeVar("Result")


def finish(steps: Generator[Any, None, Result]) -> Result:
    """Run every slice at once."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        return cast(Result, stop.value)
