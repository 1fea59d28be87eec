"""A visitor without a browser, on the real websocket."""

import asyncio
import json

from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from tests.frames import decode


class Visitor:
    def __init__(self, url):
        self.url, self.state, self.sent = url, {"ack": 0}, 0

    async def join(self, link="", origin=None):
        await self.connect({"Origin": origin} if origin else {})
        await self.ask({"op": "start", "link": link})
        return self

    async def connect(self, headers=None):
        request = HTTPRequest(f"ws{self.url[4:]}socket", headers=headers, request_timeout=300)
        self.socket = await websocket_connect(request)
        self.socket.protocol.set_nodelay(True)
        return self

    async def post(self, text):
        await self.socket.write_message(text)

    async def ask(self, *requests):
        """Send requests, and wait for the frame that answers them."""
        self.sent += 1
        await self.post(json.dumps([self.sent, requests]))
        return await self.until(lambda state: state["ack"] == self.sent)

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition(self.state):
                for frame in await self.frames():
                    self.state.update(decode(frame, self.state))
        return self.state

    async def frames(self):
        """Those in the next message."""
        return [await self.message()]

    async def message(self):
        if (data := await self.socket.read_message()) is None:
            raise ConnectionError(self.socket.close_code)
        return data

    def leave(self):
        self.socket.close()
