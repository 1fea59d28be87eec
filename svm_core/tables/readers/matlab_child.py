"""A script: a MATLAB file on standard input, its plain arrays as .npz on standard output.

SciPy's reader is compiled code that a malformed file can crash, so it gets its own process.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

EXIT_TOO_LARGE = 3


def main(max_cells: int, memory_bytes: int) -> None:
    from scipy.io import loadmat

    with suppress(ImportError, ValueError, OSError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    arrays: dict[str, Any] = {}
    cells = 0
    for variable, content in loadmat(io.BytesIO(sys.stdin.buffer.read())).items():
        for name, array in _arrays(variable, content):
            cells += array.shape[0] * array.shape[1]
            if cells > max_cells:
                sys.exit(EXIT_TOO_LARGE)
            # The prefix keeps names apart from savez's own arguments.
            arrays[f"_{name}"] = array.toarray() if hasattr(array, "toarray") else array
    out = io.BytesIO()
    np.savez(out, **arrays)
    sys.stdout.buffer.write(out.getvalue())


def _arrays(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    """The matrices of numbers and columns of text in a variable, or in its fields."""
    if not hasattr(value, "dtype") or name.startswith("__"):
        return
    if value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _arrays(f"{name}.{field}", value[field].item())
    elif value.dtype.kind in "biuf" and value.ndim == 2:
        yield name, value
    elif value.dtype.kind in "UO" and all(np.size(cell) <= 1 for cell in value.flat):
        texts = ["".join(map(str, np.ravel(cell))) for cell in value.flat]
        yield name, np.array(texts, dtype=str).reshape(-1, 1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
