"""Fits that stay on the canvas as ghosts."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, Field, with_config

from svm_core.scene.schema import NO_EXTRAS, Index, Name, Number

MAX_PINS, MAX_VERTICES = 3, 3000
Curves = tuple[tuple[Number, ...], ...]  # each is x and y by turns


def _drawable(curves: Curves) -> Curves:
    if any(len(curve) % 2 or len(curve) < 4 for curve in curves):
        raise ValueError("each must be two or more pairs of numbers")
    if sum(map(len, curves)) > 2 * MAX_VERTICES:
        raise ValueError(f"may have at most {MAX_VERTICES:,} vertices in all")
    return curves


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Pin:
    label: Name
    axes: tuple[Index, Index]  # it shows only while these columns are on the canvas
    curves: Annotated[Curves, AfterValidator(_drawable)]


Pins = Annotated[tuple[Pin, ...], Field(max_length=MAX_PINS)]
