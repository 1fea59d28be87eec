"""Puts the component into a notebook's cell, on whichever channel that notebook has."""

import os
import sys
from importlib.util import find_spec

import panel as pn
from bokeh.document import Document
from bokeh.settings import settings

from svm_core.server import assets
from svm_core.server.component import Component
from svm_core.server.startup import warm_up

MISSING = """In VS Code and Colab, SVM Lab needs its `notebook` extra. To add that, run

    %pip install jupyter-bokeh

then restart the kernel, and run this cell again."""


def show(component: Component) -> None:
    # These are the signs by which Panel knows the two.
    in_vscode = "VSCODE_PID" in os.environ or "VSCODE_CWD" in os.environ
    by_widget = in_vscode or pn.config.comms in ("vscode", "ipywidgets")
    if (by_widget or "google.colab" in sys.modules) and not find_spec("jupyter_bokeh"):
        print(MISSING, file=sys.stderr)
        return
    from IPython.display import HTML, display

    warm_up()
    if by_widget:
        from jupyter_bokeh.widgets import BokehModel

        # Not Panel's wrapper, which swaps the model under a view that has begun to talk.
        settings.simple_ids.set_value(False)  # they would clash with those of another notebook
        document = Document()
        model = component.get_root(document)
        document.add_root(model)
        display(HTML(f"<script>{_libraries()}</script>"), BokehModel(model))
    else:
        pn.extension(inline=True)  # so that it works offline
        display(pn.Column(component, margin=0, sizing_mode="stretch_width"))


def _libraries() -> str:
    """A script that loads them at once. Panel's waits a moment, and a widget fails without them."""
    code = "\n;".join(path.read_text(encoding="utf-8") for path in assets.LIBRARIES)
    return (
        f"if (!window.Bokeh?.Panel) {{ window.esmsInitOptions = {{ shimMode: true }};\n{code}\n}}"
    )
