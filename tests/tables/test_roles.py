"""Categories, thresholds, weights, labels in a second file, and columns that would flatter."""

import numpy as np
import pytest

from svm_core import KernelSVM
from svm_core.errors import InputError
from svm_core.model.tasks import NOVELTY, REGRESSION
from svm_core.tables import (
    Choice,
    NoLabelError,
    Pairing,
    best_plane,
    choose_dataset,
    local_tables,
    pair_files,
    read_dataset,
    read_points,
    read_tables,
)
from tests.tables.samples import INPUTS

SOILS = "depth,soil,lit,w,class\n" + "".join(
    f"{depth},{soil},{lit},{1 + i % 2},{'ab'[i % 3 == 0]}\n"
    for i, (depth, soil, lit) in enumerate(
        zip(
            [1, 2, "NA", 4, 5, 6.5, 7, 8, 9, 10],
            ["clay", "sand", "", "loam", "clay", "sand", "CLAY", "loam", "clay", "sand"],
            ["True", "False"] * 5,
            strict=True,
        )
    )
)


def chosen(source, **choice):
    source = source.encode() if isinstance(source, str) else source
    return choose_dataset(local_tables(source), Choice(**choice))


def test_a_category_is_one_column_until_it_is_coded():
    data = chosen(SOILS, keep_gaps=True)
    assert data.levels == ((), ("clay", "loam", "sand", "(missing)"), ("False", "True"), ())
    assert data.X[:4, 1].tolist() == [0, 2, 3, 1] and np.isnan(data.X[2, 0])
    assert data.notes == ('In "soil", read CLAY as clay.',)
    roles = [column.role for column in data.offer.columns]
    assert roles == ["feature", "category", "category", "feature", "label"]
    coded = read_dataset(SOILS.encode(), exclude="w")
    assert coded.feature_names == ("depth", "soil=clay", "soil=loam", "soil=sand", "lit=True")
    assert coded.X[:2].tolist() == [[1, 1, 0, 0, 1], [2, 0, 0, 1, 0]]
    assert coded.notes[0] == "Skipped 1 row with a gap in depth: 4."


def test_only_a_gap_in_a_fitted_column_costs_a_row():
    assert len(read_dataset(SOILS.encode(), features=["soil", "w"]).y) == 10
    filled = read_dataset(
        SOILS.encode(),
        missing="mean",
        test=b"depth,soil,lit,w,class\n,clay,True,1,a\n99,peat,True,1,b\n",
    )
    assert filled.X[2, 0] == filled.X_test[0, 0] == pytest.approx(52.5 / 9)
    assert filled.X_test[1, 1:5].tolist() == [0, 0, 0, 0]
    assert "No training row has soil=peat" in filled.notes[-1]


def test_codes_weights_and_a_choice_that_gives_the_same_data_again():
    data = chosen(SOILS, weights="w", label="depth >= mean", categorical=("class",))
    assert data.weights.tolist() == [1, 2, 2, 1, 2, 1, 2, 1, 2]
    assert data.class_names == ("depth < 5.83333", "depth ≥ 5.83333")
    assert (data.feature_names, data.labels.sum()) == (("soil", "lit", "class"), 5)
    again = choose_dataset(local_tables(SOILS.encode()), data.choice)
    assert (again.X.tolist(), again.choice) == (data.X.tolist(), data.choice)
    assert "w=2" in read_dataset(SOILS.encode(), categorical="w").feature_names


def test_a_test_file_is_cut_at_the_training_median():
    data = read_dataset(
        b"u,mpg\n1.5,10\n2.5,20\n3,30\n4,40\n",
        label="mpg > median",
        test=b"u,mpg\n1,26\n2,27\n3,28\n",
    )
    assert (data.feature_names, data.class_names) == (("u",), ("mpg ≤ 25", "mpg > 25"))
    assert data.y_test.tolist() == [True] * 3


