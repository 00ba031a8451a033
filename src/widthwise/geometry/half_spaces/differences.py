"""The matrix F of the half-space paper, whose entries are the signed widths of every half-space.

An entry is float64(d[x, j]) - float64(d[x, i]), exactly as a learner takes a margin, and is never divided
before it is compared. So margins and levels come from the same F, whatever the round-off.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from widthwise._memory import require_memory
from widthwise._types import Floats
from widthwise.space.distance_space import DistanceSpace


def difference_matrix(space: DistanceSpace, width: float = 0) -> Floats:
    """F (4.7), or F - `width` (4.8). Column (i, j) holds d(x, j) - d(x, i); j runs fastest and skips i.

    >>> difference_matrix(DistanceSpace([[0, 1], [3, 0]]))
    array([[ 1., -1.],
           [-3.,  3.]])
    """
    columns, threshold = half_space_count(space), as_width(width)
    size = len(space)
    require_memory(
        8 * size * columns,
        f"The matrix F of {size:,} items",
        "positive_set, pseudo_rank and the certificate do without it.",
    )
    matrix = np.empty((size, columns))
    distinct_pairs = ~np.eye(size, dtype=bool)
    for row, distances in zip(matrix, space.distances.dense(), strict=True):
        row[:] = np.subtract(distances, distances[:, None], dtype=np.float64)[distinct_pairs] - threshold
    return matrix


def largest_width(space: DistanceSpace) -> float:
    """The largest entry of F: the scale that stands for the paper's diameter of 1."""
    if not isinstance(space, DistanceSpace):
        raise TypeError(f"Expected a DistanceSpace; got {type(space).__name__}. Use DistanceSpace(matrix).")
    lowest, highest = space.row_ends
    with np.errstate(over="ignore"):
        return float((highest - lowest).max())


def half_space_count(space: DistanceSpace) -> int:
    """N(N - 1), the number of columns of F. A space that has no such matrix is refused."""
    if largest_width(space) == math.inf:
        raise ValueError("The differences between these distances overflow a double. Scale them down.")
    if len(space) < 2:
        raise ValueError("A half-space needs two distinct prototypes, but the space has one item.")
    return len(space) * (len(space) - 1)


def as_widths(widths: ArrayLike) -> Floats:
    values = np.asarray(widths, dtype=np.float64)
    if not np.all(values >= 0):
        raise ValueError(f"A width must be at least 0, in the units of the distances; got {widths!s}.")
    return values


def as_width(width: float) -> float:
    value = as_widths(width)
    if value.ndim:
        raise ValueError(f"Expected one width; got an array of shape {value.shape}.")
    return float(value)


def just_below(widths: ArrayLike) -> Floats:
    """The doubles just below: a positive entry exceeds one exactly when it is at least the width itself."""
    below: Floats = np.nextafter(as_widths(widths), 0)
    return below
