import base64
import json
import zlib
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svm_core.errors import InputError
from svm_core.scene import saving
from svm_core.scene.dataset import Dataset, Label, QueryText
from svm_core.scene.links import LinkReader
from svm_core.scene.pins import Figures, Pin, Scored
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Recipe, Scene
from svm_core.scene.settings import Settings
from svm_core.server.assets import lessons
from svm_core.views import VIEWS
from tests.opening import from_link

GOLDEN = Path(__file__).with_name("golden")
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)

# What the golden files hold. Never edit them: every later release must open them.
VERSION_1 = Scene(
    Dataset.of(
        [[0.1, -2.5], [1 / 3, 135000.0], [-1e-7, 4.0]],
        [1, 0, 1],
        column_names=("Âge <b>", "工资"),
        class_names=("=no", 'say "yes"'),
    ),
    Settings("poly", 12.5, True, 0.3, 4, 0.5, 2.0, True),
    recipe=Recipe("moons", 3, 0.25, 7),
    window=(-1.0, 2.0, -3.0, 140000.0),
    equal_axes=False,
    view="hulls",
    options={
        "hulls.cap": 0.4,
        "margin.start": [1.0, 2.0],
        "compare.rival": "logistic",
        "tune.stopped": True,
    },
    lesson=("hulls", 2),
)
VERSION_2 = replace(
    VERSION_1,
    data=Dataset.of(
        [[0.1, -2.5, 7], [1 / 3, 135000.0, 8], [-1e-7, 4.0, 9], [2, 2, 2]],
        [1, 0, 2, 2],
        weights=[1, 0, 2.5, 1],
        test=[0, 0, 0, 1],
        column_names=("Âge <b>", "工资", "depth"),
        class_names=("=no", 'say "yes"', "maybe"),
    ),
    settings=Settings("rbf", model="nu", nu=0.25, multi_class="ovr", class_weights=(1, 5, 0.5)),
    projection=Projection(2, 0, (0, 1, 2), "score", anchor=(1, 2, 3), machine=1),
)
VERSION_3 = replace(
    VERSION_1,
    data=replace(
        Dataset.of(
            [[0.1, 2, 0, 1, 1], [np.nan, 1 / 3, 2, 0, 2.5], [4, -1e-7, 1, 0, 1], [2, 2, 0, 1, 1]],
            [1, 0, 0, 1],
            weights=[1, 2.5, 1, 1],
            test=[0, 0, 0, 1],
            column_names=("Âge <b>", "工资", "region", "ill", "count"),
            class_names=("no", "yes"),
            levels=((), (), ("north", "south", "(missing)"), ("no", "yes"), ()),
        ),
        label=Label(3, positive=1, negative=0),
        weight_column=4,
        test_file="later.csv",
        queries=np.array([[1, 2, 1, np.nan, np.nan]]),
        query_texts=(QueryText("id", 0, ("A-7",)),),
    ),
    settings=Settings("rbf + 0.5*linear", map="x1^2, x2", min_max=True, fill_gaps=True),
    projection=Projection(0, 1, (0, 1, 2)),
    view="worksheet",
    options={"page.mode": "present", "worksheet.on": True, "worksheet.b": "1/2"},
    pins=(
        Pin("RBF", (0, 1), ((0, 1, 2, 3),), "C", 2),
        Pin(
            "Linear",
            (0, 1),
            (),
            "D",
            None,
            Figures(Settings(C=3), 2, 2, Scored(3, "a1", 0), Scored(1, "b2", 1), 0.5, ((0, 1),)),
        ),
    ),
)
SCENES = {"version-1": VERSION_1, "version-2": VERSION_2, "version-3": VERSION_3}


def assert_same(found, expected):
    np.testing.assert_equal(vars(found.data), vars(expected.data))
    for field in fields(Scene)[1:]:
        np.testing.assert_equal(getattr(found, field.name), getattr(expected, field.name))


@pytest.mark.parametrize(("name", "scene"), SCENES.items())
def test_the_golden_file_and_link_open_whole(name, scene):
    assert_same(saving.from_json((GOLDEN / f"{name}.json").read_bytes()), scene)
    assert_same(from_link((GOLDEN / f"{name}.link").read_text().strip()), scene)


def test_the_documented_scene_and_links_open():
    page = (GOLDEN.parents[2] / "docs/links.md").read_text(encoding="utf-8")
    _, links, _, scene, _ = page.split("```")
    assert len(saving.from_json(scene.removeprefix("json").encode()).data) == 2
    reader = LinkReader(lessons=lessons(), views=VIEWS)
    opened = [reader.open(link) for link in links.split()]
    assert opened and not any(each.faults or each.remarks for each in opened)


