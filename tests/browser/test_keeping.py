"""The work outlasts reloads, tabs and servers, and the page says what becomes of it."""

import re
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.browser.lab import Lab
from tests.chromium import find_chromium
from tests.opening import from_link
from tests.server.pages import add_point, embedded, expect_points

FLOWERS = "length,width,kind\n1,2,rose\n2,1,rose\n5,6,iris\n6,5,iris\n9,1,lily\n8,2,lily\n"
NO_CLIPBOARD = """
    window.clipboard = navigator.clipboard;
    delete Navigator.prototype.clipboard;
"""
# As a copy of a tab starts: with the first one's session storage and place in the Back list.
DUPLICATE = """([notes, state]) => {
    if (sessionStorage.length) return;
    for (const [key, note] of notes) sessionStorage.setItem(key, note);
    history.replaceState(state, "");
}"""


def drop(lab, **files):
    carried = lab.page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        list(map(list, files.items())),
    )
    lab.canvas.dispatch_event("drop", {"dataTransfer": carried})


def stored(lab):
    """Wait until the history is in IndexedDB, so that a reload cannot just replay the requests."""
    lab.page.wait_for_function(
        "Object.values(sessionStorage).every(note => !JSON.parse(note).log.length)"
    )


def test_the_file_its_choices_and_the_tool_outlast_a_reload_and_tabs_keep_apart(visit):
    lab = visit("preset=moons&C=0.1")
    lab.page.wait_for_timeout(500)
    assert lab.page.url.endswith("#preset=moons&C=0.1")
    lab.pick("flowers.csv", FLOWERS)
    expect(lab.notice).to_contain_text("Replaced 200 points")
    lab.view.get_by_label("Green class").select_option(label="lily")
    lab.button("Eraser").click()
    expect(lab.view.get_by_label("Pink class")).to_be_visible()
    expect(lab.page).to_have_url(re.compile("#stored$"))
    stored(lab)
    lab.page.reload()
    expect(lab.button("Eraser")).to_have_attribute("aria-pressed", "true")
    lab.view.get_by_label("Pink class").select_option(label="rose")
    lab.settle(points=4)
    stored(lab)

    twin = Lab(lab.page.context.new_page(), lab.url)
    inherited = lab.page.evaluate("JSON.stringify([Object.entries(sessionStorage), history.state])")
    twin.page.add_init_script(f"({DUPLICATE})({inherited})")
    twin.page.goto(lab.page.url)
    twin.settle(points=4)
    for _ in range(3):
        twin.page.keyboard.press("ControlOrMeta+z")
    twin.settle(points=200)
    expect(twin.view).to_be_hidden()
    stored(twin)
    assert twin.faults == []

    lab.page.goto("about:blank")
    lab.page.go_back()
    lab.settle(points=4)
    lab.button("Undo").click()
    lab.settle(points=6)
    expect(lab.view.get_by_label("Pink class").locator(":checked")).to_have_text("All the rest")


def test_notices_are_true_and_go_when_they_are_not(visit):
    lab = visit(state=None, permissions=["clipboard-read", "clipboard-write"])
    lab.page.add_init_script(NO_CLIPBOARD)  # as on plain HTTP
    lab.page.goto(lab.url + "#preset=moons&n=600")
    lab.settle()
    lab.button("Copy link").click()
    expect(lab.notice).to_contain_text("Link copied")
    link = lab.page.evaluate("clipboard.readText()")
    assert len(link) > 5000 and len(from_link(link.partition("#")[2]).data) == 600

    lab.field("C").press("ControlOrMeta+v")  # a value for the field, and no table
    lab.field("C").press("Enter")
    expect(lab.notice).to_contain_text("C: ")
    lab.type(lab.field("C"), "2")
    expect(lab.notice).to_be_hidden()

    lab.page.evaluate(
        "clipboard.writeText('In 1995, 2 people wrote\\nabout 3 kernels, or 4 or so')"
    )
    lab.canvas.press("ControlOrMeta+v")
    expect(lab.notice).to_contain_text("Pasted cells: ")
    drop(lab, one=FLOWERS, other=FLOWERS)
    expect(lab.notice).to_contain_text("one")
    lab.settle(points=600)

    lab.button("Clear").click()
    lab.notice.get_by_role("button", name="Undo").click()
    lab.settle(points=600)
    expect(lab.notice).to_be_hidden()
    drop(lab, test="\n".join(FLOWERS.splitlines()[:3]), flowers=FLOWERS)
    expect(lab.view).to_contain_text("6 training rows and 2 test rows")


def test_work_in_a_frame_outlasts_a_reload_of_the_course_page(server, browser):
    path = find_chromium(SimpleNamespace(chromium=browser.browser_type))
    # Playwright turns off the storage that Chromium keeps for a frame of another site.
    # This flag replaces its list.
    with (
        browser.browser_type.launch(executable_path=path, args=["--disable-features="]) as stock,
        stock.new_page() as page,
        embedded(page, server.url + "#preset=nine") as frame,
    ):
        add_point(frame, before=9)
        page.reload()
        expect_points(frame, 10)
        frame.get_by_role("button", name="Undo", exact=True).click()
        expect_points(frame, 9)
        add_point(frame, before=9)
        frame.get_by_role("button", name="Reset", exact=True).click()
        expect_points(frame, 9)


def test_a_browser_that_refuses_storage_is_told_what_it_would_lose(visit):
    lab = visit(state=None)
    refuse = "() => { throw new DOMException('Denied', 'SecurityError') }"
    lab.page.add_init_script(f"IDBFactory.prototype.open = Storage.prototype.setItem = {refuse}")
    lab.page.goto(lab.url)
    lab.settle()
    lab.click((1.5, 0.25))
    expect(lab.notice).to_contain_text(re.compile("A reload would lose Undo.*Save scene"))
    lab.scene(lambda scene: len(scene.data) == 9)
    lab.page.reload()
    lab.settle(points=9)
