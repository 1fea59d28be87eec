"""The parts of Panel, named with an underscore, on which the component stands."""

import asyncio
import inspect

from bokeh.document import Document
from panel.models.esm import DataEvent
from panel.reactive import Syncable

from svm_core.engine.editor import Course
from svm_core.server.admission import Admission
from svm_core.server.component import Component
from tests.frames import decode


def test_panel_still_routes_events_through_the_hook_that_we_override():
    assert "_server_event" in inspect.getsource(Syncable._register_events)


def test_panel_takes_our_script_and_carries_messages_until_the_view_is_gone():
    async def scenario():
        admission, document, sent = Admission(1, 1), Document(), asyncio.Queue()
        component = Component(Course(), admission)
        model = component.get_root(document)
        document.add_root(model)
        assert model.esm.endswith("export { render };")
        document.on_change(sent.put_nowait)
        for message in ("hello", '[1, [{"op": "start"}]]'):
            component._process_event(DataEvent(model, data=message))
            event = await asyncio.wait_for(sent.get(), 60)
        assert decode(event.msg_data.data)["ack"] == 1 and admission.visitors == 1
        component._cleanup(model)
        assert admission.visitors == 0

    asyncio.run(scenario())
