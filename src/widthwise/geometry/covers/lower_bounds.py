"""Numbers that no cover can go below. Each is counted in whole numbers, so rounding cannot make it false."""

import numpy as np

from widthwise._kernel import kernel
from widthwise._types import Integers
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import Bits, column_totals, to_sparse

TOP_PRICE = 1 << 20  # Sums over a million balls of a million items still fit in 64 bits.
LEAST_ROUNDS = 4  # Fewer do not repay the memory for listing the balls.
MOST_ROUNDS = 300
FIRST_STEP = 0.4
WORK_FOR_AN_ITEM = 40  # In each round, beyond one operation for each ball that holds it.


def counting_bound(balls: Balls) -> int:
    """The better of two counts: items of which no two share a ball, and the largest balls that hold N."""
    rarest_first = np.argsort(balls.holder_counts, kind="stable")
    apart = _count_apart(balls.holders, rarest_first, np.zeros(balls.holders.shape[1], np.uint64))
    held = np.cumsum(np.sort(balls.sizes)[::-1])
    return max(apart, int(np.count_nonzero(held < balls.items)) + (balls.items > 0))


def lagrangian_bound(balls: Balls, known_size: int, budget: int) -> int:
    """The Lagrangian bound, raised towards that of the linear program for about `budget` operations.

    Give each item a price, not negative, and choose a cap. The balls of a cover hold every item, so the sum
    of the prices is at most a cap for each of them, plus all that any balls hold beyond the cap.
    """
    rounds = min(MOST_ROUNDS, budget // (balls.pairs + WORK_FOR_AN_ITEM * balls.items))
    if rounds < LEAST_ROUNDS:
        return 0
    members = to_sparse(balls.members, balls.items, np.int64)
    prices, direction = balls.holder_counts**-1.5, np.zeros(balls.items)
    best = 0
    for done in range(rounds):
        whole = np.ceil(prices * (TOP_PRICE / prices.max())).astype(np.int64)
        contents, total = members @ whole, int(whole.sum())
        descending = np.sort(contents)[::-1]
        cap = int(descending[np.searchsorted(np.cumsum(descending), total)])  # The best for these prices.
        excess = int(np.maximum(contents - cap, 0).sum())
        best = max(best, -((excess - total) // cap))
        if best >= known_size:
            break
        # A subgradient step: an item in none of the fullest balls gets dearer, and one in several cheaper.
        slope = 1 - column_totals(balls.members, (contents >= cap).astype(np.int64), balls.items)
        direction += (slope - direction) / 2
        prices *= np.exp(FIRST_STEP * (1 - done / rounds) * np.maximum(direction, -1))
    return best


@kernel
def _count_apart(holders: Bits, order: Integers, used: Bits) -> int:
    count = 0
    for item in order:
        shared = np.uint64(0)
        for word in range(len(used)):
            shared |= holders[item, word] & used[word]
        if not shared:
            count += 1
            for word in range(len(used)):
                used[word] |= holders[item, word]
    return count
