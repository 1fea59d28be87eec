"""A change changes only what it names, in any order of changes, undos and reloads."""

import json
import random
from dataclasses import dataclass
from fnmatch import fnmatch

import numpy as np
import pytest

from svm_core.engine.editor import Course
from svm_core.model.formulations import FORMULATIONS
from svm_core.scene.saving import document
from svm_core.server.assets import lessons
from tests.engine.page import Page

UNDO, REDO, LEAVE = ({"op": op} for op in ("undo", "redo", "leave"))
FRAME = ("window", "equal_axes")
ROWS = ("data.X", "data.labels", "data.weights", "data.test")
PICTURE = ("projection.*", *FRAME)
LABEL = ("data.label", "data.labels", "data.class_names", "settings.class_weights", *PICTURE)
TASK = ("settings.model", "settings.C", "settings.epsilon", "options.columns.*", *LABEL)
CODING = ("data.X", "data.levels")
# Clicked classes become a column when another gives the label.
RELABEL = (*TASK, *CODING, "data.column_names", "data.quer*", "source")
ANSWERS = (
    "options.worksheet.[bmsc]*",
    "options.evaluate.on",
    "options.columns.*",
    "options.margin.[se]*",
)
POINTS = ("data.*", "settings.*", "recipe", "source", "private", "pins", *PICTURE, *ANSWERS)
KERNEL = ("settings.kernel", "settings.map")
ALL_BUT_THE_PAGE = ("[!o]*", "options.[!p]*")


@dataclass
class Action:
    request: dict
    names: tuple  # patterns of what it may change
    file: bytes | None = None
    reveals: bool = False


def table(seed, rows):
    chance, lines = random.Random(seed), ["age,bmi,region,smoker,outcome"]
    for row in range(rows):
        age, bmi = chance.randint(20, 70), "" if row == 3 else round(chance.uniform(18, 35), 1)
        region, smoker = chance.choice("NSW"), chance.choice(["yes", "no"])
        lines.append(f"{age},{bmi},{region},{smoker},{'ill' if age > 45 else 'well'}")
    return "\n".join(lines).encode()


def option(name, value, **more):
    return Action({"op": "options", "values": {name: value}}, (f"options.{name}",), **more)


def setting(name, value, *more):
    return Action({"op": "set", "values": {name: value}}, (f"settings.{name}", *more))


def worksheet(action, *names, **more):
    request = {"op": "act", "view": "worksheet", "action": action}
    return Action(request, ("options.worksheet.*", *names), **more)


def actions(chance, scene):
    pick, column = chance.choice, chance.randrange(scene.data.X.shape[1])
    tested = (*ROWS, "data.test_file", "data.levels", "private", *FRAME)
    is_table = scene.private or scene.data.label
    is_label = scene.data.label and scene.data.label.column == column
    role = pick(["feature", "category", "unused"])
    yield Action({"op": "file", "name": "people.csv"}, (*POINTS, "view", "lesson"), table(0, 24))
    yield Action({"op": "preset", "name": pick(["nine", "three"]), "n": 9}, (*POINTS, "view"))
    yield Action({"op": "test-file", "name": "more.csv"}, tested, table(1, 6))
    yield Action(
        {"op": "predict-file", "name": "new.csv"},
        ("data.quer*", "data.levels", "private", "view", *FRAME),
        table(2, 2),
    )
    yield Action(
        {"op": "split", "fraction": 0.25},
        (*(ROWS if scene.data.test_file else ()), "data.test", "data.test_file"),
    )
    yield Action(
        {"op": "role", "column": column, "role": role},
        (*CODING, "data.quer*", *(LABEL if is_label else PICTURE)),
    )
    yield Action({"op": "role", "column": column, "role": "label"}, RELABEL)
    yield Action(
        {"op": "learn", "task": pick(["classes", "regression", "novelty"])}, (*TASK, *CODING)
    )
    yield Action({"op": "project", "across": column}, PICTURE)
    yield Action({"op": "flip", "index": 0}, ("data.labels",))
    yield Action({"op": "pin"}, ("pins",))
    yield Action({"op": "draw-pin", "index": 0, "drawn": pick([True, False])}, ("pins",))
    yield Action({"op": "clear"}, (*POINTS, "view"))
    yield Action({"op": "add", "points": [[0, 1, 0], [2, 2, 1]]}, ROWS)
    yield Action({"op": "drop-test"}, (*ROWS, "data.test_file"))
    yield Action({"op": "ask", "row": {}}, ("data.quer*", *FRAME))
    yield Action({"op": "forget"}, ("data.quer*",))
    yield Action({"op": "label", "column": column, "above": "median"}, RELABEL)
    yield Action({"op": "project", "picture": pick(["slice", "score"])}, PICTURE)
    yield Action({"op": "formula", "kind": "map", "text": "x1^2, x2"}, KERNEL)
    yield setting("min_max", True, "settings.standardize")
    yield option("compare.rival", pick(["logistic", None]))
    yield option("tune.mode", "curves")
    yield Action({"op": "view", "view": pick(["", "formulas", "compare"])}, ("view",))
    yield setting("model", pick(list(FORMULATIONS)), *((*TASK, *CODING) if is_table else ()))
    yield setting("kernel", pick(["linear", "rbf", "(dot + 1)^2"]))
    yield setting("C", pick([0.1, 3]))
    yield setting("fill_gaps", pick([True, False]))
    yield option("page.mode", pick(["present", None]))
    yield option("layers.margins", pick([False, None]))
    yield option("evaluate.on", "training")
    yield Action({"op": "lesson", "slug": "margin", "page": pick([0, 1])}, ALL_BUT_THE_PAGE)
    yield Action(pick([UNDO, UNDO, REDO, LEAVE]), ALL_BUT_THE_PAGE)
    if not scene.is_worksheet:
        yield from [worksheet("start", "view", "lesson", *FRAME)] * 2
        return
    yield from [option("worksheet.b", pick(["1/2", "-2"]))] * 2
    yield worksheet("show", reveals=True)
    yield worksheet("hide")
    yield worksheet("start", *POINTS, "view", "lesson")  # again, from the problem that was set
    yield worksheet("leave", "view", reveals=True)