@pytest.mark.parametrize(
    ("options", "signs"),
    [
        ({"label": "mpg > median"}, [-1, -1, 1, 1]),
        ({"label": "mpg <= 20"}, [1, 1, -1, -1]),
        ({"positive": "ash"}, [1, -1, -1, -1]),
        ({"positive": "ash", "negative": "oak"}, [1, -1, -1]),
    ],
)
def test_the_positive_class_is_an_estimators_too(options, signs):
    text = b"u,mpg,class\n1.5,10,ash\n2.5,20,elm\n3,30,oak\n4,40,oak\n"
    X, y = read_dataset(text, features="u", **options)
    model = KernelSVM(kernel="linear", C=100).fit(X, y)
    assert np.sign(model.decision_function(X)).tolist() == signs
    assert model.score(X, y) == 1
    assert read_points(text, features="u", **options).y.tolist() == signs


def test_words_alone_and_codes_that_are_partly_numbers():
    rows = [
        f"{door},{seats},{'ab'[len(door + seats) % 3 == 0]}"
        for door in ("2", "3", "5more")
        for seats in ("2", "4", "more")
    ]
    data = chosen("\n".join(["Cars", "doors,seats,class", *rows * 2]))
    assert (len(data.X), data.levels) == (18, (("2", "3", "5more"), ("2", "4", "more")))
    text = (INPUTS / "categories_only.csv").read_text()
    assert chosen(text).X.tolist() == chosen(text.split("\n", 1)[1]).X.tolist()


def test_a_few_rows_of_words_are_matched_to_the_training_data():
    data = read_dataset(INPUTS / "categories_only.csv")
    assert data.transform(b"shape,glaze,handle\nr,m,y\n").tolist() == data.X[:1].tolist()
    assert data.transform(b"shape,glaze,handle\nr,m,y\nf,d,n\n").tolist() == data.X[::17].tolist()
    for name in ("categories.csv", "categories_only.csv"):
        assert read_tables((INPUTS / name).read_bytes(), pasted=True)[0].has_header


def test_a_first_row_with_a_stray_word_is_no_header():
    text = (INPUTS / "categories.csv").read_text().replace("5.03", "about 5")
    with pytest.raises(InputError, match='Row 2, column "depth": "about 5"'):
        chosen(text)


def test_labels_come_from_a_second_file_in_any_dress():
    points = b"id,u,v\n7,1.5,2\n3,2.5,1\n9,3.5,4\n5,0.5,3\n"
    for labels in (b"p\nq\nq\np\n", b"kind\np \nq\nq\np\n", b"id,kind\n3,q\n5,p\n7,p\n9,q\n"):
        X, y = read_dataset(points, labels=labels)
        assert (X.shape, y.tolist()) == ((4, 2), [*"pqqp"])
    assert read_dataset(points, labels=b"0.5\n1.7\n2.9\n0.1\n").y.tolist() == [0.5, 1.7, 2.9, 0.1]
    with pytest.raises(InputError, match="3 labels for 4 rows"):
        read_dataset(points, labels=b"0\n1\n1\n")


def joined(ours, theirs):
    """Each is a header cell and four ids. The labels are p, p, q, q in their own file."""
    rests = (["u,v", "1.5,2", "2.5,1", "3.5,4", "0.5,3"], ["kind", *"ppqq"])
    points, labels = (
        "".join(f"{key},{rest}\n" for key, rest in zip(keys.split(","), own, strict=True)).encode()
        for keys, own in zip((ours, theirs), rests, strict=True)
    )
    return read_dataset(points, labels=labels)


@pytest.mark.parametrize(
    ("ours", "theirs", "labels"),
    [
        (",1,2,3,4", ",4,1,3,2", "pqqp"),
        ("id,1,2,3,4", "PatientId,4,1,3,2", "pqqp"),
        ("patient,a,b,c,d", "patient_id,d,a,c,b", "pqqp"),
        (",7,3,9,5", "id,5,7,9,3", "pqqp"),
        (",V1,V2,V4,V6", ",1,2,3,4", "ppqq"),
        (",0,1,2,3", ",1,2,3,4", "ppqq"),
        ("id,1,2,4,5", ",1,2,3,4", "ppqq"),
        ("id,7,7,3,9", "id,7,7,3,9", "ppqq"),
    ],
)
def test_labels_are_joined_on_ids_of_one_kind(ours, theirs, labels):
    data = joined(ours, theirs)
    assert ("".join(data.y), data.notes) == (labels, ())


