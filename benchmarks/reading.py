"""`read_dataset` on large files: its time and peak memory for each cell, at two sizes."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.memory import status_megabytes
from tests.serving import ROOT

COLUMNS = 200
CELLS = (5_000_000, 50_000_000)


def _digits(path, rows, random):
    """One digit a cell, so that 50 million fill 100 MB."""
    text = np.full((rows, 2 * COLUMNS), ord(","), np.uint8)
    text[:, ::2] = random.integers(ord("0"), ord("9") + 1, (rows, COLUMNS), np.uint8)
    text[:, -2], text[:, -1] = ord("a") + np.arange(rows) % 2, ord("\n")
    path.write_bytes(text.tobytes())


def _decimals(path, rows, random):
    """Nearly every cell differs. A fifth of the rows fill the same bytes."""
    X = random.uniform(1, 9, (rows // 5, COLUMNS))
    X[:, -1] = np.arange(len(X)) % 2
    np.savetxt(path, X, "%.7f", ",")


def _libsvm(path, rows, random):
    with path.open("w") as file:
        for row in range(rows):
            entries = range(1 + row % 10, COLUMNS, 10)
            print(row % 2, *(f"{index}:0.{index}" for index in entries), file=file)


def _npz(path, rows, random):
    with path.open("wb") as file:
        X = random.integers(0, 256, (rows, COLUMNS - 1), np.uint8)
        np.savez(file, X=X, y=np.arange(rows) % 2)


FORMS = {"CSV, digits": _digits, "CSV, decimals": _decimals, "LIBSVM": _libsvm, "npz": _npz}


def _read_and_measure(path):
    from svm_core import read_dataset

    idle, began = status_megabytes("self", "VmRSS"), time.perf_counter()
    X, y = read_dataset(path)
    print(X.size + len(y), time.perf_counter() - began, status_megabytes("self", "VmHWM") - idle)


def _measured(path):
    code = f"from benchmarks.reading import _read_and_measure; _read_and_measure({str(path)!r})"
    return map(float, subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split())


def reading(sizes=CELLS):
    """Reading 5 and 50 million cells. Linear cost keeps the ratios for each cell near 1."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data"
        for form, write in FORMS.items():
            costs = []
            for size in sizes:
                write(path, size // COLUMNS, np.random.default_rng(0))
                cells, seconds, megabytes = _measured(path)
                costs.append(np.array([seconds, megabytes]) / cells)
                print(
                    f"  {form:<14}{cells / 1e6:5.1f} million cells in "
                    f"{path.stat().st_size / 1e6:3.0f} MB: {seconds:5.1f} s, {megabytes:5.0f} MB",
                    flush=True,
                )
            slower, larger = costs[-1] / costs[0]
            print(f"  {'':<14}for each cell, {slower:.2f} x the time and {larger:.2f} x the memory")
