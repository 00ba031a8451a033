"""The matrix F' (half-space paper, section 4.4): the most sign columns that a positive set can make."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from widthwise._memory import require_memory
from widthwise._types import Floats, Integers
from widthwise.bounds.cube import lightest_vertices, rounded_weights, vertices_in_shells
from widthwise.geometry.half_spaces.differences import just_below
from widthwise.geometry.half_spaces.levels import PositiveSet, positive_set
from widthwise.geometry.half_spaces.rank_curve import RankCurve
from widthwise.space.distance_space import DistanceSpace


def extremal_matrix(values: ArrayLike, multiplicities: Sequence[int] | Integers, size: int) -> Floats:
    """F' for a positive set and `size` items, with -1 for the paper's arbitrary negative entries.

    For a space, call `extremal_matrix(*positive_set(space), len(space))`.

    >>> extremal_matrix([5, 2], [1, 2], 2)
    array([[-1., -1.,  2.,  2.],
           [-1.,  5., -1.,  2.]])
    """
    levels = np.asarray(values, dtype=np.float64)
    taken = np.diff(rounded_weights(multiplicities, size).vertices, prepend=0)
    if levels.shape != taken.shape or not np.all(np.diff(levels, append=0) < 0):
        raise ValueError(f"The levels must be positive and descend, one for each multiplicity; got {levels}.")
    columns = int(taken.sum()) + 1
    require_memory(8 * (size + 1) * columns, f"The matrix F' of {size:,} items")
    matrix = np.full((size, columns), -1.0)
    for column, level, rows in zip(matrix.T[1:], levels.repeat(taken), lightest_vertices(size), strict=False):
        column[list(rows)] = level
    return matrix


def extremal_rank_curve(space: DistanceSpace, *, n_jobs: int | None = -1) -> RankCurve:
    """The pseudo-rank of F' at every width, and so its characteristic points (4.22), without building it."""
    return extremal_ranks(positive_set(space, n_jobs=n_jobs), len(space))


def extremal_ranks(levels: PositiveSet, size: int) -> RankCurve:
    vertices = rounded_weights(levels.multiplicities, size).vertices
    return RankCurve(np.append(levels.values, 0), np.append(0, vertices) + 1)


def rough_dimension_bound(space: DistanceSpace, widths: ArrayLike, *, n_jobs: int | None = -1) -> Floats:
    """(5.4): the bound on d that fills up the last shell, and is capped at 2 log2 N."""
    thresholds = just_below(widths)
    bound: Floats = np.log2(_whole_shell_curve(space, n_jobs).at(thresholds))
    return bound


def nontrivial_widths(space: DistanceSpace, *, n_jobs: int | None = -1) -> tuple[float, float]:
    """(low, high): the bound (5.4) is below 2 log2 N exactly when low < width <= high (Remark 11).

    If it never is, the two are equal.
    """
    widths, ranks = _whole_shell_curve(space, n_jobs)
    return float(widths[ranks < len(space) ** 2][-1]), float(widths[0])


def _whole_shell_curve(space: DistanceSpace, n_jobs: int | None) -> RankCurve:
    widths, ranks = extremal_rank_curve(space, n_jobs=n_jobs)
    size = len(space)
    # By the fourth shell, either N^2 vertices are taken or the whole cube is.
    ends = np.array([min(vertices_in_shells(shells, size) + 1, size**2) for shells in range(5)])
    return RankCurve(widths, ends[np.searchsorted(ends, np.minimum(ranks, ends[-1]))])
