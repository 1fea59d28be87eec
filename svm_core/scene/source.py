"""Where a scene's rows came from. The browser keeps the files, and sends them to be read again."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, with_config

from svm_core.scene.dataset import MAX_COLUMNS
from svm_core.scene.schema import NO_EXTRAS, Index, Name, one_of
from svm_core.tables import ENCODINGS

MAX_NOTES, MAX_SENTENCE = 20, 2000
Encoding = Annotated[str, one_of(ENCODINGS, "code page")]
Sentence = Annotated[str, Field(max_length=MAX_SENTENCE)]
Use = Literal["train", "labels", "test", "test_labels"]


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Part:
    """One of the files that were opened together. They travel end to end."""

    name: Name
    size: Index
    use: Use | None = None  # None: the names say


Parts = Annotated[tuple[Part, ...], Field(max_length=4)]


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Rival:
    """Another column that may be the one to learn."""

    column: Index
    task: Name
    sentence: Sentence


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Source:
    name: Name
    digest: Name  # SHA-256 of the parts' bytes; empty for the file that the server offers
    parts: Parts = ()
    sheet: Name | None = None
    sheets: tuple[Name, ...] = ()
    encoding: Encoding | None = None  # the code page, unless the bytes leave no doubt
    rows: Index = 0  # of the file, beside its test file's
    sample: Index | None = None  # how many of those were taken; None: all
    test_sample: Index | None = None
    width: Index | None = None  # the file's columns are the data's first; None: only some are
    has_header: bool = True
    decimal: Annotated[str, one_of((".", ","), "decimal mark")] | None = None
    by_column: bool = False  # it is a matrix with a column for each point
    reasons: Annotated[tuple[tuple[Index, Name], ...], Field(max_length=MAX_COLUMNS)] = ()
    notes: Annotated[tuple[Sentence, ...], Field(max_length=MAX_NOTES)] = ()
    rival: Rival | None = None
