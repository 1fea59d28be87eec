"""The page's files, and the tables from which it builds its controls."""

import json
from dataclasses import asdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote

import numpy as np
from bokeh.core.templates import get_env
from jinja2 import Template

from svm_core.engine.editor import Course
from svm_core.engine.protocol import traits
from svm_core.model.kernels import KERNELS, PARAMETERS
from svm_core.render import theme
from svm_core.scene.dataset import MAX_POINTS
from svm_core.scene.lessons import Lesson, load_lessons
from svm_core.scene.presets import PRESETS, is_generated, preset_scene
from svm_core.tables import MAX_FILE_BYTES
from svm_core.views import TABS, VOCABULARY

_PACKAGE = Path(__file__).parent.parent
# In a wheel it is inside the package; in a checkout, beside it.
STATIC = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parent / "static"
# Panel's DIST_DIR and CDN_DIST. Importing it for them would double the time that a start takes.
_PANEL = distribution("panel")
DIST_DIR = Path(str(_PANEL.locate_file("panel/dist")))
CDN_DIST = f"https://cdn.holoviz.org/panel/{_PANEL.version}/dist/"


def read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


@cache
def page_template() -> Template:
    return get_env().from_string(read("html/index.html"), {"icon": quote(read("icon.svg"))})


def lessons(own_folder: Path | None = None) -> dict[str, Lesson]:
    """Ours, then the lecturer's, which may replace ours by name."""
    own = load_lessons(own_folder, VOCABULARY) if own_folder else {}
    return load_lessons(STATIC / "lessons", VOCABULARY) | own


def bundle(course: Course) -> str:
    """All that boot.js needs, in one piece: one request on poor wifi, none in a notebook."""
    paths = [*sorted(STATIC.glob("js/**/*.js")), *sorted(STATIC.glob("css/**/*.css"))]
    names = [*(path.relative_to(STATIC).as_posix() for path in paths), "html/app.html", "icon.svg"]
    katex = (
        next(DIST_DIR.glob("bundled/katex/*/dist/katex.min.js")).relative_to(DIST_DIR).as_posix()
    )
    accents = {"ink": theme.INK, "muted": theme.MUTED, "blue": theme.BLUE}
    spec = {
        "kernels": {
            name: {"title": kind.title, "formula": kind.formula, "parameters": kind.parameters()}
            for name, kind in KERNELS.items()
        },
        "parameters": {name: asdict(parameter) for name, parameter in PARAMETERS.items()},
        "presets": {name: _thumbnail(name) for name in PRESETS},
        "fixed_presets": [name for name in PRESETS if not is_generated(name)],
        "requests": traits(),
        "views": TABS,
        "lessons": [[each.slug, each.title, each.summary] for each in course.lessons.values()],
        "colors": {"1": theme.GREEN, "-1": theme.PINK, **accents},
        "classes": [asdict(style) for style in theme.CLASSES],
        "no_class": theme.NO_CLASS,
        "strokes": {name: asdict(stroke) for name, stroke in theme.STROKES.items()},
        "markers": theme.CLASS_MARKERS,
        "marker_scales": theme.MARKER_SCALES,
        "katex": {"local": f"static/extensions/panel/{katex}", "remote": f"{CDN_DIST}{katex}"},
        "limits": {"points": MAX_POINTS, "file": MAX_FILE_BYTES},
    }
    return json.dumps({"files": {name: read(name) for name in names}, "spec": spec})


def _thumbnail(name: str) -> list[list[float]]:
    """[x, y, class] rows, scaled to a height of about ±1."""
    count, noise = 110 if name == "spiral" else 60, 0.7 * PRESETS[name].noise
    scene = preset_scene({"name": name, "n": count, "noise": noise})
    X, y = scene.places, np.where(scene.data.labels > 0, 1, -1)
    X = X - (X.max(axis=0) + X.min(axis=0)) / 2
    X /= max(X[:, 0].max() / 1.7, X[:, 1].max())
    return [[round(a, 2), round(b, 2), c] for (a, b), c in zip(X.tolist(), y.tolist(), strict=True)]
