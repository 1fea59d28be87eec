"""The parts of Panel, named with an underscore, on which the component stands."""

import asyncio
import inspect

from bokeh.document import Document
from panel.models.esm import DataEvent
from panel.reactive import Syncable

from svm_core.engine.editor import Course
from svm_core.server.component import LabComponent
from tests.frames import decode


def test_panel_still_routes_events_through_the_hook_that_we_override():
    assert "_server_event" in inspect.getsource(Syncable._register_events)


def test_panel_takes_our_script_and_carries_a_request_and_its_answer():
    async def scenario():
        document, lab, sent = Document(), LabComponent(Course()), asyncio.Queue()
        model = lab.get_root(document)
        document.add_root(model)
        assert "export async function render" in model.esm
        document.on_change(sent.put_nowait)
        lab._process_event(DataEvent(model, data='[1, [{"op": "start"}]]'))
        event = await asyncio.wait_for(sent.get(), 60)
        assert decode(event.msg_data.data)["ack"] == 1

    asyncio.run(scenario())
