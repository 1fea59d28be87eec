"""The solver's memory, in a process of its own."""

import subprocess
import sys
from pathlib import Path

from tests.serving import ROOT


def status_megabytes(pid, name):
    """A line of Linux's /proc/PID/status, such as VmRSS."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1000 for line in lines if line.startswith(name))


def _fit_and_measure():
    from benchmarks.timing import ours, problem

    X, y = problem("overlap", 100_000)
    ours("rbf", 1).fit(X[::500], y[::500])
    idle = status_megabytes("self", "VmRSS")
    for kernel, sigma in (("rbf", 0.5), ("rbf", 5), ("poly", 1)):
        assert ours(kernel, 1, sigma=sigma).fit(X, y).converged_
    print(f"  {status_megabytes('self', 'VmHWM') - idle:.0f} MB above an idle {idle:.0f} MB")


def memory():
    """Peak memory over RBF and cubic fits of 100,000 overlapping points."""
    code = "from benchmarks.memory import _fit_and_measure; _fit_and_measure()"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
