"""`Lab` in a real JupyterLab, over each kind of channel that notebooks use."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from tests.conftest import missing
from tests.server.asking import eventually, get
from tests.server.pages import PATIENCE, add_point, expect_points
from tests.serving import ROOT, free_port

SETUPS = {
    # The first message is lost, as it is when the page sends it before the channel has opened.
    "jupyter": """
from svm_core.server.component import Component
handle = Component._handle_msg
Component._handle_msg = lambda *_: setattr(Component, "_handle_msg", handle)
""",
    # As in VS Code.
    "ipywidgets": "import panel; panel.config.comms = 'ipywidgets'",
}


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    """Its folder, and a function from a notebook's name to its address."""
    if not (find_spec("jupyterlab") and find_spec("jupyter_bokeh")):
        missing("JupyterLab with jupyter_bokeh")
    folder, port, token = tmp_path_factory.mktemp("jupyter"), free_port(), secrets.token_hex()
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    settings = {name: str(folder / name) for name in homes}
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    settings |= {"JUPYTER_TOKEN": token, "PYTHONPATH": path}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        f"--port={port}",
        "--expose-app-in-browser",
        # Nothing of JupyterLab's is to ask the internet.
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    url = f"http://127.0.0.1:{port}/"

    def answers():
        with suppress(OSError):
            return get(url + "api").status == 200

    with subprocess.Popen(command, cwd=folder, env=os.environ | settings) as process:
        try:
            assert eventually(answers)
            yield folder, lambda name: f"{url}lab/workspaces/{name}/tree/{name}.ipynb?token={token}"
        finally:
            process.terminate()


def write_notebook(path, *sources):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**blank, "source": source} for source in sources]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook))


@pytest.mark.parametrize("comms", SETUPS)
def test_the_first_lab_shows_and_python_and_the_canvas_follow_each_other(jupyter, browser, comms):
    folder, address_of = jupyter
    first = f"{SETUPS[comms]}\nfrom svm_core import Lab\nlab = Lab(C=4)\nlab"
    second = "print(len(lab.X), 'at', lab.model.C)\nlab.X, lab.y = lab.X[:6], lab.y[:6]"
    write_notebook(folder / f"{comms}.ipynb", first, second)
    with browser.new_page(viewport={"width": 1500, "height": 1200}) as page:
        page.set_default_timeout(PATIENCE)
        page.route(lambda url: url.startswith("https:"), lambda route: route.abort())  # offline
        page.goto(address_of(comms))
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        run_cell = "jupyterapp.commands.execute('notebook:run-cell-and-select-next')"
        page.evaluate(run_cell)
        add_point(page)
        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        page.evaluate(run_cell)
        expect(page.get_by_text("9 at 4")).to_be_visible(timeout=PATIENCE)
        expect_points(page, 6)
