"""Users' text: decoding it, comparing it, and quoting it in a one-line message."""

import unicodedata
from collections.abc import Sequence

import chardet

from svm_core.errors import InputError
from svm_core.tables.limits import MAX_FILE_BYTES

# Those that Windows writes. A header is little to go on, so no others compete.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
    *("cp932", "cp949", "gb18030", "big5"),
)


def decode(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError("The file is binary: not delimited text, JSON, xlsx, npz or MATLAB.")
    return data.decode(found["encoding"], errors="backslashreplace")


def tidy(text: str) -> str:
    """The text without padding, with one spelling for spaces and accents."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def fold(text: str) -> str:
    """What is compared when case and padding do not count."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def printable(text: str, limit: int = 60) -> str:
    """The text on one short line, with control characters spelled out."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:limit])
    return f"{shown}..." if len(text) > limit else shown


def quoted(text: str) -> str:
    return f'"{printable(text)}"'


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[object], limit: int = 12) -> str:
    shown = ", ".join(printable(str(item)) for item in items[:limit])
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"
