"""Fits that the scene keeps, to compare with: their settings, numbers and boundaries."""

from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Annotated

from pydantic import AfterValidator, Field, with_config

from svm_core.scene.schema import NO_EXTRAS, Index, Name, Number
from svm_core.scene.settings import Settings

MAX_PINS, MAX_DRAWN = 20, 3
MAX_VERTICES, MAX_ROC_VERTICES = 3000, 60
Curves = tuple[tuple[Number, ...], ...]  # each is x and y by turns
Share = Annotated[float, Field(ge=0, le=1)]


def _drawable(curves: Curves) -> Curves:
    if any(len(curve) % 2 or len(curve) < 4 for curve in curves):
        raise ValueError("each must be two or more pairs of numbers")
    if sum(map(len, curves)) > 2 * MAX_VERTICES:
        raise ValueError(f"may have at most {MAX_VERTICES:,} vertices in all")
    return curves


def _with_finite_c(settings: Settings) -> Settings:
    """An infinite C is a hard margin, and JSON could not hold it."""
    return Settings().changed(vars(settings))


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Scored:
    """How a fit did on its training rows, or on its test rows."""

    rows: Index
    digest: Name  # tells these rows from others, and is too short to say anything of them
    loss: Number | None  # the task's: a share of the rows, or the RMSE. None: it overflowed


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Figures:
    settings: Annotated[Settings, AfterValidator(_with_finite_c)]
    features: Index
    support: Index
    training: Scored
    test: Scored | None = None
    auc: Share | None = None  # this and the next are of the test rows, if it has any
    roc: Annotated[tuple[tuple[Share, Share], ...], Field(max_length=MAX_ROC_VERTICES)] = ()


@with_config(NO_EXTRAS)
@dataclass(frozen=True)
class Pin:
    label: Name
    axes: tuple[Index, Index]  # its boundary shows only while these columns are on the canvas
    curves: Annotated[Curves, AfterValidator(_drawable)]
    letter: Annotated[str, Field(pattern="^[A-Z]$")]
    look: Annotated[int, Field(ge=0, lt=MAX_DRAWN)] | None  # None: it is not drawn
    figures: Figures | None = None  # None: it was saved with only its boundary


def _distinct(pins: tuple[Pin, ...]) -> tuple[Pin, ...]:
    marks = [mark for pin in pins for mark in (pin.letter, pin.look) if mark is not None]
    if len(set(marks)) < len(marks):
        raise ValueError("no two may have the same letter or look")
    return pins


Pins = Annotated[tuple[Pin, ...], Field(max_length=MAX_PINS), AfterValidator(_distinct)]


def next_letter(pins: Pins) -> str:
    """Letters go on from the newest pin's, so that one just removed is not used again at once."""
    after = ascii_uppercase.index(pins[-1].letter) if pins else 0
    taken = {pin.letter for pin in pins}
    return next(each for each in (2 * ascii_uppercase)[after:] if each not in taken)


def with_drawn(pins: Pins, index: int, drawn: bool) -> Pins:
    """If no look is free, the oldest pin that has one gives it up."""
    looks = [None if at == index else pin.look for at, pin in enumerate(pins)]
    if drawn:
        if len({*looks} - {None}) == MAX_DRAWN:
            looks[next(at for at, look in enumerate(looks) if look is not None)] = None
        looks[index] = next(look for look in range(MAX_DRAWN) if look not in looks)
    return tuple(replace(pin, look=look) for pin, look in zip(pins, looks, strict=True))


def for_other_data(pins: Pins) -> Pins:
    """Their numbers outlast the data. Their boundaries would mean nothing on other axes."""
    return tuple(replace(pin, curves=(), look=None) for pin in pins if pin.figures)
