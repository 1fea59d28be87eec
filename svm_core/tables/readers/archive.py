"""Zip files, which workbooks and NumPy's .npz both are, unpacked within the limits."""

import io
import zipfile

from svm_core.errors import InputError
from svm_core.tables.limits import Limits


def unpack(data: bytes, limits: Limits) -> dict[str, bytes]:
    members = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_unpacked(sum(info.file_size for info in archive.infolist()))
            for info in archive.infolist():
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile  # Other methods unpack without a bound.
                with archive.open(info) as member:
                    members[info.filename] = member.read(info.file_size)
    except InputError:
        raise
    except Exception:  # zipfile and zlib each fail in many ways.
        raise InputError("The file is a damaged workbook, npz or zip archive.") from None
    return members
