"""The exact VC dimension of the half-spaces at a width, by branch and bound."""

from typing import Any, Self

import numpy as np

from widthwise._kernel import kernel
from widthwise._memory import TooLargeError, require_memory
from widthwise._parallel import row_blocks
from widthwise._text import counted
from widthwise._types import Array, Floats, Integers
from widthwise.geometry.bits import pack, words_for
from widthwise.geometry.half_spaces.differences import as_width, half_space_count
from widthwise.geometry.half_spaces.rank_bounds import pseudo_rank_bound
from widthwise.geometry.half_spaces.sign_columns import SignColumns, by_prototype, distinct_columns
from widthwise.space.distance_space import DistanceSpace

STEPS_PER_CALL = 1 << 25  # Ctrl-C is heard between calls.
CACHE_BYTES = 1 << 22


class VCDimension(int):
    """An integer, whose `witness` is a shattered set of that many items, as positions in the space."""

    witness: tuple[int, ...]

    def __new__(cls, witness: tuple[int, ...]) -> Self:
        dimension = super().__new__(cls, len(witness))
        dimension.witness = witness
        return dimension

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.witness,)


def vc_dimension(
    space: DistanceSpace, width: float, *, max_steps: float = 4e9, n_jobs: int | None = -1
) -> VCDimension:
    """The VC dimension of the sets {x: d(x, j) - d(x, i) > `width`}, with the first set that shows it.

    The search is exponential. Past `max_steps`, a few seconds by default, it raises `TooLargeError` with the
    bounds that are known.

    >>> dimension = vc_dimension(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]), 0)
    >>> dimension, dimension.witness
    (2, (0, 1))
    """
    entries, threshold = half_space_count(space) * len(space), as_width(width)
    if entries > max_steps:
        rank = int(pseudo_rank_bound(space, threshold, n_jobs=n_jobs).values)
        raise _refusal(space, f"at least {entries:.1e} steps, and max_steps is {max_steps:.1e}", 0, rank)
    require_memory(entries / 8 + 128 * len(space) ** 2, f"The VC dimension of {len(space):,} items")
    prototypes = by_prototype(space, n_jobs)
    columns = distinct_columns(prototypes, threshold, n_jobs)
    bits = _as_bits(prototypes, threshold, columns)
    witness: tuple[int, ...] = ()
    # A step reads one column, which takes up to ten times as long once the columns outgrow the cache.
    steps, step_cost = 0, min(1 + bits.nbytes // CACHE_BYTES, 10)
    for target in range(1, columns.rank.bit_length()):
        search = _Search(bits, len(space), target)
        while 0 <= search.depth < target:
            if steps > max_steps:
                raise _refusal(space, f"more than max_steps, {max_steps:.1e}", len(witness), columns.rank)
            steps += step_cost * search.advance()
        if search.depth < 0:
            break
        witness = tuple(search.chosen.tolist())
    return VCDimension(witness)


def _refusal(space: DistanceSpace, need: str, least: int, rank: int) -> TooLargeError:
    return TooLargeError(
        f"The exact VC dimension of {counted(len(space), 'item')} needs {need}. It is at least {least} and "
        f"at most {rank.bit_length() - 1}: that is log2 of {rank:,}, which the pseudo-rank does not exceed."
    )


def _as_bits(prototypes: Floats, width: float, columns: SignColumns) -> Array:
    """`bits[word, column]` holds 64 items' memberships. The empty column, if there is one, is the last."""
    size = len(prototypes)
    bits = np.zeros((words_for(size), columns.rank), np.uint64)
    for block in row_blocks(len(columns.names), size, CACHE_BYTES // 64):
        near, far = np.divmod(columns.names[block], size)
        bits[:, block] = pack(prototypes[far] - prototypes[near] > width).T
    return bits


class _Search:
    """A depth-first search for `target` shattered items, which can be paused.

    The items chosen above depth k cut the columns into 2^k cells. `order[k]` lists the columns cell by cell,
    `cells[k]` holds each cell's start and stop, and `splitters[k]` marks the items that split every cell.
    Cells are kept smallest first, since a small one is the likeliest and the cheapest to rule an item out.
    The search ends at depth `target` if it succeeds, and at -1 if not.
    """

    def __init__(self, bits: Array, size: int, target: int) -> None:
        words, columns = bits.shape
        self.bits, self.size, self.depth = bits, size, 0
        self.chosen = np.full(target, -1)
        self.order = np.tile(np.arange(columns, dtype=np.uint32), (target + 1, 1))
        self.cells = np.zeros((target + 1, 2**target, 2), np.int64)
        self.cells[0, 0] = 0, columns
        self.splitters = np.zeros((target + 1, words), np.uint64)
        self.splitters[0] = np.bitwise_or.reduce(bits, axis=1) & ~np.bitwise_and.reduce(bits, axis=1)

    def advance(self) -> int:
        """Search on for a moment, and return the number of steps taken."""
        self.depth, steps = _advance(
            self.bits,
            self.size,
            self.depth,
            self.chosen,
            self.order,
            self.cells,
            self.splitters,
            STEPS_PER_CALL,
        )
        return steps


@kernel
def _advance(
    bits: Array,
    size: int,
    depth: int,
    chosen: Integers,
    order: Integers,
    cells: Integers,
    splitters: Array,
    most_steps: int,
) -> tuple[int, int]:
    target, steps, one = len(chosen), 0, np.uint64(1)
    while 0 <= depth < target and steps < most_steps:
        steps += 1
        chosen[depth] += 1
        item, to_choose = chosen[depth], target - depth - 1
        if item + to_choose >= size:
            depth -= 1
            continue
        item_word, item_bit = item // 64, one << np.uint64(item % 64)
        if not splitters[depth, item_word] & item_bit:
            continue
        if to_choose == 0:
            return target, steps
        splitters[depth, item_word] ^= item_bit  # The items left are now the later ones.
        left, arranged = splitters[depth + 1], order[depth + 1]
        for word in range(len(bits)):
            left[word] = splitters[depth, word]
        for cell in range(1 << depth):
            start, stop = cells[depth, cell, 0], cells[depth, cell, 1]
            middle, back = start, stop - 1
            for column in order[depth, start:stop]:  # Written at both ends, to leave no branch.
                arranged[middle] = arranged[back] = column
                inside = (bits[item_word, column] & item_bit) != 0
                middle, back = middle + 1 - inside, back - inside
            steps += stop - start
            if min(middle - start, stop - middle) < 1 << to_choose:
                break
            candidates = 0
            for word in range(item_word, len(bits)):
                rest, read_outside = _varying(bits[word], arranged[start:middle], left[word])
                rest, read_inside = _varying(bits[word], arranged[middle:stop], rest)
                left[word], steps = rest, steps + read_outside + read_inside
                while rest and candidates < to_choose:
                    rest, candidates = rest & (rest - one), candidates + 1
            if candidates < to_choose:
                break
            _insert_by_size(cells[depth + 1], 2 * cell, start, middle)
            _insert_by_size(cells[depth + 1], 2 * cell + 1, middle, stop)
        else:
            depth += 1
            chosen[depth] = item
    return depth, steps


@kernel
def _insert_by_size(cells: Integers, count: int, start: int, stop: int) -> None:
    while count and cells[count - 1, 1] - cells[count - 1, 0] > stop - start:
        cells[count, 0], cells[count, 1] = cells[count - 1, 0], cells[count - 1, 1]
        count -= 1
    cells[count, 0], cells[count, 1] = start, stop


@kernel
def _varying(words: Array, columns: Integers, wanted: np.uint64) -> tuple[np.uint64, int]:
    """Those of the `wanted` bits that are not the same in all of these columns, and how many were read."""
    constant, first, read = wanted, words[columns[0]], 1
    while constant and read < len(columns):
        constant &= ~(words[columns[read]] ^ first)
        read += 1
    return wanted ^ constant, read
