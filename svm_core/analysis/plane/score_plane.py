"""The score picture: f(x) along one axis, and along the other what f leaves out."""

import numpy as np

from svm_core.arrays import Floats, Ints


def remaining_direction(X: Floats, values: Floats, training: Ints) -> Floats:
    """Each row along the leading principal direction of X, once X's trend with f is taken out.

    Only the training rows choose the direction.
    """
    rest, score = X - X[training].mean(axis=0), values - values[training].mean()
    if spread := score[training] @ score[training]:
        rest = rest - np.outer(score, score[training] @ rest[training] / spread)
    direction = _leading_direction(rest[training])
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping in a drag.
    along: Floats = rest @ (direction * np.sign(direction[np.abs(direction).argmax()]))
    return along


def _leading_direction(X: Floats) -> Floats:
    """From the smaller of XᵀX and XXᵀ."""
    if X.shape[1] <= len(X):
        return np.linalg.eigh(X.T @ X).eigenvectors[:, -1]
    direction: Floats = X.T @ np.linalg.eigh(X @ X.T).eigenvectors[:, -1]
    return direction / (np.linalg.norm(direction) or 1.0)
