"""The views, a file each, in the order of their tabs. "compare" has no tab: it is always on."""

from importlib import import_module

from svm_core.render.view import View

SLUGS = ("margin", "loss", "dual", "hulls", "kernel", "solver", "tune", "formulas", "compare")
VIEWS: dict[str, View] = {slug: import_module(f"{__name__}.{slug}").VIEW for slug in SLUGS}
