import math

import pytest

from svm_core.errors import InputError
from svm_core.scene.links import LinkReader
from svm_core.scene.presets import preset_scene
from svm_core.scene.saving import to_link
from svm_core.scene.snapshot import solved
from tests.opening import from_link

READER = LinkReader(views=("dual", "worksheet"))


def test_a_typed_link_sets_what_it_names():
    scene = from_link("#preset=moons&kernel=linear&C=0.1&n=50&standardize=true&test=0.2")
    settings = scene.settings
    assert (settings.kernel, settings.C, settings.standardize) == ("linear", 0.1, True)
    assert (len(scene.data), scene.data.test.sum()) == (50, 10)
    assert from_link("preset=eight&C=inf").settings.price == math.inf
    assert from_link("standardize").settings.standardize
    assert from_link("model=svr&epsilon=0.5&preset=xor").settings.spec().formulation.epsilon == 0.5


def test_gamma_stands_for_sigma_or_for_the_scale_in_any_order():
    assert from_link("gamma=2&kernel=rbf").settings.sigma == 0.5
    assert from_link("gamma=2&kernel=poly").settings.scale == 2


@pytest.mark.parametrize(
    ("written", "labels", "names"),
    [
        ("3,1,1;1,0,-1", [1, 0], ("Pink", "Green")),
        ("3,1,+1;1,0,−1;", [1, 0], ("Pink", "Green")),
        ("3, 1, 1; 1, 0, 0", [1, 0], ("Pink", "Green")),
        ("3,1,green;1,0,Blue", [1, 2], ("Pink", "Green", "Blue")),
        ("3,1,dog;1,0,cat", [1, 0], ("cat", "dog")),
        ("3,1,2;1,0,1", [1, 0], ("1", "2")),
        ("3,1,-1;1,0,0;0,0,1", [0, 1, 2], ("-1", "0", "1")),
        ("3,1;1,0", [1, 1], ("Pink", "Green")),
    ],
)
def test_points_can_be_written_out(written, labels, names):
    data = from_link(f"points={written}").data
    assert data.X[:2].tolist() == [[3, 1], [1, 0]]
    assert (data.labels.tolist(), data.class_names) == (labels, names)


def test_written_points_are_fitted():
    fit = solved(from_link("points=3,0,1;1,0,-1&C=inf")).fit
    assert [*fit.weights, fit.intercept] == pytest.approx([1, 0, -2])


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("kernal=rbf", "no key 'kernal'"),
        ("kernel=gauss", "gauss"),
        ("C=-1", "C must be a positive number"),
        ("sigma=wide", "'wide'"),
        ("nu=2", "nu"),
        ("kernel=rbf&map=x1^2", "goes with the linear kernel"),
        ("gamma=0", "gamma"),
        ("test=30", "a fraction from 0 to below 1"),
        ("view=duel", "no view 'duel'"),
        ("mode=talk", "no mode 'talk'"),
        ("controls=C,knob", "no control 'knob'"),
        ("standardize=maybe", "standardize"),
    ],
)
def test_a_bad_key_is_named_and_the_rest_still_opens(extra, cause):
    opened = READER.open(f"preset=moons&{extra}&degree=2")
    assert len(opened.scene.data) == 200 and opened.scene.settings.degree == 2
    assert len(opened.faults) == 1 and cause in opened.faults[0]


def test_keys_that_would_do_nothing_are_named():
    assert "needs a preset" in READER.open("points=0,0,1&n=5").faults[0]
    assert "both points and preset" in READER.open("points=0,0,1&preset=xor").faults[0]


def test_words_are_taken_in_any_case_and_numbers_as_they_are_typed():
    scene = READER.open("preset=Moons&n=2^6&kernel=RBF&C=1e+3&sigma=1/2&view=Dual&test=1/4").scene
    assert (scene.settings.kernel, scene.settings.C, scene.settings.sigma) == ("rbf", 1000, 0.5)
    assert (scene.view, len(scene.data), scene.data.test.sum()) == ("dual", 64, 16)
    data = from_link("points=1e+1,+1/2,+big+cat;sqrt(4)+1,0,dog").data
    assert (data.X.tolist(), data.class_names) == ([[10, 0.5], [3, 0]], ("big cat", "dog"))


@pytest.mark.parametrize(
    ("link", "remarks"),
    [
        ("preset=eight&sigma=2", ["The link's sigma has no effect with this kernel."]),
        ("preset=moons&nu=0.2&gamma=2", ["The link's nu has no effect with this model."]),
        ("preset=iris&n=20&seed=2&test=0.3", ["The link's n has no effect on “Iris”."]),
        ("preset=eight&kernel=poly&gamma=2&C=3", []),
    ],
)
def test_a_value_that_has_no_effect_is_named(link, remarks):
    opened = READER.open(link)
    assert (opened.remarks, opened.faults) == (remarks, [])


@pytest.mark.parametrize(
    "written", ["1,2,a;3", "1,2,a;3,x,b", "1,2,a;nan,2,b", "1,2,a;3,4", "0,0,a;1,2,"]
)
def test_a_bad_point_is_named(written):
    with pytest.raises(InputError, match="Point 2"):
        from_link(f"points={written}")


def test_modes_and_controls_go_with_any_start():
    scene = READER.open(f"{to_link(preset_scene({'name': 'xor'}))}&mode=present&controls=C").scene
    assert scene.options == {"page.mode": "present", "page.controls": "C"}
    assert READER.open("points=0,0,1;1,1,-1&mode=worksheet").scene.view == "worksheet"


def test_a_formula_keeps_its_pluses():
    settings = from_link("preset=moons&kernel=rbf+0.5*linear").settings
    assert settings.kernel == "rbf+0.5*linear"
    mapped = solved(from_link("preset=rings&map=x1^2+x2^2,%20x1"))
    assert mapped.scene.settings.kernel == "linear" and mapped.fit.errors == 0


def test_an_exercise_follows_its_seed_and_the_links_kernel():
    links = ["seed=1", "seed=1", "seed=2", "seed=1&kernel=poly&degree=2&C=1"]
    scenes = [from_link(f"preset=exercise&{link}") for link in links]
    assert all(scene.hides_solution and scene.view == "worksheet" for scene in scenes)
    assert len({scene.data.X.tobytes() for scene in scenes}) == 3
    for keys in ("kernel=rbf", "model=svr", "standardize"):
        with pytest.raises(InputError, match="An exercise"):
            from_link(f"preset=exercise&{keys}")


def test_a_link_that_names_no_start_opens_the_served_scene():
    served = preset_scene({"name": "iris"})
    scene = LinkReader(served, views=["dual"]).open("view=dual").scene
    assert scene.data is served.data and scene.view == "dual"
