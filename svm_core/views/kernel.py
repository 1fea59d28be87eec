"""Kernel: the Gram matrix and its eigenvalues, and f(x) as a sum over the support vectors."""

import math
from collections.abc import Hashable, Iterator

import numpy as np

from svm_core.analysis.solution import spectrum
from svm_core.analysis.solution.spectrum import Spectrum
from svm_core.arrays import Floats, Ints
from svm_core.model.fit import Outcome, predict
from svm_core.model.formulations import FORMULATIONS
from svm_core.model.kernels import Kernel
from svm_core.model.sampling import stratified_sample
from svm_core.render import charts, phrases, theme
from svm_core.render.blocks import Axis, Block, Chart, Facts, Note, Select, Table, figure
from svm_core.render.marks import Mark, heat_map, mark, path, segments
from svm_core.render.view import Drawing, MachineView, Options, Studied, without_fit
from svm_core.scene.schema import Place, choice_of
from svm_core.scene.snapshot import Snapshot

MODES = {"gram": "The Gram matrix", "probe": "f(x) in parts, at a probe"}
CHARTS = ("matrix", "eigenvalues")
HANDLES = {"probe": (0.5, 0.5)}
MAX_CELLS, MAX_SPECTRUM = 200, 1000  # points in the heat map, and behind the eigenvalues
MAX_STEMS, MAX_ROWS = 40, 5
FLOOR = 1e-18  # of the eigenvalue chart, as a share of the largest


def _shades(*colors: str, count: int = 65) -> tuple[str, ...]:
    stops = np.array([list(bytes.fromhex(color[1:])) for color in colors])
    along = np.linspace(0, len(colors) - 1, count)
    channels = [np.interp(along, np.arange(len(colors)), stop) for stop in stops.T]
    return tuple("#" + bytes(rgb).hex() for rgb in np.round(channels).astype(int).T.tolist())


PALETTE = _shades(theme.AMBER, "#ffffff", theme.BLUE, count=129)


class KernelView(MachineView):
    slug, title = "kernel", "Kernel"
    summary = "The Gram matrix and the kernel's shape"
    models, takes_weights, handles = tuple(FORMULATIONS), True, HANDLES
    option_types = {"mode": choice_of(MODES), "probe": Place, "first": choice_of(CHARTS)}
    number_names = (
        "gram_size", "gram_rank", "feature_count", "negative_eigenvalues", "smallest_eigenvalue",
        "largest_eigenvalue", "gram_smallest_entry", "gram_largest_entry", "probe_value",
        "positive_parts", "negative_parts", "largest_part", "intercept", "support_vectors",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        mode = options.choice("mode", list(MODES))
        body = _gram(snapshot, options, studied) if mode == "gram" else _probe(snapshot, options)
        select = Select("mode", "Show", mode, list(MODES.items()))
        return Drawing([select, *body.blocks], body.overlay, body.numbers)

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        wanted = len(snapshot.X) and options.choice("mode", list(MODES)) == "gram"
        return snapshot.scene.settings.make_kernel() if wanted else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[Spectrum | None]:
        X = snapshot.X[stratified_sample(_sides(snapshot), MAX_SPECTRUM)]
        gram = spectrum.gram_matrix(snapshot.scene.settings.make_kernel(), X)
        yield None
        if gram is not None:
            yield spectrum.spectrum(gram)


def _sides(snapshot: Snapshot) -> Floats:
    """±1 for each row. Only classes have two sides."""
    return snapshot.y if snapshot.training.spec.task == "classes" else np.ones(len(snapshot.X))


def _gram(snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
    X, y, kernel = snapshot.X, _sides(snapshot), snapshot.scene.settings.make_kernel()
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
    found: Spectrum | None = studied.value
    if found is None:
        blocks.append(Note("The eigenvalues follow when the solver has finished."))
    else:
        size = len(found.values)
        facts = [
            ("Rank", f"{found.rank:,} of {size:,}"),
            ("Smallest λ", figure(found.smallest, 3)),
            ("Negative λ", f"{found.negative:,}"),
        ]
        blocks += [Facts(facts, studied.stale), _eigenvalue_chart(found, studied.stale)]
        blocks.append(_verdict(kernel, X.shape[1], 0 if studied.stale else found.negative))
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
    blocks += phrases.remarks(
        f"Entries run from {figure(gram.min(), 3)} to {figure(gram.max(), 3)}; 0 is white.",
        "Amber is negative." * bool(gram.min() < 0),
        "Points go by class, then from left to right.",
        phrases.part_remark("The picture samples", len(rows), len(y)),
        phrases.part_remark("The eigenvalues sample", MAX_SPECTRUM, len(y)),
    )
    return Drawing(blocks, numbers=numbers)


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


def _verdict(kernel: Kernel, inputs: int, negative: int) -> Note:
    if not kernel.convex:
        return Note(
            "Negative eigenvalues: no feature map has these inner products. "
            "The dual need not be convex, and the fit may not be the optimum."
            if negative
            else "This kernel can have negative eigenvalues, so it promises no optimum.",
            "warning",
        )
    features = spectrum.feature_count(kernel, inputs)
    return Note(
        f"This kernel has {features} features, so more points never raise the rank above that."
        if math.isfinite(features)
        else "This kernel has infinitely many features. Only the number of distinct points, "
        "and rounding, limit the rank."
    )


def _probe(snapshot: Snapshot, options: Options) -> Drawing:
    fit = snapshot.fit
    if fit is None:
        return without_fit(snapshot)
    if not snapshot.planar or snapshot.training.spec.task != "classes":
        return Drawing([Note("The probe needs a classifier on just the two axes' features.")])
    place = options.place("probe", HANDLES)
    handle = path(
        "Scatter", place[None], handle="probe", label="Probe: drag it", marker="circle_cross",
        size=22, fill_color="white", line_color=theme.BLUE, line_width=2.5,
    )  # fmt: skip
    with np.errstate(all="ignore"):
        similarity, terms = spectrum.parts(fit, place)
        if not np.abs(terms).sum() < 1e290:
            return Drawing([Note("The kernel overflows at the probe.", "warning")], [handle])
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


VIEW = KernelView()
