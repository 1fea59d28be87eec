"""A visitor without a browser: it loads the page and talks over the real websocket."""

import asyncio
import json
import re

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from tests.frames import decode


class Visitor:
    def __init__(self, url):
        self.url, self.state, self.sent = url, {"ack": 0}, 0

    async def join(self, link="", origin=None):
        await self.connect(await self.fetch_token(), {"Origin": origin} if origin else {})
        await self.ask({"op": "start", "link": link})
        return self

    async def fetch_token(self, query="", headers=None):
        page = await AsyncHTTPClient().fetch(self.url + query, headers=headers, request_timeout=60)
        return re.search(r'"token":\s*"(.+?)"', page.body.decode())[1]

    async def connect(self, token, headers=None):
        request = HTTPRequest(f"ws{self.url[4:]}ws", headers=headers, request_timeout=60)
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token])
        await self._read()
        self.socket.protocol.set_nodelay(True)
        await self._write("PULL-DOC-REQ", {})
        await self._read()
        # Not the page's id for it: behind a proxy, another server may have made the page.
        self.model = json.loads(self._content)["doc"]["roots"][0]["id"]
        return self

    async def post(self, payload):
        """Send anything as the component's message."""
        values = {"type": "map", "entries": [["model", {"id": self.model}], ["data", payload]]}
        event = {"type": "event", "name": "data_event", "values": values}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        await self._write("PATCH-DOC", {"events": [sent]})

    async def ask(self, *requests):
        """Send requests, and wait for the frame that answers them."""
        self.sent += 1
        await self.post(json.dumps([self.sent, requests]))
        return await self.until(lambda state: state["ack"] == self.sent)

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition(self.state):
                for frame in await self._read():
                    self.state.update(decode(frame))
        return self.state

    def leave(self):
        self.socket.close()

    async def _write(self, kind, content):
        for part in ({"msgid": f"m{self.sent}", "msgtype": kind}, {}, content):
            written = self.socket.write_message(json.dumps(part))
        await written

    async def _read(self):
        """The binary buffers of the next message of Bokeh's protocol."""

        async def part():
            if (data := await self.socket.read_message()) is None:
                raise ConnectionError(self.socket.close_code)
            return data

        header = json.loads(await part())
        rest = [await part() for _ in range(2 + 2 * header.get("num_buffers", 0))]
        self._content = rest[1]
        return rest[3::2]
