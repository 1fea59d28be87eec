"""The views beside the canvas, a file each. A module here that defines VIEW is offered."""

from importlib import import_module
from importlib.util import find_spec

from svm_core.ui.view import View

SLUGS = ("margin", "loss", "dual", "hulls", "kernel", "solver", "tune", "compare")
VIEWS: dict[str, View] = {
    slug: import_module(f"{__name__}.{slug}").VIEW
    for slug in SLUGS
    if find_spec(f"{__name__}.{slug}")
}
