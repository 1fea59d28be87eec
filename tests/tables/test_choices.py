"""Guessing and choosing columns and classes."""

import pytest

from svm_core.errors import InputError
from svm_core.tables import Choice, choose_dataset, read_points, read_tables

THREE = b"a,b,c,kind\n1.5,2,7,p\n2.5,3,7,q\n3.5,1,8,r\n4.5,,8,r\n"


def on_plane(data, **choice):
    return choose_dataset(read_tables(data), Choice(**choice), canvas=True)


@pytest.mark.parametrize(
    ("text", "features", "label"),
    [
        ("x1,y,x2 0.5,0,3 1.5,1,4", ("x1", "x2"), "y"),
        ("z,y,x 0,0,0 1,0,1 1,1,0 0,1,1", ("y", "x"), "z"),
        ("k,u,v p,1.5,2.5 q,3.5,1.5 p,2.5,0.5", ("u", "v"), "k"),
        ("id,u,v,k 17,1.5,2,p 31,3.5,1,q", ("u", "v"), "k"),
        ("flat,u,v,k,remark 1,1.5,2,0,ok 1,3.5,1,1,ok", ("flat", "u", "v"), "k"),
    ],
)
def test_guesses(text, features, label):
    points = on_plane(text.replace(" ", "\n").encode())
    assert (points.feature_names, points.label_name) == (features, label)


def test_numeric_classes_sort_as_numbers():
    points = read_points(b"1.5,2,10\n2.5,3,9\n3.5,1,10.0\n")
    assert (points.class_names, points.y.tolist()) == (("9", "10"), [1, -1, 1])
    assert read_points(b"1.5,2,+1\n2.5,3,-1\n", positive=-1.0).class_names == ("1", "-1")


def test_case_tells_classes_apart_only_if_nothing_else_does():
    assert read_points(b"1,5,Yes\n3,4,YES\n5,6,Yes\n7,8,No\n").class_names == ("No", "Yes")
    assert read_points(b"1,5,a\n3,4,A\n").class_names == ("A", "a")
    assert read_points(b"1,5,+\n3,4,-\n").class_names == ("+", "-")


def test_three_classes():
    with pytest.raises(InputError, match=r"3 classes: p, q, r.*--positive"):
        read_points(THREE)
    assert on_plane(THREE).class_names == ("p", "q", "r")
    assert on_plane(THREE, positive="p").class_names == ("not p", "p")
    rest = read_points(THREE, positive="Q")
    assert (rest.y.tolist(), rest.skipped_rows) == ([-1, 1, -1], (5,))
    pair = read_points(THREE, positive="p", negative="q", features=[" B ", 1])
    assert (pair.X.tolist(), pair.y.tolist()) == ([[2, 1.5], [3, 2.5]], [1, -1])
    assert pair.skipped_rows == ()


def test_the_plane_takes_a_single_class():
    data = on_plane(b"x,y,label\n1,2,a\n3,4,a\n")
    assert (data.labels.tolist(), data.class_names) == ([0, 0], ("a",))


def test_a_resolved_choice_survives_duplicate_and_numeric_headers():
    tables = read_tables(b"a,a,b,1,k\n1.5,2.5,0,9,p\n3.5,4.5,0,8,q\n")
    points = choose_dataset(tables, Choice(features=("2", "1")), canvas=True)
    assert points.X.tolist() == [[2.5, 9], [4.5, 8]]
    again = choose_dataset(tables, points.choice, canvas=True)
    assert (again.X.tolist(), again.choice) == (points.X.tolist(), points.choice)
    with pytest.raises(InputError, match="choose by number: 1, 2"):
        choose_dataset(tables, Choice(features=("a",)))


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"label": "d"}, "The columns are: a, b, c, kind"),
        ({"features": [0]}, 'no column "0"'),
        ({"features": ["c"], "label": "c"}, "both a feature and the label"),
        ({"label": "kind > 3"}, 'needs a column of numbers, and "kind" is not'),
        ({"label": "a > middle"}, 'a number, median or mean, not "middle"'),
        ({"positive": "s"}, "The classes are: p, q, r"),
        ({"positive": "p", "negative": "p"}, "positive and negative"),
        ({"sheet": "one"}, "not a workbook"),
    ],
)
def test_bad_choices(choice, message):
    with pytest.raises(InputError, match=message):
        read_points(THREE, **choice)
