"""A short visit in the system's Firefox, which Playwright cannot drive, over WebDriver BiDi."""

import asyncio
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from tornado.websocket import websocket_connect

from tests.browser.lab import PATIENCE
from tests.conftest import missing
from tests.opening import from_link
from tests.serving import free_port

ROOT = "[...document.querySelectorAll('body *')].find(each => each.shadowRoot)?.shadowRoot"
PREFERENCES = {
    "dom.events.testing.asyncClipboard": True,  # reading it needs no prompt
    "network.proxy.type": 0,
}


class Firefox:
    async def connect(self, port):
        while True:
            try:
                self.socket = await websocket_connect(f"ws://127.0.0.1:{port}/session")
                break
            except ConnectionError:
                await asyncio.sleep(0.1)
        await self.call("session.new", capabilities={})
        self.context = (await self.call("browsingContext.create", type="tab"))["context"]

    async def call(self, method, **params):
        await self.socket.write_message(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(await self.socket.read_message())
        assert answer["type"] == "success", answer
        return answer["result"]

    async def page(self, method, **params):
        return await self.call(f"browsingContext.{method}", context=self.context, **params)

    async def value(self, expression):
        code = f"(async root => JSON.stringify(await ({expression}) ?? null))({ROOT})"
        target = {"context": self.context}
        answer = await self.call(
            "script.evaluate", expression=code, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", (expression, answer["exceptionDetails"]["text"])
        return json.loads(answer["result"]["value"])

    async def until(self, expression):
        while not await self.value(expression):
            await asyncio.sleep(0.05)

    async def reload(self):
        """Firefox takes a change of the old page's address for the end of the reload."""
        await self.value("window.old = true")
        await self.page("reload", wait="complete")
        while True:
            with suppress(AssertionError):  # a script that the reload cuts short
                return await self.until("!window.old")

    async def solved(self, points):
        hook = f"[data-testid=status][data-state=solved][data-points='{points}']"
        await self.until(f'!!root?.querySelector("{hook}")')

    async def press(self, selector, *spots):
        """Down at the first of these shares of an element's size, and up at the last."""
        box = await self.value(f'root.querySelector("{selector}").getBoundingClientRect()')
        first, *rest = [
            {
                "type": "pointerMove",
                "x": round(box["x"] + across * box["width"]),
                "y": round(box["y"] + down * box["height"]),
            }
            for across, down in spots
        ]
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        await self.call("input.performActions", context=self.context, actions=[mouse])


@pytest.fixture
def firefox_port(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("".join(lines))
    port = free_port()
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        yield port
        process.terminate()


def test_open_click_drag_reload_and_copy_the_link(server, firefox_port):
    async def copied_scene(firefox):
        await firefox.press("#copy", (0.5, 0.5))
        await firefox.until("root.querySelector('[role=alert]').innerText.includes('Link copied')")
        link = await firefox.value("navigator.clipboard.readText()")
        assert link.startswith(server.url)
        return from_link(link.partition("#")[2]).data

    async def visit():
        firefox, canvas = Firefox(), "[data-testid=canvas]"
        await firefox.connect(firefox_port)
        await firefox.page("navigate", url=server.url, wait="complete")
        await firefox.solved(8)
        await firefox.press(canvas, (0.3, 0.2))
        await firefox.solved(9)
        clicked = await copied_scene(firefox)
        await firefox.press(canvas, (0.3, 0.2), (0.4, 0.2), (0.6, 0.2))
        await firefox.reload()
        await firefox.solved(9)
        dragged = await copied_scene(firefox)
        assert (dragged.X[:8] == clicked.X[:8]).all() and dragged.X[8, 0] > clicked.X[8, 0] + 1
        for _ in range(2):
            await firefox.press("#undo", (0.5, 0.5))
        await firefox.solved(8)

    # On a thread of its own, since Playwright may hold this one's event loop.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, asyncio.wait_for(visit(), 2 * PATIENCE)).result()
