"""The budget for a process: measuring, shedding, and then refusing."""

import asyncio
import tracemalloc

import numpy as np
import pytest

from svm_core.engine.memory import Budget, deep_size
from svm_core.engine.session import SHORT_OF_MEMORY
from tests.engine.tab import Tab
from tests.frames import chunk

ADD = {"op": "add", "points": [[2, 2, 1]]}
LARGE = {"op": "preset", "name": "blobs", "n": 19_000}
ROWS = [f"{n % 7},{n % 11},{'ab'[n % 7 > 3]},student number {n:060}\n" for n in range(9000)]
TABLE = "".join(["x,y,class,name\n", *ROWS]).encode()
OPEN = {"op": "file", "name": "marks.csv"}


def points(tab):
    return len(tab.session.engine.editor.scene.data)


def test_a_suspended_generator_is_counted_and_a_shared_array_only_once():
    def study(array):
        own, view = np.zeros(50_000), array[::2]
        yield own, view

    array = np.zeros(100_000)
    next(suspended := study(array))
    assert deep_size([array, suspended]) == pytest.approx(1_200_000, rel=0.01)
    assert deep_size(suspended, without=[array]) == pytest.approx(400_000, rel=0.01)


@pytest.mark.parametrize("requests", [[LARGE], [chunk(TABLE), OPEN]], ids=["scene", "file"])
def test_what_is_counted_is_what_leaving_frees(requests):
    async def scenario():
        budget = Budget(np.inf)
        tab = Tab(budget)
        await tab.ask(*requests)
        await asyncio.sleep(0.1)  # the worker thread holds the frame until it runs again
        counted, held = budget.used, tracemalloc.get_traced_memory()[0]
        tab.session.close()
        tab.session.engine = None
        await asyncio.sleep(0.01)
        assert budget.used == 0
        return counted / (held - tracemalloc.get_traced_memory()[0])

    asyncio.run(Tab().ask(*requests))  # loads the compiled code
    tracemalloc.start()
    try:
        assert 0.9 < asyncio.run(scenario()) < 1.25
    finally:
        tracemalloc.stop()


def test_the_longest_idle_sheds_first_and_loses_nothing():
    async def scenario():
        budget = Budget(np.inf)
        tabs = [Tab(budget) for _ in range(3)]
        for tab in tabs[:2]:
            await tab.ask(LARGE)
        budget.limit = 1.4 * budget.used
        fitters = [tab.session.engine.editor.fitter for tab in tabs]
        assert "error" not in await tabs[2].ask(LARGE)
        kept = [tab.session.engine.editor.fitter in fitters for tab in tabs]
        assert kept == [False, True, True] and budget.used < budget.limit
        assert "error" not in await tabs[0].ask(ADD) and points(tabs[0]) == 19_001

    asyncio.run(scenario())


def test_with_nothing_left_to_shed_large_things_are_refused_and_small_ones_go_on():
    async def scenario():
        budget = Budget(1e6)
        hoarder, late = Tab(budget), Tab(budget)
        await hoarder.ask(chunk(bytes(1_200_000)))
        assert (await late.ask(LARGE))["error"] == SHORT_OF_MEMORY
        assert (await late.ask(chunk(TABLE)))["error"] == SHORT_OF_MEMORY
        assert "error" not in await late.ask(ADD) and points(late) == 9
        # Though there is room again, the rest of that upload would be only a part of the file.
        hoarder.session.close()
        rest = chunk("".join(ROWS[:50]).encode()) | {"first": False}
        assert (await late.ask(rest, OPEN))["error"] == SHORT_OF_MEMORY and points(late) == 9
        assert "error" not in await late.ask(chunk(TABLE), OPEN) and points(late) == 9000

    asyncio.run(scenario())
