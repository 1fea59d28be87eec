"""Kernel: the Gram matrix and its eigenvalues, and f(x) as a sum over the support vectors."""

from collections.abc import Hashable, Iterator
from typing import Any

from svm_core.render.blocks import Note, Select
from svm_core.render.view import Drawing, MachineView, Options, Studied
from svm_core.scene.scene import Scene
from svm_core.scene.schema import Place, choice_of
from svm_core.scene.snapshot import Snapshot
from svm_core.views.kernel import gram, probe

MODES = {"gram": "The Gram matrix", "probe": "f(x) in parts, at a probe"}


class KernelView(MachineView):
    slug, title = "kernel", "Kernel"
    summary = "The Gram matrix, and whether k is a kernel"
    handles = probe.HANDLES
    option_types = {"mode": choice_of(MODES), "probe": Place, "first": choice_of(gram.CHARTS)}
    number_names = (
        "gram_size", "gram_rank", "feature_count", "negative_eigenvalues", "smallest_eigenvalue",
        "largest_eigenvalue", "gram_smallest_entry", "gram_largest_entry", "probe_value",
        "positive_parts", "negative_parts", "largest_part", "intercept", "support_vectors",
    )  # fmt: skip

    def draw(self, snapshot: Snapshot, options: Options, studied: Studied) -> Drawing:
        mode = options.choice("mode", list(MODES))
        if refusal := snapshot.training.refusal:
            body = Drawing([Note(refusal)])
        elif mode == "gram":
            body = gram.draw(snapshot, options, studied)
        else:
            body = probe.draw(snapshot, options)
        select = Select("mode", "Show", mode, list(MODES.items()))
        return Drawing([select, *body.blocks], body.overlay, body.numbers)

    def study_key(self, snapshot: Snapshot, options: Options) -> Hashable:
        shown = options.choice("mode", list(MODES)) == "gram" and not snapshot.training.refusal
        return snapshot.training.spec.kernel if shown and len(snapshot.X) else None

    def study(self, snapshot: Snapshot, options: Options) -> Iterator[gram.Findings | None]:
        return gram.study(snapshot)

    def act(self, snapshot: Snapshot, options: Options, action: str, value: Any) -> Scene:
        if action == "probe":
            return options.changed(probe=probe.typed_place(str(value)))
        return super().act(snapshot, options, action, value)


VIEW = KernelView()
