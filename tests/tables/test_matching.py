"""A test file is matched to the training data by name, and a mismatch is named."""

import pytest

from svm_core.errors import InputError
from svm_core.model.tasks import NOVELTY, REGRESSION
from svm_core.tables import Choice, Schema, choose_dataset, match_test, read_tables
from tests.tables.samples import TREE_ROWS, TREES, workbook

BODY = TREES.split("\n", 1)[1]
THREE = TREES + "4.5,3.5,elm\n"


def matched(train, test, **choice):
    schema = choose_dataset(read_tables(train.encode()), Choice(**choice)).schema
    return match_test(read_tables(test.encode()), schema)


@pytest.mark.parametrize(
    ("train", "test"),
    [
        (TREES, "Tree,id,HEIGHT,width\nOak,1,2,1.5\noak,2,4,3.5\n"),
        (TREES, "1.5,2,oak\n3.5,4,oak\n"),
        (BODY, "u,v,k\n1.5,2,oak\n3.5,4,oak\n"),
        (BODY, "1.5,2,oak\n3.5,4,oak\n"),
        (TREES, "oak 1:1.5 2:2\noak 1:3.5 2:4\n"),
        ("1,1,0\n2,2,1.0\n", "+1 1:1.5 2:2\n+1 1:3.5 2:4\n"),
    ],
)
def test_columns_and_classes_follow_the_training_data(train, test):
    data = matched(train, test)
    assert (data.X.tolist(), data.labels.tolist()) == ([[1.5, 2], [3.5, 4]], [1, 1])
    assert data.test.all()


def test_chosen_columns_keep_their_places_without_headers():
    assert matched(BODY, "1.5,2,ash\n", features=(2,)).X.tolist() == [[2]]


def test_libsvm_files_may_differ_in_their_highest_index():
    assert matched("1 1:1 3:1\n2 2:1\n", "2 1:5\n").X.tolist() == [[5, 0, 0]]
    wider = matched("1 1:1\n2 2:1\n", "2 1:5 3:7\n")
    assert (wider.X.tolist(), wider.left_out) == ([[5, 0]], (("x3", "not used in training"),))


def test_the_rest_and_a_pair():
    assert matched(THREE, THREE, positive="ash").labels.tolist() == [1, 1, 1, 0, 0, 0, 0]
    pair = matched(THREE, THREE, positive="elm", negative="oak")
    assert pair.labels.tolist() == [0, 0, 0, 1]
    scene = Schema(("height", "width"), ("not elm", "elm"))
    data = match_test(read_tables(THREE.encode()), scene)
    assert (data.X[0].tolist(), data.labels.tolist()) == ([2, 1.5], [0] * 6 + [1])


def test_a_workbooks_test_sheet_is_preferred():
    tables = read_tables(workbook(Training=TREE_ROWS, Testing=TREE_ROWS[2:4]))
    assert match_test(tables, choose_dataset(tables, Choice()).schema).labels.tolist() == [0, 1]


def test_a_target_and_no_label():
    test = "height,width\n2.5,1\n"
    assert matched(TREES, test, task=REGRESSION, exclude=("tree",)).target.tolist() == [2.5]
    assert matched(TREES, test, task=NOVELTY).X.tolist() == [[1, 2.5]]
    assert matched(BODY, "1,2.5\n", task=NOVELTY).X.tolist() == [[1, 2.5]]


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (
            "width,tall,tree\n1,2,ash\n",
            'lacks the .* column "height". Its columns are: width, tall',
        ),
        ("width,height\n1,2\n", 'lacks the label column "tree"'),
        ("width,height,tree\n1,2,elm\n", "training data lacks: elm. The training classes are: ash"),
        ("1.5,2.5,3.5,ash\n2,3,4,oak\n", "has 3 features and the training data has 2"),
        ("height,width,width,tree\n1,2,3,ash\n", 'Several columns are called "width"'),
    ],
)
def test_a_mismatch_is_named(test, message):
    with pytest.raises(InputError, match=message):
        matched(TREES, test)
