"""Numbers that no cover can go below. Each is counted in whole numbers, so rounding cannot make it false."""

import numpy as np

from widthwise._kernel import kernel
from widthwise._types import Integers
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import Bits, column_totals, row_counts

UNIT = 1 << 24  # The price of one ball.
MOST_ROUNDS = 300


def counting_bound(balls: Balls) -> int:
    """The better of two counts: items of which no two share a ball, and the largest balls that hold N."""
    apart = _count_apart(balls.holders, np.argsort(row_counts(balls.holders), kind="stable"))
    held = np.cumsum(np.sort(row_counts(balls.members))[::-1])
    return max(apart, int(np.count_nonzero(held < balls.items)) + (balls.items > 0))


def lagrangian_bound(balls: Balls, known_size: int, budget: int) -> int:
    """The Lagrangian bound, raised by subgradient steps towards that of the linear program.

    Give each item a price, not negative. A cover's balls hold every item, so its size is at least the sum of
    the prices, less the amounts by which balls' contents cost more than 1.
    """
    item_counts, ball_counts = row_counts(balls.holders), row_counts(balls.members)
    item_costs, ball_costs = item_counts + balls.holders.shape[1], ball_counts + balls.members.shape[1]
    rounds = min(MOST_ROUNDS, budget // int(item_costs.sum()))
    scale = 1 / item_counts  # An item in many balls moves many sums, so its price must move slowly.
    prices, direction = scale * UNIT, np.zeros(balls.items)
    best = 0
    for done in range(rounds):
        whole = prices.astype(np.int64)
        contents = column_totals(balls.holders, whole, balls.centres)
        if not done:
            prices *= UNIT / contents.max()
            continue
        excess = np.maximum(contents - UNIT, 0)
        value = int(whole.sum()) - int(excess.sum())
        best = max(best, value)
        if best > (known_size - 1) * UNIT:
            break
        slope = 1.0 - column_totals(balls.members, np.sign(excess), balls.items)
        direction = MOMENTUM * direction + (1 - MOMENTUM) * slope
        prices = np.minimum(prices * np.exp(STEP * (1 - done / rounds) * np.maximum(direction, -CLIP)), UNIT)
    return -(-best // UNIT)

MOMENTUM, STEP, CLIP = 0.5, 0.5, 1.0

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
