"""Scenes and lessons of earlier releases, rewritten as today's. Nothing else knows their forms."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from svm_core.model.kernels import lifted_map
from svm_core.scene.schema import MAX_NAME, Name, Number, Record, checked, must_be
from svm_core.scene.source import MAX_SENTENCE

Document = dict[str, Any]  # JSON or TOML that has not been checked yet


def upgraded(saved: Document) -> Document:
    """A saved scene of any earlier version, in the present one."""
    for version, upgrade in UPGRADES.items():
        if saved.get("version") == version:
            saved = {**upgrade(saved), "version": version + 1}
    return saved


def upgraded_lesson(written: Any) -> Any:
    """Lessons have no version, so each earlier word is replaced wherever it stands."""
    if isinstance(written, list):
        return [upgraded_lesson(item) for item in written]
    if not isinstance(written, dict):
        return written
    return _settings(_options({key: upgraded_lesson(value) for key, value in written.items()}))


class _Points(Record):
    """What version 1 has in place of ``data``."""

    model_config = ConfigDict(extra="ignore")
    axis_names: tuple[Name, Name]
    class_names: tuple[Name, Name]
    points: list[Annotated[tuple[Number, Number, Literal[1, -1]], must_be("[x, y, 1 or -1]")]]


def _from_version_1(saved: Document) -> Document:
    old = checked(_Points, saved)
    data = {
        "column_names": old.axis_names,
        "class_names": old.class_names,
        "X": [[x, y] for x, y, _ in old.points],
        "labels": [max(sign, 0) for _, _, sign in old.points],
        "weights": [1] * len(old.points),
        "test": [False] * len(old.points),
    }
    rest = {key: value for key, value in saved.items() if key not in _Points.model_fields}
    return {**rest, "projection": {}, "data": data}


def _from_version_2(saved: Document) -> Document:
    options = _options(_table(saved, "options"))
    source, view = _source(saved.get("source")), saved.get("view")
    if options.pop("file.open", None) and source:
        view = "columns"
    elif view == "" and options.get("compare.rival", "none") != "none":
        view = "compare"
    return saved | {
        "settings": _settings(_table(saved, "settings")),
        "source": source,
        "pins": _pins(saved.get("pins", [])),
        "view": view,
        "options": options,
        "private": saved.get("source") is not None,
    }


def _source(source: Any) -> Any:
    """It told what was taken from a file, and waited if the rows were not yet the file's."""
    if not isinstance(source, dict):
        return source
    if source.get("waits"):
        return None
    sheet, left_out = str(source.get("sheet") or ""), str(source.get("left_out") or "")
    return {
        "name": source.get("name"),
        "digest": source.get("digest"),
        "sheet": sheet[:MAX_NAME] or None,
        "notes": [left_out[:MAX_SENTENCE]] if left_out else [],
    }


def _pins(pins: Any) -> Any:
    """There were at most three, lettered by their place."""
    listed = checked(dict[str, Annotated[list[Document], Field(max_length=3)]], {"pins": pins})
    return [pin | {"letter": "ABC"[n], "look": n} for n, pin in enumerate(listed["pins"])]


def _table(saved: Document, field: str) -> Document:
    return checked(dict[str, Document], {field: saved.get(field)})[field]


def _settings(settings: Document) -> Document:
    settings = dict(settings)
    if "lift" in settings:
        settings["map"] = lifted_map(settings.pop("lift"))
    return settings


def _options(options: Document) -> Document:
    options = dict(options)
    if options.get("page.mode") == "worksheet":
        del options["page.mode"]
        options["worksheet.on"] = True
    return options


UPGRADES: dict[int, Callable[[Document], Document]] = {1: _from_version_1, 2: _from_version_2}
