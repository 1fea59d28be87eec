"""The views, a file each, grouped by the question that they answer."""

from importlib import import_module

from svm_core.render.live_numbers import FIT_NUMBERS
from svm_core.render.view import View
from svm_core.scene.lessons import Vocabulary
from svm_core.scene.schema import Name, choice_of
from svm_core.scene.snapshot import Snapshot

GROUPS = {
    "How does it work?": ("margin", "loss", "dual", "hulls", "solver", "formulas"),
    "What does the kernel do?": ("kernel", "lift"),
    "How good is it?": ("evaluate", "tune", "grid", "compare"),
    "What does it say about my table?": ("columns", "weights", "predict"),
    "Homework": ("points", "worksheet"),
}
VIEWS: dict[str, View] = {
    slug: import_module(f"{__name__}.{slug}").VIEW for slugs in GROUPS.values() for slug in slugs
}

LAYERS = ("shading", "margins", "rings", "errors", "test")
PAGE_OPTIONS = {
    "page.mode": choice_of(["present"]),
    "page.controls": Name,
    **{f"layers.{layer}": bool for layer in LAYERS},
}
VOCABULARY = Vocabulary(
    views=VIEWS,
    option_types=PAGE_OPTIONS
    | {
        f"{slug}.{name}": kind
        for slug, view in VIEWS.items()
        for name, kind in view.option_types.items()
    },
    numbers={*FIT_NUMBERS, *(name for view in VIEWS.values() for name in view.number_names)},
)


def offered(snapshot: Snapshot) -> list[str]:
    """The views that the menu lists: those that have a use for this scene."""
    hidden = snapshot.scene.hides_solution
    return [
        slug
        for slug, view in VIEWS.items()
        if (view.safe_when_hidden or not hidden) and not view.obstacle(snapshot)
    ]
