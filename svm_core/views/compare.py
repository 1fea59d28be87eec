"""Compare: another method's boundary, dashed, beside the SVM's; and the table of pinned fits."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from svm_core.analysis.plane import contours, field
from svm_core.analysis.rivals import RIVALS, Fitted, Rival
from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.model.fit import Fit, Outcome
from svm_core.model.kernels import PARAMETERS
from svm_core.model.tasks import Score
from svm_core.render import linear, phrases, theme
from svm_core.render.blocks import Block, Formula, Note, Select, Slider, Table, figure
from svm_core.render.marks import Mark, path
from svm_core.render.pin_table import pin_blocks
from svm_core.render.view import Drawing, Options, Studied, View, without_fit
from svm_core.scene.schema import Number, choice_of
from svm_core.scene.snapshot import Snapshot

NONE = "none"
MAX_RANK = 64
HARD_C = PARAMETERS["C"].high  # with C infinite, a rival may have no optimum at all
LIVE_POINTS = 300  # up to here, a rival's first slice of work fits within a frame
GRID, CURVE_NODES = 96, 400
SIDES = np.array([-1, 1])
DASHED: dict[str, Any] = {"line_color": theme.VIOLET, "line_width": 2.5, "line_dash": (10, 8)}


@dataclass(frozen=True, eq=False)
class Result:
    rival: Rival
    fitted: Fitted
    scores: dict[str, Score]  # on the training rows, and any test rows
    landmarks: Ints | None  # rows of the scene
    inputs: int


class Compare(View):
    slug, title = "compare", "Compare"
    summary = "Pinned fits, and other methods: logistic regression, ridge, the perceptron"
    option_types = {"rival": choice_of([NONE, *RIVALS]), "rank": Number}
    number_names = (
        "rival_errors", "rival_rmse", "rival_objective", "rival_converged", "rival_norm",
        "rival_intercept", "rival_crossing", "rival_rank",
    )  # fmt: skip

    def lingers(self, options: Options) -> bool:
        return _chosen(options) != NONE

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        offered, name = _offered(snapshot), _chosen(options)
        choices = [(NONE, "Nothing"), *((key, rival.title) for key, rival in offered.items())]
        menu = [Select("rival", "Compare with", name, choices)] if offered else []
        if name == NONE:
            pins = pin_blocks(snapshot)
            return Drawing([*pins, *menu] if snapshot.scene.pins else [*menu, *pins])
        rival = _draw_rival(snapshot, options, studied)
        pins = pin_blocks(snapshot) if snapshot.scene.view == self.slug else []  # or it lingers
        return replace(rival, blocks=[*menu, *rival.blocks, *pins])

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        if _chosen(options) == NONE or _obstacle(snapshot):
            return None
        return _chosen(options), _rank(options), snapshot.training.spec

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Result | str | None]:
        """A result, or why there can be none."""
        fit, rival = snapshot.result, RIVALS[_chosen(options)]
        assert fit is not None
        used = np.flatnonzero(fit.sample_weight)
        C = _price(fit) * fit.sample_weight[used]
        steps = rival.steps(fit.kernel, fit.X[used], fit.y[used], C, _rank(options))
        try:
            shown = None
            for count, fitted in enumerate(steps):
                if fitted and (count % 20 == 0 or fitted.linear.converged):
                    shown = fitted
                yield _result(snapshot, rival, shown) if shown and shown is fitted else None
            if fitted and fitted is not shown:
                yield _result(snapshot, rival, fitted)
        except InputError as refusal:
            yield str(refusal)


def _offered(snapshot: Snapshot) -> dict[str, Rival]:
    task = snapshot.training.spec.task
    return {
        name: rival
        for name, rival in RIVALS.items()
        if task.has_classes or (task.has_target and rival.regresses)
    }


def _chosen(options: Options) -> str:
    return options.choice("rival", [NONE, *_offered(options.snapshot)])


def _rank(options: Options) -> int:
    return int(options.number("rank", 10, 1, MAX_RANK))


def _price(fit: Fit) -> float:
    """The fit's C, which under ν is the equivalent one."""
    return fit.C if np.isfinite(fit.C) else HARD_C


def _obstacle(snapshot: Snapshot) -> list[Block]:
    fit = snapshot.result
    if fit is None or fit.outcome in (Outcome.SCALING, Outcome.NO_MARGIN):
        return list(without_fit(snapshot).blocks)
    if not fit.kernel.convex:
        return [Note("A rival needs features, which only a positive semi-definite kernel has.")]
    return []


def _result(snapshot: Snapshot, rival: Rival, fitted: Fitted) -> Result:
    fit, landmarks = snapshot.result, fitted.features.landmarks
    assert fit is not None
    rows = snapshot.rows[fit.sample_weight > 0]
    values = fitted.values if len(rows) == len(fit.y) else fitted.decision(fit.X)
    scores = {"Training": _training_score(fit, values)}
    if _is_tested(snapshot):
        with np.errstate(all="ignore"):
            tested = fitted.decision(snapshot.scaling.apply(snapshot.training.test.X))
        scores["Test"] = _test_score(snapshot, tested)
    marked = None if landmarks is None else rows[landmarks]
    return Result(rival, fitted, scores, marked, inputs=fit.X.shape[1])


def _is_tested(snapshot: Snapshot) -> bool:
    """One machine of several knows only its own classes."""
    predictor = snapshot.predictor
    return (
        len(snapshot.training.test) > 0 and predictor is not None and len(predictor.machines) == 1
    )


def _training_score(fit: Fit, values: Floats) -> Score:
    task = fit.formulation.task
    return task.score(fit.y, task.read(values, SIDES))


