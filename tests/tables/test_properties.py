"""Round trips, and mutated files: a result or a one-line InputError."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from svm_core.errors import InputError
from svm_core.tables import Choice, choose_points, points_csv, read_points, read_tables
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
    y=arrays(float, 4, elements=st.sampled_from([-1.0, 1.0])),
    features=st.tuples(names, names),
    classes=st.lists(names, min_size=2, max_size=2, unique=True),
    fitted=st.booleans(),
)
def test_an_export_loads_back_and_holds_no_formula(X, y, features, classes, fitted):
    results = (np.ones(4), y, np.zeros(4), ["free"] * 4) if fitted else (None,) * 4
    text = points_csv(X, y, features, classes, *results)
    points = choose_points(read_tables(text.encode("utf-8-sig")), Choice(), plane=True)
    assert points.X.tobytes() == X.tobytes()
    np.testing.assert_array_equal(points.y, y)
    assert points.feature_names == features
    for sign in set(y.tolist()):
        assert points.class_names[sign > 0] == classes[sign > 0]
    for row in csv.reader(io.StringIO(text, newline="")):
        for cell in row:
            if cell.lstrip().startswith(("=", "+", "-", "@")):
                assert np.isfinite(float(cell))
            assert ";=" not in cell


FILES = {
    "csv": (b"Title\n" + samples.delimited(), 150),
    "aligned": (samples.delimited(separator="  "), 100),
    "export": (points_csv(samples.X, samples.Y, "ab", "pq").encode(), 100),
    "libsvm": (samples.libsvm(), 100),
    "arff": (samples.arff() + b"{0 1, 2 1}\n", 100),
    "xlsx": (samples.workbook(S=samples.rows()), 30),
    "matlab": (samples.matlab(), 4),  # Each example starts a process.
}


@pytest.mark.parametrize("name", FILES)
def test_mutated_files(name):
    original, examples = FILES[name]

    @seeded(examples)
    @given(edits=edits, plane=st.booleans())
    def check(edits, plane):
        data = bytearray(original)
        for where, length, noise in edits:
            if name in ("xlsx", "matlab"):
                length = len(noise)  # Shifted offsets would only ever fail the first check.
            start = int(where * len(data))
            data[start : start + length] = noise
        try:
            X, y = choose_points(read_tables(bytes(data)), Choice(), plane=plane)
        except InputError as error:
            assert str(error).isprintable()
        else:
            assert np.isfinite(X).all()
            assert len(X) == len(y) > 0
            assert set(y) <= {-1, 1}

    check()
