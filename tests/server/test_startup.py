"""The first start: a page with progress, then visitors, all from one compiler."""

import json
import subprocess
import sys

import numba
from playwright.sync_api import expect

from svm_core.analysis.plane import bells
from svm_core.server.startup import warm_up
from svm_core.solver import compiling
from svm_core.solver.ascent.row_rounds import row_rounds
from tests.server.asking import children, eventually, get, running, visitors
from tests.server.pages import PATIENCE, add_point
from tests.serving import ROOT, Server

# Real compiling takes too long for a test. In its place, each stage waits for a file.
HELD = """
import multiprocessing, os, pathlib, sys, time
from svm_core.cli import main
from svm_core.server import startup
from svm_core.solver.compiling import CacheMiss

def hold(name):
    stage, signal = getattr(startup, name), pathlib.Path(os.environ["SIGNALS"], name)
    def held():
        if not signal.exists() and not multiprocessing.parent_process():
            raise CacheMiss
        if not signal.exists():
            print("Reached", name, flush=True)
        while not signal.exists():
            time.sleep(0.02)
        stage()
    setattr(startup, name, held)

hold("_first_page"), hold("_everything")
multiprocessing.set_start_method("fork")
sys.exit(main())
"""


def test_visitors_see_progress_and_get_in_before_all_is_compiled(browser, tmp_path):
    command = [sys.executable, "-c", HELD, "--no-browser", "--processes", "2"]
    server = Server(command=command, environment={"SIGNALS": str(tmp_path)}, wait_for="alive")
    with server, browser.new_page() as page:
        page.goto(server.url)
        progress = page.get_by_role("progressbar")
        expect(progress).to_contain_text("compiling the solver, once", timeout=PATIENCE)
        assert not json.load(get(server.url + "liveness"))["ready"] and visitors(server) == 0
        (tmp_path / "_first_page").touch()
        add_point(page)
        expect(progress).to_contain_text("Still compiling", timeout=PATIENCE)
        assert server.log.count("Reached _first_page") == 1
        family = children(server)
        server.kill()
        assert len(family) >= 3
        assert eventually(lambda: not any(map(running, family)))


def test_an_empty_cache_is_noticed_without_compiling(tmp_path):
    code = f"""
import os
os.environ["NUMBA_CACHE_DIR"] = {str(tmp_path)!r}
from svm_core.server import startup
from svm_core.solver import compiling
try:
    with compiling.cached_only():
        startup.warm_up()
except compiling.CacheMiss:
    print(compiling.cached_routines())
"""
    said = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert said.stdout == "0\n", said.stderr


def test_what_is_compiled_ahead_is_what_a_fit_calls():
    warm_up()
    compiling.compile_rounds()
    assert len(row_rounds.signatures) == 1
    assert bells.log_sums.signatures and bells.profiles.signatures


def test_code_that_is_not_yet_loaded_waits_and_loaded_code_does_not():
    waits, double = [], numba.njit(lambda x: 2 * x)
    with compiling.loading_after(lambda: waits.append(list(double.signatures))):
        double(1)
        assert waits[0] == []
        waits.clear()
        double(2)
    assert waits == []