def _test_score(snapshot: Snapshot, values: Floats) -> Score:
    task, predictor = snapshot.training.spec.task, snapshot.predictor
    assert predictor is not None
    return task.score(snapshot.training.test.target, task.read(values, predictor.classes))


def _draw_rival(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    rival = RIVALS[_chosen(options)]
    blocks: list[Block] = [Formula(rf"\textstyle {rival.tex}")]
    if rival.takes_rank:
        blocks.append(Slider("rank", "Rank", _rank(options), 1, MAX_RANK, step=1))
    if obstacle := _obstacle(snapshot):
        return Drawing([*blocks, *obstacle])
    result, stale = studied.value, studied.stale
    if (result is None or stale) and len(snapshot.X) <= LIVE_POINTS:
        first = next(filter(None, islice(VIEW.study(snapshot, options), 3)), None)
        result, stale = (first, False) if first else (result, stale)
    if isinstance(result, str) and not stale:
        return Drawing([*blocks, Note(result)])
    if not isinstance(result, Result) or result.rival is not rival:
        return Drawing([*blocks, Note("Fitting it after the SVM.")])
    blocks += [_table(snapshot, result, stale), *_remarks(snapshot, result)]
    if stale:
        # Its features may be those of other columns.
        fits = result.inputs == snapshot.X.shape[1]
        return Drawing(blocks, _boundary(snapshot, result, opacity=0.3) if fits else [])
    overlay = [*_boundary(snapshot, result, opacity=1.0), *_landmarks(snapshot, result)]
    return Drawing(blocks, overlay, _numbers(snapshot, result))


def _table(snapshot: Snapshot, result: Result, stale: bool) -> Table:
    fit, ours = snapshot.fit, {}
    if fit:
        ours["Training"] = _training_score(fit, fit.values)
        if _is_tested(snapshot):
            ours["Test"] = _test_score(snapshot, snapshot.training.test_decisions[:, 0])

    def column(scores: dict[str, Score], norm: float) -> dict[str, str]:
        facts = {
            f"{part} {name}": text
            for part, score in scores.items()
            for name, text in score.facts(figure)
        }
        return facts | {"‖w‖": figure(norm, 3)}

    svm = column(ours, max(fit.norm_squared, 0.0) ** 0.5 if fit else np.nan)
    rival = column(result.scores, float(np.linalg.norm(result.fitted.linear.weights)))
    rows = [(name, svm.get(name, "–"), text) for name, text in rival.items()]
    return Table(("", "SVM", "Rival"), rows, stale=stale)


def _remarks(snapshot: Snapshot, result: Result) -> list[Block]:
    fit, predictor, rival = snapshot.result, snapshot.predictor, result.rival
    assert fit is not None and predictor is not None
    negative, positive = snapshot.side_names()
    other_c = rival.takes_c and _price(fit) != snapshot.training.spec.parameters.get("C")
    return [
        *([] if result.fitted.linear.converged else [Note(rival.unfinished, "warning")]),
        *phrases.remarks(
            f"Both are for {positive} against {negative}." * (len(predictor.machines) > 1),
            f"It uses C = {figure(_price(fit))}." * other_c,
            "It takes no weights." * (not rival.takes_c and bool((fit.sample_weight != 1).any())),
        ),
    ]


def _value_at(snapshot: Snapshot, result: Result, places: Floats) -> Floats:
    with np.errstate(all="ignore"):  # a polynomial may overflow away from its points
        return result.fitted.decision(snapshot.scaling.apply(snapshot.embed(places)))


def _boundary(snapshot: Snapshot, result: Result, opacity: float) -> list[Mark]:
    if snapshot.shows_scores:
        return []
    box = snapshot.canvas_box
    if snapshot.training.spec.task.has_target:
        across = np.linspace(box[0], box[1], CURVE_NODES)
        heights = _value_at(snapshot, result, np.column_stack([across, 0 * across]))
        curve = np.column_stack([across, heights.clip(box[2], box[3])])
    else:
        axes = field.grid_axes(box, 2 if linear.is_linear(snapshot) else GRID)
        values = field.sample(lambda places: _value_at(snapshot, result, places), *axes)
        (curve,) = contours.outlines(values, box, [0.0])
    return [path("Line", curve, label=result.rival.title, line_alpha=opacity, **DASHED)]


def _landmarks(snapshot: Snapshot, result: Result) -> list[Mark]:
    if (rows := result.landmarks) is None:
        return []
    look: dict[str, Any] = {"marker": "square", "size": 19, "fill_color": None, "line_width": 1.5}
    places = snapshot.places[rows]
    return [path("Scatter", places, label="Landmark", points=rows, line_color=theme.VIOLET, **look)]


def _numbers(snapshot: Snapshot, result: Result) -> dict[str, float]:
    found, scored = result.fitted.linear, result.scores["Training"].figures
    numbers = {f"rival_{name}": scored[name] for name in ("errors", "rmse") if name in scored}
    numbers |= {
        "rival_converged": float(found.converged),
        "rival_norm": float(np.linalg.norm(found.weights)),
        "rival_intercept": found.intercept,
        "rival_rank": len(found.weights),
    }
    if np.isfinite(found.objective):
        numbers["rival_objective"] = found.objective
    if linear.is_linear(snapshot) and snapshot.planar:
        # Where the boundary meets x₂ = 0, in the canvas's units.
        at_0, at_1 = _value_at(snapshot, result, np.array([[0.0, 0.0], [1.0, 0.0]])).tolist()
        if at_0 != at_1:
            numbers["rival_crossing"] = at_0 / (at_0 - at_1)
    return numbers


VIEW = Compare()
