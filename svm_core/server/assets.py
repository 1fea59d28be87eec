"""The page's files, and their bundle."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote

from bokeh.core.templates import get_env
from jinja2 import Template

from svm_core.engine.editor import Course
from svm_core.engine.page_tables import page_tables
from svm_core.scene.lessons import Lesson, load_lessons
from svm_core.views import VOCABULARY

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
    addresses = {"local": f"static/extensions/panel/{katex}", "remote": f"{CDN_DIST}{katex}"}
    spec = page_tables(course) | {"katex": addresses}
    return json.dumps({"files": {name: read(name) for name in names}, "spec": spec})
