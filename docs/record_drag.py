"""Record the README's moving picture from the real app: `make picture`."""

import io
import math
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browser.lab import Lab
from tests.chromium import find_chromium
from tests.opening import from_link
from tests.serving import Server

LINK = "preset=moons&n=40&noise=0.12&seed=3&C=30&sigma=1"
WINDOW = {"width": 1100, "height": 660}
FRAMES = 40
FRAME_MS = 70
SWING = (0.9, 0.95)  # half the width and height of the hand's loop, in the data's units
POINTER = [(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)]

Place = tuple[float, float]


def loop_below(start: Place) -> list[Place]:
    """It ends where it began, so the picture repeats without a jump."""
    angles = [2 * math.pi * frame / FRAMES for frame in range(FRAMES)]
    return [
        (start[0] + SWING[0] * math.sin(angle), start[1] + SWING[1] * (math.cos(angle) - 1))
        for angle in angles
    ]


def photograph(lab: Lab, pointer: Place) -> Image.Image:
    """A screenshot leaves the pointer out, so it is drawn in."""
    image = Image.open(io.BytesIO(lab.page.screenshot())).convert("RGB")
    outline = [(pointer[0] + x, pointer[1] + y) for x, y in POINTER]
    ImageDraw.Draw(image).polygon(outline, fill="white", outline="black")
    return image


def record(lab: Lab) -> list[Image.Image]:
    lab.page.goto(f"{lab.url}#{LINK}")
    lab.settle()
    start = top_of_the_upper_moon()
    lab.press(lab.pixel(start))
    frames = []
    for place in loop_below(start):
        lab.page.mouse.move(*lab.pixel(place))
        lab.settle()
        lab.page.wait_for_timeout(FRAME_MS)
        frames.append(photograph(lab, lab.pixel(place)))
    return frames


def top_of_the_upper_moon() -> Place:
    x, y = max(from_link(LINK).data.X, key=lambda point: point[1])
    return x, y


def main() -> None:
    with Server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        frames = record(Lab(browser.new_page(viewport=WINDOW), server.url))
    # With one palette for all, a frame holds only the pixels that changed.
    palette = frames[0].quantize(method=Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        Path(__file__).with_name("drag.gif"),
        save_all=True,
        append_images=rest,
        duration=FRAME_MS,
        loop=0,
    )


if __name__ == "__main__":
    main()
