"""Shrink a covering problem without changing the size of its least cover."""

from dataclasses import dataclass

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from widthwise._kernel import kernel
from widthwise._parallel import row_blocks
from widthwise._types import Integers, Mask
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import ONE, Bits, pack, unpack

MOST_ROUNDS = 20
WORTH_ANOTHER_ROUND = 0.85  # Another round follows one that leaves less than this share.
WORDS_IN_A_CALL = 1 << 28


@dataclass(frozen=True, eq=False)
class Core:
    """What is left to decide: `forced` and a least cover of `balls` make a least cover of the space."""

    forced: Integers
    balls: Balls
    positions: Integers  # Where each centre of `balls` lies in the space.

    def completed(self, centres: Integers) -> Integers:
        return np.union1d(self.forced, self.positions[centres])


def reduce_to_core(balls: Balls, budget: int) -> Core:
    """Apply three rules until they stop paying. A search for contained rows reads about `budget` words.

    An item in one ball alone forces that ball. An item that lies in all the balls of another is covered along
    with it. A ball inside another is never needed.
    """
    forced, positions = np.empty(0, np.int64), np.arange(balls.centres)
    for _ in range(MOST_ROUNDS):
        before = balls.items + balls.centres
        kept = _uncontained(balls.members, balls.holders, balls.sizes, budget, keep_smaller=False)
        balls, positions = balls.of_centres(kept), positions[kept]
        lone = balls.holders[balls.holder_counts == 1]
        needed = np.flatnonzero(unpack(np.bitwise_or.reduce(lone, axis=0), balls.centres))
        forced = np.concatenate([forced, positions[needed]])
        open_counts = np.where(balls.covered_by(needed), 0, balls.holder_counts)
        kept = _uncontained(balls.holders, balls.members, open_counts, budget, keep_smaller=True)
        balls = balls.of_items(kept)
        if balls.items + balls.centres >= WORTH_ANOTHER_ROUND * before:
            break
    return Core(forced, balls, positions)


def _uncontained(rows: Bits, columns: Bits, sizes: Integers, budget: int, keep_smaller: bool) -> Mask:
    """The rows with a size, less one of each two of which one contains the other, as far as `budget` goes.

    Small rows come first, since they are the cheapest to test and the likeliest to lie inside another.
    """
    order = np.argsort(sizes, kind="stable")
    kept = pack(sizes > 0)
    for part in row_blocks(len(order), int(sizes.max(initial=0)) * len(kept), WORDS_IN_A_CALL):
        budget = _drop_contained(rows, columns, order[part], kept, kept.copy(), keep_smaller, budget)
    return unpack(kept, len(rows))


@kernel
def _drop_contained(
    rows: Bits, columns: Bits, order: Integers, kept: Bits, containing: Bits, keep_smaller: bool, budget: int
) -> int:
    """The rows that contain a row are those in all its columns. Return what is left of the budget."""
    for row in order:
        if budget <= 0:
            break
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
                budget -= len(kept)
        if keep_smaller:
            for word in range(len(kept)):
                kept[word] &= ~containing[word]
        elif others:
            kept[row >> 6] ^= own
    return budget