@pytest.mark.parametrize(
    ("ours", "theirs", "cause"),
    [
        ("id,1,2,3,4", "id,4,999,3,2", "no label has the id 1 and no row has the id 999"),
        (",1,2,3,4", ",4,999,3,2", "no row has the id 999"),
        ("id,a,b,c,d", "id,1,2,3,4", "no label has the id a, b, c, d"),
        ("id,7,7,3,9", "id,7,3,7,9", "the id 7 is repeated"),
        ("id,4,1,3,2", ",1,2,3,4", "may only count the rows"),
    ],
)
def test_ids_that_disagree_are_named(ours, theirs, cause):
    with pytest.raises(InputError, match=cause):
        joined(ours, theirs)


def test_unrelated_ids_are_pointed_out():
    assert "go by position" in joined("id,1,2,3,4", "patient,d,a,c,b").notes[0]


@pytest.mark.parametrize(
    ("names", "pairing"),
    [
        ("synth.te synth.tr", Pairing(1, 0)),
        ("a1a a1a.t", Pairing(0, 1)),
        ("adult.data adult.test", Pairing(0, 1)),
        ("spamTest.mat spamTrain.mat", Pairing(1, 0)),
        ("split_y.csv split_x.csv", Pairing(1, labels=0)),
        ("Khan_xtest.csv Khan_ytest.csv", Pairing(0, labels=1)),
        ("Khan_xtest.csv Khan_xtrain.csv Khan_ytest.csv Khan_ytrain.csv", Pairing(1, 0, 3, 2)),
        ("test_scores.tr test_scores.te", Pairing(0, 1)),
    ],
)
def test_files_pair_up_by_name(names, pairing):
    assert pair_files(names.split()) == pairing


def test_files_that_do_not_pair_are_named():
    with pytest.raises(InputError, match=r"belong together: iris\.csv, wine\.csv"):
        pair_files(["iris.csv", "wine.csv"])


def test_whatever_restates_the_label_is_left_out():
    rows = [(i * 7 % 11 / 3, i * 5 % 13 + 0.5, ["ash", "oak", "elm"][i % 3]) for i in range(30)]
    text = "u,mpg,kpl,is_oak,code,species\n" + "".join(
        f"{u},{mpg},{mpg * 0.425},{int(tree == 'oak')},{ord(tree[0])},{tree}\n"
        for u, mpg, tree in rows
    )
    assert chosen(text).feature_names == ("u", "mpg", "kpl")
    for choice in ({"label": "mpg", "task": REGRESSION}, {"label": "mpg > 5"}):
        assert chosen(text, **choice).left_out == (("kpl", "restates the label"),)


def columns_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


@pytest.mark.parametrize("copy", [np.log, lambda mpg: np.round(235 / mpg, 1)])
def test_a_monotone_function_of_the_label_restates_it(copy):
    u, v, mpg = np.random.default_rng(0).uniform(10, 45, (3, 80)).round(1)
    text = columns_of(u=u, near=mpg + v / 10, other=copy(mpg), mpg=mpg)
    for choice in ({"label": "mpg", "task": REGRESSION}, {"label": "mpg > median"}):
        assert chosen(text, **choice).left_out == (("other", "restates the label"),)
    named = chosen(
        columns_of(u=u, v=v, other=np.log(mpg), mpg=mpg), label="mpg > 25", features=("1-3",)
    )
    assert 'meet at one value of "other"' in named.notes[0]


def test_a_lone_cause_a_coordinate_and_a_trend_stay():
    t, u = np.random.default_rng(0).normal(size=(2, 40))
    for columns in (
        {"t": t, "y": t**3},
        {"n": range(40), "t": t, "y": t**3},
        {"x": t, "u": u, "y": t**3},
        {"t": np.sort(t), "u": u, "y": np.exp(np.arange(40) / 9)},
    ):
        assert {"t", "x"} & {*chosen(columns_of(**columns), task=REGRESSION).feature_names}


