"""The solver's memory, in a process of its own."""

import gc
import os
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


def _table_peak(name, times):
    """Of a fit and a prediction, or a search, above what the process held with the data ready."""
    from threadpoolctl import threadpool_limits

    from benchmarks import peers

    peers.warm_up()
    if name == "grid":
        work = peers.guide_search().run
    else:
        X, y, settings = peers.table((peers.MANY_CLASSES | peers.MANY_FEATURES)[name], times)

        def work():
            model = peers.KernelSVM(**settings).fit(X, y)
            assert model.converged_ and len(model.predict(X)) == len(y)

    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")  # which resets the peak
    before = status_megabytes("self", "VmRSS")
    with threadpool_limits(os.cpu_count()):
        work()
    peak = status_megabytes("self", "VmHWM") - before
    print(f"  {name}{f', {times} x the rows' * (times > 1)}: {peak:.0f} MB")


def _peaks(names, times=1):
    for name in names:
        code = f"from benchmarks.memory import _table_peak; _table_peak({name!r}, {times})"
        subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def tables():
    """Peak memory beside the data, on all the cores, of `classes`, `wide` and `grid`."""
    from benchmarks import peers

    _peaks([*peers.MANY_CLASSES, *peers.MANY_FEATURES, *["grid"] * peers.GUIDE.exists()])


def tenfold():
    """The same at ten times the rows, for many classes."""
    _peaks(["6,000 x 16, 26 classes", "1,800 x 24, 60 classes", "3,000 x 24, 100 classes"], 10)


def tenfold_wide():
    """The same at ten times the rows, for many features."""
    _peaks(["8,000 x 40", "1,500 x 800"], 10)
