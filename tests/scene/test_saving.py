import base64
import json
import zlib
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svm_core.errors import InputError
from svm_core.scene import saving
from svm_core.scene.scene import Recipe, Scene, Settings

GOLDEN = Path(__file__).with_name("golden")
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)

# What the golden files of format 1 hold. Never edit them: every later release must open them.
VERSION_1 = Scene(
    np.array([[0.1, -2.5], [1 / 3, 135000.0], [-1e-7, 4.0]]),
    np.array([1.0, -1.0, 1.0]),
    Settings("poly", 12.5, True, 0.3, 4, 0.5, 2.0, True),
    Recipe("moons", 3, 0.25, 7),
    ("Âge <b>", "工资"),
    ("=no", 'say "yes"'),
    (-1.0, 2.0, -3.0, 140000.0),
    False,
    "hulls",
    {
        "hulls.cap": 0.4,
        "margin.start": [1.0, 2.0],
        "compare.rival": "logistic",
        "tune.stopped": True,
    },
    ("hulls", 2),
)


def assert_same(found, expected):
    for field in fields(Scene):
        np.testing.assert_equal(getattr(found, field.name), getattr(expected, field.name))


def test_the_golden_file_and_link_open_whole():
    assert_same(saving.from_json((GOLDEN / "version-1.json").read_bytes()), VERSION_1)
    assert_same(saving.from_link((GOLDEN / "version-1.link").read_text().strip()), VERSION_1)


def test_a_preset_link_keeps_its_points():
    scene = saving.from_link("#preset=moons&n=50&noise=0.1&seed=3")
    assert (len(scene.y), scene.settings.kernel) == (50, "rbf")
    assert scene.X[0].tolist() == [-1.1139, 1.1208]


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
    scene = Scene(table[:, :2], table[:, 2], Settings(C=C), None, axes, classes).framed()
    assert_same(saving.from_link(saving.to_link(scene)), scene)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(encoding):
    data = json.dumps(json.loads(saving.to_json(VERSION_1)), indent=2).encode(encoding)
    assert saving.is_scene_file(data)
    assert_same(saving.from_json(data), VERSION_1)


def packed(data):
    return "scene=" + base64.urlsafe_b64encode(zlib.compress(data)).decode()


def changed(**values):
    return packed(json.dumps({**json.loads(saving.to_json(VERSION_1)), **values}).encode())


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (saving.to_link(VERSION_1)[:-20], "damaged"),
        ("scene=", "damaged"),
        ("what", "names no scene"),
        (changed(version=2), "newer"),
        (changed(format="other"), "not an SVM Lab scene"),
        (changed(points=[[1, 2, 0]]), "Point 1"),
        (changed(points=[[1, float("nan"), 1]]), "Point 1"),
        (changed(points=[[0, 0, 1]] * 20_001), "20,000"),
        (changed(settings={"C": -1}), "C must"),
        (changed(window=[0, 0, 0, 1]), "window"),
        (packed(b" " * 5_000_000), "unpacks to more"),
        (packed(b"[" * 100_000), "not valid JSON"),
        ("preset=nope", "no preset"),
        ("preset=moons&n=1e9", "number of points"),
        ("preset=moons&noise=nan", "Noise"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_link_names_its_cause(link, cause):
    with pytest.raises(InputError, match=cause):
        saving.from_link(link)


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
@given(st.sampled_from(sorted(json.loads(saving.to_json(VERSION_1)))), junk)
def test_a_mutated_scene_opens_or_is_refused(key, value):
    with suppress(InputError):
        scene = saving.from_link(changed(**{key: value}))
        assert_same(saving.from_link(saving.to_link(scene)), scene)


@quick
@given(st.integers(6, 300), st.text(max_size=3))
def test_a_mutated_link_is_refused_or_unchanged(at, text):
    link = saving.to_link(VERSION_1)
    with suppress(InputError):
        assert_same(saving.from_link(link[:at] + text + link[at + 1 :]), VERSION_1)