def test_an_old_lift_waits_under_another_kernel():
    settings = from_link(changed(NEW, settings={"kernel": "rbf", "lift": ["x1^2"]})).settings
    assert (settings.kernel, settings.map) == ("rbf", "x, x1^2")


def test_a_preset_link_keeps_its_points():
    scene = from_link("#preset=moons&n=50&noise=0.1&seed=3")
    assert (len(scene.data), scene.settings.kernel) == (50, "rbf")
    assert scene.data.X[0].tolist() == [-1.1139, 1.1208]


coordinates = st.floats(-1e50, 1e50)
names = st.tuples(st.text(max_size=20), st.text(max_size=20))


@quick
@given(
    st.lists(st.tuples(coordinates, coordinates, st.sampled_from([1, -1])), max_size=20),
    names,
    names,
    st.floats(1e-100, 1e100),
)
def test_any_scene_survives_a_link(rows, axes, classes, C):
    table = np.array(rows, dtype=float).reshape(-1, 3)
    data = Dataset.of(table[:, :2], table[:, 2], column_names=axes, class_names=classes)
    scene = Scene(data, Settings(C=C)).framed()
    assert_same(from_link(saving.to_link(scene)), scene)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(encoding):
    data = json.dumps(json.loads(saving.to_json(VERSION_1)), indent=2).encode(encoding)
    assert saving.is_scene_file(data)
    assert_same(saving.from_json(data), VERSION_1)


def packed(data):
    return "scene=" + base64.urlsafe_b64encode(zlib.compress(data)).decode()


OLD, NEW, NEWEST = (json.loads((GOLDEN / f"version-{n}.json").read_bytes()) for n in (1, 2, 3))


def changed(saved=OLD, **values):
    return packed(json.dumps({**saved, **values}).encode())


def with_data(**values):
    return changed(NEW, data={**NEW["data"], **values})


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (saving.to_link(VERSION_1)[:-20], "damaged"),
        ("scene=", "damaged"),
        ("what", "names no scene"),
        (changed(version=4), "newer"),
        (changed(format="other"), "not an SVM Lab scene"),
        (changed(points=[[1, 2, 0]]), "Point 1"),
        (changed(points=[[1, float("nan"), 1]]), "Point 1"),
        (changed(points=[[0, 0, 1]] * 20_001), "20,000"),
        (changed(settings={"C": -1}), "C must"),
        (changed(window=[0, 0, 0, 1]), "window"),
        (packed(b" " * 17_000_000), "unpacks to more"),
        (packed(b"[" * 100_000), "not valid JSON"),
        (with_data(labels=[0, 1, 2, 3]), "index of one of class_names"),
        (with_data(weights=[1]), "equally long"),
        (with_data(weights=[1, 1, -1, 1]), "weight of row 3"),
        (with_data(X=[[1, 2]] * 4), "a value for each column"),
        (with_data(class_names=list("abcdefghijk")), "at most 10 classes"),
        (with_data(column_names=["x"] * 101, X=[[0] * 101] * 10_001), "1,000,000 values"),
        (changed(NEW, projection={"across": 3}), "only 3 columns"),
        (changed(NEW, pins=[0]), "pins, item 1"),
        ("preset=nope", "no preset"),
        ("preset=moons&n=1e9", "number of points"),
        ("preset=moons&noise=nan", "Noise"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_link_names_its_cause(link, cause):
    with pytest.raises(InputError, match=cause):
        from_link(link)


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.just(10**400)
    | st.floats()
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["C", "kernel", "name", "n", "degree", "x"]), inner)
    ),
    max_leaves=8,
)


@settings(quick, max_examples=400)
@given(
    st.sampled_from([(saved, key) for saved in (OLD, NEW, NEWEST) for key in sorted(saved)]), junk
)
def test_a_mutated_scene_opens_or_is_refused(place, value):
    with suppress(InputError):
        scene = from_link(changed(place[0], **{place[1]: value}))
        assert_same(from_link(saving.to_link(scene)), scene)


@quick
@given(st.integers(6, 300), st.text(max_size=3))
def test_a_mutated_link_is_refused_or_unchanged(at, text):
    link = saving.to_link(VERSION_1)
    with suppress(InputError):
        assert_same(from_link(link[:at] + text + link[at + 1 :]), VERSION_1)
