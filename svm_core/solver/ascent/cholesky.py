"""A = R'R in place, in the upper triangle. A variable that is left out has a zero row.

Columns beyond the square hold right-hand sides b. Factoring turns each into the solution of
R'u = b, and leaving a variable out keeps it so.
"""

import math

from svm_core.arrays import Floats
from svm_core.solver.jit import jit
from svm_core.solver.matrix.rows import dot


@jit(allocates=False)
def factor(R: Floats) -> None:
    """Factor A, leaving out each variable whose pivot is not positive."""
    for k in range(len(R)):
        row = R[k][k:]
        # Four rows at a time: the loop is bound by its loads and stores of `row`.
        for j in range(0, k - 3, 4):
            a, b, c, d = R[j][k:], R[j + 1][k:], R[j + 2][k:], R[j + 3][k:]
            fa, fb, fc, fd = a[0], b[0], c[0], d[0]
            for n in range(len(row)):
                row[n] -= fa * a[n] + fb * b[n] + fc * c[n] + fd * d[n]
        for j in range(k - k % 4, k):
            a, fa = R[j][k:], R[j, k]
            for n in range(len(row)):
                row[n] -= fa * a[n]
        inverse = 1.0 / math.sqrt(row[0]) if row[0] > 0.0 else 0.0
        for n in range(len(row)):
            row[n] *= inverse


@jit(allocates=False)
def backward(R: Floats, x: Floats) -> None:
    """Solve R x = x."""
    for k in range(len(x) - 1, -1, -1):
        x[k] = (x[k] - dot(x[k + 1 :], R[k][k + 1 :])) / R[k, k] if R[k, k] != 0.0 else 0.0


@jit(allocates=False)
def leave_out(R: Floats, gone: int) -> None:
    """Fold a variable's row into those below it by Givens rotations: O(m²), not O(m³)."""
    R[gone, gone] = 0.0
    for k in range(gone + 1, len(R)):
        if R[k, k] != 0.0:
            row, spare = R[k][k:], R[gone][k:]
            inverse = 1.0 / math.sqrt(row[0] * row[0] + spare[0] * spare[0])
            cosine, sine = row[0] * inverse, spare[0] * inverse
            for n in range(len(row)):
                row[n], spare[n] = (
                    cosine * row[n] + sine * spare[n],
                    cosine * spare[n] - sine * row[n],
                )
