"""Benchmarks. Each figure is a ratio of two things measured side by side, where it can be."""

import os

# One core each, for us and for the peers. This must precede NumPy's import.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
