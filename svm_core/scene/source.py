"""Where a scene's rows came from."""

from dataclasses import dataclass
from typing import Literal

from pydantic import with_config

from svm_core.scene.schema import NO_EXTRAS, Index, Name


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Source:
    """The file that the rows came from, and what was taken from it. The browser keeps the file."""

    name: Name
    digest: Name  # SHA-256 of its bytes
    sheet: str | None = None
    task: Literal["classes", "regression", "novelty"] = "classes"
    label: Index | None = None  # this and the next are the file's columns, counted from 1
    columns: tuple[Index, ...] = ()  # the one behind each column of the data set
    positive: str | None = None  # None: every class
    negative: str | None = None  # None: all the rest
    sampled: bool = False
    left_out: str = ""  # the columns that were passed over, and why
    waits: str = ""  # why the rows are not the file's yet
