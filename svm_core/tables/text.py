"""Users' text: decoding it, comparing it, and quoting it in a one-line message."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import chardet

from svm_core.errors import InputError

# Those that Windows writes. A header is little to go on, so no others compete.
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
}
ENCODINGS = {"utf-8": "Unicode (UTF-8)"} | CODE_PAGES
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the code page if that had to be guessed."""
    if encoding is not None:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), None
        except LookupError:
            raise InputError(
                f"There is no encoding {quoted(encoding)}. Common ones are: {listed([*ENCODINGS])}."
            ) from None
        except ValueError:
            raise InputError(f"The file is not in the encoding {quoted(encoding)}.") from None
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, *CODE_PAGES),
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError("The file is binary: not delimited text, JSON, xlsx, npz or MATLAB.")
    text = data.decode(found, errors="backslashreplace")
    return text, None if found in _UNICODE or data.isascii() else found


def lines(text: str) -> Iterator[str]:
    """Each with its ending. StringIO would first copy the text at four bytes a letter."""
    return (line[0] for line in _LINE.finditer(text))


def tidy(text: str) -> str:
    """The text without padding, with one spelling for spaces and accents."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def fold(text: str) -> str:
    """What is compared when case and padding do not count."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def word_key(word: str) -> str:
    """What spellings of one word share."""
    return fold(word).removesuffix(".") or word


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
