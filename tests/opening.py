"""Scenes from their links, for tests and benchmarks."""

from svm_core.errors import InputError
from svm_core.scene.links import LinkReader


def from_link(link, views=()):
    """The scene of a link that must have no fault."""
    opened = LinkReader(views=views).open(link)
    if opened.faults:
        raise InputError(" ".join(opened.faults))
    return opened.scene
