"""Shrink a covering problem without changing the size of its least cover."""

from dataclasses import dataclass

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from widthwise._kernel import kernel
from widthwise._parallel import row_blocks
from widthwise._types import Integers, Mask
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import ONE, Bits, pack, row_counts, unpack

MOST_ROUNDS = 20
WORDS_FOR_A_CELL = 2  # What one search for contained rows may cost, for each cell of the matrix.
LEAST_WORDS = 1 << 24
WORDS_IN_A_CALL = 1 << 26


@dataclass(frozen=True, eq=False)
class Core:
    """What is left to decide: `forced` and a least cover of `balls` make a least cover of the space."""

    forced: Integers
    balls: Balls
    positions: Integers  # Where each centre of `balls` lies in the space.

    def completed(self, centres: Integers) -> Integers:
        return np.union1d(self.forced, self.positions[centres])


def reduce_to_core(balls: Balls) -> Core:
    """Apply three rules until they stop paying.

    An item in one ball alone forces that ball. An item that lies in all the balls of another is covered along
    with it. A ball inside another is never needed.
    """
    forced, positions = np.empty(0, np.int64), np.arange(balls.centres)
    for _ in range(MOST_ROUNDS):
        before = balls.items + balls.centres
        kept = _uncontained(balls.members, balls.holders, balls.members.any(axis=1), keep_smaller=False)
        balls, positions = balls.of_centres(kept), positions[kept]
        lone = balls.holders[row_counts(balls.holders) == 1]
        needed = np.flatnonzero(unpack(np.bitwise_or.reduce(lone, axis=0), balls.centres))
        forced = np.concatenate([forced, positions[needed]])
        open_items = ~balls.covered_by(needed)
        balls = balls.of_items(_uncontained(balls.holders, balls.members, open_items, keep_smaller=True))
        if balls.items + balls.centres >= 0.85 * before:
            break
    return Core(forced, balls, positions)


def _uncontained(rows: Bits, columns: Bits, present: Mask, keep_smaller: bool) -> Mask:
    """`present` without one of each two rows of which one contains the other, as far as the budget goes."""
    sizes = row_counts(rows)
    order = np.argsort(sizes, kind="stable")
    kept, budget = pack(present), max(LEAST_WORDS, WORDS_FOR_A_CELL * len(rows) * len(columns))
    for part in row_blocks(len(order), int(sizes.max(initial=0)) * len(kept), WORDS_IN_A_CALL):
        budget -= _drop_contained(rows, columns, order[part], kept, keep_smaller)
        if budget < 0:
            break
    return unpack(kept, len(rows))


@kernel
def _drop_contained(rows: Bits, columns: Bits, order: Integers, kept: Bits, keep_smaller: bool) -> int:
    """The rows that contain a row are those in all its columns. Return the number of words read."""
    containing, work = np.empty_like(kept), 0
    for row in order:
        own = ONE << np.uint64(row & 63)
        if not kept[row >> 6] & own:
            continue
        for word in range(len(kept)):
            containing[word] = kept[word]
        containing[row >> 6] ^= own
        others = ONE
        for index in range(rows.shape[1]):
            left = rows[row, index]
            while left and others:
                column = np.uint64(64 * index) + trailing_zeros(left)
                left &= left - ONE
                others = np.uint64(0)
                for word in range(len(kept)):
                    containing[word] &= columns[column, word]
                    others |= containing[word]
                work += len(kept)
        if keep_smaller:
            for word in range(len(kept)):
                kept[word] &= ~containing[word]
        elif others:
            kept[row >> 6] ^= own
    return work
