"""The `svm-lab` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from svm_core.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in ("serve", "fit", "tune", "-h", "--help"):
        words.insert(0, "serve")
    if words[0] == "serve":
        # Its matrices are small, and idle BLAS threads spin. This must precede NumPy's import.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from svm_core.cli import fit, serve, tune

    parser = _Parser(prog="svm-lab", description="An interactive kernel SVM.")
    commands = parser.add_subparsers()
    for name, module, summary in (
        ("serve", serve, "run the app (the default)"),
        ("fit", fit, "fit a file and print the result"),
        ("tune", tune, "cross-validate a grid of settings, and fit at the best"),
    ):
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)

    try:
        args = parser.parse_args(words)
        return int(args.run(args))
    except InputError as error:
        line = "".join(c if c.isprintable() else " " for c in str(error))
        print(f"svm-lab: {line}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # Its reader, such as head, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
