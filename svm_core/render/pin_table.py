"""The pinned fits side by side: as a table, as ROC curves and as CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_core.errors import InputError
from svm_core.model.kernels import PARAMETERS
from svm_core.render import phrases, theme
from svm_core.render.blocks import Axis, Block, Chart, Note
from svm_core.render.marks import Mark, path, tags
from svm_core.render.pinning import rows_digest
from svm_core.render.scores import loss_name, loss_text, unbroken
from svm_core.scene.pins import MAX_DRAWN, Figures, Pin, Scored
from svm_core.scene.snapshot import Snapshot
from svm_core.tables import Cell, predictions_csv
from svm_core.tables.text import counted

HINT = "Press Pin to keep a fit here with its numbers, and compare it with the next."
ROC_TITLE = "ROC curves of the pinned fits"
OTHER_DATA, OTHER_TEST = "other data", "other test points"


@dataclass(frozen=True)
class PinRow:
    letter: str
    label: str
    remark: str
    cells: Sequence[str]
    look: int | None  # of theme.PINS
    can_recall: bool
    current: bool  # it has the present settings


@dataclass(frozen=True, eq=False)
class PinTable(Block):
    """sidebar/pin-table.js shows it. A row's place is its pin's in the scene."""

    header: Sequence[str]
    rows: Sequence[PinRow]


def pin_blocks(snapshot: Snapshot) -> list[Block]:
    pins = snapshot.scene.pins
    if not pins:
        return [Note(HINT)]
    known = [pin.figures for pin in pins if pin.figures]
    has_auc, remarks = any(each.auc is not None for each in known), _remarks(snapshot)
    rows = [
        PinRow(
            pin.letter,
            unbroken(pin.label),
            remark,
            _cells(pin.figures)[: 3 + has_auc],
            pin.look,
            can_recall=pin.figures is not None,
            current=bool(pin.figures and pin.figures.settings == snapshot.scene.settings),
        )
        for pin, remark in zip(pins, remarks, strict=True)
    ]
    losses = dict.fromkeys(loss_name(each.settings.task) for each in known)
    untested = any(each.auc is not None and not each.test for each in known)
    return [
        PinTable(["SVs", "Training", "Test", "AUC"][: 3 + has_auc], rows),
        *_roc_chart(pins, remarks),
        *phrases.remarks(
            f"Press a fit to use its settings, and its letter to draw it: up to {MAX_DRAWN}.",
            f"Training and Test give the {' or '.join(losses)}." if losses else "",
            "With no test points, the AUC and ROC are the training points'." if untested else "",
        ),
    ]


def _cells(figures: Figures | None) -> list[str]:
    if figures is None:
        return ["–"] * 4
    losses = (scored.loss if scored else None for scored in (figures.training, figures.test))
    return [
        f"{figures.support:,}",
        *("–" if loss is None else loss_text(figures.settings.task, loss) for loss in losses),
        "–" if figures.auc is None else f"{figures.auc:.3f}",
    ]


def _differences(snapshot: Snapshot) -> list[str]:
    """For each pin, whether its rows were not the present ones."""
    training = snapshot.training
    train, test = (rows_digest(snapshot, rows) for rows in (training.train, training.test))

    def difference(figures: Figures) -> str:
        if figures.training.digest != train:
            return OTHER_DATA
        return OTHER_TEST if figures.test and figures.test.digest != test else ""

    return [difference(pin.figures) if pin.figures else "" for pin in snapshot.scene.pins]


def _remarks(snapshot: Snapshot) -> list[str]:
    def remark(figures: Figures | None, difference: str) -> str:
        if figures is None:
            return "only its boundary was kept"
        rows = counted(figures.training.rows, "point")
        size = f": {rows}, {counted(figures.features, 'feature')}"
        return difference + (size if difference == OTHER_DATA else "")

    return [*map(remark, (pin.figures for pin in snapshot.scene.pins), _differences(snapshot))]


def _roc_chart(pins: Sequence[Pin], remarks: Sequence[str]) -> list[Block]:
    """Those that are not drawn on the canvas are thin and grey here, and go by their letters."""
    curves = [(pin, np.array(pin.figures.roc)) for pin in pins if pin.figures and pin.figures.roc]
    if not curves:
        return []
    chance = np.array([[0.0, 0.0], [1.0, 1.0]])
    marks: list[Mark] = [path("Line", chance, line_color=theme.FAINT, line_dash="dashed")]
    letters: list[Mark] = []
    for number, (pin, line) in enumerate(curves):
        stroke = theme.Stroke("", theme.MUTED, 1) if pin.look is None else theme.PINS[pin.look]
        look: dict[str, Any] = {"line_width": min(stroke.width, 2.5), "line_dash": stroke.dash}
        label = None if pin.look is None else f"{pin.letter}: {pin.label}"
        marks.append(path("Line", line, label=label, line_color=stroke.color, **look))
        # Each letter stands at a rate of its own, so that equal curves do not hide each other's.
        rate = 0.06 + 0.9 * number / max(len(curves), 8)
        place = np.array([[rate, np.interp(rate, *line.T)]])
        letters.append(tags(place, [pin.letter], stroke.color, x_offset=-4, y_offset=18))
    across, up = (Axis(f"{kind} positive rate", -0.04, 1.04) for kind in ("false", "true"))
    caption = [ROC_TITLE, *map(_roc_caption, pins, remarks)]
    return [Chart(ROC_TITLE, across, up, [*marks, *letters], 240, caption=caption)]


def _roc_caption(pin: Pin, remark: str) -> str:
    if not (pin.figures and pin.figures.roc):
        return ""
    name = f"{pin.letter} (thin; {pin.label})" if pin.look is None else pin.letter
    rows = "test" if pin.figures.test else "training"
    return f"{name}: AUC {pin.figures.auc:.3f} on the {rows} points{remark and f' ({remark})'}."


def pins_csv(snapshot: Snapshot) -> str:
    scene = snapshot.scene
    if not scene.pins or scene.hides_solution:
        raise InputError("There are no pinned fits to save.")
    records = [
        {"pin": pin.letter, "fit": pin.label, **_record(pin.figures), "differs": difference}
        for pin, difference in zip(scene.pins, _differences(snapshot), strict=True)
    ]
    order = ["pin", "fit", "model", "kernel", "map", *PARAMETERS, "scaling"]
    names = dict.fromkeys([*order, *(name for record in records for name in record)])
    header = [name for name in names if any(record.get(name, "") != "" for record in records)]
    return predictions_csv(
        header, ([record.get(name) for name in header] for record in records), {}
    )


def _record(figures: Figures | None) -> dict[str, Cell]:
    if figures is None:
        return {}
    settings, spec = figures.settings, figures.settings.spec()
    record: dict[str, Cell] = {
        "model": settings.model,
        "kernel": settings.kernel,
        "map": spec.kernel.arguments.get("map", ""),
        **spec.parameters,
        "scaling": spec.scaler.adjective if spec.scaler else "",
        "features": figures.features,
        "support_vectors": figures.support,
    }
    loss = next(iter(settings.task.losses))
    parts: dict[str, Scored | None] = {"train": figures.training, "test": figures.test}
    for part, scored in parts.items():
        if scored:
            record |= {f"{part}_rows": scored.rows, f"{part}_{loss}": scored.loss}
    if figures.auc is not None:
        record["test_auc" if figures.test else "train_auc"] = figures.auc
    return record
