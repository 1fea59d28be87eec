"""The drawn regions are the model's predictions."""

from dataclasses import replace

import numpy as np
import pytest

from svm_core import KernelSVM
from svm_core.analysis import datasets
from svm_core.analysis.plane.regions import TIED, UNSURE, level_line, regions
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.scene.projection import Projection
from tests.render import drawn
from tests.render.drawn import changed, scene_of, sections_of

SPOTS = np.random.default_rng(0).uniform(0.03, 0.97, (500, 2))
AROUND = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4])
UNDER_THE_LINE = 0.002  # half its width, as a share of the canvas
XOR = [(1, 1), (-1, -1), (1, -1), (-1, 1)], [1, 1, 0, 0]


def wrongly_drawn(scene, predict=None, moving=False, reach=0.005):
    """The spots whose label the model gives nowhere within a few pixels."""
    snapshot, sections = sections_of(scene, moving)
    field, predictor = sections["field"], snapshot.predictor
    if field is None or not predictor.converged:
        return None

    def model(spots):
        inputs = snapshot.embed(drawn.places(field, spots))
        if predict:
            return predict(inputs)
        labels, tied = predictor.tally(predictor.decisions(inputs))
        return np.where(tied, TIED, labels)

    labels = drawn.labels_at(field, SPOTS)
    differing = (labels != model(SPOTS)) & (labels != UNSURE)
    return [
        spot
        for spot, label in zip(SPOTS[differing], labels[differing], strict=True)
        if label not in model(spot + reach * np.vstack([AROUND, AROUND / 3]))
        and (drawn.labels_at(field, spot + UNDER_THE_LINE * AROUND) == label).all()
    ]


def random_points(rng):
    kind = rng.choice(["clicked", "mirrored", "turned", "preset"])
    if kind == "preset":
        name = str(rng.choice(["eight", "nine", "xor", "moons", "spiral", "rings", "imbalanced"]))
        return datasets.generate(name, 60, 0.3, int(rng.integers(9)))
    count = rng.integers(1, 5)
    X = rng.uniform(-3, 3, (count, 2)).round(rng.integers(3))
    other = {"clicked": rng.uniform(-3, 3, (count + 1, 2)), "mirrored": X * (-1, 1), "turned": -X}
    return np.vstack([X, other[kind]]), np.arange(count + len(other[kind])) < count


def random_settings(rng):
    def on_slider(name):
        low, high = PARAMETERS[name].low, PARAMETERS[name].high
        share = np.clip(rng.uniform(-0.1, 1.1), 0, 1)  # the ends come up often
        value = low * (high / low) ** share if PARAMETERS[name].log else low + share * (high - low)
        return round(value) if name == "degree" else float(value)

    kernel = str(rng.choice(["rbf", "rbf", "rbf", "linear", "poly", "tanh"]))
    return {"kernel": kernel} | {n: on_slider(n) for n in ("C", *KERNELS[kernel].parameters())}


def test_regions_agree_with_predict_across_scenes_and_sliders():
    checked = 0
    for seed in range(120):
        rng = np.random.default_rng(seed)
        (X, y), settings = random_points(rng), random_settings(rng)
        wrong = wrongly_drawn(
            scene_of(X, np.asarray(y, dtype=int), **settings), moving=seed % 4 == 0
        )
        assert not wrong, (seed, settings)
        checked += wrong is not None
    assert checked > 100


@pytest.mark.parametrize("sigma", [0.03, 0.2, 0.3, 0.479, 100])
def test_symmetric_scenes_have_their_textbook_boundaries(sigma):
    pair = scene_of([(3, 0.5), (1, -0.5)], [1, 0], kernel="rbf", sigma=sigma)
    field = sections_of(pair)[1]["field"]
    ends = drawn.places(field, drawn.boundary(field)).reshape(-1, 2)
    assert (ends - (2, 0)) @ (2, 1) == pytest.approx(0, abs=1e-3)
    assert np.ptp(ends[:, 1]) == pytest.approx(field["box"][3] - field["box"][2])
    xor = scene_of(*XOR, kernel="rbf", sigma=sigma, C=10)
    assert wrongly_drawn(xor, lambda Z: (Z.prod(axis=1) > 0).astype(int)) == []
    X, y = datasets.generate("eight", 8, 0, 0)
    model = KernelSVM("rbf", sigma=sigma).fit(X, (y > 0).astype(int))
    assert wrongly_drawn(scene_of(X, y, kernel="rbf", sigma=sigma), model.predict) == []


