"""Which way to hold the matrix of a kernel that has no explicit features."""

from svm_core.arrays import Floats
from svm_core.solver.cores import alone, on_a_job
from svm_core.solver.matrix import rows
from svm_core.solver.matrix.cache import BUDGET, SHARE, KernelCache
from svm_core.solver.matrix.gram import Gram, RowGram
from svm_core.solver.matrix.stored import StoredGram
from svm_core.solver.matrix.tiles import Kernel, LoopTiles, tiles_for
from svm_core.solver.matrix.whole import WholeGram
from svm_core.solver.program import SLICE

FEW_POINTS = 700
MOSTLY_SUPPORT = 100  # features, among so many of which a large share are support vectors


def gram_for(kernel: Kernel, X: Floats, shared: KernelCache | None) -> Gram:
    tiles, count = tiles_for(kernel, X), len(X)
    if isinstance(tiles, LoopTiles):
        gram = RowGram(tiles.form, rows.by_coordinate(X))
        if shared:
            gram.share(shared, kernel)
        return gram
    # A lone fit may take the whole budget, less the copy of X that its caller has made.
    lone = alone() and not on_a_job()
    cache = shared or KernelCache(max(SHARE, BUDGET - X.nbytes) if lone else None)
    brief = count**2 * tiles.cost < 4 * SLICE  # the whole is computed with no pause
    dear = X.shape[1] >= MOSTLY_SUPPORT and (brief or alone())
    most_rows = dear or (brief and (count <= FEW_POINTS or shared is not None))
    return (WholeGram if most_rows and 8 * count**2 <= cache.share else StoredGram)(tiles, cache)
