"""Theorem 6's bound on the pseudo-rank, and the d and epsilon that follow from it, for a space of any size.

They are the paper's own where the positive set is cheap. Elsewhere they take O(N^2) steps for each width.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from widthwise._kernel import kernel
from widthwise._types import Array, Floats, Integers
from widthwise.bounds.cube import vertices_of_weight
from widthwise.bounds.half_space import half_space_epsilon
from widthwise.geometry.half_spaces.differences import as_widths, half_space_count, just_below, largest_width
from widthwise.geometry.half_spaces.extremal import extremal_ranks
from widthwise.geometry.half_spaces.levels import PositiveSet, cheap_positive_set, level_sum, level_sum_bound
from widthwise.space.distance_space import DistanceSpace

PLAIN_COUNT = "The plain count of the entries of F stands for the rounded count R."
BOUND_ON_C = "An upper bound stands for C."
_WALKS_PER_CELL = 16


class BoundCurve(NamedTuple):
    """A bound at each width asked for. `notes` name what stood for the paper's quantities, if anything."""

    values: Array
    notes: tuple[str, ...]


def pseudo_rank_bound(space: DistanceSpace, widths: ArrayLike, *, n_jobs: int | None = -1) -> BoundCurve:
    """Theorem 6: min(lambda(R) + 1, N(N - 1)), where R counts the entries of F above each width.

    >>> pseudo_rank_bound(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]), [0, 2, 3])
    BoundCurve(values=array([6, 3, 1]), notes=())
    """
    columns, thresholds = half_space_count(space), as_widths(widths)
    levels = cheap_positive_set(space, n_jobs)
    if levels is not None:
        # Each level adds a vertex, so those past the first N(N - 1) change nothing.
        highest = PositiveSet(levels.values[:columns], levels.multiplicities[:columns])
        return BoundCurve(np.minimum(extremal_ranks(highest, len(space)).at(thresholds), columns), ())
    distinct, positions = np.unique(thresholds, return_inverse=True)
    # The lightest N(N - 1) vertices have at most three ones each, so a greater count changes nothing.
    counts = _count_above(space, distinct, 3 * columns, n_jobs)
    ranks = np.array([min(vertices_of_weight(count, len(space)) + 1, columns) for count in counts], np.int64)
    return BoundCurve(ranks[positions.reshape(thresholds.shape)], (PLAIN_COUNT,))


def dimension_bound(space: DistanceSpace, widths: ArrayLike, *, n_jobs: int | None = -1) -> BoundCurve:
    """The step function d (5.1): log2 of Theorem 6's bound, counting the levels at or above each width."""
    ranks, notes = pseudo_rank_bound(space, just_below(widths), n_jobs=n_jobs)
    return BoundCurve(np.log2(ranks), notes)


def epsilon_curve(
    space: DistanceSpace, widths: ArrayLike, sample_size: int, delta: float = 0.05, *, n_jobs: int | None = -1
) -> BoundCurve:
    """Theorem 10's epsilon (5.3) at each width, from just above 0 up to `largest_width(space)`.

    >>> epsilon_curve(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]), [1, 3], 10_000).values.round(3)
    array([0.323, 0.267])
    """
    total, sum_notes = affordable_level_sum(space, n_jobs)
    dimensions, notes = dimension_bound(space, widths, n_jobs=n_jobs)
    scale = largest_width(space)
    epsilons = half_space_epsilon(sample_size, dimensions, widths, level_sum=total, scale=scale, delta=delta)
    return BoundCurve(epsilons, notes + sum_notes)


def affordable_level_sum(space: DistanceSpace, n_jobs: int | None) -> tuple[float, tuple[str, ...]]:
    """C where it is cheap; elsewhere an upper bound, with a note that says so."""
    if cheap_positive_set(space, n_jobs) is None:
        return level_sum_bound(space, n_jobs=n_jobs), (BOUND_ON_C,)
    return level_sum(space, n_jobs=n_jobs), ()


def _count_above(space: DistanceSpace, widths: Floats, enough: int, n_jobs: int | None) -> Integers:
    """How many entries of F exceed each of the ascending widths. A count may stop once it is `enough`."""
    work = len(space) * len(widths) // _WALKS_PER_CELL
    blocks = space.distances.map_rows(
        _count_block, widths, enough, extra_cells=work, title="Counting widths", n_jobs=n_jobs
    )
    return sum(blocks, np.zeros(len(widths), np.int64))


def _count_block(distances: Floats, widths: Floats, enough: int) -> Integers:
    counts = np.zeros(len(widths), np.int64)
    _count_rows(np.sort(distances), widths, enough, counts)
    # A width that was dropped has at least the count of the next greater one.
    return np.maximum.accumulate(counts[::-1])[::-1]


@kernel
def _count_rows(rows: Floats, widths: Floats, enough: int, counts: Integers) -> None:
    size, dropped = rows.shape[1], 0
    for row in rows:
        first = size  # The first value that exceeds the row's least by more than the width.
        for index in range(len(widths) - 1, dropped - 1, -1):
            width, least = widths[index], np.float64(row[0])
            while np.float64(row[first - 1]) - least > width:
                first -= 1
            low, high, count = 0, first, 0
            while high < size:
                if np.float64(row[high]) - np.float64(row[low]) > width:
                    count += size - high
                    low += 1
                else:
                    high += 1
            counts[index] += count
            if counts[index] >= enough:
                dropped = index + 1
                break
