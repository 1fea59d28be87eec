import base64

import numpy as np
import pytest

from svm_core.engine import chooser
from svm_core.engine.editor import Course, Editor
from svm_core.engine.protocol import carry_out
from svm_core.errors import InputError
from svm_core.scene.request import parse
from svm_core.scene.snapshot import solved
from tests.tables.samples import PUBLIC, needs_public_files

FLOWERS = "length,width,height,kind\n1,2,9,rose\n2,1,8,rose\n5,6,7,iris\n6,5,6,iris\n9,1,5,lily\n"
ADD = {"op": "add", "points": [[4, 4, 1]]}


def ask(editor, **message):
    editor.events.clear()
    carry_out(parse(message), editor)
    return editor.scene


def opened(text, editor=None, **more):
    editor = editor or Editor(Course())
    data = text if isinstance(text, bytes) else text.encode()
    ask(editor, op="chunk", first=True, data=base64.b64encode(data).decode())
    ask(editor, op="file", name="a.csv", **more)
    return editor


def table(X, labels):
    header = ",".join([*(f"v{n}" for n in range(X.shape[1])), "class"])
    rows = (",".join([*map(str, row), label]) for row, label in zip(X, labels, strict=True))
    return "\n".join([header, *rows])


def shown(editor):
    return str(chooser.blocks(editor.scene, editor.files))


def test_a_file_brings_every_column_and_class_and_opens_on_two():
    editor = opened(FLOWERS)
    data = editor.scene.data
    assert data.column_names == ("length", "width", "height") and len(data.class_names) == 3
    assert len(editor.scene.inputs) == 2 and editor.events["notice"] == "Replaced 8 points."
    assert ask(editor, op="choose", option="all", value=True).inputs == [0, 1, 2]


def test_a_change_of_axis_keeps_hand_edits_and_a_change_of_classes_says_what_it_took():
    editor = opened(FLOWERS)
    ask(editor, **ADD)
    scene = ask(editor, op="choose", option="up", value=2)
    assert len(scene.data) == 6 and scene.data.column_names[scene.projection.up] == "width"
    assert "notice" not in editor.events
    scene = ask(editor, op="choose", option="positive", value="lily")
    assert scene.data.class_names == ("not lily", "lily") and scene.projection.up == 1
    assert editor.events["notice"] == "Replaced 6 points."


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
    editor = Editor(Course())
    for edit in edits:
        ask(editor, **edit)
    assert editor.events.get("notice") == notice


def test_a_test_file_is_matched_by_name():
    editor = opened(
        "kind,height,width,length\nlily,1,2,3\nrose,4,5,6\n", opened(FLOWERS), test=True
    )
    data = editor.scene.data
    assert data.X[data.test].tolist() == [[3, 2, 1], [6, 5, 4]]
    assert [data.class_names[label] for label in data.labels[data.test]] == ["lily", "rose"]
    for text, cause in [
        ("length,width,kind\n1,2,rose\n2,3,iris\n", "height"),
        ("length,width,height,kind\n1,2,3,tulip\n2,3,4,rose\n", "tulip"),
    ]:
        with pytest.raises(InputError, match=cause):
            opened(text, editor, test=True)
        assert editor.scene.data is data


def test_a_numeric_target_opens_as_regression():
    rows = "".join(f"{n / 7:.3f},{n * 37 % 11 / 3:.3f},{n * n * 1.5 + 0.25}\n" for n in range(40))
    scene = opened("age,dose,price\n" + rows).scene
    assert scene.settings.model == "svr" and scene.data.column_names[scene.target_column] == "price"
    assert solved(scene).state == "solved"


def test_with_no_label_the_chooser_asks_and_the_points_stay():
    editor = Editor(Course())
    ask(editor, op="set", values={"model": "svc"})
    rows = "".join(f"{n / 7:.3f},{n * 37 % 101 / 3:.3f}\n" for n in range(40))
    opened("age,dose\n" + rows, editor)
    before = editor.scene.data
    assert ask(editor, op="choose", option="task", value="classes").data is before
    assert chooser.is_open(editor.scene) and "No column looks like" in shown(editor)
    scene = ask(editor, op="choose", option="task", value="novelty")
    assert scene.settings.model == "one-class" and scene.inputs == [0, 1]


def test_one_feature_lies_on_a_line():
    scene = opened("x,class\n1,a\n2,a\n5,b\n6,b\n").scene
    assert scene.inputs == [0] and solved(scene).fit.decision(np.array([[3.5]])) == pytest.approx(0)


def test_more_classes_or_values_than_the_canvas_holds_still_open_and_say_so():
    random = np.random.default_rng(0)
    editor = opened(table(random.normal(size=(90, 2)).round(3), [f"c{n % 9}" for n in range(90)]))
    assert len(editor.scene.data.class_names) == 2 and "8 classes at most" in shown(editor)
    editor = opened(table(random.integers(0, 50, (2000, 160)), ["a", "b"] * 1000))
    assert editor.scene.data.X.shape == (2000, 149) and "300,000 values" in shown(editor)
    scene = ask(editor, op="choose", option="across", value=160)
    assert scene.data.column_names[scene.projection.across] == "v159"


@needs_public_files
def test_the_axis_takes_the_name_of_the_chosen_column():
    editor = opened((PUBLIC / "penguins.csv").read_bytes())
    scene = ask(editor, op="choose", option="up", value=6)
    assert scene.data.column_names[scene.projection.up] == "body_mass_g"
    assert scene.places[0, 1] == 3750


@needs_public_files
def test_ripleys_test_file_gives_the_published_errors():
    editor = opened((PUBLIC / "synth.tr").read_bytes())
    opened((PUBLIC / "synth.te").read_bytes(), editor, test=True)
    training = solved(ask(editor, op="set", values={"kernel": "rbf", "gamma": 4})).training
    assert (training.test_predicted != training.test.target).sum() == 96
