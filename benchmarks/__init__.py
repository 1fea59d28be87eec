"""Benchmarks. Each figure is a ratio of two things measured side by side, where it can be."""

import os
import sys

# One core each, for us and for the peers. This must precede NumPy's import.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

# How long a gesture lasts. A short one, such as 0.5, only shows that the benchmarks run.
SECONDS = float(os.environ.get("BENCH_SECONDS", 4))


def run_parts(parts):
    """Those named on the command line, or all."""
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"No part {', '.join(unknown)}; choose from {', '.join(parts)}.")
    sys.stdout.reconfigure(line_buffering=True)
    for name in sys.argv[1:] or parts:
        print(f"\n{name}: {parts[name].__doc__}")
        parts[name]()
