"""From files to a scene: the first model, test files, samples and rows to predict."""

import csv
import io

import numpy as np
import openpyxl
import pytest
from sklearn.svm import SVC

from svm_core.engine.editor import Course
from svm_core.errors import InputError
from svm_core.render import own_kernel
from svm_core.scene import saving
from tests.engine.visiting import Visitor
from tests.tables.samples import needs_public_files

FLOWERS = "length,width,height,kind\n1,2,9,rose\n2,1,8,rose\n5,6,7,iris\n6,5,6,iris\n9,1,5,lily\n"
ADD = {"op": "add", "points": [[4, 4, 1]]}


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def numbered(X, labels):
    return table(",".join([*(f"v{n}" for n in range(X.shape[1])), "class"]), *X.T, labels)


def patients(count=60, seed=0):
    """Pay is in large units, the ward matters, and every tenth age is missing."""
    random = np.random.default_rng(seed)
    age, pay = random.integers(20, 80, count), random.integers(20_000, 90_000, count)
    ward = random.choice(["east", "north", "west"], count)
    outcome = np.where((age - 50) / 15 + 2 * (ward == "west") > 0.7, "ill", "well")
    ages = [years if row % 10 else "" for row, years in enumerate(age)]
    names = [f"patient {seed} {row}" for row in range(count)]
    return table("name,age,pay,ward,outcome", names, ages, pay, ward, outcome)


def errors(snapshot, test=False):
    training = snapshot.training
    rows = training.test if test else training.train
    predicted = training.test_predicted if test else snapshot.predictor.predicted
    return int((predicted != rows.target).sum())


def test_a_table_opens_on_all_its_features_and_says_what_it_did():
    visitor = Visitor().open(patients())
    scene, snapshot = visitor.scene, visitor.solved()
    assert visitor.features == ["age", "pay", "ward"] and scene.view == "columns"
    assert snapshot.feature_names == ("age", "pay", "ward=east", "ward=north", "ward=west")
    assert scene.settings.standardize and scene.projection.picture == "score"
    assert len(snapshot.training.train) == 54 and errors(snapshot) <= 2
    assert "Skipped 6 rows with a gap in age." in visitor.panel and "standardised" in visitor.panel
    assert "60 different values" in dict(scene.source.reasons)[0]
    left, right, bottom, top = scene.window
    assert ((snapshot.extent > (left, bottom)) & (snapshot.extent < (right, top))).all()


def test_the_axes_start_on_the_columns_that_part_the_classes():
    X = np.random.default_rng(0).normal(size=(200, 6)).round(3)
    visitor = Visitor().open(numbered(X, np.where(X[:, 2] + X[:, 4] > 0, "a", "b")))
    assert sorted(visitor.axes) == ["v2", "v4"] and not visitor.scene.settings.standardize


def test_a_regression_opens_as_one_and_the_next_file_does_not():
    rows = np.arange(40)
    visitor = Visitor().open(table("age,dose,price", rows / 8, rows * 37 % 11, rows**2 * 15.25))
    settings = visitor.scene.settings
    assert (settings.model, settings.C, settings.epsilon) == ("svr", 10_000, 1000)
    assert visitor.axes == ["age", "price"] and visitor.solved().state == "solved"
    assert visitor.do("learn", task="novelty").inputs == [0, 1, 2]
    assert visitor.do("learn", task="regression").target_column == 2
    settings = visitor.open(FLOWERS).scene.settings
    assert (settings.model, settings.C) == ("svc", 1)


def test_one_feature_lies_on_a_line():
    visitor = Visitor().open("x,class\n1,a\n2,a\n5,b\n6,b\n")
    assert visitor.features == ["x"] and not visitor.scene.places[:, 1].any()
    assert visitor.solved().fit.decision(np.array([[3.5]])) == pytest.approx(0)
    tested = visitor.open("x,class\n0,a\n9,b\n", "test-file").solved()
    assert tested.places[-2:].tolist() == [[0, 0], [9, 0]] and errors(tested, test=True) == 0


