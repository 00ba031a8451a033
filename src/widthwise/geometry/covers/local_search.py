"""Element-weighting local search for a smaller cover.

The search holds one ball fewer than the best cover so far. Each step swaps the ball that covers the least
weight alone for the best ball around a random uncovered item, and then the items still uncovered gain weight.
Only the losses of the chosen balls are kept up to date. Gains are counted when needed, from the few uncovered
items, which costs far less than maintaining them when balls are large.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from widthwise._kernel import kernel
from widthwise._types import Integers
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import ONE, Bits

# The rows of the table of items. OWNER is the exclusive or of the chosen centres that cover the item, and so
# names the centre when there is one. UNCOVERED is a list, and PLACE says where an item stands in it.
COUNT, OWNER, WEIGHT, UNCOVERED, PLACE = range(5)
# The rows of the table of centres. CHOSEN and BEST are lists.
LOSS, GAIN, MOVED_AT, CHOSEN, BEST = range(5)

WORK_IN_A_CALL = 1 << 27
WORK_OF_A_STEP = 100  # Beyond the words and bits that it reads.


def improve(balls: Balls, centres: Integers, lower_bound: int, budget: int) -> Integers:
    """A cover no larger than `centres`, after `budget` operations or on reaching `lower_bound`."""
    items, table = np.zeros((5, balls.items), np.int64), np.zeros((5, balls.centres), np.int64)
    items[WEIGHT] = 1
    items[UNCOVERED] = items[PLACE] = np.arange(balls.items)
    table[CHOSEN, : len(centres)] = table[BEST, : len(centres)] = centres
    uncovered = balls.items
    for centre in centres.tolist():
        uncovered = _flip(balls.members, items, table, centre, 1, uncovered)[0]
    state = np.array([1, len(centres), len(centres), uncovered])
    for spent in range(0, budget, WORK_IN_A_CALL):
        work = min(WORK_IN_A_CALL, budget - spent)
        _search(balls.holders, balls.members, items, table, state, lower_bound, work)
    return np.sort(table[BEST, : state[2]])


@kernel
def _flip(
    members: Bits, items: Integers, table: Integers, centre: int, change: int | np.int64, uncovered: int
) -> tuple[int, int]:
    """Add a ball (`change` 1) or remove it (-1). Return the number of uncovered items, and the work done.

    Kernels pass `change` as an np.int64, since Numba would compile this once more for each literal.
    """
    work, loss = members.shape[1], 0
    for word in range(members.shape[1]):
        left = members[centre, word]
        while left:
            item = np.uint64(64 * word) + trailing_zeros(left)
            left &= left - ONE
            others, owner = items[COUNT, item] - (change < 0), items[OWNER, item]
            items[COUNT, item] += change
            items[OWNER, item] ^= centre
            work += 2
            if others == 1:
                table[LOSS, owner if change > 0 else owner ^ centre] -= change * items[WEIGHT, item]
            elif others == 0 and change > 0:
                loss += items[WEIGHT, item]
                uncovered -= 1
                last, place = items[UNCOVERED, uncovered], items[PLACE, item]
                items[UNCOVERED, place], items[PLACE, last] = last, place
            elif others == 0:
                items[UNCOVERED, uncovered], items[PLACE, item] = item, uncovered
                uncovered += 1
    table[LOSS, centre] = loss
    return uncovered, work


@kernel
def _least_missed(table: Integers, size: int, step: int) -> int:
    """The place in CHOSEN of the ball with the least loss, the oldest of equals, sparing the newest."""
    found, least, oldest = 0, 1 << 62, 0
    for place in range(size):
        centre = np.uint64(table[CHOSEN, place])
        loss = table[LOSS, centre]
        if loss <= least:
            moved = table[MOVED_AT, centre]
            if (loss < least or moved < oldest) and moved != step - 1:
                found, least, oldest = place, loss, moved
    return found


@kernel
def _best_around(
    holders: Bits, items: Integers, table: Integers, target: int, uncovered: int, step: int
) -> tuple[int, int]:
    """The ball around `target` that covers the most uncovered weight, and the work done.

    It is the oldest of equals, and one that has just been removed only if there is no other.
    """
    work = (uncovered + 1) * holders.shape[1]
    found, most, oldest = 0, -1, 0
    for word in range(holders.shape[1]):
        candidates, first = holders[target, word], np.uint64(64 * word)
        if not candidates:
            continue
        for place in range(uncovered):
            item = np.uint64(items[UNCOVERED, place])
            left, weight = holders[item, word] & candidates, items[WEIGHT, item]
            while left:
                table[GAIN, first + trailing_zeros(left)] += weight
                left &= left - ONE
                work += 1
        while candidates:
            centre = first + trailing_zeros(candidates)
            candidates &= candidates - ONE
            moved = table[MOVED_AT, centre]
            gain = 0 if moved == step else table[GAIN, centre]
            table[GAIN, centre] = 0
            if gain > most or (gain == most and moved < oldest):
                found, most, oldest = int(np.int64(centre)), gain, moved
    return found, work


@kernel
def _search(
    holders: Bits,
    members: Bits,
    items: Integers,
    table: Integers,
    state: Integers,
    lower_bound: int,
    budget: int,
) -> None:
    """Go on from `state`: the step, the numbers of chosen and of best balls, and of uncovered items."""
    step, size, best, uncovered = state[0], state[1], state[2], state[3]
    while budget > 0 and best > lower_bound:
        step += 1
        place = _least_missed(table, size, step)
        centre, size = table[CHOSEN, place], size - 1
        table[CHOSEN, place], table[MOVED_AT, centre] = table[CHOSEN, size], step
        uncovered, work = _flip(members, items, table, centre, np.int64(-1), uncovered)
        budget -= work + size + WORK_OF_A_STEP
        if uncovered and size < best - 1:
            draw = (np.uint64(step) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
            target = items[UNCOVERED, draw % np.uint64(uncovered)]
            centre, choosing = _best_around(holders, items, table, target, uncovered, step)
            table[CHOSEN, size], table[MOVED_AT, centre] = centre, step
            size += 1
            uncovered, work = _flip(members, items, table, centre, np.int64(1), uncovered)
            budget -= choosing + work
            for place in range(uncovered):
                items[WEIGHT, items[UNCOVERED, place]] += 1
        if not uncovered:
            best = size
            for place in range(size):
                table[BEST, place] = table[CHOSEN, place]
    state[0], state[1], state[2], state[3] = step, size, best, uncovered
