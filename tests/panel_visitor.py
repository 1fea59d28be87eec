"""A visitor whose messages travel on the component's channel, inside Bokeh's protocol."""

import json

from bokeh.util.token import generate_jwt_token, generate_session_id
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from tests.visitor import Visitor


class PanelVisitor(Visitor):
    async def connect(self, headers=None):
        request = HTTPRequest(f"ws{self.url[4:].rstrip('/')}/ws", headers=headers)
        token = generate_jwt_token(generate_session_id())
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token])
        self.socket.protocol.set_nodelay(True)
        await self.frames()
        await self._write("PULL-DOC-REQ", {})
        await self.frames()
        self.model = self._content["doc"]["roots"][0]["id"]
        await self.post("hello")
        while not await self.frames():
            pass
        return self

    async def post(self, text):
        values = {"type": "map", "entries": [["model", {"id": self.model}], ["data", text]]}
        event = {"type": "event", "name": "data_event", "values": values}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        await self._write("PATCH-DOC", {"events": [sent]})

    async def frames(self):
        """The binary buffers of the next message of Bokeh's protocol. Text tells of a loss."""
        header = json.loads(await self.message())
        rest = [await self.message() for _ in range(2 + 2 * header.get("num_buffers", 0))]
        self._content = json.loads(rest[1])
        for loss in ("full", "lost"):
            if f'["data","{loss}"]' in rest[1].replace(" ", ""):
                raise ConnectionError(loss)
        return rest[3::2]

    async def _write(self, kind, content):
        for part in ({"msgid": f"m{self.sent}", "msgtype": kind}, {}, content):
            written = self.socket.write_message(json.dumps(part))
        await written
