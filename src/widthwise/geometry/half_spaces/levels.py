"""The positive set of F and its sum C, found from the sorted rows of the distances. F is never stored."""

from typing import NamedTuple

import numpy as np

from widthwise._kernel import kernel
from widthwise._memory import TooLargeError, require_memory
from widthwise._types import Floats, Integers
from widthwise.geometry.half_spaces.differences import half_space_count, largest_width
from widthwise.geometry.half_spaces.level_counts import sort_levels, tally_levels
from widthwise.space.distance_space import DistanceSpace

# Work is counted in pairs of distinct values in a row. Integer differences are tallied; others are sorted.
CHEAP_TO_TALLY, MOST_TO_TALLY = 1 << 26, 1 << 34
CHEAP_TO_SORT, MOST_TO_SORT = 1 << 22, 1 << 28
SMALL_TABLE = 1 << 20
_BYTES_PER_LEVEL = 32


class PositiveSet(NamedTuple):
    """The distinct positive entries of F, or levels, descending; and how often each occurs."""

    values: Floats
    multiplicities: Integers


class _Survey(NamedTuple):
    pairs: int
    most_pairs_in_a_row: int
    sum_over_pairs: float  # Of their differences, divided by the scale.
    integers: bool


def positive_set(space: DistanceSpace, *, n_jobs: int | None = -1) -> PositiveSet:
    """The positive set of F (section 4.4), with its top level, in the units of the distances.

    Integer distances whose rows span at most N^2 take O(N^2) memory. Others can have N^3 / 2 levels, and
    are refused if those would not fit.

    >>> positive_set(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]))
    PositiveSet(values=array([3., 2., 1.]), multiplicities=array([2, 3, 4]))
    """
    survey = _survey(space, n_jobs)
    tallied = _can_tally(space, survey)
    needed_bytes = _BYTES_PER_LEVEL * (largest_width(space) if tallied else survey.pairs)
    most = MOST_TO_TALLY if tallied else MOST_TO_SORT
    purpose = f"The positive set of {len(space):,} items"
    advice = "Round the distances to small integers, or use pseudo_rank_bound, which does without it."
    require_memory(needed_bytes, purpose, advice)
    if survey.pairs > most:
        raise TooLargeError(
            f"{purpose} needs {needed_bytes / 1e9:,.1f} GB of memory and {survey.pairs:,} differences; "
            f"the limit is {most:,} differences. {advice}"
        )
    if tallied:
        scale = int(largest_width(space))
        return PositiveSet(*tally_levels(space.distances, scale, survey.most_pairs_in_a_row, n_jobs))
    return PositiveSet(*sort_levels(space.distances, n_jobs))


def cheap_positive_set(space: DistanceSpace, n_jobs: int | None) -> PositiveSet | None:
    """The positive set, if it takes a moment or O(N^2) steps. That depends on the space alone."""
    survey = _survey(space, n_jobs)
    if _can_tally(space, survey) and largest_width(space) <= SMALL_TABLE:
        cheap = max(CHEAP_TO_TALLY, 4 * len(space) ** 2)
    else:
        cheap = CHEAP_TO_SORT
    if survey.pairs > min(cheap, MOST_TO_TALLY):
        return None
    return space.derived("positive set", lambda: positive_set(space, n_jobs=n_jobs))


def level_sum(space: DistanceSpace, *, n_jobs: int | None = -1) -> float:
    """C (section 3.1): the sum of the levels below the top one, divided by the top one.

    >>> level_sum(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]))
    1.0
    """
    values = (cheap_positive_set(space, n_jobs) or positive_set(space, n_jobs=n_jobs)).values
    if not len(values):
        raise ValueError("C is undefined: each item is equally far from all, so no half-space has a width.")
    return float((values[1:] / values[0]).sum())


def level_sum_bound(space: DistanceSpace, *, n_jobs: int | None = -1) -> float:
    """An upper bound on C in O(N^2 log N) steps: a level counts once for each pair of values that has it."""
    survey = _survey(space, n_jobs)
    # The terms are positive, so the round-off of their sum is far below this margin.
    bound = max(survey.sum_over_pairs * (1 + 1e-9) - 1, 0.0)
    return min(bound, max(largest_width(space) - 1, 0.0) / 2) if survey.integers else bound


def _survey(space: DistanceSpace, n_jobs: int | None) -> _Survey:
    half_space_count(space)

    def compute() -> _Survey:
        scale = largest_width(space) or 1.0
        blocks = space.distances.map_rows(_survey_block, scale, title="Sorting distances", n_jobs=n_jobs)
        pairs, most, sums, integers = zip(*blocks, strict=True)
        return _Survey(sum(pairs), max(most), sum(sums), all(integers))

    return space.derived("survey of differences", compute)


def _survey_block(distances: Floats, scale: float) -> tuple[int, int, float, bool]:
    return _survey_rows(np.sort(distances), scale)


@kernel
def _survey_rows(rows: Floats, scale: float) -> tuple[int, int, float, bool]:
    pairs, most, total, integers = 0, 0, 0.0, True
    for row in rows:
        distinct, to_lower_values, row_total = 1, 0.0, 0.0
        integers &= row[0] == np.floor(row[0])
        for position in range(1, len(row)):
            gap = np.float64(row[position]) - np.float64(row[position - 1])
            to_lower_values += gap / scale * distinct
            row_total += to_lower_values * (gap > 0)
            distinct += int(gap > 0)
            integers &= row[position] == np.floor(row[position])
        row_pairs = distinct * (distinct - 1) // 2
        pairs, most, total = pairs + row_pairs, max(most, row_pairs), total + row_total
    return pairs, most, total, integers


def _can_tally(space: DistanceSpace, survey: _Survey) -> bool:
    """Whether a table with a slot for each integer up to the scale is small, and worth its size."""
    return survey.integers and largest_width(space) <= min(survey.pairs, max(len(space) ** 2, SMALL_TABLE))
