import pytest

from tests.browser.lab import Lab


@pytest.fixture
def visit(browser, server):
    """Opens the page as a new visitor. A console error or a foreign request fails the test."""
    labs = []

    def open_page(link="", url=server.url, size=(1366, 768), state="solved", **options):
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        labs.append(lab := Lab(context.new_page(), url))
        if state:
            lab.page.goto(url + (link and f"#{link}"))
            lab.settle(state)
            lab.painted()  # the plot gives up the legend's room a frame later
        return lab

    logged = len(server.log)
    yield open_page
    for lab in labs:
        lab.page.context.close()
    assert [fault for lab in labs for fault in lab.faults] == []
    assert "Traceback" not in server.log[logged:]


@pytest.fixture
def lab(visit):
    return visit()
