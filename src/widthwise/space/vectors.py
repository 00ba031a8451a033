"""The vector metrics that a matrix product computes faster than SciPy's pair-by-pair loop does."""

import numpy as np
from scipy.spatial.distance import cdist

from widthwise._types import Floats

# Below these sizes a product saves less than it costs to set up.
FEW_DIMENSIONS = 8
FEW_ITEMS = 8


def squared_euclidean(rows: Floats, columns: Floats) -> Floats:
    """|a|^2 - 2 a.b + |b|^2, and the direct sum wherever that form would lose its digits."""
    if rows.shape[1] <= FEW_DIMENSIONS or min(len(rows), len(columns)) <= FEW_ITEMS:
        return _direct_squares(rows, columns)
    row_squares, column_squares = (np.einsum("ij,ij->i", each, each)[:, None] for each in (rows, columns))
    left = np.hstack([-2 * rows, row_squares, np.ones_like(row_squares)])
    squares: Floats = left @ np.hstack([columns, np.ones_like(column_squares), column_squares]).T
    cancelled = np.flatnonzero(squares <= 1e-3 * row_squares)
    if len(cancelled) * rows.shape[1] > squares.size + 2 * rows.size:
        return _direct_squares(rows, columns)
    row, column = np.divmod(cancelled, len(columns))
    squares[row, column] = np.square(rows[row] - columns[column]).sum(axis=1)
    return squares


def _direct_squares(rows: Floats, columns: Floats) -> Floats:
    squares: Floats = cdist(rows, columns, "sqeuclidean")
    return squares


def euclidean(rows: Floats, columns: Floats) -> Floats:
    squares = squared_euclidean(rows, columns)
    return np.sqrt(squares, out=squares)


def cosine(rows: Floats, columns: Floats) -> Floats:
    """One minus the cosine, which is half the squared distance between the unit vectors."""
    with np.errstate(invalid="ignore"):  # A zero vector has no direction: its NaN is refused by name later.
        units = [
            each / (np.sqrt(2) * np.linalg.norm(each, axis=1, keepdims=True)) for each in (rows, columns)
        ]
    return squared_euclidean(*units)


def correlation(rows: Floats, columns: Floats) -> Floats:
    return cosine(*(each - each.mean(axis=1, keepdims=True) for each in (rows, columns)))


def tanimoto(rows: Floats, columns: Floats) -> Floats:
    """The Jaccard distance between the sets of non-zero coordinates. Two empty sets are at distance 0."""
    row_bits, column_bits = ((each != 0).astype(np.float32) for each in (rows, columns))
    shared = row_bits @ column_bits.T  # Exact: the counts are far below 2**24.
    union = row_bits.sum(axis=1)[:, None] + column_bits.sum(axis=1) - shared
    distances: Floats = np.divide(union - shared, np.maximum(union, 1), dtype=np.float64)
    return distances
