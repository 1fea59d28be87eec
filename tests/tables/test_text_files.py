"""Text files as people save them, and the messages for bad ones."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from svm_core.errors import InputError
from svm_core.tables import read_points, read_tables
from svm_core.tables.limits import SERVER_LIMITS
from tests.tables import samples

CLEAN = samples.delimited().decode()
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
NUMBERED = "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split(), 1))

SAVED_FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace(",", "   ").replace("\n", "\n  "),
    "ragged tabs": CLEAN.replace(",", "\t").replace("\t3.0", "\t\t3.0"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": EUROPEAN,
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "minus sign": CLEAN.replace("-", "−"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "title": "Survey, spring\nYear,2024\n\n" + CLEAN,
    "comments": "# Made: 1 May 2024\n" + CLEAN,
    "savetxt": "# " + CLEAN.replace(",", " "),
    "units": f"{HEADER}\ncm,kg,-\n{BODY}",
    "notes": CLEAN + "\nMeasured twice\nSource,Smith\n",
    "row numbers": f"n°,{HEADER}\n{NUMBERED}",
    "unnamed row numbers": f",{HEADER}\n{NUMBERED}",
    "write.table": f"{HEADER}\n{NUMBERED}".replace(",", " "),
}


@pytest.mark.parametrize("text", SAVED_FORMS.values(), ids=SAVED_FORMS)
def test_saved_forms_read_like_the_clean_file(text):
    points = read_points(text.encode())
    np.testing.assert_array_equal(points.X, samples.X)
    np.testing.assert_array_equal(points.y, samples.Y)
    assert points.feature_names == ("width", "height")
    assert points.skipped_rows == ()


@pytest.mark.parametrize(
    ("encoding", "name"),
    [(e, "Größe") for e in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")]
    + [("cp1251", "Ширина лепестка"), ("cp1250", "długość"), ("cp1254", "genişlik")],
)
def test_encodings(encoding, name):
    points = read_points(CLEAN.replace("width", name).encode(encoding))
    assert points.feature_names == (name, "height")


@pytest.mark.parametrize(
    ("encoding", "cell", "classes"),
    [
        ("cp1252", "£1200.5", "ab"),
        ("cp1252", "1\xa0200,5 €", ("bénin", "malin")),
        ("cp1251", "1200,5", ("да", "нет")),
        ("gbk", "1200.5", "否是"),
        ("utf-16-le", "1200.5", "否是"),
    ],
)
def test_numbers_and_classes_do_not_depend_on_the_code_page(encoding, cell, classes):
    text = "u;v;kind\r\n" + "".join(f"{cell};{v};{classes[v % 2]}\r\n" for v in (4, 7, 2, 9))
    X, y = read_points(text.encode(encoding))
    assert (X.tolist(), y.tolist()) == ([[1200.5, v] for v in (4, 7, 2, 9)], [-1, 1, -1, 1])


@pytest.mark.parametrize(
    ("encoding", "header", "classes"),
    [
        ("cp932", "身長,体重", ("女性", "男性")),
        ("gbk", "密度,含糖率", ("坏瓜", "好瓜")),
        ("cp949", "길이,너비", ("악성", "양성")),
        ("cp950", "長度,寬度", ("惡性", "良性")),
    ],
)
def test_east_asian_code_pages_keep_their_classes(encoding, header, classes):
    rows = "".join(f"{n}.5,{n % 3},{classes[n % 2]}\r\n" for n in range(6))
    points = read_points(f"{header},class\r\n{rows}".encode(encoding))
    assert points.class_names == classes and points.y.tolist() == [-1, 1] * 3


@pytest.mark.parametrize("header", ["0,1,2", "0,1,label", "2023,2024,label"])
def test_a_header_of_numbers_is_no_point(header):
    assert len(read_points(f"{header}\n{BODY * 3}".encode()).y) == 12


def test_a_first_point_that_counts_up_is_no_header():
    assert len(read_points(f"0,1,1\n{BODY * 3}".encode()).y) == 13


def test_skipped_rows_are_numbered_as_in_the_file():
    points = read_points(b"a,b,c\nNA,NA,p\n1,2,p\n\n3,,q\n4,5,q\n6,7,?\nTotal,14,\n")
    assert points.X.tolist() == [[1, 2], [4, 5]]
    assert points.skipped_rows == (2, 5, 7)
    assert points.notes == (
        "Skipped 3 rows with a gap in a, b, c: 2, 5, 7.",
        "Skipped 1 row of notes or totals below the data: 8.",
    )


def test_libsvm_fills_in_zeros():
    X, y = read_points(b"# note\n-1\n+1 qid:3 3:2.5 # why\n-1 1:4\n")
    assert X.tolist() == [[0, 0, 0], [0, 0, 2.5], [4, 0, 0]]
    assert y.tolist() == [-1, 1, -1]
    assert read_points(b"1 0:7 1:8\n2 1:9\n").X.tolist() == [[7, 8], [0, 9]]


def test_arff_quotes_and_sparse_rows():
    points = read_points(
        b"@RELATION r\n@ATTRIBUTE 'a b' REAL\n@attribute c real\n@attribute k {no,'yes, sir'}\n"
        b"@DATA\n1,2,'yes, sir'\n{1 5}\n?,1,no\n"
    )
    assert points.X.tolist() == [[1, 2], [0, 5]]
    assert (points.feature_names, points.class_names) == (("a b", "c"), ("no", "yes, sir"))
    assert points.skipped_rows == (8,)


def test_keel_names_its_output():
    points = read_points(
        b"@relation r\n@attribute k{a,b}\n@attribute u real[0,9]\n@attribute v{0,1}\n"
        b"@inputs u, v\n@outputs k\n@data\na, 1, 0\nb, 2, 1\n"
    )
    assert (points.label_name, points.feature_names) == ("k", ("u", "v=1"))


BAD_FILES = {
    "is empty": b" \n",
    "no rows of numbers or categories": HEADER.encode(),
    'Row 3, column "height": "about 3"': CLEAN.replace("3.0", "about 3").encode(),
    'Row 5, column "height": "inf"': CLEAN.replace("-4.5", "inf").encode(),
    "Row 3 has 4 cells": CLEAN.replace("3.0", "3,0").encode(),
    "Row 3 has a quote": CLEAN.replace("3.0", '"3.0').encode(),
    "Row 1, column 1: .* decimals or thousands": b"1,234\t5\ta\n2,345\t6\tb\n",
    "two classes are needed": b"x,y,label\n1,2,a\n3,4,a\n",
    "not delimited text": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "old .* workbook": b"\xd0\xcf\x11\xe0",
    "100,000 columns": b"1," * 100_002,
    "Row 2: the index .* outside": b"1 1:1\n2 99999999999:1\n",
    "50,000,000 cells": b"1 100000:1\n" * 501,
    "Row 2: .* not index:value": b"1 1:1\n2 1:x\n",
    "multi-label data": (samples.INPUTS / "multi_label.svm").read_bytes(),
    "Row 1 gives index 1 twice": b"1 1:1 1:2\n",
    "Row 10 has 2 values": samples.arff() + b"1,2\n",
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_bad_files_name_the_cause(message):
    with pytest.raises(InputError, match=message):
        read_points(BAD_FILES[message])


def test_text_needs_neither_scipy_nor_calamine():
    files = [samples.delimited(), samples.libsvm(), samples.arff()]
    script = (
        "import sys; sys.modules.update(scipy=None, python_calamine=None)\n"
        "from svm_core import read_points\n"
        f"print([len(read_points(data).y) for data in {files!r}])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.strip() == "[4, 4, 4]", result.stderr


def test_limits_do_not_count_the_header_or_the_label():
    limits = replace(SERVER_LIMITS, rows=4, columns=2, cells=8, file_bytes=2**20)
    for data in (b"Title\n" + samples.delimited(), samples.libsvm(), samples.arff()):
        assert len(read_tables(data, limits=limits)[0].rows) == 4
    for more, cause in ((b"1,2,0\n", "4 rows"), (b" " * 2**20, "larger than 1 MB")):
        with pytest.raises(InputError, match=cause):
            read_tables(samples.delimited() + more, limits=limits)
