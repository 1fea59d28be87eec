"""`make bench`, or `make bench ARGS="cold warm"` for some parts."""

from benchmarks import live, memory, peers, reading, run_parts, solver

PARTS = {
    "cold": solver.cold,
    "cold-long": solver.cold_long,
    "cold-large": solver.cold_large,
    "features": solver.features,
    "classes": peers.classes,
    "wide": peers.wide,
    "one-row": peers.one_row,
    "grid": peers.grid,
    "family": solver.family,
    "cache": solver.cache,
    "large": solver.large,
    "warm": solver.warm,
    "field": solver.field,
    "qp": solver.generic_qp,
    "accelerators": solver.accelerators,
    "slowest": solver.slowest,
    "hardest": solver.hardest,
    "gaps": solver.gaps,
    "memory": memory.memory,
    "memory-tables": memory.tables,
    "memory-tenfold": memory.tenfold,
    "memory-tenfold-wide": memory.tenfold_wide,
    "reading": reading.reading,
    **live.PARTS,
}

if __name__ == "__main__":
    run_parts(PARTS)
