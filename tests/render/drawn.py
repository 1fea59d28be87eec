"""The canvas's sections, read as the browser reads them."""

from dataclasses import replace

import numpy as np

from svm_core.render.field_section import BREAK, STEPS
from svm_core.render.picture import Painter
from svm_core.scene.dataset import Dataset
from svm_core.scene.projection import Projection
from svm_core.scene.scene import Scene
from svm_core.scene.settings import Settings
from svm_core.scene.snapshot import solved


def scene_of(X, labels=None, *, weights=None, test=None, projection=None, **settings):
    data = Dataset.of(X, labels, weights=weights, test=test)
    projection = projection or Projection(features=tuple(range(np.shape(X)[1])))
    return Scene(data, Settings().changed(settings), projection).framed()


def changed(scene, **settings):
    return replace(scene, settings=scene.settings.changed(settings))


def sections_of(scene, moving=False):
    snapshot = solved(scene)
    return snapshot, Painter().sections(snapshot, moving=moving)


def segments(outline):
    """(count, 2 ends, 2), in the unit square."""
    vertices = np.where(outline == BREAK, np.nan, outline / STEPS)
    pairs = np.stack([vertices[:-1], vertices[1:]], axis=1)
    return pairs[np.isfinite(pairs).all(axis=(1, 2))]


def holds(outline, spots):
    """By the even-odd rule."""
    (x0, y0), (x1, y1) = segments(outline).transpose(1, 2, 0)
    x, y = spots[:, :1], spots[:, 1:]
    with np.errstate(all="ignore"):
        crossed = ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return crossed.sum(axis=1) % 2 == 1


def labels_at(field, spots):
    labels = np.full(len(spots), field["rest"])
    for label, outline in zip(field["labels"], field["outlines"], strict=True):
        labels[holds(outline, spots)] = label
    return labels


def boundary(field):
    """The segments that are drawn as the boundary."""
    outlines = field["outlines"] if field["lines"] is None else [field["lines"]]
    pairs = np.concatenate([np.empty((0, 2, 2)), *map(segments, outlines)])
    return pairs[~((pairs < 1e-6).all(axis=1) | (pairs > 1 - 1e-6).all(axis=1)).any(axis=1)]


def places(field, spots):
    left, right, bottom, top = field["box"]
    return spots * (right - left, top - bottom) + (left, bottom)
