"""A visitor whose messages travel inside Bokeh's protocol, as under `panel serve`."""

import json
import re

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from tests.visitor import Visitor


class PanelVisitor(Visitor):
    async def connect(self, headers=None):
        page = await AsyncHTTPClient().fetch(self.url, request_timeout=300)
        token = re.search(r'"token":\s*"(.+?)"', page.body.decode())[1]
        request = HTTPRequest(f"ws{self.url[4:].rstrip('/')}/ws", headers=headers)
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token])
        self.socket.protocol.set_nodelay(True)
        await self.frames()
        await self._write("PULL-DOC-REQ", {})
        await self.frames()
        self.model = json.loads(self._content)["doc"]["roots"][0]["id"]
        return self

    async def post(self, text):
        values = {"type": "map", "entries": [["model", {"id": self.model}], ["data", text]]}
        event = {"type": "event", "name": "data_event", "values": values}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        await self._write("PATCH-DOC", {"events": [sent]})

    async def frames(self):
        """The binary buffers of the next message of Bokeh's protocol."""
        header = json.loads(await self.message())
        rest = [await self.message() for _ in range(2 + 2 * header.get("num_buffers", 0))]
        self._content = rest[1]
        return rest[3::2]

    async def _write(self, kind, content):
        for part in ({"msgid": f"m{self.sent}", "msgtype": kind}, {}, content):
            written = self.socket.write_message(json.dumps(part))
        await written
