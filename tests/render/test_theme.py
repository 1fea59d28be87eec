"""Colours as people without one kind of cone see them, and as a grey printer prints them."""

from itertools import combinations

import pytest
from coloraide import Color

from svm_core.render import theme

EYES = ["usual", "protan", "deutan", "tritan", "grey"]


def seen(color, eyes):
    if eyes == "grey":
        return Color("lab-d65", [Color(color).get("lab-d65.l"), 0, 0])
    return Color(color) if eyes == "usual" else Color(color).filter(eyes).clip()


def closest(colors, eyes):
    """The least CIEDE2000 difference. About 1 can just be seen side by side, and 10 at a glance."""
    pairs = combinations([seen(color, eyes) for color in colors], 2)
    return min(first.delta_e(second, method="2000") for first, second in pairs)


@pytest.mark.parametrize("eyes", EYES)
def test_classes_regions_and_rings_are_told_apart(eyes):
    colors = [style.color for style in theme.CLASSES]
    tints = [style.tint for style in theme.CLASSES]
    # Ten greys cannot be as far apart as ten colours; shapes and boundary lines do the rest.
    assert closest(colors, eyes) > (5 if eyes == "grey" else 10)
    assert closest(colors[:2], eyes) > 15
    assert closest([*tints, theme.NO_CLASS], eyes) > (1.5 if eyes == "grey" else 4)
    assert closest([*tints[:2], theme.NO_CLASS], eyes) > 5
    assert closest([theme.STROKES["free"].color, theme.STROKES["bound"].color], eyes) > 30
    for tint in tints:
        for stroke in (*theme.STROKES.values(), *theme.PINS):
            assert closest([tint, stroke.color], eyes) > 7
    for style in theme.CLASSES:
        assert max(closest([style.tint, ink], eyes) for ink in (style.color, style.edge)) > 15


def test_each_class_has_its_own_shape():
    assert len({style.marker for style in theme.CLASSES}) == len(theme.CLASSES) == 10


def test_pins_differ_in_grey_by_their_dashes():
    dashes = [
        stroke.dash for stroke in (*theme.PINS, theme.STROKES["margins"], theme.STROKES["boundary"])
    ]
    assert len(set(dashes)) == len(dashes)