@pytest.mark.parametrize(
    ("edits", "notice"),
    [
        ([{"op": "preset", "name": "xor"}], None),
        ([ADD, {"op": "preset", "name": "eight", "noise": 1}], "Replaced 9 points."),
        ([{"op": "flip", "index": 0}, {"op": "preset", "name": "nine"}], "Replaced 8 points."),
        ([ADD, {"op": "open", "link": "preset=xor"}], "Replaced 9 points."),
        ([{"op": "clear"}], "Cleared 8 points."),
        ([{"op": "clear"}, {"op": "preset", "name": "xor"}], None),
        ([{"op": "classes", "count": 3}], None),
    ],
)
def test_whatever_takes_points_away_says_so(edits, notice):
    visitor = Visitor()
    for edit in edits:
        visitor.do(**edit)
    assert visitor.events.get("notice") == notice


def test_a_doubtful_label_is_asked_about_until_it_is_answered():
    random = np.random.default_rng(0)
    first, last = random.choice([-1, 1], 30), random.choice([0, 1], 30)
    rows = table("", first, *random.choice([0, 1], (2, 30)), last)
    visitor = Visitor().open(rows)
    guessed, other = visitor.scene.data.label.column, visitor.scene.source.rival.column
    assert {guessed, other} == {0, 3} and "is a guess" in visitor.panel
    assert visitor.choose(f"Use column {other + 1}").data.label.column == other
    assert "is a guess" not in visitor.panel and guessed in visitor.scene.inputs
    visitor.open(rows).choose(f"Keep column {guessed + 1}")
    assert "is a guess" not in visitor.panel
    scene = visitor.open(rows).do("role", column=other, role="label")
    assert "is a guess" not in visitor.panel and guessed in scene.inputs


def test_the_code_page_is_said_and_can_be_changed_without_losing_a_choice():
    text = table("año,Größe,class", range(3, 51, 3), np.arange(16) % 5 + 0.5, ["a", "b"] * 8)
    visitor = Visitor().open(text.encode("cp1252"))
    assert "was assumed" in visitor.panel
    visitor.do("label", column=2, positive="a")
    held = visitor.do("split").data.test
    menu = next(b for b in visitor.drawing().blocks if getattr(b, "option", "") == "Code page")
    data = visitor.do(**next(r for _, r in menu.choices if r["encoding"] == "cp1252")).data
    assert data.column_names[:2] == ("año", "Größe") and data.class_names == ("b", "a")
    assert np.array_equal(data.test, held)
    tests = visitor.open("Größe,año,class\n1,2,a\n3,4,b\n5,6,\n".encode("cp1252"), "test-file")
    assert tests.scene.data.X[-2:, 0].tolist() == [2, 4]
    assert "Skipped 1 row with a gap in class" in visitor.events["remark"]


def test_a_workbook_trains_on_its_training_sheet_and_tests_on_the_other():
    book = openpyxl.Workbook()
    for name, rows in [("Test", FLOWERS.splitlines()[:4]), ("Train", FLOWERS.splitlines())]:
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell for cell in row.split(",")])
    book.save(saved := io.BytesIO())
    visitor = Visitor().open(saved.getvalue()).open(saved.getvalue(), "test-file")
    assert visitor.scene.data.test.tolist() == [False] * 5 + [True] * 3
    assert len(visitor.choose("Test").data) == 3


def test_a_test_file_is_matched_by_name():
    visitor = Visitor().open(FLOWERS)
    data = visitor.open(
        "kind,height,width,length\nlily,1,2,3\nrose,4,5,6\n", "test-file"
    ).scene.data
    assert data.X[data.test, :3].tolist() == [[3, 2, 1], [6, 5, 4]]
    assert [data.class_names[label] for label in data.labels[data.test]] == ["lily", "rose"]
    for text, cause in [
        ("length,width,kind\n1,2,rose\n2,3,iris\n", "height"),
        ("length,width,height,kind\n1,2,3,tulip\n2,3,4,rose\n", "tulip"),
        (FLOWERS, "These are the training rows"),
    ]:
        with pytest.raises(InputError, match=cause):
            visitor.open(text, "test-file")
        assert visitor.scene.data is data


