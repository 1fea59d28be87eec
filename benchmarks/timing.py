"""Problems, clocks and the printing of results."""

import multiprocessing
import statistics
import time

from sklearn.svm import SVC

from svm_core import KernelSVM
from svm_core.analysis import datasets
from svm_core.model.scaling import Scaling

NOISE = {"moons": 0.4, "overlap": 0.8, "spiral": 0.2}
PRICES = (1, 100)


def problem(name, count):
    X, y = datasets.generate(name, count, NOISE[name], seed=0)
    return Scaling.of(X).apply(X), y


def problems(count):
    return [(*problem(name, count), C) for name in NOISE for C in PRICES]


def ours(kernel, C, **more):
    return KernelSVM(kernel, C, **{"sigma": 0.5, "scale": 0.5, **more})


def theirs(model):
    gamma = 0.5 / model.sigma**2 if model.kernel == "rbf" else model.scale
    return SVC(kernel=model.kernel, C=model.C, gamma=gamma, coef0=1, tol=1e-6)


def seconds(work, *arguments):
    """The median of as many runs as half a second holds."""
    times = []
    while sum(times) < 0.5:
        began = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def capped_seconds(work, *arguments, cap=10.0):
    """``seconds`` in a child process, and whether that had to be stopped."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(seconds(work, *arguments)))
    child.start()
    result = (receiver.recv(), False) if receiver.poll(cap) else (cap, True)
    child.kill()
    child.join()
    return result


def report(label, runs):
    """``runs`` holds our seconds, the peer's seconds, and whether the peer was capped."""
    own, peer, capped = zip(*runs, strict=True)
    ratios = [p / o for o, p in zip(own, peer, strict=True)]
    mean = statistics.geometric_mean
    note = f"; {sum(capped)} of {len(capped)} peer runs capped" if any(capped) else ""
    print(
        f"  {label:<26}{'≥' if note else ' '}{mean(ratios):7.1f} x  (least {min(ratios):.1f}; "
        f"{1000 * mean(own):.2f} ms against {1000 * mean(peer):.0f} ms{note})",
        flush=True,
    )
