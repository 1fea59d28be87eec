"""Round trips, and mutated files: a result or a one-line InputError."""

import csv
import io
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from svm_core.errors import InputError
from svm_core.model.tasks import TASKS
from svm_core.tables import (
    Choice,
    choose_dataset,
    dataset_csv,
    read_dataset,
    read_points,
    read_tables,
)
from tests.tables import samples

finite = st.floats(allow_nan=False, allow_infinity=False)
names = st.text(max_size=6) | st.sampled_from(
    ["=1+1", "+1", "-1", "@a", "a;=b", "'", "NA", "alpha", "class", "id", "1", "# a", "a 1 2 3"]
)
NOISE = [*(bytes([b]) for b in b"\0\t\n\r \"#%',-.019:;@{}\xff"), b"inf", b"nan", b"1e999", b""]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 8), st.sampled_from(NOISE)), min_size=1, max_size=4
)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("write", [samples.delimited, samples.libsvm, samples.arff])
@seeded(25)
@given(X=arrays(float, (4, 2), elements=finite))
def test_numbers_are_read_exactly(write, X):
    points = read_points(write(X), label=3)
    np.testing.assert_array_equal(points.X, X)
    np.testing.assert_array_equal(points.y, samples.Y)


@seeded(150)
@given(
    X=arrays(float, (4, 2), elements=finite),
    labels=arrays(int, 4, elements=st.integers(0, 2)),
    features=st.tuples(names, names),
    classes=st.lists(names, min_size=2, max_size=3, unique=True),
    status=st.sampled_from(["free", None]),
)
def test_an_export_loads_back_and_holds_no_formula(X, labels, features, classes, status):
    labels = labels % len(classes)
    text = dataset_csv(X, labels, features, classes, results={"status": [status] * 4})
    data = choose_dataset(read_tables(text.encode("utf-8-sig")), Choice(), canvas=True)
    assert data.X.tobytes() == X.tobytes()
    np.testing.assert_array_equal(data.labels, labels)
    assert data.feature_names == features
    for label in labels:
        assert data.class_names[label] == classes[label]
    for row in csv.reader(io.StringIO(text, newline="")):
        for cell in row:
            if cell.lstrip().startswith(("=", "+", "-", "@")):
                assert np.isfinite(float(cell))
            assert ";=" not in cell


EXPORT = dataset_csv(
    samples.X,
    np.array(samples.LABELS),
    "ab",
    "pq",
    results={"status": [None] * 4},
    weights=np.arange(4.0),
    test=np.arange(4) == 3,
)
FILES = {
    "csv": (b"Title\n" + samples.delimited(), 150),
    "words": ((samples.INPUTS / "categories_only.csv").read_bytes(), 50),
    "aligned": (samples.delimited(separator="  "), 100),
    "export": (EXPORT.encode(), 100),
    "json": (b'[{"a": 1.5, "b": 2, "k": "p"},\n{"a": 0.5, "b": 3, "k": "q"}]', 50),
    "orange": (b"u,v,k\nc,c,d\nweight,,class\n1,2.5,p\n2,3.5,q\n", 50),
    "count line": (b"3,2,p,q\n1.5,2,0\n2.5,1,1\n0.5,4,1\n", 50),
    "npz": (samples.npz({"X": samples.X, "y": samples.LABELS}), 30),
    "libsvm": (samples.libsvm(), 100),
    "arff": (samples.arff() + b"{0 1, 2 1}\n", 100),
    "xlsx": (samples.workbook(S=samples.rows()), 30),
    "matlab": (samples.matlab(), 4),  # Each example starts a process.
}


def mutated(original, edits, in_place=False):
    """In a binary file, shifted offsets would only ever fail the first check."""
    data = bytearray(original)
    for where, length, noise in edits:
        start = int(where * len(data))
        data[start : start + (len(noise) if in_place else length)] = noise
    return bytes(data)


@contextmanager
def one_line_errors():
    try:
        yield
    except InputError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize("name", FILES)
def test_mutated_files(name):
    original, examples = FILES[name]

    @seeded(examples)
    @given(edits=edits, canvas=st.booleans(), task=st.sampled_from([None, *TASKS.values()]))
    def check(edits, canvas, task):
        data = mutated(original, edits, in_place=name in ("xlsx", "matlab", "npz"))
        with one_line_errors():
            read = choose_dataset(read_tables(data), Choice(task=task), canvas=canvas)
            assert np.isfinite(read.X).all()
            assert len(read.X) == len(read.weights) == len(read.test) > 0
            assert read.labels is None or set(read.labels) <= set(range(len(read.class_names)))

    check()


@seeded(50)
@given(
    name=st.sampled_from(["categories.csv", "categories_only.csv", "split_y.csv"]),
    edits=edits,
    lines=st.integers(1, 25),
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_mutated_further_files(name, edits, lines):
    original = b"".join((samples.INPUTS / name).read_bytes().splitlines(True)[:lines])
    data = mutated(original, edits)
    with one_line_errors():
        read_dataset(samples.INPUTS / "split_x.csv", labels=data)
    with one_line_errors():
        train = read_dataset(samples.INPUTS / name)
        assert train.transform(data).shape[1] == train.X.shape[1]
        tested = read_dataset(samples.INPUTS / name, test=data, missing="mean")
        assert np.isfinite(tested.X_test).all() and set(tested.y_test) <= set(train.y)
