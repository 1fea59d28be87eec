"""`make bench`, or `make bench ARGS="cold warm"` for some parts."""

import sys

from benchmarks import live, solver, startup

PARTS = {
    "cold": solver.cold,
    "large": solver.large,
    "warm": solver.warm,
    "field": solver.field,
    "qp": solver.generic_qp,
    "accelerators": solver.accelerators,
    "slowest": solver.slowest,
    "gaps": solver.gaps,
    "memory": startup.memory,
    "start": startup.start,
    "live": live.frame_rates,
    "views": live.views,
    "click": live.click,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No part {', '.join(unknown)}; choose from {', '.join(PARTS)}.")
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        PARTS[name]()
