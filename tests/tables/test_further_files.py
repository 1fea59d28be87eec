"""A few rows tell little about their own layout, so the training file decides."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from svm_core.errors import InputError
from svm_core.tables import NoTestLabelsError, read_dataset
from tests.tables.samples import INPUTS, TREES, libsvm, matlab, npz, workbook

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NAN = np.nan
BARE = b"0.5,1.5,0\n1.5,0.25,1\n2.5,3.5,0\n0.75,2.5,1\n"
NEW = [[0.5, 0.25], [1.5, 2.5], [3.5, 0.75], [2.5, 1.25]]
GERMAN = "income;rate;grade;label\n" + "7.730;1,37;A;y\n5.914;2,757;B;n\n" * 3
PLAIN = b"income,rate,grade,label\n" + b"7730,1.37,A,y\n5914,2.757,B,n\n" * 3


def lines(header, pattern):
    rows = (pattern.format(*row, i=i, k=i % 2) for i, row in enumerate(NEW))
    return "\n".join([header, *rows]).lstrip("\n").encode()


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("id,t1,t2", "{i},{},{}"),
        ("t1,t2,id", "{},{},{i}"),
        (",t1,t2", "{i}0,{},{}"),
        (",t1,t2,class", "{i}0,{},{},{k}"),
        ("name,t1,t2", "plot {i},{},{}"),
        ("", "{i},{},{}"),
        ("", "{i}7,{},{}"),
    ],
)
def test_an_id_takes_no_features_place(header, pattern):
    assert read_dataset(BARE).transform(lines(header, pattern)).tolist() == NEW


def test_an_id_does_not_stand_in_for_a_missing_feature():
    with pytest.raises(InputError, match="the training data has 2"):
        read_dataset(BARE).transform(lines("id,t1", "{i},{}"))
    with pytest.raises(InputError, match='"id" looks like an id'):
        read_dataset(BARE).transform(lines("id,t1,t2", "{i},{},{k}"))
    with pytest.raises(NoTestLabelsError):
        read_dataset(BARE, test=lines("id,t1,t2", "{i},{},{}"))


def test_a_feature_may_count_up():
    assert read_dataset(BARE).transform(lines("", "{i},{},{k}"))[:, 0].tolist() == [0, 1, 2, 3]
    with pytest.warns(UserWarning, match="If it is an id"):
        read_dataset(BARE, task="regression").transform(lines("", "{i},{},{}"))


@pytest.mark.parametrize(("header", "pattern"), [("0,1", "{},{}"), (",0,1", "{i},{},{}")])
def test_a_header_that_numbers_the_columns(header, pattern):
    with pytest.warns(UserWarning, match="Row 1 .* taken for a header"):
        assert read_dataset(BARE).transform(lines(header, pattern)).tolist() == NEW


def test_the_point_0_1_is_no_header():
    assert len(read_dataset(BARE).transform(b"0.0,1.0\n0.5,0.25\n")) == 2
    with pytest.warns(UserWarning, match="taken for data"):
        assert len(read_dataset(BARE).transform(b"0,1\n1,0\n")) == 2


def test_numbers_are_read_as_in_the_training_file():
    data = read_dataset(GERMAN.encode())
    for new in (b"income;rate;grade\n7.200;2,125;A\n", b"income,rate,grade\n7200,2.125,A\n"):
        assert data.transform(new).tolist() == [[7200, 2.125, 0]]
    sheet = workbook(new=[["income", "rate", "grade"], [7200, 2.125, "A"]])
    assert data.transform(sheet).tolist() == [[7200, 2.125, 0]]
    with pytest.warns(UserWarning, match=r'Read "7\.200" as 7200'):
        assert data.transform(b"income;rate;grade\n7.200;2;A\n").tolist() == [[7200, 2, 0]]
    english = read_dataset(GERMAN.translate(str.maketrans(".,", ",.")).encode())
    with pytest.warns(UserWarning, match='Read "7,200" as 7200'):
        assert english.transform(b"income;rate;grade\n7,200;2.125;A\n")[0, 1] == 2.125


def test_so_are_those_of_a_test_file():
    test = b"income;rate;grade\n7.200;2;A\n6.100;3;B\n"
    data = read_dataset(GERMAN.encode(), test=test, test_labels=b"label\ny\nn\n")
    assert (data.X_test[:, 0].tolist(), data.y_test.tolist()) == ([7200, 6100], ["y", "n"])


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("row", [["Dan", "", "", ""], ["", "", "", "B"], ["Max", 1, 2, "A"]])
def test_every_row_keeps_its_place(place, row):
    rows = [["Ann", 7200, 2.1, "A"], ["Bob", 1000, 2, "A"]]
    rows.insert(place, row)
    incomes = [each[1] or NAN for each in rows]
    rows.insert(0, ["name", "income", "rate", "grade"])
    text = "".join(",".join(map(str, each)) + "\n" for each in rows)
    for file in (text.encode(), workbook(new=rows)):
        assert_array_equal(read_dataset(PLAIN).transform(file)[:, 0], incomes)


def test_so_does_a_row_of_words_or_an_empty_record():
    with pytest.warns(UserWarning, match="No training row"):
        X = read_dataset(INPUTS / "categories_only.csv").transform(
            b"shape,glaze,handle\nr,m,y\nf,d,n\nr,,\n"
        )
    assert len(X) == 3
    records = b'[{"width": null}, {"width": 1, "height": 2}]'
    assert_array_equal(read_dataset(TREES.encode()).transform(records), [[NAN, NAN], [1, 2]])


def test_totals_and_notes_are_still_no_rows():
    text = b"name,income,rate,grade\nAnn,7200,2.1,A\nBob,1000,2,A\nTotal,8200,4.1,\nBy hand\n"
    with pytest.warns(UserWarning, match="Skipped 2 rows"):
        assert len(read_dataset(PLAIN).transform(text)) == 2


def test_an_unseen_level_is_reported():
    with pytest.warns(UserWarning, match="No training row has grade=C"):
        read_dataset(PLAIN).transform(b"income,rate,grade\n7200,2.5,C\n")


@pytest.mark.parametrize("count", [1, 3, 4, 5])
@pytest.mark.parametrize("laid", [np.asarray, np.transpose])
def test_the_training_matrix_says_which_way_points_lie(count, laid):
    X = np.random.default_rng(0).normal(size=(12, 4))
    data = read_dataset(npz({"X": laid(X), "y": np.arange(12) % 2}))
    assert_array_equal(data.transform(npz({"X": laid(X[:count])})), X[:count])
    if count == 3:
        assert_array_equal(data.transform(matlab({"X": X[:3]})), X[:3])


def test_libsvm_rows_without_labels():
    bare = b"1:0.5 2:1\n2:3\n"
    assert read_dataset(libsvm()).transform(bare).tolist() == [[0.5, 1], [0, 3]]
    assert read_dataset(bare, labels=b"0\n1\n").X.tolist() == [[0.5, 1], [0, 3]]
    with pytest.raises(NoTestLabelsError):
        read_dataset(libsvm(), test=bare)
    with pytest.raises(InputError, match="No column looks like class labels"):
        read_dataset(bare * 3)
    with pytest.raises(InputError, match="Row 1 does not begin with a label"):
        read_dataset(bare + libsvm())
