"""The views, a file each, in the order of their tabs. "compare" has no tab: it is always on."""

from importlib import import_module

from svm_core.render.live_numbers import FIT_NUMBERS
from svm_core.render.view import View
from svm_core.scene.lessons import Vocabulary
from svm_core.scene.links import MODES
from svm_core.scene.schema import Name, choice_of

SLUGS = (
    "margin",
    "loss",
    "dual",
    "hulls",
    "weights",
    "kernel",
    "lift",
    "solver",
    "evaluate",
    "tune",
    "grid",
    "formulas",
    "points",
    "worksheet",
    "compare",
)
VIEWS: dict[str, View] = {slug: import_module(f"{__name__}.{slug}").VIEW for slug in SLUGS}
TABS = {slug: view.title for slug, view in VIEWS.items() if slug != "compare"}

LAYERS = ("shading", "margins", "rings", "errors", "test")
PAGE_OPTIONS = {
    "page.mode": choice_of(MODES),
    "page.controls": Name,
    **{f"layers.{layer}": bool for layer in LAYERS},
}
VOCABULARY = Vocabulary(
    views=TABS,
    option_types=PAGE_OPTIONS
    | {
        f"{slug}.{name}": kind
        for slug, view in VIEWS.items()
        for name, kind in view.option_types.items()
    },
    numbers={*FIT_NUMBERS, *(name for view in VIEWS.values() for name in view.number_names)},
)
