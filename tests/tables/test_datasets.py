"""Whole data sets: every feature, many classes, a target or no label."""

import numpy as np
import pytest

from svm_core.errors import InputError
from svm_core.model.tasks import NOVELTY
from svm_core.tables import (
    Choice,
    NoLabelError,
    choose_dataset,
    read_dataset,
    read_points,
    read_tables,
)
from tests.tables.samples import TREE_ROWS, TREES, TREES_X

LONG = [731904, 88213, 5520871, 731950, 910442, 88977]


def chosen(text, canvas=False, **choice):
    return choose_dataset(read_tables(text.encode()), Choice(**choice), canvas=canvas)


def led_by(name, cells):
    """The trees behind one more column; with no name, with no header at all."""
    head = f"{name},width,height,tree\n" if name else ""
    rows = zip(cells, TREE_ROWS, strict=True)
    return head + "".join(f"{cell},{w},{h},{tree}\n" for cell, (w, h, tree) in rows)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("PlotId", [7, 3, 9, 3, 12, 5]),
        ("ID_Number", [70, 31, 9, 4, 12, 5]),
        ("Sample code number", [70, 31, 9, 4, 12, 5]),
        ("Kennung", LONG),
        ("Baum", range(101, 107)),
        (None, LONG),
    ],
)
def test_an_id_is_no_feature(name, cells):
    data = chosen(led_by(name, cells))
    assert data.X.tolist() == TREES_X
    assert data.left_out == ((name or "column 1", "an id"),)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("price", LONG),
        ("mass (g)", [3751, 3802, 3253, 5454, 5655, 4956]),
        ("acid", [70, 31, 9, 4, 12, 5]),
        ("year", range(2001, 2007)),
        (None, [399900, 329900, 369000, 232000, 539900, 299900]),
    ],
)
def test_a_whole_and_distinct_measurement_is_a_feature(name, cells):
    assert chosen(led_by(name, cells)).X[:, 0].tolist() == list(cells)


@pytest.mark.parametrize(
    ("header", "pattern", "label"),
    [
        ("Sorte,w,h,pruned", "{tree},{w},{h},{flag}", "Sorte"),
        ("id,Sorte,w,h,pruned", "{n},{tree},{w},{h},{flag}", "Sorte"),
        ("w,Type,h,pruned", "{w},{tree},{h},{flag}", "Type"),
        ("w,famhist,h,chd", "{w},{tree},{h},{flag}", "chd"),
        ("User ID,Gender,w,h,Purchased", "{n},{tree},{w},{h},{flag}", "Purchased"),
    ],
)
def test_a_text_class_beats_a_flag_and_a_text_attribute_does_not(header, pattern, label):
    rows = [
        pattern.format(n=n, w=w, h=h, tree=tree, flag=n % 2)
        for n, (w, h, tree) in enumerate(TREE_ROWS)
    ]
    assert chosen("\n".join([header, *rows])).label_name == label


def test_a_column_with_much_text_is_left_out_and_costs_no_row():
    data = chosen(led_by("tag", [4410, "B/7 220", 9017, 3302, "QX 18", 5561]))
    assert data.X.tolist() == TREES_X
    assert data.left_out_summary == "Left out 1 column: tag (text among its numbers)."


def test_a_class_lost_to_gaps_is_named():
    gaps = TREES.replace("5.0,", "NA,").replace("6.5,oak", "NA,oak").replace("6.0,", ",")
    with pytest.raises(InputError, match='Every "oak" row lacks height'):
        chosen(gaps)
    data = chosen(gaps + "3,4,elm\n")
    assert data.class_names == ("ash", "elm")
    assert data.skipped_summary.endswith('5, 6, 7. Every "oak" row lacks height.')


def test_a_class_of_one_row_is_pointed_out():
    assert 'one row has the class "ahs"' in chosen(TREES + "2,2,ahs\n").notes[0]
    assert chosen(TREES + "2,2,ash.\n").notes == ('In "tree", read ash. as ash.',)
    assert chosen(TREES).notes == ()


def test_the_canvas_gives_up_a_column_rather_than_many_rows():
    text = led_by("depth", [1.5, "", "", 2.5, "", 3.5])
    assert chosen(text).X.shape == (3, 3)
    data = chosen(text, canvas=True)
    assert (data.X.tolist(), data.left_out) == (TREES_X, (("depth", "many missing values"),))
    assert chosen(text, canvas=True, **vars(data.choice)).X.tolist() == TREES_X


def test_forty_integer_classes():
    text = "".join(f"{i / 7},{i / 3},{i % 40}\n" for i in range(120))
    assert len(chosen(text).class_names) == 40
    assert read_dataset(text.encode()).y.tolist() == [i % 40 for i in range(120)]


def test_with_no_label_to_guess_the_error_names_a_target():
    for text in ("u,v\n1.5,2.5\n2.5,0.5\n3.5,1.5\n", "u,v\n3,9\n5,2\n8,4\n7,7\n"):
        with pytest.raises(NoLabelError, match="No column looks like class labels") as caught:
            chosen(text)
        assert caught.value.doubt.name == "v"
        assert chosen(text, task=NOVELTY).feature_names == ("u", "v")
        assert chosen(text, task=None).label_name == "v"


def test_own_labels_a_target_or_none():
    trees = TREES.encode()
    assert read_dataset(trees).y.tolist() == ["ash"] * 3 + ["oak"] * 3
    X, y = read_dataset(trees, label="width", exclude="tree")
    np.testing.assert_array_equal(np.column_stack([y, X]), TREES_X)
    named = read_dataset(TREES.replace("width", "target").encode())
    assert (named.label_name, named.feature_names) == ("target", ("height", "tree=oak"))
    X, y = read_dataset(b"1.5,2,0\n2.5,3,1\n3,4,0\n5,6,1\n", task="novelty")
    assert (X.shape, y) == ((4, 2), None)
    with pytest.raises(InputError, match="task must be"):
        read_dataset(trees, task="cluster")


WIDE = b"a,b,c,d,2-3,k\n1.5,2,3,4,5,p\n6.5,7,8,9,0,q\n"


def test_ranges_and_exclusion():
    assert read_dataset(WIDE, features="2-4").feature_names == ("b", "c", "d")
    assert read_dataset(WIDE, features="1-4", exclude="b").feature_names == ("a", "c", "d")
    assert read_dataset(WIDE, exclude=["1–2", 4]).feature_names == ("c", "2-3")
    assert read_points(WIDE, features=["2-3"]).feature_names == ("2-3",)  # A name comes first.
    for span in ("4-2", "2-7", "0-3"):
        with pytest.raises(InputError, match="within 1-6"):
            read_dataset(WIDE, features=span)
    with pytest.raises(InputError, match=r"found none among: a \(excluded\)"):
        read_dataset(WIDE, exclude="1-5")
