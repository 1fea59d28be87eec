"""The headers and formats that courses hand out, and the files that are no table."""

import bz2
import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import pytest

from svm_core import read_dataset, read_points
from svm_core.errors import InputError
from svm_core.tables import read_tables
from tests.tables.samples import TREE_ROWS, TREES, TREES_X, matlab, npz

KINDS = ["ash"] * 3 + ["oak"] * 3
NAMES = ("width", "height")
RECORDS = [dict(zip((*NAMES, "tree"), row, strict=True)) for row in TREE_ROWS]
ARFF = "@relation r\n@attribute width real\n@attribute height real\n@attribute t {ash,oak}\n@data\n"
BODY = TREES.split("\n", 1)[1]


def lines(pattern):
    return "".join(
        pattern.format(w=w, h=h, tree=tree, k=int(tree == "oak"), plot=w * h) + "\n"
        for w, h, tree in TREE_ROWS
    )


FORMS = {
    "hash": ("# " + TREES, NAMES),
    "hash with no space": ("#" + TREES, NAMES),
    "hash under comments": ("# Trees\n# made: 1 May\n# " + TREES, NAMES),
    "hash with digits": ("# width at 2 m,height,tree\n" + BODY, ("width at 2 m", "height")),
    "percent and spaces": ("% " + TREES.replace(",", " "), NAMES),
    "marks in names": ("% shade,# of rings,tree\n" + BODY, ("% shade", "# of rings")),
    "mark in the first name": ("# of rings,height,tree\n" + BODY, ("# of rings", "height")),
    "row commented out": ("# " + TREES + "# 9,9,oak\n", NAMES),
    "scikit-learn": ("6,2,ash,oak\n" + lines("{w},{h},{k}"), ("column 1", "column 2")),
    "count over a header": ("6,2,\n" + TREES, NAMES),
    "count alone": ("6\n" + BODY, ("column 1", "column 2")),
    "orange rows": (
        "tree\twidth\theight\tplot\nash oak\tc\tcontinuous\tc\nclass\t\t\tmeta\n"
        + lines("{tree}\t{w}\t{h}\t{plot}"),
        NAMES,
    ),
    "orange, no flags": ("width,height,tree\nc,c,d\n,,\n" + BODY, NAMES),
    "orange flags": ("cD#tree,C#width,height,mC#plot\n" + lines("{tree},{w},{h},{plot}"), NAMES),
    "arff commas": (ARFF + lines("{w},{h},{tree},"), NAMES),
    "arff comments": (ARFF + lines("{w},{h},'{tree}' % it's 100%"), NAMES),
    "hash under a title": ("Trees\n# " + TREES, NAMES),
    "count, trailing commas": (
        "6,2,ash,oak,\n" + lines("{w},{h},{k},"),
        ("column 1", "column 2"),
    ),
    "fenced": (f"```json\n{json.dumps(RECORDS)}\n```\n", NAMES),
    "json": (json.dumps(RECORDS, indent=1), NAMES),
    "json, wrapped": (json.dumps({"fields": ["a"], "data": RECORDS}), NAMES),
    "json lines": ("\n".join(map(json.dumps, RECORDS)), NAMES),
    "json rows": (json.dumps([[*NAMES, "tree"], *TREE_ROWS]), NAMES),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_trees(form):
    text, names = FORMS[form]
    data = read_dataset(text.encode())
    assert (data.X.tolist(), data.y.tolist()) == (TREES_X, KINDS)
    assert (data.feature_names, data.skipped_rows) == (names, ())


def test_a_count_line_is_no_point_and_a_point_is_no_count_line():
    X, y = read_dataset(("6 2 2\n" + lines("{k} 1:{w} 2:{h}")).encode())
    assert (X.tolist(), y.tolist()) == (TREES_X, [0, 0, 0, 1, 1, 1])
    assert len(read_dataset(("6,2,ash\n" + BODY).encode()).y) == 7
    assert len(read_dataset(("6,2,1\n" + lines("{w},{h},{k}")).encode()).y) == 7


def test_cells_that_begin_with_a_hash_are_no_comments():
    assert read_dataset(lines("#{tree},{w},{h}").encode()).class_names == ("#ash", "#oak")


def test_weights():
    arff = ARFF + "1,2,ash\n2,1,ash,{2}\n{0 6, 2 oak}, {0.5} % light\n"
    data = read_dataset(arff.encode())
    assert (data.X.tolist(), data.sample_weight.tolist()) == ([[1, 2], [2, 1], [6, 0]], [1, 2, 0.5])
    orange = read_dataset(b"u,n,k\nc,c,d\n,weight,class\n1.5,3,a\n2.5,0,b\n")
    assert (orange.feature_names, orange.sample_weight.tolist()) == (("u",), [3, 0])
    with pytest.raises(InputError, match="Row 7: a weight must be"):
        read_tables(arff.replace("{2}", "{-2}").encode())


def test_json_gaps_are_numbered_by_record():
    records = [*RECORDS, {"width": 1, "tree": "ash"}, {"width": None, "height": 2, "tree": "oak"}]
    assert read_dataset(json.dumps(records).encode()).skipped_rows == (7, 8)


@pytest.mark.parametrize(
    ("write", "names"),
    [(matlab, "X y Xval yval"), (npz, "X y Xtest ytest"), (npz, "x_train y_train x_test y_test")],
)
def test_held_out_arrays_are_test_rows(write, names):
    held = np.array(TREES_X * 2) + 0.25  # Larger than the training set.
    arrays = [np.array(TREES_X), [0, 0, 0, 1, 1, 1], held, [1, 0] * 6]
    file = write(dict(zip(names.split(), arrays, strict=True)))
    data = read_dataset(file)
    assert (data.X.tolist(), data.y.tolist()) == (TREES_X, [0, 0, 0, 1, 1, 1])
    assert (data.X_test.tolist(), data.y_test.tolist()) == (held.tolist(), [1, 0] * 6)
    if write is npz:
        assert read_points(file).X.tolist() == TREES_X


def test_npz_layouts():
    images = np.array(TREES_X).reshape(6, 1, 2)
    X, y = read_dataset(npz({"arr_0": images, "arr_1": np.array(KINDS, dtype="S")}))
    assert (X.tolist(), y.tolist()) == (TREES_X, KINDS)
    curve = read_dataset(
        npz({"X": [1.5, 2.5, 4], "y": [0.1, 0.7, 0.2], "Xval": [3, 5], "yval": [0.4, 0.3]})
    )
    assert (curve.X_test.tolist(), curve.y_test.tolist()) == ([[3], [5]], [0.4, 0.3])


class Bomb:
    def __reduce__(self):
        return pytest.fail, ("It was unpickled.",)


def zipped(name, content=b""):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(name, content)
    return out.getvalue()


def npy(array):
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


REFUSED = {
    "Git LFS pointer.*raw data": b"version https://git-lfs.github.com/spec/v1\nsize 48211\n",
    "web page.*raw data": b"\n<!DOCTYPE html>\n<p>1,2,a\n3,4,b\n",
    "is XML": b'<?xml version="1.0"?>\n<rows/>',
    "Octave's own text.*save -v7": b"# Created by Octave 8.4.0\n# name: X\n 1 2\n 3 4\n",
    "R data file": gzip.compress(b"RDX3\nX\n"),
    "R data file. In R": gzip.compress(b"X\n\0\0\0\3\0\4"),
    "gzip": gzip.compress(TREES.encode()),
    "bzip2": bz2.compress(TREES.encode(), 1),
    r"\.npy array, with no labels": npy(np.array(TREES_X)),
    "Python pickle": pickle.dumps(Bomb()),
    '"y" holds pickled objects': npz({"X": TREES_X, "y": np.array([Bomb()] * 6)}),
    '"X" in the npz file is damaged': zipped("X.npy", npy(np.ones(9)).replace(b"(9,)", b"(99,")),
    '"ytest" has 2 entries for 6': npz(
        {"X": TREES_X, "y": KINDS, "Xtest": TREES_X, "ytest": KINDS[:2]}
    ),
    "10,000,000 cells": npz({"X": np.zeros((10_001, 1001), np.int8)}),
    "Word document": zipped("word/document.xml"),
    "zip archive, but no xlsx": zipped("trees.csv", TREES),
    "Parquet": b"PAR1\x15\x04",
    "trained LIBSVM model": b"svm_type c_svc\nSV\n1 1:2 2:3\n-1 1:3 2:4\n",
    "program's source": b"# Homework 2\nimport numpy as np\nX = [1, 2, 3]\n",
    "Jupyter notebook": b'{"cells": [{"id": 1}], "nbformat": 4}',
    "saved scene": b'{"format": "svm-lab-scene"}',
    "JSON, but not a list of records": b'{"x": [1, 2], "y": [3, 4]}',
    "lists or objects inside": b'[{"x": [1, 2], "y": 0}]',
    "fault at line 2, column 7": b'{"x": 1}\n{"x": }',
    "more than 500,000 rows": b"{}\n" * 500_200,
    "nested too deeply": b"[" * 100_000,
}


@pytest.mark.parametrize("message", REFUSED)
def test_other_files_are_named_for_what_they_are(message):
    with pytest.raises(InputError, match=message):
        read_tables(REFUSED[message])


@pytest.mark.parametrize(
    "prose",
    [
        "Lecture 4 is on 12 May.\nRoom 101 has 80 seats.\nBring 2 pens and 1 ruler.",
        "I bought 3 apples for 4 dollars\nShe bought 5 pears for 6 dollars",
        "Dear all,\nsee pages 12, 13, 14 and\nexercises 3, 4, 5 today.\nThanks,\nAda",
        "Notes\nfrom the day\nwere these\n1 2 a\n3 4 b\nand so on\nand so forth",
        "In 2020, 15, or so, came\nIn 2021, 17, or so, left",
        "Hello, 3, 4\nthanks a lot\nBye, 5, 6\nsee you",
        "I scored 3, 4, 5\nand you 1, 2, 3",
        "Score 3:1\nScore 2:2",
        "0.5",
        "1.5, 2, a",
    ],
)
def test_pasted_prose_is_no_table(prose):
    with pytest.raises(InputError, match="pasted text"):
        read_tables(prose.encode(), pasted=True)


@pytest.mark.parametrize("separator", ["\t", ",", "; ", " "])
def test_pasted_cells_are_a_table(separator):
    for text in (TREES, BODY, "Trees\n" + TREES):
        (table,) = read_tables(text.replace(",", separator).encode(), pasted=True)
        assert table.columns[1].numbers.tolist() == [height for _, height in TREES_X]
