"""f(x) at a probe, as a sum over the support vectors."""

import re
from collections.abc import Iterator

import numpy as np

from svm_core.analysis.solution import spectrum
from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.formula import parse_number
from svm_core.model.fit import predict
from svm_core.render import charts, phrases, theme
from svm_core.render.blocks import Axis, Chart, Facts, Field, Note, Table, figure
from svm_core.render.marks import Mark, mark, path, segments
from svm_core.render.view import Drawing, Options, without_fit
from svm_core.scene.snapshot import Snapshot

HANDLES = {"probe": (0.5, 0.5)}
MAX_STEMS, MAX_ROWS = 40, 5


def typed_place(text: str) -> list[float]:
    """Such as "1, 1/2" or "(0,5; 2)"."""
    inner = re.sub(r"^\((.*[,;].*)\)$", r"\1", text.strip())
    parts = next((inner.split(sign) for sign in (";", ", ", ",") if sign in inner), inner.split())
    if len(parts) != 2:
        raise InputError(f"Type the probe as two numbers, such as 1, 1/2, not {text!r:.40}.")
    place = [*map(parse_number, parts)]
    if not max(map(abs, place)) <= 1e60:
        raise InputError("The probe must stand at finite numbers.")
    return place


def draw(snapshot: Snapshot, options: Options) -> Drawing:
    fit = snapshot.fit
    if fit is None:
        return without_fit(snapshot)
    if not snapshot.planar or not snapshot.training.spec.task.has_classes:
        return Drawing([Note("The probe needs a classifier on just the two axes' features.")])
    place = options.place("probe", HANDLES)
    handle = path(
        "Scatter", place[None], handle="probe", label="Probe: drag it", marker="circle_cross",
        size=22, fill_color="white", line_color=theme.BLUE, line_width=2.5,
    )  # fmt: skip
    at = snapshot.plane_scaling.undo(place).tolist()
    typed = Field("probe", "Probe at", ", ".join(figure(each, 5).replace(",", "") for each in at))
    with np.errstate(all="ignore"):
        similarity, terms = spectrum.parts(fit, place)
        if not np.abs(terms).sum() < 1e290:
            note = Note("The kernel has no finite value at the probe.", "warning")
            return Drawing([typed, note], [handle])
    y = fit.y[fit.support]
    positive, negative = float(terms[y > 0].sum()), float(terms[y < 0].sum())
    value = float(fit.decision(place[None])[0])
    negative_name, positive_name = snapshot.side_names()
    largest = np.argsort(-np.abs(terms))[:MAX_STEMS]
    rows = fit.support[largest]
    table = [
        [
            f"{snapshot.rows[n] + 1}",
            figure(fit.alpha[n] * fit.y[n]),
            figure(similarity[s]),
            figure(terms[s]),
        ]
        for s, n in zip(largest[:MAX_ROWS], rows, strict=False)
    ]
    facts = [
        (f"{positive_name} parts", figure(positive)),
        (f"+ {negative_name} parts", figure(negative)),
        ("+ b", figure(fit.intercept)),
    ]
    predicted = positive_name if predict(np.array(value)) > 0 else negative_name
    blocks = [
        Facts(facts),
        Note(f"Together, f(x) = {figure(value)}, which predicts {predicted}.", "heading"),
        _stems(snapshot, terms[largest], rows),
        typed,
        Note("Only support vectors have a part, α y k."),
        Table(["Point", "α y", "k", "Part α y k"], table, rows[:MAX_ROWS]),
        *phrases.remarks(
            "Thicker lines to the probe carry larger parts.",
            f"The {len(rows)} largest of {len(terms):,} are drawn." * (len(rows) < len(terms)),
        ),
    ]
    numbers = {
        "probe_value": value,
        "positive_parts": positive,
        "negative_parts": negative,
        "intercept": fit.intercept,
        "largest_part": float(terms[largest[0]]),
        "support_vectors": len(terms),
    }
    return Drawing(blocks, [*_threads(snapshot, place, rows, terms[largest]), handle], numbers)


def _stems(snapshot: Snapshot, terms: Floats, rows: Ints) -> Chart:
    reach = 1.1 * charts.round_up(max(float(np.abs(terms).max()), 1e-6))
    tips = np.column_stack([np.arange(1.0, len(terms) + 1), terms])
    marks = [
        mark("Line", x=[0, len(terms) + 1], y=[0, 0], line_color=theme.MUTED),
        segments(tips * [1, 0], tips, line_color=theme.FAINT, line_width=2),
        *charts.class_dots(snapshot, rows, tips, size=7),
    ]
    across = Axis("support vectors, largest part first", 0, len(terms) + 1)
    return Chart("Each one's part of f(x)", across, Axis("α y k", -reach, reach), marks)


def _threads(snapshot: Snapshot, place: Floats, rows: Ints, terms: Floats) -> Iterator[Mark]:
    shares = np.abs(terms) / (np.abs(terms).max() or 1.0)
    for sign in (1, -1):
        color = charts.side_color(snapshot, sign)
        kept = (snapshot.y[rows] == sign) & (shares > 0.01)
        ends, widths = snapshot.X[rows[kept]], 0.5 + 6 * shares[kept]
        starts = np.tile(place, (len(ends), 1))
        yield segments(starts, ends, line_color=color, line_alpha=0.6, line_width=widths)
