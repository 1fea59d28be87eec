"""The page's files, and their bundle."""

import json
from functools import cache
from pathlib import Path
from urllib.parse import quote

from bokeh.core.templates import get_env
from bokeh.settings import settings
from jinja2 import Template
from panel.io.resources import CDN_DIST, DIST_DIR, LOCAL_DIST

from svm_core.engine.editor import Course
from svm_core.engine.page_tables import page_tables
from svm_core.scene.lessons import Lesson, load_lessons
from svm_core.views import VOCABULARY

_PACKAGE = Path(__file__).parent.parent
# In a wheel it is inside the package; in a checkout, beside it.
STATIC = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parent / "static"

BOKEH = settings.bokehjs_path() / "js"
KATEX = next(DIST_DIR.glob("bundled/katex/*/dist/katex.min.js"))
# All that Panel's component needs in a browser, in order.
LIBRARIES = (
    next(DIST_DIR.glob("bundled/reactiveesm/*/dist/es-module-shims.min.js")),
    *(BOKEH / f"{name}.min.js" for name in ("bokeh", "bokeh-widgets", "bokeh-tables")),
    DIST_DIR / "panel.min.js",
)


def panel_address(library: Path) -> str:
    """Where any Panel server has it."""
    if library.is_relative_to(BOKEH):
        return f"static/js/{library.name}"
    return LOCAL_DIST + library.relative_to(DIST_DIR).as_posix()


def cdn_address(library: Path) -> str:
    return CDN_DIST + library.relative_to(DIST_DIR).as_posix()


def read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


@cache
def page_template() -> Template:
    fixed = {"icon": quote(read("icon.svg")), "boot": read("js/boot.js")}
    return get_env().from_string(read("html/index.html"), fixed)


def lessons(own_folder: Path | None = None) -> dict[str, Lesson]:
    """Ours, then the lecturer's, which may replace ours by name."""
    own = load_lessons(own_folder, VOCABULARY) if own_folder else {}
    return load_lessons(STATIC / "lessons", VOCABULARY) | own


def bundle(course: Course) -> str:
    """All that boot.js needs, in one piece: one request on poor wifi, none in a notebook."""
    paths = [*sorted(STATIC.glob("js/**/*.js")), *sorted(STATIC.glob("css/**/*.css"))]
    names = [*(path.relative_to(STATIC).as_posix() for path in paths), "html/app.html", "icon.svg"]
    spec = page_tables(course)
    return json.dumps({"files": {name: read(name) for name in names}, "spec": spec})
