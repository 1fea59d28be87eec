"""Compiled readers run in a process of their own.

A malformed file can crash them or exhaust memory, and a large one would hold up other visitors.
"""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from svm_core.errors import InputError
from svm_core.tables.limits import MAX_CELLS

TIMEOUT_SECONDS = 60
MEMORY_BYTES = 2**30


def require(module: str, package: str, for_what: str) -> None:
    if find_spec(module) is None:
        raise InputError(
            f"{for_what} need {package}: install the files extra, or pip install {package}."
        )


def run_script(name: str, data: bytes, what: str) -> subprocess.CompletedProcess[bytes]:
    """Feed the data to a script in this folder. Its arguments are its limits: cells, memory."""
    script = Path(__file__).with_name(name)
    try:
        return subprocess.run(
            [sys.executable, "-P", script, str(MAX_CELLS), str(MEMORY_BYTES)],
            input=data,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            # Each BLAS thread would reserve a share of the child's limited memory.
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"The {what} takes over {TIMEOUT_SECONDS} s to read.") from None
