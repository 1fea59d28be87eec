"""The page as a visitor handles it: real pointer events in; the address and pixels out."""

import io
import re
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import Error, expect

from svm_core.scene.presets import PRESETS
from tests.opening import from_link

PATIENCE = 60  # seconds; only a failing test waits this long
ANSWERED = re.compile("^(?!solving)")
PICKED = tempfile.TemporaryDirectory()  # removed at exit
expect.set_options(timeout=1000 * PATIENCE)


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def tint(pixels):
    """+1 where a pixel is greenish, −1 where it is pinkish, and 0 where it is grey."""
    lean = pixels[..., 1] - pixels[..., 0]
    return np.sign(lean) * (np.abs(lean) > 8)


class Lab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.faults, self.requests = [], []
        self.canvas, self.status = page.get_by_test_id("canvas"), page.get_by_test_id("status")
        self.view, self.notice = page.get_by_test_id("view"), page.get_by_role("alert")
        self.card = page.get_by_role("tooltip")
        page.set_default_timeout(1000 * PATIENCE)
        page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        page.on("pageerror", lambda error: self.faults.append(f"{error}\n{error.stack}"))
        page.on("request", lambda request: self._note(request.url))
        page.on("websocket", lambda socket: self._note(socket.url))

    def _note(self, url):
        self.requests.append(url)
        parts = urlsplit(url)
        if parts.scheme not in ("blob", "data") and parts.netloc != urlsplit(self.url).netloc:
            self.faults.append(f"A request left the server's origin: {url}")

    def until(self, condition):
        """Wait for something true, and return it."""
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, (self.faults, self.notice.all_inner_texts())
            self.page.wait_for_timeout(25)
        return result

    def painted(self):
        self.page.evaluate(
            "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
        )

    def settle(self, state="solved", points=None):
        self.painted()  # so that the read-out knows of the last gesture
        if points is not None:
            expect(self.status).to_have_attribute("data-points", str(points))
        expect(self.status).to_have_attribute("data-state", state or ANSWERED)

    def go(self, link, state="solved"):
        """Change the address without loading the page again."""
        self.page.evaluate(
            "link => new Promise(r => (addEventListener('hashchange', r), location.hash = link))",
            link,
        )
        self.settle(state)

    def forgive_knocks(self):
        """Chromium itself logs each knock at a dead server."""
        self.faults = [fault for fault in self.faults if "net::ERR_CONNECTION_" not in fault]

    def reload_while_offline(self):
        with pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
            self.page.reload()

    def count(self, name):
        return int(self.status.get_attribute(f"data-{name}"))

    def scene(self, wanted):
        """The scene in the address, once it is as wanted. The address lags behind the edits."""

        def read():
            link = urlsplit(self.page.url).fragment
            return link.startswith("scene=") and wanted(scene := from_link(link)) and scene

        return self.until(read)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def slider(self, symbol):
        return self.page.locator(f"input[type=range][aria-label^='{symbol},']")

    def field(self, symbol):
        return self.page.get_by_label(re.compile(f"^Value of {symbol},"))

    def type(self, field, text):
        field.fill(text)
        field.press("Enter")

    def menu(self, name, item):
        self.page.locator("summary", has_text=name).click()
        self.button(item).click()

    def open_view(self, title):
        """Or close it, if it is open."""
        self.menu("Views", title)

    def unfold(self, name):
        fold = self.page.locator("details", has=self.page.locator("summary", has_text=name))
        if fold.get_attribute("open") is None:
            fold.locator("summary").click()

    def preset(self, name):
        if not self.page.locator(f"#presets [value={name}]").count():
            self.unfold("Other data sets")
        self.button(PRESETS[name].title).click()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.painted()

    def export(self, item):
        with self.page.expect_download() as download:
            self.menu("Save", item)
        return Path(download.value.path()).read_bytes()

    def pick(self, name, text):
        with self.page.expect_file_chooser() as chooser:
            self.button("Open file").click()
        # By its path, since Playwright takes seconds to pass a large file's bytes.
        path = Path(tempfile.mkdtemp(dir=PICKED.name), name)
        path.write_bytes(text.encode())
        chooser.value.set_files(path)

    @property
    def box(self):
        """What the plot shows: left, right, bottom, top."""
        return np.array(self.canvas.get_attribute("data-box").split(), dtype=float)

    @property
    def area(self):
        """Where the plot is on the screen: left, top, width, height."""
        corner = self.canvas.bounding_box()
        inside = np.array(self.canvas.get_attribute("data-area").split(), dtype=float)
        return inside + np.array([corner["x"], corner["y"], 0, 0])

    def pixel(self, place):
        (left, right, bottom, top), (x, y, width, height) = self.box, self.area
        across, down = (place[0] - left) / (right - left), (top - place[1]) / (top - bottom)
        return x + width * across, y + height * down

    def spot(self, across, down):
        """The pixel at these shares of the plot's width and height."""
        x, y, width, height = self.area
        return x + across * width, y + down * height

    def near(self, a, b, pixels=2):
        return np.abs(np.subtract(a, b)).max() <= pixels * np.ptp(self.box[:2]) / self.area[2]

    def click(self, place, **options):
        self.page.mouse.click(*self.pixel(place), **options)

    def press(self, pixel):
        self.page.mouse.move(*pixel)
        self.page.mouse.down()

    def drag(self, start, end):
        self.press(start)
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()

    def picture(self):
        clip = dict(zip(("x", "y", "width", "height"), self.area, strict=True))
        return pixels_of(self.page.screenshot(clip=clip))

    def shows(self, decide):
        """Whether the regions' colours, from edge to edge, follow this decision function."""
        colours, (left, right, bottom, top) = tint(self.picture()), self.box
        height, width = colours.shape
        rows, columns = np.mgrid[3 : height - 3 : 40j, 3 : width - 3 : 40j].astype(int)
        places = [left + (right - left) * columns / width, top - (top - bottom) * rows / height]
        values = decide(np.reshape(places, (2, -1)).T).reshape(rows.shape)
        right_colour = colours[rows, columns] == np.sign(values)
        # Lines, markers and the hint cover a little of the field.
        edges = (right_colour[0], right_colour[-1], right_colour[:, 0], right_colour[:, -1])
        return right_colour.mean() > 0.85 and all(edge.mean() > 0.8 for edge in edges)
