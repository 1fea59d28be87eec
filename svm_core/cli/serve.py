"""`svm-lab serve`."""

import argparse
import gc
import logging
import os
import signal

from svm_core.errors import InputError
from svm_core.server.options import add_arguments

__all__ = ["add_arguments", "run"]


def run(args: argparse.Namespace) -> int:
    # Scenes live in the browsers, so there is nothing to finish. A container's first process
    # ignores SIGTERM unless it has a handler, so set one before the slow start.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))
    if args.processes > 1 and not hasattr(os, "fork"):
        raise InputError("--processes needs Linux or macOS.")
    gc.set_threshold(100_000)  # collections would take a third of the start
    from svm_core.server.serve import serve  # here, so that `svm-lab fit` does not load Panel

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    serve(args)
    return 0
