"""The pseudo-rank at every width at once, and the characteristic points (half-space paper, section 4.3)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from widthwise._memory import TooLargeError, require_memory
from widthwise._parallel import row_blocks
from widthwise._types import Array, Floats, Integers
from widthwise.geometry.half_spaces.differences import as_widths, difference_matrix, half_space_count
from widthwise.geometry.half_spaces.levels import cheap_positive_set
from widthwise.geometry.half_spaces.sign_columns import MOST_COMPARISONS, by_prototype, distinct_columns
from widthwise.space.distance_space import DistanceSpace

MOST_ENTRIES = 1 << 26
_BYTES_PER_ENTRY = 32


class RankCurve(NamedTuple):
    """A step function: `ranks[k]` holds from `widths[k]` up to, but not at, `widths[k - 1]`.

    `widths` are the positive levels, descending, and then 0.
    """

    widths: Floats
    ranks: Integers

    def at(self, widths: ArrayLike) -> Integers:
        """The pseudo-rank at each of `widths`."""
        ranks: Integers = self.ranks[np.searchsorted(-self.widths, -as_widths(widths))]
        return ranks

    @property
    def characteristic_points(self) -> Floats:
        """(4.11): entry r - 1 is the supremum of the widths up to the top level whose rank is >= r."""
        reached = np.maximum.accumulate(self.ranks)
        steps = np.searchsorted(reached, np.arange(1, reached[-1] + 1))
        return self.widths[np.maximum(steps - 1, 0)]


def pseudo_rank_curve(space: DistanceSpace, *, n_jobs: int | None = -1) -> RankCurve:
    """The pseudo-rank of F at every width.

    With no more levels than items, as small integer distances give, it takes O(N^2) memory. Otherwise it
    stores F, and so is for spaces of up to about 400 items.

    >>> pseudo_rank_curve(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]))
    RankCurve(widths=array([3., 2., 1., 0.]), ranks=array([1, 3, 4, 4]))
    """
    entries, levels = half_space_count(space) * len(space), cheap_positive_set(space, n_jobs)
    if levels is not None and len(levels.values) <= min(len(space), MOST_COMPARISONS // entries):
        widths, prototypes = np.append(levels.values, 0), by_prototype(space, n_jobs)
        ranks = [distinct_columns(prototypes, width, n_jobs).rank for width in widths]
        return RankCurve(widths, np.array(ranks))
    _require_room(entries)
    return matrix_rank_curve(difference_matrix(space))


def characteristic_points(space: DistanceSpace, *, n_jobs: int | None = -1) -> Floats:
    """The characteristic points of F (4.11), descending: one for each r up to the greatest pseudo-rank."""
    return pseudo_rank_curve(space, n_jobs=n_jobs).characteristic_points


def matrix_rank_curve(matrix: ArrayLike) -> RankCurve:
    """The number of distinct columns of `matrix > width`, at every width, for any real matrix.

    As the width falls, a column gains its ones in the order of its entries, and keeps each pattern for an
    interval of widths. Equal patterns have equally many ones, so they are compared one weight at a time.
    """
    entries = np.asarray(matrix, dtype=np.float64)
    if entries.ndim != 2 or not entries.size or not np.isfinite(entries).all():
        raise ValueError(f"Expected a finite matrix with at least one entry; got shape {entries.shape}.")
    _require_room(entries.size)
    size, count = entries.shape
    widths = np.append(np.unique(entries[entries > 0])[::-1], 0)
    negated = -widths
    order = np.empty((size, count), np.int32)
    for block in row_blocks(count, size):
        order[:, block] = np.argsort(-entries[:, block], axis=0)

    changes = np.zeros(len(widths) + 1, np.int64)
    patterns = np.zeros((count, -(-size // 8)), np.uint8)
    columns, starts = np.arange(count), np.zeros(count, np.intp)
    for rows in order:
        # The first step at which each column has one more one; past the last step if it never does.
        stops = np.minimum(np.searchsorted(negated, -entries[rows, columns]) + 1, len(widths))
        _add_intervals(changes, patterns, starts, stops)
        patterns[columns, rows // 8] |= (1 << rows % 8).astype(np.uint8)
        starts = stops
    _add_intervals(changes, patterns, starts, np.full(count, len(widths)))
    return RankCurve(widths, changes[:-1].cumsum())


def _add_intervals(changes: Integers, patterns: Array, starts: Integers, stops: Integers) -> None:
    """Count each distinct pattern once over the union of the steps at which some column has it."""
    held = starts < stops
    if not held.any():
        return
    _, names = np.unique(patterns[held].view(f"V{patterns.shape[1]}").ravel(), return_inverse=True)
    # Each pattern gets a stretch of the line to itself, so that one sort orders the intervals of all.
    opens, closes = (np.sort(names * len(changes) + ends[held]) for ends in (starts, stops))
    gaps = opens[1:] > closes[:-1]
    np.add.at(changes, opens[np.append(True, gaps)] % len(changes), 1)
    np.add.at(changes, closes[np.append(gaps, True)] % len(changes), -1)


def _require_room(entries: int) -> None:
    purpose = f"The pseudo-rank curve of a matrix of {entries:,} entries"
    advice = "Call pseudo_rank at the widths that you need."
    require_memory(_BYTES_PER_ENTRY * entries, purpose, advice)
    if entries > MOST_ENTRIES:
        raise TooLargeError(
            f"{purpose} needs {_BYTES_PER_ENTRY * entries / 1e9:,.1f} GB of memory; the limit is "
            f"{MOST_ENTRIES:,} entries. {advice}"
        )
