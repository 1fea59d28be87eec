"""Compiled readers run in a process of their own.

A malformed file can crash them or exhaust memory, and a large one would hold up other visitors.
"""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from svm_core.errors import InputError
from svm_core.tables.limits import Limits


def require(module: str, package: str, for_what: str) -> None:
    if find_spec(module) is None:
        raise InputError(
            f"{for_what} need {package}: install the files extra, or pip install {package}."
        )


def run_script(
    name: str, data: bytes, what: str, limits: Limits
) -> subprocess.CompletedProcess[bytes]:
    """Feed the data to a script in this folder. Its arguments are its limits: cells, memory."""
    script = Path(__file__).with_name(name)
    try:
        return subprocess.run(
            [
                sys.executable,
                "-P",
                script,
                str(limits.cells + limits.rows),
                str(limits.child_bytes),
            ],
            input=data,
            capture_output=True,
            timeout=limits.child_seconds,
            # Each BLAS thread would reserve a share of the child's limited memory.
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"The {what} takes over {limits.child_seconds} s to read.") from None