def test_a_test_file_replaces_the_test_set_and_never_trains():
    visitor, tests = Visitor().open(patients()), patients(30, seed=1)
    visitor.do("split")
    visitor.open(tests, "test-file")
    assert "16 test rows went back to training" in visitor.events["remark"]
    assert "6 rows and 3 test rows with a gap in age" in visitor.events["remark"]
    training = visitor.open(tests, "test-file").solved().training
    assert (len(training.train), len(training.test)) == (54, 27)
    assert len(visitor.do("split").data) == 60
    assert visitor.events["notice"] == "Removed the test file's 30 points."


def test_a_test_file_follows_the_chosen_label_also_on_another_server():
    visitor = Visitor().open(patients())
    visitor.role("ward", "label")
    visitor.do("label", column=3, positive="west", negative="east")
    later = Visitor()
    later.editor.scene = saving.from_json(saving.to_json(visitor.scene).encode())
    tests = patients(30, seed=1)
    snapshot = later.open(tests, "test-file").solved()
    wards = [row[3] for row in csv.reader(io.StringIO(tests)) if row[1].isdigit()]
    assert snapshot.training.test.target.tolist() == [w == "west" for w in wards if w != "north"]


def test_a_level_that_training_lacks_is_reported_and_a_gap_is_a_level():
    tests = "age,pay,ward,outcome\n30,30000,south,well\n70,30000,,ill\n"
    visitor = Visitor().open(patients()).open(tests, "test-file")
    assert not visitor.solved().training.test.X[:, 2:].any()
    assert "No training row has ward=south, ward=(missing)" in visitor.panel


@pytest.mark.parametrize(
    ("op", "undoing"), [("test-file", "drop-test"), ("predict-file", "forget")]
)
def test_a_second_files_levels_go_with_its_rows(op, undoing):
    rows = "age,pay,ward,outcome\n30,30000,{},well\n70,30000,west,ill\n"
    visitor = Visitor().open(patients()).open(rows.format("south"), op)
    data = visitor.open(rows.format("annex"), op).scene.data
    assert data.levels[3] == ("east", "north", "west", "annex")
    visitor.do("project", picture="slice", hold=[3, 3])
    assert "annex" not in saving.to_json(visitor.do(undoing))
    assert visitor.solved().state == "solved" and visitor.scene.anchor()[3] < 3


def test_the_levels_that_stay_keep_their_rows():
    visitor = Visitor().open(patients())
    visitor.open("age,pay,ward,outcome\n30,30000,south,well\n", "test-file")
    visitor.open("age,pay,ward\n30,30000,annex\n", "predict-file")
    data = visitor.do("drop-test").data
    assert "south" not in data.levels[3] and data.shown(3, data.queries[0, 3]) == "annex"


def test_rows_to_predict_take_the_training_files_decimal_mark():
    visitor = Visitor().open("pay;rate;kind\n7.730;1,5;a\n6.100;2,5;b\n950;0,5;a\n800;3;b\n")
    data = visitor.open("pay;rate\n7.200;2\n", "predict-file").scene.data
    assert data.queries[0, :2].tolist() == [7200, 2]


def test_a_row_of_no_class_cannot_be_flipped():
    visitor = Visitor().open(FLOWERS + "3,3,3,\n4,4,4,lily\n")
    with pytest.raises(InputError, match="point 6 no class"):
        visitor.do("flip", index=5)