def test_no_line_is_drawn_where_rounding_decides():
    _, sections = sections_of(scene_of(*XOR))
    assert (drawn.labels_at(sections["field"], SPOTS) == UNSURE).all()
    assert len(drawn.boundary(sections["field"])) == 0 and not sections["field"]["margins"]

    # Two points cancel each other near the origin, and two others split the rest of the plane.
    X = [(0, 0), (0, 0), (4, 3), (4, -3)]
    _, sections = sections_of(scene_of(X, [1, 0, 1, 0], kernel="rbf", sigma=0.2))
    field = sections["field"]
    labels, at = drawn.labels_at(field, SPOTS), drawn.places(field, SPOTS)
    assert (labels[np.hypot(*at.T) < 2] == UNSURE).all() and {0, 1} < set(labels)
    # Their terms rise above the first two's rounding, e⁻³³, from x = 2.8 on.
    line = drawn.places(field, drawn.boundary(field)).reshape(-1, 2)
    assert len(line) and np.abs(line[:, 1]).max() < 0.01 and 2.7 < line[:, 0].min() < 3
    assert "no line is drawn" in sections["status"]["message"]
    assert sections["status"]["tone"] == "caution"


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("classes", "features"), [(2, 1), (2, 13), (3, 2), (8, 2), (4, 5)])
def test_many_classes_and_slices(kernel, classes, features):
    rng = np.random.default_rng(classes)
    labels = np.arange(64) % classes
    X = 1.5 * rng.normal(size=(classes, features))[labels] + rng.normal(size=(64, features))
    scene = scene_of(
        X, labels, kernel=kernel, standardize=features > 2, sigma=features**0.5, scale=0.1
    )
    assert wrongly_drawn(scene) == []
    other = {"model": "one-class", "nu": 0.3} if classes == 2 else {"multi_class": "ovr"}
    assert not wrongly_drawn(changed(scene, **other), moving=True, reach=0.012)


def test_ties_show_and_a_chosen_machine_has_its_margins():
    rng = np.random.default_rng(3)
    scene = scene_of(rng.normal(size=(24, 2)), np.arange(24) % 3, kernel="rbf", C=10)
    field = sections_of(scene)[1]["field"]
    assert TIED in drawn.labels_at(field, SPOTS) and not field["margins"]
    snapshot, sections = sections_of(replace(scene, projection=Projection(machine=2)))
    field = sections["field"]
    for level, outline in zip((-1, 1, 0), [*field["margins"], field["divide"]], strict=True):
        line = drawn.places(field, drawn.boundary({"lines": outline})).reshape(-1, 2)
        assert snapshot.fit.decision(line) == pytest.approx(level, abs=0.01)
    line = level_line(snapshot.predictor, 2, field["box"], 0.4)
    assert snapshot.fit.decision(line[np.isfinite(line[:, 0])]) == pytest.approx(0.4, abs=0.01)
    line = regions(snapshot.predictor, field["box"]).boundary
    nearest = np.abs(snapshot.predictor.decisions(line[np.isfinite(line[:, 0])])).min(axis=1)
    assert np.quantile(nearest, 0.95) < 0.01


@pytest.mark.parametrize("sigma", [0.003, 1])
def test_a_regression_has_its_curve_and_its_tube(sigma):
    x = np.linspace(-3, 3, 25)
    scene = scene_of(
        np.column_stack([x, np.sin(2 * x)]), model="svr", kernel="rbf", sigma=sigma, C=9
    )
    snapshot, sections = sections_of(scene)
    field = sections["field"]
    curve = drawn.places(field, drawn.segments(field["lines"])[:, 0])
    assert np.interp(x, *curve.T) == pytest.approx(snapshot.fit.values, abs=0.02)
    at = drawn.places(field, SPOTS)
    lower, upper = (drawn.holds(outline, SPOTS) for outline in field["margins"])
    inside = np.abs(snapshot.fit.decision(at[:, :1]) - at[:, 1]) < 0.1
    assert inside.any() and ((lower != upper) == inside).mean() > 0.99


def test_in_the_score_picture_each_point_is_on_its_true_side():
    X = np.random.default_rng(0).normal(size=(80, 6))
    shown = Projection(features=tuple(range(6)), picture="score")
    scene = scene_of(X, X[:, 3] * X[:, 4] > 0, projection=shown, kernel="rbf", sigma=2)
    snapshot, sections = sections_of(replace(scene, window=(-3, 3, -5, 5)))
    field = sections["field"]
    left, right, bottom, top = field["box"]
    spots = (snapshot.places - (left, bottom)) / (right - left, top - bottom)
    assert (drawn.labels_at(field, spots) == snapshot.predictor.predict(X)).all()
