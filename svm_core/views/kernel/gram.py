"""The Gram matrix, its eigenvalues, and whether the function is a kernel."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svm_core.analysis.solution import spectrum
from svm_core.analysis.solution.spectrum import Spectrum
from svm_core.analysis.solution.witness import Witness, witness_steps
from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Outcome
from svm_core.model.kernels import Kernel, Typed
from svm_core.model.kernels.standing import tested_rows
from svm_core.model.sampling import stratified_sample
from svm_core.render import charts, phrases, theme, working
from svm_core.render.blocks import Axis, Block, Chart, Facts, Fold, Note, figure
from svm_core.render.marks import Mark, heat_map, path, segments, tags
from svm_core.render.own_kernel import standing_remark
from svm_core.render.view import Drawing, Options, Studied
from svm_core.scene.snapshot import Snapshot

CHARTS = ("matrix", "eigenvalues")
MAX_CELLS, MAX_SPECTRUM = 200, 1000  # points in the heat map, and behind the eigenvalues
FLOOR = 1e-18  # of the eigenvalue chart, as a share of the largest


def _shades(*colors: str, count: int = 65) -> tuple[str, ...]:
    stops = np.array([list(bytes.fromhex(color[1:])) for color in colors])
    along = np.linspace(0, len(colors) - 1, count)
    channels = [np.interp(along, np.arange(len(colors)), stop) for stop in stops.T]
    return tuple("#" + bytes(rgb).hex() for rgb in np.round(channels).astype(int).T.tolist())


PALETTE = _shades(theme.AMBER, "#ffffff", theme.BLUE, count=129)


@dataclass(frozen=True, eq=False)
class Findings:
    spectrum: Spectrum
    witness: Witness | None = None


def study(snapshot: Snapshot) -> Iterator[Findings | None]:
    kernel, X = _kernel(snapshot), snapshot.X
    count = min(MAX_SPECTRUM, len(tested_rows(kernel, X)))
    gram = spectrum.gram_matrix(kernel, X[stratified_sample(_sides(snapshot), count)])
    yield None
    if gram is None:
        return
    found, witness = spectrum.spectrum(gram), None
    for witness in () if kernel.convex else witness_steps(kernel, X):  # noqa: B007
        yield None
    yield Findings(found, witness)


def _kernel(snapshot: Snapshot) -> Kernel:
    """As examined on the points, where they have been fitted."""
    return (snapshot.predictor or snapshot.training).spec.kernel


def _sides(snapshot: Snapshot) -> Floats:
    """±1 for each row. Only classes have two sides."""
    return snapshot.y if snapshot.training.spec.task.has_classes else np.ones(len(snapshot.X))


def draw(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    X, y, kernel = snapshot.X, _sides(snapshot), _kernel(snapshot)
    if len(y) == 0:
        return Drawing([Note("Add points to see how alike the kernel finds each pair.")])
    rows = stratified_sample(y, MAX_CELLS)
    rows = rows[np.lexsort((X[rows, 0], -y[rows]))]
    gram = spectrum.gram_matrix(kernel, X[rows])
    if gram is None:
        return Drawing([Note(Outcome.SCALING.value, "warning")])
    blocks: list[Block] = [_heat_chart(snapshot, gram, y[rows], rows, kernel)]
    numbers = {"gram_largest_entry": float(gram.max()), "gram_smallest_entry": float(gram.min())}
    if math.isfinite(features := spectrum.feature_count(kernel, X.shape[1])):
        numbers["feature_count"] = features
    findings: Findings | None = studied.value
    # While a point is dragged the proof is of its earlier place, so it waits.
    witness = findings.witness if findings and not studied.stale else None
    if findings is None:
        blocks.append(Note("The eigenvalues follow when the solver has finished."))
    else:
        found = findings.spectrum
        size = len(found.values)
        facts = [
            ("Rank", f"{found.rank:,} of {size:,}"),
            ("Smallest λ", figure(found.smallest, 3)),
            ("Negative λ", f"{found.negative:,}"),
        ]
        blocks += [Facts(facts, studied.stale), _eigenvalue_chart(found, studied.stale)]
        blocks += [] if witness else [_verdict(kernel, X.shape[1])]
        if not studied.stale:
            numbers |= {
                "gram_size": size,
                "gram_rank": found.rank,
                "negative_eigenvalues": found.negative,
                "smallest_eigenvalue": found.smallest,
                "largest_eigenvalue": float(found.values.max()),
            }
    # Under a lesson's card only one chart fits, so the lesson says which.
    if options.choice("first", CHARTS) == "eigenvalues":
        blocks.append(blocks.pop(0))
    if witness:
        at = 0 if isinstance(kernel, Typed) else len(blocks)
        blocks[at:at] = _disproof(snapshot, witness, kernel)
    if len(y) <= working.MAX_IN_NUMBERS:
        entries = working.figures(kernel.matrix(X, X))
        table = working.gram_table(snapshot.rows, entries)
        blocks.append(Fold("The matrix in numbers", [table]))
    sampled = len(findings.spectrum.values) if findings and not studied.stale else len(y)
    blocks += phrases.remarks(
        f"Entries run from {figure(gram.min(), 3)} to {figure(gram.max(), 3)}; 0 is white.",
        "Amber is negative." * bool(gram.min() < 0),
        "The charts are of k's symmetric part." * bool(witness and witness.eigenvalue is None),
        "Points go by class, then from left to right.",
        phrases.part_remark("The picture samples", len(rows), len(y)),
        phrases.part_remark("The eigenvalues sample", sampled, len(y)),
    )
    return Drawing(blocks, _marked(snapshot, witness.rows) if witness else (), numbers)


def _heat_chart(snapshot: Snapshot, gram: Floats, y: Floats, rows: Ints, kernel: Kernel) -> Chart:
    count, positives = len(y), int((y > 0).sum())
    # A polynomial's few huge entries would wash out all the rest.
    sizes = np.abs(gram[:: 1 + count // 50]).ravel()
    full = float(np.sort(sizes)[int(0.95 * len(sizes))] or sizes.max() or 1.0)
    marks = [heat_map(gram.clip(-full, full), (0, count, 0, count), PALETTE, -full, full)]
    edge = -0.025 * count
    for sign, first, last in ((1, 0, positives), (-1, positives, count)):
        starts, ends = np.array([[[at, edge], [edge, at]] for at in (first, last)])
        marks.append(
            segments(starts, ends, line_color=charts.side_color(snapshot, sign), line_width=5)
        )
    across, down = Axis("point z", 2 * edge, count), Axis("point x", count, 2 * edge)
    return Chart(f"k(x, z) = {kernel.formula}", across, down, marks, height=250, cells=rows)


def _eigenvalue_chart(found: Spectrum, stale: bool) -> Chart:
    values, sizes = found.values, np.abs(found.values)
    places = np.column_stack([np.arange(1, len(values) + 1), sizes / (sizes[0] or 1.0)])
    places[:, 1] = places[:, 1].clip(FLOOR)
    kinds = [
        ("Rounding", theme.FAINT, sizes <= found.noise),
        ("Positive", theme.BLUE, values > found.noise),
        ("Negative", theme.ALARM, values < -found.noise),
    ]
    marks = [
        path("Scatter", places[kept], label=label, size=5, fill_color=color, line_color=None)
        for label, color, kept in kinds
        if kept.any()
    ]
    return Chart(
        "Eigenvalues λ, by size",
        Axis("number", 0.85, 1.15 * charts.round_up(max(len(values), 10)), log=True),
        Axis("|λ| / largest", FLOOR / 10, 30, log=True),
        marks,
        height=160,
        stale=stale,
    )


def _verdict(kernel: Kernel, inputs: int) -> Note:
    """Where no points disprove it."""
    if not kernel.convex:
        doubt = "This kernel can have negative eigenvalues, so it promises no optimum."
        return Note(standing_remark(kernel) or doubt, "warning")
    features, said = spectrum.feature_count(kernel, inputs), standing_remark(kernel)
    if math.isfinite(features):
        said += f" This kernel has {features} features, so no rank is higher than that."
    elif math.isinf(features):
        said += (
            " This kernel has infinitely many features. Only the number of distinct points, "
            "and rounding, limit the rank."
        )
    return Note(said.strip())


def _disproof(snapshot: Snapshot, witness: Witness, kernel: Kernel) -> list[Block]:
    rows, gram = witness.rows, witness.gram
    *others, last = phrases.point_numbers(snapshot, rows)
    named = f"points {', '.join(others)} and {last}" if others else f"point {last}"
    if len(rows) > working.MAX_IN_NUMBERS:
        named = f"the {len(rows):,} marked points"
    if witness.eigenvalue is None:
        flaw = "is not symmetric, as inner products are. Only its symmetric part is used"
    else:
        flaw = (
            f"has the eigenvalue {figure(witness.eigenvalue, 3)}, so no feature map has these "
            "inner products. The dual need not be convex"
        )
    opening = "Not a kernel. The" if isinstance(kernel, Typed) else "The"
    note = Note(
        f"{opening} matrix of {named} {flaw}, and the fit may not be the optimum.", "warning"
    )
    table = working.gram_table(snapshot.rows[rows], working.figures(gram), rows)
    return [note, table] if len(rows) <= working.MAX_IN_NUMBERS else [note]


def _marked(snapshot: Snapshot, rows: Ints) -> list[Mark]:
    places, color = snapshot.spots[rows], theme.ALARM
    look = {"size": 34, "line_color": color, "line_width": 2.5, "fill_color": None}
    rings = path(
        "Scatter", places, label="They prove that it is no kernel", marker="square", **look
    )
    numbers = tags(places, phrases.point_numbers(snapshot, rows), color, x_offset=21, y_offset=-14)
    return [rings, numbers] if len(rows) <= working.MAX_IN_NUMBERS else [rings]
