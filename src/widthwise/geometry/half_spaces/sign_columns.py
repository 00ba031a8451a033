"""The distinct columns of F > width, found in O(N^2) memory (half-space paper, section 4.3).

Column (i, j) is named i * N + j. Hashes only propose which columns are equal; each proposal is then checked
entry by entry, so that no collision can change a count.
"""

from typing import NamedTuple

import numpy as np

from widthwise._kernel import kernel
from widthwise._memory import TooLargeError, require_memory
from widthwise._parallel import row_blocks, run_blocks
from widthwise._types import Array, Floats, Integers, Mask
from widthwise.geometry.half_spaces.differences import as_width, half_space_count
from widthwise.space.distance_space import DistanceSpace

MOST_ITEMS = 10_000
MOST_COMPARISONS = MOST_ITEMS**3
BLOCK_COMPARISONS = 1 << 28
_TILE = 16  # Prototypes kept in the cache while all the others pass by.


class SignColumns(NamedTuple):
    """One name for each distinct non-empty column, and whether some column is empty."""

    names: Integers
    has_empty: bool

    @property
    def rank(self) -> int:
        return len(self.names) + self.has_empty


def pseudo_rank(space: DistanceSpace, width: float, *, n_jobs: int | None = -1) -> int:
    """The number of distinct sets {x: d(x, j) - d(x, i) > `width`}, over all ordered pairs i != j.

    >>> pseudo_rank(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]), 1)
    4
    """
    threshold = as_width(width)
    return distinct_columns(by_prototype(space, n_jobs), threshold, n_jobs).rank


def kappa(space: DistanceSpace, *, n_jobs: int | None = -1) -> int:
    """(4.9): the number of distinct half-spaces. The pseudo-rank at a greater width can exceed it."""
    return pseudo_rank(space, 0, n_jobs=n_jobs)


def by_prototype(space: DistanceSpace, n_jobs: int | None) -> Floats:
    """The distances in float64, with a row for each prototype."""
    columns, size = half_space_count(space), len(space)
    purpose, advice = f"The pseudo-rank of {size:,} items", "pseudo_rank_bound works at any size."
    require_memory(64 * columns, purpose, advice)
    if size > MOST_ITEMS:
        raise TooLargeError(
            f"{purpose} needs {size * columns:.1e} comparisons; the limit is {MOST_ITEMS:,} items. {advice}"
        )
    transposed, filled = np.empty((size, size)), 0
    for block in space.distances.map_rows(np.transpose, title="Reading distances", n_jobs=n_jobs):
        transposed[:, filled : filled + block.shape[1]] = block
        filled += block.shape[1]
    return transposed


def distinct_columns(prototypes: Floats, width: float, n_jobs: int | None) -> SignColumns:
    size = len(prototypes)
    hashes, names = _sorted_hashes(prototypes, width, n_jobs)
    has_empty = len(names) < size * (size - 1)
    found = [names[:0]]
    while len(names):  # Each round after the first takes up the collisions of the one before.
        leads = np.append(True, hashes[1:] != hashes[:-1])
        found.append(names[leads])
        leaders = found[-1][np.cumsum(leads)[~leads] - 1]
        hashes, names = hashes[~leads], names[~leads]
        blocks = row_blocks(len(names), 2 * size, BLOCK_COMPARISONS)
        arguments = ((prototypes, width, names[block], leaders[block]) for block in blocks)
        checks = run_blocks(
            _differ_block, arguments, count=len(blocks), title="Checking half-spaces", n_jobs=n_jobs
        )
        differs = np.concatenate([leads[:0], *checks])
        hashes, names = hashes[differs], names[differs]
    return SignColumns(np.concatenate(found), has_empty)


def _item_keys(size: int) -> Integers:
    """Positive, and too small for a sum to overflow: so a hash is 0 exactly when its column is empty."""
    return np.random.default_rng(0).integers(1, 2**63 // size, size)


def _sorted_hashes(prototypes: Floats, width: float, n_jobs: int | None) -> tuple[Array, Integers]:
    """The hashes of the non-empty columns, ascending, and the columns' names."""
    size = len(prototypes)
    keys, table = _item_keys(size), np.zeros((size, size), np.int64)
    blocks = row_blocks(size, size * size, BLOCK_COMPARISONS)
    arguments = ((prototypes, width, keys, block.start, block.stop) for block in blocks)
    parts = run_blocks(_hash_block, arguments, count=len(blocks), title="Hashing half-spaces", n_jobs=n_jobs)
    for block, (forward, backward) in zip(blocks, parts, strict=True):
        table[block] += forward
        table[:, block] += backward.T
    names = np.flatnonzero(table)
    # A name rides in the low bits of its hash, since sorting is several times faster than argsort.
    name_bits = table.size.bit_length()
    packed = table.ravel()[names]
    packed <<= name_bits
    packed |= names
    packed.sort()
    np.bitwise_and(packed, (1 << name_bits) - 1, out=names)
    packed >>= name_bits
    return packed, names


def _hash_block(prototypes: Floats, width: float, keys: Integers, start: int, stop: int) -> Integers:
    hashes = np.zeros((2, stop - start, len(prototypes)), np.int64)
    _hash_pairs(prototypes, width, keys, start, hashes[0], hashes[1])
    return hashes


@kernel
def _hash_pairs(
    prototypes: Floats, width: float, keys: Integers, start: int, forward: Integers, backward: Integers
) -> None:
    """Hash columns (i, j) and (j, i), for j > i, from one subtraction: each is the other's negative."""
    size, stop = len(prototypes), start + len(forward)
    for tile in range(start, stop, _TILE):
        for j in range(tile + 1, size):
            for i in range(tile, min(tile + _TILE, stop, j)):
                above = below = 0
                for item in range(size):
                    entry, key = prototypes[j, item] - prototypes[i, item], keys[item]
                    above += key if entry > width else 0
                    below += key if entry < -width else 0
                forward[i - start, j], backward[i - start, j] = above, below


def _differ_block(prototypes: Floats, width: float, names: Integers, others: Integers) -> Mask:
    differs = np.empty(len(names), bool)
    _compare_columns(prototypes, width, names, others, differs)
    return differs


@kernel
def _compare_columns(
    prototypes: Floats, width: float, names: Integers, others: Integers, differs: Mask
) -> None:
    size = len(prototypes)
    for index in range(len(names)):
        near, far = prototypes[names[index] // size], prototypes[names[index] % size]
        other_near, other_far = prototypes[others[index] // size], prototypes[others[index] % size]
        mismatches = 0
        for item in range(size):
            mismatches += (far[item] - near[item] > width) != (other_far[item] - other_near[item] > width)
        differs[index] = mismatches > 0
