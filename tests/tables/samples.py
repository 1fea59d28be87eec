"""One small data set, written in every format."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import scipy.io

PUBLIC = Path(__file__).resolve().parents[3] / "shared" / "data"
INPUTS = Path(__file__).parent / "inputs"
needs_public_files = pytest.mark.skipif(not PUBLIC.is_dir(), reason="../shared/data is absent")

X = np.array([[0.5, 1200.25], [-1.25, 3.0], [2.0, 0.0], [3.125, -4.5]])
LABELS = [0, 1, 0, 1]
Y = np.array([-1.0, 1.0, -1.0, 1.0])

TREES_X = [[1.5, 2.0], [2.5, 1.0], [2.0, 2.5], [6.5, 5.0], [7.0, 6.5], [5.5, 6.0]]
TREE_ROWS = [[*point, "ash" if i < 3 else "oak"] for i, point in enumerate(TREES_X)]
TREES = "width,height,tree\n" + "".join(f"{w},{h},{tree}\n" for w, h, tree in TREE_ROWS)


def rows(X=X, labels=LABELS):
    return [[*point, label] for point, label in zip(X.tolist(), labels, strict=True)]


def delimited(X=X, labels=LABELS, separator=","):
    lines = [["width", "height", "kind"], *rows(X, labels)]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines).encode()


def libsvm(X=X, labels=LABELS):
    return "".join(f"{label} 1:{a} 2:{b}\n" for a, b, label in rows(X, labels)).encode()


def arff(X=X, labels=LABELS):
    head = b"@relation r\n@attribute a real\n@attribute b real\n@attribute c {0,1}\n@data\n"
    return head + delimited(X, labels).split(b"\n", 1)[1]


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(out)
    return out.getvalue()


def matlab(variables=None, **options):
    out = io.BytesIO()
    scipy.io.savemat(out, variables or {"X": X, "y": LABELS}, **options)
    return out.getvalue()


def npz(variables):
    out = io.BytesIO()
    np.savez_compressed(out, **variables)
    return out.getvalue()