def test_only_a_file_too_large_for_a_worksheet_ends_it():
    visitor = Visitor()
    visitor.do("open", link="preset=exercise&seed=17")
    assert visitor.open(FLOWERS).scene.hides_solution
    assert not visitor.open(patients()).scene.is_worksheet


def test_a_formulas_inputs_are_named_as_the_fit_takes_them():
    snapshot = Visitor().open(patients()).solved(kernel="linear", map="x1, x4*x2")
    said = own_kernel.section(snapshot).inputs
    assert "x₂ is pay. x₃ is ward=east. x₄ is ward=north." in said and "standardised" in said


def test_rows_and_labels_in_four_files_open_together():
    X = np.random.default_rng(0).normal(size=(30, 3)).round(2)
    y = np.where(X[:, 0] > 0, "up", "down")
    files = {
        "y_test.csv": table("y", y[20:]),
        "X_train.csv": table("a,b,c", *X[:20].T),
        "X_test.csv": table("a,b,c", *X[20:].T),
        "y_train.csv": table("y", y[:20]),
    }
    data = Visitor().open(files).scene.data
    assert np.array_equal(data.X[:, :3], X) and data.test.sum() == 10
    assert np.array_equal(np.take(data.class_names, data.labels), y)
    with pytest.raises(InputError, match="names do not say"):
        Visitor().open({"a.csv": FLOWERS, "b.csv": FLOWERS})


def test_ten_classes_fit_and_of_more_one_is_singled_out():
    X = np.random.default_rng(0).normal(size=(110, 2)).round(3)
    visitor = Visitor().open(numbered(X, [f"c{n % 10}" for n in range(110)]))
    assert len(visitor.solved().predictor.machines) == 45
    visitor.open(numbered(X, [f"c{n % 11}" for n in range(110)]))
    assert len(visitor.scene.data.class_names) == 2 and "10 classes at most" in visitor.panel
    assert visitor.choose("c7").data.labels.sum() == 10


def test_beyond_the_limits_a_sample_of_the_chosen_size_is_offered():
    X = np.random.default_rng(0).integers(0, 50, (20_000, 16))
    labels = np.where(np.arange(20_000) % 4, "a", "b")
    assert (
        len(Visitor().open(numbered(X[:, :15] + 99 * (labels == "a")[:, None], labels)).scene.data)
        == 20_000
    )
    rows = numbered(1 + X[:3700].repeat(7, axis=1), labels[:3700])
    visitor = Visitor().open(rows)
    assert visitor.events["too_many"]["room"] == 3464 and len(visitor.scene.data) == 8
    assert np.bincount(visitor.open(rows, sample=200).scene.data.labels).tolist() == [150, 50]
    assert "sample of the file's 3,700 rows" in visitor.panel
    assert visitor.open(rows, "test-file").events["too_many"]["room"] == 3271
    assert visitor.open(rows, "test-file", test_sample=40).scene.data.test.sum() == 40
    assert len(visitor.open(rows, sample=5000).do("ask", row={}).data) == 3464
    sparse = numbered((X[:3700] > 40).repeat(7, axis=1).astype(int), labels[:3700])
    assert len(visitor.open(sparse).scene.data) == 3700


def test_a_served_file_can_be_read_again_without_an_upload():
    course = Course().with_file("p.csv", patients().encode())
    visitor = Visitor(course)
    assert visitor.scene.private and visitor.features == ["age", "pay", "ward"]
    assert len(visitor.do("file", name="p.csv", served=True, sample=20).data) == 20


