"""Files that people bring and that are no table: what each is, and what to do about it."""

import re
import zlib
from contextlib import suppress

from svm_core.errors import InputError

_R_DATA = "an R data file. In R, save the table with write.csv"
_OCTAVE = "in Octave's own {} format. In Octave, write it again with save -v7"
_UNPACK = "Unpack it first"
_AS_CSV = "Save the table as CSV"
_R_SIGNATURE = rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]"
_HEAD = 4096

_BINARY = {
    _R_SIGNATURE: _R_DATA,
    rb"\x93NUMPY": "a NumPy .npy array, with no labels. Save it with numpy.savez(file, X=X, y=y)",
    rb"\x80[\x02-\x05]": f"a Python pickle, never opened because it can run code. {_AS_CSV}",
    rb"Octave-1-[LB]": _OCTAVE.format("binary"),
    rb"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected workbook. Save it as xlsx or CSV",
    rb"\x1f\x8b": f"compressed with gzip. {_UNPACK}",
    rb"BZh[1-9]1AY": f"compressed with bzip2. {_UNPACK}; if it is R data, use R's write.csv",
    rb"\xfd7zXZ": f"compressed with xz. {_UNPACK}; if it is R data, use R's write.csv",
    rb"\x28\xb5\x2f\xfd": f"compressed with Zstandard. {_UNPACK}",
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": f"an archive (7z, RAR or tar). {_UNPACK}",
    rb"PAR1\x15": f"a Parquet file. {_AS_CSV}",
    rb"ARROW1\0|FEA1\0": f"an Arrow or Feather file. {_AS_CSV}",
    rb"\x89HDF": f"an HDF5 file. {_AS_CSV}",
    rb"SQLite format 3\0": f"an SQLite database. {_AS_CSV}",
    rb"\$FL[23]": f"an SPSS file. {_AS_CSV}",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0": f"a Stata file. {_AS_CSV}",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": f"a SAS file. {_AS_CSV}",
    rb"%PDF": "a PDF. Save its table as CSV",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": (
        "an image, not delimited text or any other kind of table"
    ),
}
_TEXT = {
    r"version https://git-lfs": (
        "a Git LFS pointer, which only stands in for the data. Download the raw data"
    ),
    r"(?i)(<\?xml[^>]*>\s*|<!--.{0,999}?-->\s*)?<(!doctype html|html|head|body|meta|div|table)\b": (
        "a web page (HTML), not the data that it shows. Download the raw data"
    ),
    r"<\?xml|<svg\b": f"XML. {_AS_CSV}",
    r"# Created by Octave|# name: \w+\s+# type: ": _OCTAVE.format("text"),
    r"\{\\rtf": "rich text (RTF). Save it as plain text",
    r"%%MatrixMarket": f"a Matrix Market file, with no labels. {_AS_CSV}",
    r"svm_type \w+\s|solver_type \w+\s": "a trained LIBSVM model, not data. Open its training file",
    r"(\S+ <-\s+)?structure\(list\(": _R_DATA,
    r"\\(documentclass|begin\{)": f"LaTeX. {_AS_CSV}",
    r"(#[^\n]*\n\s*){0,50}(import [\w.]+( as \w+)?\s*\n|from [\w.]+ import |library\()|#!/": (
        "a program's source, not data"
    ),
}
# A zip file is told by a member's name.
_ZIPPED = {
    "word/document.xml": f"a Word document. {_AS_CSV}",
    "ppt/presentation.xml": f"a PowerPoint presentation. {_AS_CSV}",
    "xl/workbook.bin": "a binary workbook (.xlsb). Save it as xlsx or CSV",
    "content.xml": "an OpenDocument file (.ods). Save it as xlsx or CSV",
    "Index/Document.iwa": "an Apple Numbers file. Export it as xlsx or CSV",
}


def refuse_foreign_bytes(data: bytes) -> None:
    head = data[:_HEAD]
    with suppress(zlib.error):  # R compresses what it saves.
        if re.match(_R_SIGNATURE, zlib.decompressobj(wbits=31).decompress(head, 8)):
            raise _refusal(_R_DATA)
    for signature, what in _BINARY.items():
        if re.match(signature, head, re.DOTALL):
            raise _refusal(what)


def refuse_foreign_text(text: str) -> None:
    head = text[:_HEAD].lstrip()
    for signature, what in _TEXT.items():
        if re.match(signature, head, re.DOTALL):
            raise _refusal(what)


def foreign_zip(members: list[str]) -> InputError:
    known = (what for member, what in _ZIPPED.items() if member in members)
    return _refusal(next(known, f"a zip archive, but no xlsx or npz. {_UNPACK}"))


def _refusal(what: str) -> InputError:
    return InputError(f"The file is {what}.")
