"""Users' text: decoding it, comparing it, and quoting it in a one-line message."""

import codecs
import re
import unicodedata
from collections.abc import Sequence

from svm_core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it begins with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODE_PAGES = ["cp1251", "cp1252", "cp1253", "cp932", "cp949", "gbk", "cp950"]


def decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    head = data[:4096]
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if zeros.count(0) > 0.4 * len(head):  # Mostly ASCII, so every other byte is zero.
            return data.decode(encoding, errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        if b"\0" in head:
            raise InputError(
                "The file is not delimited text, LIBSVM, ARFF, xlsx or MATLAB."
            ) from None
        return data.decode(_code_page(data), errors="backslashreplace")


def _code_page(data: bytes) -> str:
    # Lone accents give a detector too little to go on; whole words of another script do not.
    if not re.search(rb"[\x80-\xff]{3}", data):
        return "cp1252"
    from charset_normalizer import from_bytes

    words = dict.fromkeys(word for word in re.split(rb"[\s,;]", data) if not word.isascii())
    best = from_bytes(b" ".join(words)[:4096], cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else "cp1252"


def tidy(text: str) -> str:
    """The text without padding, with one spelling for spaces and accents."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def fold(text: str) -> str:
    """What is compared when case and padding do not count."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def printable(text: str, limit: int = 60) -> str:
    """The text on one short line, with control characters spelled out."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:limit])
    return shown + "..." * (len(text) > limit)


def quoted(text: str) -> str:
    return f'"{printable(text)}"'


def listed(items: Sequence[object], limit: int = 12) -> str:
    shown = ", ".join(printable(str(item)) for item in items[:limit])
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"