def test_rows_are_predicted_in_their_places_and_saved():
    visitor = Visitor().open(patients())
    asked = "name,ward,pay,age,id\n=Ann,west,50000,75,007\nBo,east,50000,,8\nCy,east,50000,21,9\n"
    visitor.open(asked, "predict-file")
    visitor.do("ask", row={"age": "160/2", "ward": "north"})
    header, *rows = csv.reader(io.StringIO(visitor.export("predictions")[1:]))
    assert header == ["name", "age", "pay", "ward", "id", "predicted", "f(x)"]
    assert [row[4] for row in rows] == ["007", "8", "9", ""]
    assert [(row[0], row[1], row[5]) for row in rows] == [
        ("'=Ann", "75", "ill"), ("Bo", "", ""), ("Cy", "21", "well"), ("", "80", "ill"),
    ]  # fmt: skip
    snapshot = visitor.solved()
    X, y = snapshot.training.train.X, snapshot.training.train.target
    mean, spread = np.append(X[:, :2].mean(0), [0] * 3), np.append(X[:, :2].std(0), [1] * 3)
    peer = SVC(kernel="linear", tol=1e-9).fit((X - mean) / spread, y)
    (f,) = peer.decision_function(([[75, 50_000, 0, 0, 1]] - mean) / spread)
    assert float(rows[0][6]) == pytest.approx(f, abs=1e-4)
    drawing = visitor.predictions
    assert "No prediction for 1 row, for a gap in age" in str(drawing.blocks)
    assert pytest.approx(f, abs=1e-4) in drawing.overlay[0].data["x"].tolist()
    visitor.do("set", values={"fill_gaps": True})
    assert "No prediction" not in str(visitor.predictions.blocks)
    with pytest.raises(InputError, match="no level “south”"):
        visitor.do("ask", row={"ward": "south"})
    assert visitor.do("forget").data.queries is None


def test_a_test_file_without_labels_is_predicted():
    visitor = Visitor().open(
        {"train.csv": FLOWERS, "test.csv": "length,width,height\n1,1,9\n9,1,5"}
    )
    assert visitor.scene.view == "predict" and not visitor.scene.data.test.any()
    assert visitor.export("predictions").splitlines()[1].endswith("rose")


def test_an_exported_table_gives_the_same_fit_with_nothing_that_was_left_out():
    visitor = Visitor().open(patients())
    visitor.do("label", column=visitor.column("pay"), above="median")
    visitor.do("split")
    before = visitor.solved()
    after = Visitor().open(visitor.export("csv"))
    assert after.features == ["age", "ward"] and {"name", "pay"} < {*after.scene.data.column_names}
    assert after.scene.data.class_names == before.scene.data.class_names
    assert after.solved(standardize=True).values == pytest.approx(before.values, abs=1e-6)


@needs_public_files
@pytest.mark.parametrize(
    ("names", "settings", "support", "wrong"),
    [
        (["Heart.csv"], {"kernel": "rbf", "gamma": 0.05}, 159, 32),
        (["vote.arff"], {"kernel": "rbf", "gamma": 0.05}, None, 14),  # repeated rows share α freely
        (["synth.te", "synth.tr"], {"kernel": "rbf", "gamma": 4}, 96, 96),
        (
            ["svmguide1", "svmguide1.t"],
            {"kernel": "rbf", "gamma": 2, "C": 2, "min_max": True},
            None,
            125,
        ),
        ([f"Khan_{part}.csv" for part in ("xtrain", "ytrain", "xtest", "ytest")], {"C": 10}, 54, 2),
    ],
)
def test_the_published_results(names, settings, support, wrong):
    snapshot = Visitor().public(*names).solved(**settings)
    assert errors(snapshot, test=len(names) > 1) == wrong
    assert support in (None, len(snapshot.predictor.support))


@needs_public_files
def test_auto_above_its_median_and_insurance():
    visitor = Visitor().public("Auto.csv")
    assert visitor.role("mpg", "label").data.class_names == ("mpg ≤ 22.75", "mpg > 22.75")
    snapshot = visitor.solved()
    assert (len(snapshot.predictor.support), errors(snapshot)) == (88, 33)
    snapshot = visitor.public("insurance.csv").solved(kernel="rbf", gamma=0.1, epsilon=500)
    assert (len(snapshot.feature_names), len(snapshot.predictor.support)) == (9, 534)
