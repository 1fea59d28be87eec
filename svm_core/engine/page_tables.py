"""The tables from which the page builds its controls and menus. It knows them as `spec`."""

from dataclasses import asdict
from typing import Any

from svm_core.engine.editor import Course
from svm_core.engine.protocol import traits
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.model.lifted import TERMS
from svm_core.model.spec import MULTI_CLASS
from svm_core.render import theme
from svm_core.scene.dataset import MAX_POINTS
from svm_core.scene.links import CONTROLS
from svm_core.scene.presets import PRESETS, is_generated, preset_scene
from svm_core.tables import MAX_FILE_BYTES
from svm_core.views import TABS, VIEWS

FEATURED_PRESETS = ("eight", "overlap", "xor", "rings", "moons", "spiral")  # the rest are folded
CONTROL_TITLES = {
    "model": "Model",
    "kernel": "Kernel",
    **{name: f"{each.symbol}: {each.meaning.split(',')[0]}" for name, each in PARAMETERS.items()},
    "hard": "Hard margin",
    "standardize": "Standardise",
    "weights": "Class weights",
    "compare": "Compare",
    "data": "Data",
    "features": "Features",
    "tools": "Toolbar",
    "views": "Views",
    "lessons": "Lessons",
    "files": "Open, save and copy",
}


def page_tables(course: Course) -> dict[str, Any]:
    accents = {"ink": theme.INK, "muted": theme.MUTED, "blue": theme.BLUE}
    return {
        "models": {
            name: {"title": kind.title, "task": kind.task, "parameters": kind.parameters()}
            for name, kind in FORMULATIONS.items()
        },
        "kernels": {
            name: {"title": kind.title, "formula": kind.formula, "parameters": kind.parameters()}
            for name, kind in KERNELS.items()
        },
        "parameters": {name: asdict(parameter) for name, parameter in PARAMETERS.items()},
        "lift": {name: term.label for name, term in TERMS.items()},
        "multi_class": MULTI_CLASS,
        "controls": {name: CONTROL_TITLES[name] for name in CONTROLS if name != "none"},
        "presets": {name: _preset(name) for name in PRESETS},
        "requests": traits(),
        "views": {
            slug: {"title": title, "summary": VIEWS[slug].summary} for slug, title in TABS.items()
        },
        "lessons": [
            {"slug": each.slug, "title": each.title, "summary": each.summary}
            for each in course.lessons.values()
        ],
        "colors": {"1": theme.GREEN, "-1": theme.PINK, **accents},
        "classes": [asdict(style) for style in theme.CLASSES],
        "no_class": theme.NO_CLASS,
        "strokes": {name: asdict(stroke) for name, stroke in theme.STROKES.items()},
        "markers": theme.CLASS_MARKERS,
        "marker_scales": theme.MARKER_SCALES,
        "limits": {"points": MAX_POINTS, "file": MAX_FILE_BYTES},
    }


def _preset(name: str) -> dict[str, Any]:
    return {
        "title": PRESETS[name].title,
        "credit": PRESETS[name].credit,
        "generated": is_generated(name),
        "featured": name in FEATURED_PRESETS,
        "points": _thumbnail(name),
    }


def _thumbnail(name: str) -> list[list[float]]:
    """[x, y, class] rows, scaled to a height of about ±1."""
    count, noise = 110 if name == "spiral" else 60, 0.7 * PRESETS[name].noise
    scene = preset_scene({"name": name, "n": count, "noise": noise})
    some = slice(None, None, max(1, len(scene.data) // count))
    X, labels = scene.places[some], scene.data.labels[some]
    X = X - (X.max(axis=0) + X.min(axis=0)) / 2
    reach = X.max(axis=0) / (1.7, 1.0)
    X /= reach if PRESETS[name].credit else reach.max()  # measured columns have their own units
    return [
        [*place, label] for place, label in zip(X.round(2).tolist(), labels.tolist(), strict=True)
    ]
