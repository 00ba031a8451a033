"""Two ways to count the positive entries of F by value. Both take each row's distinct distances in pairs."""

from itertools import pairwise

import numpy as np

from widthwise._kernel import kernel
from widthwise._parallel import BLOCK_CELLS, run_blocks
from widthwise._types import Floats, Integers, Mask
from widthwise.space.blocks import Distances

_TALLIES_PER_CELL = 32
_SAMPLES_PER_BAND = 256
_TITLE = "Finding the positive set"


def tally_levels(
    distances: Distances, scale: int, most_pairs_in_a_row: int, n_jobs: int | None
) -> tuple[Floats, Integers]:
    """The descending levels of integer distances and their counts, from a table with a slot for each."""
    table = np.zeros(scale + 1, np.int64)
    work = most_pairs_in_a_row // _TALLIES_PER_CELL
    for part in distances.map_rows(_tally_block, len(table), extra_cells=work, title=_TITLE, n_jobs=n_jobs):
        table += part
    levels = np.flatnonzero(table)[::-1]
    return levels.astype(np.float64), table[levels]


def sort_levels(distances: Distances, n_jobs: int | None) -> tuple[Floats, Integers]:
    """The same for any distances. One band of values is sorted at a time, so that no step is long."""
    blocks = distances.map_rows(_distinct_in_rows, title=_TITLE, n_jobs=n_jobs)
    values, repeats, lengths = map(np.concatenate, zip(*blocks, strict=True))
    edges = [np.inf, *_band_edges(values, lengths)[::-1], 0.0]
    arguments = ((values, repeats, lengths, low, high) for high, low in pairwise(edges))
    bands = run_blocks(_sort_band, arguments, count=len(edges) - 1, title=_TITLE, n_jobs=n_jobs)
    levels, counts = zip(*bands, strict=True)
    return np.concatenate(levels), np.concatenate(counts)


def _distinct_in_rows(distances: Floats) -> tuple[Floats, Integers, Integers]:
    """Each row's distinct values, ascending, end to end; how often each occurs; how many each row has."""
    ordered = np.sort(distances)
    values, repeats, is_first = _runs(ordered)
    return values.astype(np.float64), repeats, np.count_nonzero(is_first, axis=1)


def _runs(ordered: Floats) -> tuple[Floats, Integers, Mask]:
    """The value and length of each run of equal values along the last axis, and where the runs start."""
    is_first = np.ones(ordered.shape, bool)
    np.not_equal(ordered[..., 1:], ordered[..., :-1], out=is_first[..., 1:])
    starts = np.flatnonzero(is_first)
    return ordered.ravel()[starts], np.diff(starts, append=ordered.size), is_first


def _tally_block(distances: Floats, slots: int) -> Integers:
    values, repeats, lengths = _distinct_in_rows(distances)
    offsets = values - values[lengths.cumsum() - lengths].repeat(lengths)
    table = np.zeros(slots, np.int64)
    _tally_rows(offsets.astype(np.uint64), repeats, lengths, table)
    return table


@kernel
def _tally_rows(offsets: Integers, repeats: Integers, lengths: Integers, table: Integers) -> None:
    start = 0
    for length in lengths:
        row, row_repeats = offsets[start : start + length], repeats[start : start + length]
        for upper in range(length):
            offset, times = row[upper], row_repeats[upper]
            for lower in range(upper):
                table[offset - row[lower]] += times * row_repeats[lower]
        start += length


def _band_edges(values: Floats, lengths: Integers) -> Floats:
    """Differences that cut the pairs into bands of about a block each. No result depends on them."""
    pairs = lengths * (lengths - 1) // 2
    bands = -(-pairs.sum() // BLOCK_CELLS)
    if bands <= 1:
        return values[:0]
    random = np.random.default_rng(0)
    rows = random.choice(len(lengths), bands * _SAMPLES_PER_BAND, p=pairs / pairs.sum())
    ends = values[(lengths.cumsum() - lengths)[rows] + random.integers(lengths[rows], size=(2, len(rows)))]
    return np.sort(np.abs(ends[0] - ends[1]))[_SAMPLES_PER_BAND::_SAMPLES_PER_BAND]


def _sort_band(
    values: Floats, repeats: Integers, lengths: Integers, low: float, high: float
) -> tuple[Floats, Integers]:
    differences, weights = _differences_between(values, repeats, lengths, low, high)
    # Sorting is several times faster than argsort, and where there are many levels few pairs are repeated.
    repeated = weights > 1
    repeated_differences = differences[repeated]
    differences.sort()
    levels, counts, _ = _runs(differences)
    np.add.at(counts, np.searchsorted(levels, repeated_differences), weights[repeated] - 1)
    return levels[::-1], counts[::-1]


@kernel
def _differences_between(
    values: Floats, repeats: Integers, lengths: Integers, low: float, high: float
) -> tuple[Floats, Integers]:
    """Each difference in (low, high] of two values in a row, and how many entries of F it stands for."""
    firsts, stops = np.empty(len(values), np.int64), np.empty(len(values), np.int64)
    start = total = 0
    for length in lengths:
        first = stop = start
        for upper in range(start, start + length):
            while values[upper] - values[first] > high:
                first += 1
            while values[upper] - values[stop] > low:
                stop += 1
            firsts[upper], stops[upper] = first, stop
            total += stop - first
        start += length
    differences, weights = np.empty(total, np.float64), np.empty(total, np.int64)
    found = 0
    for upper in range(len(values)):
        for lower in range(firsts[upper], stops[upper]):
            differences[found] = values[upper] - values[lower]
            weights[found] = repeats[upper] * repeats[lower]
            found += 1
    return differences, weights