def facts(scene):
    """Each part of the scene by its path, as text."""
    flat = {}
    for name, part in document(scene).items():
        is_split = name in ("data", "settings", "projection", "options")
        flat |= {f"{name}.{key}": each for key, each in part.items()} if is_split else {name: part}
    text = json.dumps(flat, default=np.ndarray.tolist)
    return json.loads(text, parse_constant=str)


def changed(before, after, allowed=()):
    one, other = facts(before), facts(after)
    paths = [path for path in one | other if one.get(path) != other.get(path)]
    return [path for path in paths if not any(fnmatch(path, pattern) for pattern in allowed)]


def steps_of(page):
    return page.ask("history")["counts"][0]


@pytest.mark.parametrize("seed", range(4))
def test_a_change_changes_only_what_it_names(seed):
    chance, trail, set_aside = random.Random(seed), [], None
    with Page(course=Course(lessons())) as page:
        for _ in range(100):
            before, steps = page.scene, steps_of(page)
            action = chance.choice(list(actions(chance, before)))
            trail.append(action.request)
            page.errors.clear()
            after = page.do(action.request, data=action.file)
            # The scores move with the fit, and the window follows them.
            moving = FRAME if after.projection.picture == "score" else ()
            allowed = () if page.errors else (*action.names, *moving)
            assert not changed(before, after, allowed), trail[-6:]

            if before.hides_solution and not action.reveals and not (before.lesson or after.lesson):
                assert after.hides_solution or action.request in (UNDO, REDO), trail[-6:]
                assert after.hides_solution or changed(before, after, ["options.*"]), trail[-6:]
            if action.request == LEAVE and before.lesson and set_aside:
                assert not changed(set_aside, after, ["options.page.*"]), trail[-6:]
            if action.request in (UNDO, REDO):
                set_aside = None
            elif after.lesson and not before.lesson:
                set_aside = before

            if chance.random() < 0.15:
                page.reload()
                assert not changed(after, page.scene), trail[-6:]
            if steps_of(page) > steps and chance.random() < 0.5:
                assert not changed(before, page.do(UNDO)), trail[-6:]
                assert not changed(after, page.do(REDO)), trail[-6:]


ANSWERED = {"op": "options", "values": {"worksheet.b": "-2"}}
PRESENT = {"op": "options", "values": {"page.mode": "present"}}


@pytest.mark.parametrize(
    "detour",
    [
        [{"op": "lesson", "slug": "dual"}, LEAVE],
        [{"op": "lesson", "slug": "dual"}, PRESENT, UNDO],
        [{"op": "preset", "name": "xor"}, UNDO],
        [{"op": "open", "link": "preset=eight"}, UNDO],
        [{"op": "view", "view": ""}],
        [PRESENT],
    ],
)
def test_a_worksheet_keeps_its_answers_and_its_secret(detour):
    with Page("mode=worksheet&controls=none", Course(lessons())) as page:
        scene = page.do(ANSWERED, *detour)
        assert scene.hides_solution and scene.view == "worksheet"
        assert scene.options["worksheet.b"] == "-2"


def test_what_was_chosen_for_a_class_stays_with_it():
    with Page("preset=three&n=9") as page:
        weights = {"op": "set", "values": {"class_weights": [2, 1, 5]}}
        page.do(weights, {"op": "project", "machine": 2}, {"op": "add", "points": [[0, 0, 3]]})
        assert page.engine.editor.snapshot().side_names() == ("Green", "Blue")
        scene = page.do({"op": "classes", "count": 2}, {"op": "classes", "count": 3})
        assert (scene.settings.class_weights, scene.projection.machine) == ((2, 1), None)
