"""Workbooks and MATLAB files."""

import io
import struct
import sys
import zipfile
import zlib

import numpy as np
import pytest
import scipy.sparse

from svm_core.errors import InputError
from svm_core.tables import read_dataset, read_points, read_tables
from svm_core.tables.limits import SERVER_LIMITS
from tests.tables import samples


def with_sheet(xml):
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(samples.workbook())) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            target.writestr(name, xml if name.endswith("sheet1.xml") else source.read(name))
    return out.getvalue()


def sheet_of(rows):
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'


def test_the_first_sheet_with_data_is_guessed():
    offset = [["Title"], [], *([None, *row] for row in samples.rows())]
    data = samples.workbook(Notes=[["Read me"]], First=offset, Second=samples.rows()[:2])
    assert [table.name for table in read_tables(data)] == ["Notes", "First", "Second"]
    np.testing.assert_array_equal(read_points(data).X, samples.X)
    assert len(read_points(data, sheet=" second").y) == 2
    with pytest.raises(InputError, match="The sheets are: Notes, First, Second"):
        read_points(data, sheet="Third")


def test_a_stored_number_is_unmoved_by_decimal_commas_in_text():
    data = samples.workbook(S=[[1.234, "0,5", "a"], [2, "1,5", "b"]])
    assert read_points(data).X.tolist() == [[1.234, 0.5], [2, 1.5]]


BAD_SHEETS = {
    "unpacks to more than": lambda: b" " * SERVER_LIMITS.unpacked_bytes,
    "more than 1,000,000 cells": lambda: sheet_of("<c/>" * 2_000_000),
    "spans more than": lambda: sheet_of('<row r="700"><c r="XFD700"><v>1</v></c></row>'),
    "XML entities": lambda: '<!DOCTYPE a [<!ENTITY b "c">]>' + sheet_of(""),
    "damaged workbook": lambda: "<worksheet",
}


@pytest.mark.parametrize("message", BAD_SHEETS)
def test_bad_workbooks_are_refused(message):
    with pytest.raises(InputError, match=message):
        read_tables(with_sheet(BAD_SHEETS[message]()))


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"X": samples.X.T, "y": samples.LABELS}, {"format": "4"}),
        ({"data": np.array(samples.rows())}, {"do_compression": True}),
        ({"s": {"m": scipy.sparse.csc_array(samples.X), "k": np.array([*"abab"], object)}}, {}),
    ],
    ids=["v4, points as columns", "v7, one matrix", "struct, sparse, cell labels"],
)
def test_matlab_layouts(variables, options):
    X, y = read_points(samples.matlab(variables, **options))
    np.testing.assert_array_equal(X, samples.X)
    np.testing.assert_array_equal(y, samples.Y)


def test_matlab_limits():
    header, packed = (
        samples.matlab()[:128],
        zlib.compress(bytes(SERVER_LIMITS.unpacked_bytes + 1), 1),
    )
    with pytest.raises(InputError, match="unpacks to more than"):
        read_tables(header + struct.pack("<2I", 15, len(packed)) + packed)
    with pytest.raises(InputError, match="10,000,000 cells"):
        read_tables(samples.matlab({"X": scipy.sparse.csc_array((10**9, 10))}))
    with pytest.raises(InputError, match=r"v7\.3"):
        read_tables(header[:124] + b"\0\2IM")


def test_an_unknown_matlab_data_type_does_not_crash_the_caller():
    data = bytearray(samples.matlab())
    data[176:178] = b"\xff\x7f"  # SciPy uses this type number as an unchecked index.
    with pytest.raises(InputError, match="damaged"):
        read_tables(bytes(data))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
@pytest.mark.parametrize("corner", ["AZ1048576", "XFD1048576"])
def test_cells_in_opposite_corners_do_not_exhaust_the_callers_memory(corner):
    corners = f'<row><c r="A1"><v>1</v></c></row><row><c r="{corner}"><v>1</v></c></row>'
    with pytest.raises(InputError, match="spans more than"):
        read_tables(with_sheet(sheet_of(corners)))


def test_missing_packages_name_the_extra(monkeypatch):
    files = samples.workbook(), samples.matlab()
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    monkeypatch.setitem(sys.modules, "scipy", None)
    for data in files:
        with pytest.raises(
            InputError, match=r"files extra, or pip install (python-calamine|scipy)"
        ):
            read_tables(data)


def test_structs_keep_their_roles():
    data = read_dataset(samples.INPUTS / "structs.mat")
    assert (len(data.y), len(data.y_test)) == (16, 6)
    model = {"X": samples.X[:3] + 9, "y": [1, 1, 0], "alphas": [0.1, 0.2, 0.3, 0.4]}
    file = samples.matlab({"X": samples.X, "y": samples.LABELS, "model": model})
    saved = read_dataset(file)
    assert (saved.X.tolist(), saved.unused_columns) == (samples.X.tolist(), ())


def test_a_test_sheet_never_trains_and_a_training_sheet_never_tests():
    for sheets in ("Test Train", "Sheet1 Sheet2"):
        parts = [samples.TREE_ROWS[1:5], samples.TREE_ROWS][:: 1 if "Test" in sheets else -1]
        file = samples.workbook(**dict(zip(sheets.split(), parts, strict=True)))
        data = read_dataset(file, test=file)
        assert (len(data.y), len(data.y_test)) == (6, 4)
