"""Which link a QR code carries."""

from dataclasses import replace

import pytest
import segno

from svm_core.engine.qr_code import qr_code, readable_link
from svm_core.scene import edits
from svm_core.scene.links import LinkReader
from svm_core.scene.saving import to_link
from svm_core.server.assets import lessons
from svm_core.views import VIEWS
from tests.opening import from_link

LINKS = LinkReader(lessons=lessons(), views=VIEWS)
HALL = "http://192.168.1.20:5006/"


@pytest.mark.parametrize(
    "link",
    [
        "",
        "preset=moons",
        "preset=moons&n=50&seed=3&kernel=linear&C=0.1&standardize=true&view=dual",
        "preset=iris&C=inf",
        "lesson=dual",
        "lesson=dual&step=3",
    ],
)
def test_a_readable_link_is_found_with_no_help(link):
    scene = LINKS.open(link).scene
    assert readable_link(replace(scene, window=(0, 1, 0, 1)), LINKS) == link


def test_the_typed_link_lasts_until_an_edit_and_leaves_presenting_behind():
    typed = "points=0,0,1;1,1,-1&mode=present&controls=C"
    scene = from_link(typed)
    assert readable_link(scene, LINKS, typed) == "points=0,0,1;1,1,-1"
    edited = edits.points.Flip(index=0).apply(scene)
    assert readable_link(edited, LINKS, typed) is None


def test_the_code_holds_the_link_or_says_why_there_is_none():
    scene = from_link("preset=moons&n=20000")
    code, link = qr_code(scene, LINKS, HALL, "", None), f"{HALL}#preset=moons&n=20000"
    assert (code.readable, code.remark) == (link, "")
    assert code.image == segno.make_qr(link).svg_data_uri(light="white", omitsize=True)
    assert (
        "only on this computer" in qr_code(scene, LINKS, "http://localhost:5006/", "", None).remark
    )

    for count in (200, 20_000):
        edited = edits.points.Flip(index=0).apply(from_link(f"preset=moons&n={count}"))
        code = qr_code(edited, LINKS, HALL, "", to_link(edited))
        assert code.image == ""
        assert "too long" in code.remark


def test_as_many_points_fit_as_the_refusal_promises():
    points = [[round(i * 0.7123 % 6, 3), round(i * 1.3171 % 4, 3), i % 2] for i in range(40)]
    scene = edits.points.Add(points=points).apply(edits.data.Clear().apply(from_link("")))
    code = qr_code(scene, LINKS, HALL, "", to_link(scene))
    assert code.image and code.carries_rows