def test_the_column_that_a_label_was_cut_from():
    rows = "".join(f"{i * 7 % 11},{i * 5 % 13},{i / 4 + 0.1},{int(i > 40)}\n" for i in range(80))
    assert chosen("u,v,mpg,mpg01\n" + rows).left_out == (("mpg", "restates the label"),)
    assert 'meet at one value of "today"' in chosen("u,v,today,up\n" + rows).notes[0]


def test_the_plane_finds_a_ring_among_noise():
    X = np.random.default_rng(0).normal(size=(300, 8))
    labels = (np.hypot(X[:, 2], X[:, 5]) > 1.2).astype(int)
    assert sorted(best_plane(X, labels, False)) == [2, 5]
    assert best_plane(X, 3 * X[:, 6] + X[:, 1], True) == [6, 1]


@pytest.mark.parametrize(
    ("name", "shape", "label", "first"),
    [
        ("comma_in_note.tsv", (16, 3), "class", [2.889, 5.676, 2.229]),
        ("thousands.csv", (16, 2), "class", [950, 1200, 12500]),
        ("number_header.csv", (16, 2), "0", [0.19, 2.96, -0.4]),
        ("wavelengths.csv", (16, 3), "label", [2.89, 5.68, 2.23]),
        ("declared_na.arff", (16, 2), "region", [2.89, 5.68, 2.23]),
        ("numeric_last.arff", (16, 3), "rent", [2.89, 5.68, 2.23]),
        ("label_twice.csv", (16, 2), "diagnosis", [-0.94, 0.1, -0.51]),
        ("serial_second.csv", (16, 2), "class", [-0.94, 0.1, -0.51]),
        ("label_codes_first.data", (24, 4), "column 5", [3, 2, 1]),
        ("label_sign_first.csv", (24, 4), "column 1", [0, 1, 0]),
        ("regression_with_flag.data", (24, 3), "column 4", [86.2, 58.5, 74.9]),
        ("true_false.csv", (24, 4), "target", [3.08, 4.19, 4.53]),
    ],
)
def test_files_that_are_easily_misread(name, shape, label, first):
    data = chosen(INPUTS / name, task=None)
    assert (data.X.shape, data.label_name, data.X[:3, 0].tolist()) == (shape, label, first)


def test_a_point_that_may_mark_thousands_is_refused_where_nothing_decides():
    with pytest.raises(InputError, match=r'Row 3, column 1: the point in "1\.200" could mark'):
        chosen((INPUTS / "thousands.csv").read_text().replace(";", "\t"))


def test_case_tells_grades_apart():
    assert chosen(INPUTS / "case_classes.csv").class_names == ("A", "B", "a", "b")


def test_a_copy_of_the_label_stays_if_it_is_named():
    assert "target" in chosen(INPUTS / "label_twice.csv", features=("u", "target")).feature_names


def test_doubt_names_the_other_candidate():
    assert chosen(INPUTS / "label_sign_first.csv").doubt.number == 5
    assert chosen(INPUTS / "label_twice.csv").doubt is None
    with pytest.raises(NoLabelError) as caught:
        chosen(INPUTS / "regression_with_flag.data")
    assert (caught.value.doubt.number, caught.value.doubt.task) == (4, REGRESSION)


def test_a_constant_label_is_no_feature_of_a_one_class_model():
    text = (INPUTS / "novelty_train.csv").read_text().replace("anomaly", "flag")
    assert chosen(text, task=NOVELTY).feature_names == ("temp", "hum")


def test_a_guessed_code_page_is_named_and_can_be_overruled():
    file = INPUTS / "accents_1252.csv"
    assert "was assumed" in read_dataset(file).notes[0]
    named = read_dataset(file, encoding="windows-1252")
    assert (named.feature_names, named.notes) == (("año", "Größe"), ())
    for encoding, cause in (("utf-8", "not in the encoding"), ("elvish", "There is no encoding")):
        with pytest.raises(InputError, match=cause):
            read_dataset(file, encoding=encoding)
