"""What a browser downloads, and where the page can be shown."""

import gzip
import pprint

import pytest

from svm_core.server import assets
from svm_core.server.site import site_from_environment
from tests.server.asking import eventually, get, visitors
from tests.server.pages import add_point, embedded, expect_points


def test_the_first_load_is_small_compressed_and_cacheable(server, browser):
    with browser.new_page() as page:
        requests = []
        page.on("request", lambda r: r.url.startswith("http") and requests.append(r))
        page.goto(server.url)
        expect_points(page, 8)
        sizes = [request.sizes() for request in requests]
        total = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
        print(f"{total} bytes in {len(requests)} requests")
        assert 100_000 < total <= 600_000
        for request in requests:
            headers = request.response().headers
            assert request.url.startswith(server.url)
            assert "katex" not in request.url
            assert headers["content-encoding"] == "gzip"
            wanted = "no-store" if request.url == server.url else "max-age="
            assert wanted in headers["cache-control"]


def test_an_iframe_on_another_site_takes_no_seat_until_it_is_seen(server, browser):
    with browser.new_page() as page:
        errors, requests = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        assert eventually(lambda: visitors(server) == 0)
        page.clock.install()
        with embedded(page, server.url, top=5000) as frame:
            page.clock.fast_forward("05:00")
            page.wait_for_timeout(1000)
            assert visitors(server) == 0
            page.locator("iframe").scroll_into_view_if_needed()
            add_point(frame)
        assert errors == [] and requests.count(server.url) == 1


def test_a_browser_without_import_maps_is_told_so(server, browser):
    with browser.new_page() as page:
        page.add_init_script("delete HTMLScriptElement.supports")
        page.goto(server.url)
        assert "too old for SVM Lab" in page.get_by_role("status").inner_text()


def test_a_file_comes_plain_or_compressed_or_not_again(server):
    url, original = server.url + "assets/icon.svg", (assets.STATIC / "icon.svg").read_bytes()
    plain = get(url)
    assert (plain.read(), plain.headers["Content-Type"]) == (original, "image/svg+xml")
    assert gzip.decompress(get(url, **{"Accept-Encoding": "gzip"}).read()) == original
    assert get(url, **{"If-None-Match": plain.headers["Etag"]}).status == 304


@pytest.mark.parametrize("name", ["absent.js", "", "../app.py", "lessons/dual.toml"])
def test_only_the_named_downloads_are_served(server, name):
    assert get(f"{server.url}assets/{name}").status == 404


def test_the_site_is_quick_to_print_as_bokeh_does_at_every_start():
    assert len(pprint.pformat(site_from_environment())) < 200
