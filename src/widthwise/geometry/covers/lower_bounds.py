"""Numbers that no cover can go below. Each is counted in whole numbers, so rounding cannot make it false."""

import numpy as np

from widthwise._kernel import kernel
from widthwise._types import Integers
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import Bits, column_totals, row_counts

TOP_PRICE = 1 << 20  # Sums over a million balls of a million items still fit in 64 bits.
MOST_ROUNDS = 300
FIRST_STEP = 0.5


def counting_bound(balls: Balls) -> int:
    """The better of two counts: items of which no two share a ball, and the largest balls that hold N."""
    apart = _count_apart(balls.holders, np.argsort(row_counts(balls.holders), kind="stable"))
    held = np.cumsum(np.sort(row_counts(balls.members))[::-1])
    return max(apart, int(np.count_nonzero(held < balls.items)) + (balls.items > 0))


def lagrangian_bound(balls: Balls, known_size: int, budget: int) -> int:
    """The Lagrangian bound, raised towards that of the linear program for about `budget` operations.

    Give each item a price, not negative, and choose a cap. The balls of a cover hold every item, so the sum
    of the prices is at most a cap for each of them, plus all that any balls hold beyond the cap.
    """
    counts = row_counts(balls.holders)
    rounds = min(MOST_ROUNDS, budget // (int(counts.sum()) + balls.holders.size))
    prices, direction = 1 / counts, np.zeros(balls.items)
    best = 0
    for done in range(rounds):
        whole = np.ceil(prices * (TOP_PRICE / prices.max())).astype(np.int64)
        contents, total = column_totals(balls.holders, whole, balls.centres), int(whole.sum())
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
def _count_apart(holders: Bits, order: Integers) -> int:
    used, count = np.zeros(holders.shape[1], np.uint64), 0
    for item in order:
        shared = np.uint64(0)
        for word in range(len(used)):
            shared |= holders[item, word] & used[word]
        if not shared:
            count += 1
            for word in range(len(used)):
                used[word] |= holders[item, word]
    return count
