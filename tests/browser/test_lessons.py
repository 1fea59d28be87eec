"""Every stop of every lesson, as a clicker meets it, on a projector, a laptop and a phone."""

import re

import pytest
from playwright.sync_api import expect

from svm_core.server.assets import lessons
from tests.browser.sight import cut_off, out_of_sight

STOPS = [
    (lesson, number, answered)
    for lesson in lessons().values()
    for number, answered in [
        *((number, False) for number in range(len(lesson.pages))),
        (len(lesson.pages) - 1, True),
    ]
]


def clicking_through(lab):
    """Yields each stop's name, its page and its text, once its live numbers have come."""
    card = lab.page.get_by_test_id("lesson")
    for lesson, number, answered in STOPS:
        expect(card).to_contain_text(f"{lesson.title} · {number + 1} of")
        expect(card.locator("#choices .right")).to_have_count(int(answered))
        expect(card.locator("#lesson-text")).not_to_contain_text("–")
        page, text = lesson.pages[number], card.locator("#lesson-text p").first.inner_text()
        asks = number == len(lesson.pages) - 1 and not answered
        yield (lesson.slug, number + 1, answered), [] if asks else page.controls, text
        lab.page.keyboard.press("PageDown")


@pytest.mark.parametrize(
    ("size", "mode"), [((1280, 720), "&mode=present&controls=lessons"), ((1366, 768), "")]
)
def test_the_card_the_chart_and_the_named_control_are_in_sight(visit, size, mode):
    lab, faults = visit(f"lesson={STOPS[0][0].slug}{mode}", size=size), {}
    for stop, controls, text in clicking_through(lab):
        named = [f"[data-control='{name}']:not(p)" for name in controls if "." not in name]
        options = [f"[data-option='{name}']" for name in controls if "." in name]  # or a handle
        found = out_of_sight(
            lab,
            every=["#lesson", "#next", "#plot", *named],
            if_any=["#view .charted", *options],
            texts=re.findall("“(.+?)”", text),
        )
        if found := found + cut_off(lab):
            faults[stop] = found
    assert not faults, str(faults)


def test_on_a_phone_next_and_every_choice_are_in_sight(visit):
    lab, faults = visit(f"lesson={STOPS[0][0].slug}", size=(390, 664)), {}
    for stop, _, _ in clicking_through(lab):
        wanted = ["#next", "#plot", "#legends", "#lesson-text p"]
        if found := out_of_sight(lab, every=wanted, if_any=["#choices"]) + cut_off(lab):
            faults[stop] = found
    assert not faults, str(faults)


def test_a_clicker_reveals_the_answer_and_can_always_go_back(visit):
    first, second = list(lessons().values())[:2]
    last = len(first.pages)
    lab = visit(f"lesson={first.slug}&step={last}")
    card, right = lab.page.get_by_test_id("lesson"), lab.page.locator("#choices .right")
    for key, title, revealed in [
        ("PageDown", f"{first.title} · {last} of", 1),
        ("PageDown", f"{second.title} · 1 of", 0),
        ("PageUp", f"{first.title} · {last} of", 1),
        ("PageUp", f"{first.title} · {last} of", 0),
        ("PageUp", f"{first.title} · {last - 1} of", 0),
    ]:
        lab.page.keyboard.press(key)
        lab.settle(None)
        expect(card).to_contain_text(title)
        expect(right).to_have_count(revealed)
        expect(card).not_to_contain_text("Not quite")


def test_a_replay_does_not_play_on_into_the_next_step(visit):
    lab = visit("lesson=smo&step=4")
    lab.button("Play").click()
    expect(lab.button("Pause")).to_be_visible()
    lab.button("Next").click()
    expect(lab.page.locator("#lesson-title")).to_contain_text("5 of")
    expect(lab.button("Play")).to_be_visible()
