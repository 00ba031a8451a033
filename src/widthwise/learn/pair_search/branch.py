"""The branch and bound itself."""

import numpy as np

from widthwise._kernel import kernel
from widthwise._types import Array, Floats, Integers
from widthwise.learn.pair_search.codes import BUCKETS

# A bound counts the items whose margin is surely at most a threshold.
THRESHOLDS = 3
ERRORS = 0  # min_width
BELOW_BEST = 1  # just under the best pair's tie-breaking margin; the third is that margin itself

STRIDE = 256  # Items counted between two looks at the limit.
WASTE_BEFORE_REFRESH = 100  # Recounts that cost about as much as the tables that would have saved them.


@kernel
def bucket_reach(edges: Floats, threshold: float, reach: Array) -> None:
    """Set reach[k, a] to how many of item k's buckets lie surely at most `threshold` above its bucket a."""
    tops = np.empty(BUCKETS + 1)
    for item in range(len(edges)):
        edge, out = edges[item], reach[item]
        bits, top_bits = edge[1:].view(np.int64), tops.view(np.int64)
        for bucket in range(BUCKETS):  # The double just below the next edge, faster than nextafter.
            below = bits[bucket] + (1 if bits[bucket] < 0 else -1)
            top_bits[bucket] = below if edge[bucket + 1] != 0 else -(2**63) + 1
        count = 0
        for bucket in range(BUCKETS):
            while count < BUCKETS and tops[count] - edge[bucket] <= threshold:
                count += 1
            out[bucket] = count


@kernel
def _count_below(highs: Array, high_row: int, reaches: Array, reach_row: int, limit: int) -> int:
    """How many codes of one row are below those of another; the count stops once it passes `limit`."""
    count = 0
    for start in range(0, highs.shape[1], STRIDE):
        # Unsigned indices and a one-byte sum let this compile to byte-wide vector instructions.
        found = np.uint8(0)
        for offset in range(STRIDE):
            item = np.uint64(start + offset)
            found = np.uint8(found + np.uint8(highs[high_row, item] < reaches[reach_row, item]))
        overflowed = found == 0 and highs[high_row, start] < reaches[reach_row, start]
        count += STRIDE if overflowed else int(found)
        if count > limit:
            break
    return count


@kernel
def _margin(matrix: Floats, row: int, sign: float, negative: int, positive: int) -> np.float64:
    return (np.float64(matrix[row, negative]) - np.float64(matrix[row, positive])) * sign


@kernel
def _borderline(code: Array, reach: Array, flags: Array, found: Integers) -> int:
    """List in `found` the items whose code is the first that the bound could not count. Return how many."""
    for item in range(len(code)):
        flags[item] = code[item] == reach[item]
    count = 0
    for word, bits in enumerate(flags.view(np.uint64)):
        if bits:
            for item in range(8 * word, 8 * word + 8):
                found[count] = item
                count += flags[item]
    return count


@kernel
def recount(
    matrix: Floats,
    rows: Integers,
    signs: Floats,
    min_width: float,
    negative: int,
    positive: int,
    best: Floats,
) -> bool:
    """Put the pair in `best` (errors, margin, negative, positive) if on the true distances it is better."""
    errors, margin = 0, np.inf
    for item in range(len(rows)):
        value = _margin(matrix, rows[item], signs[item], negative, positive)
        if value <= min_width:
            errors += 1
        else:
            margin = min(margin, value)
        if errors > best[0] or (errors == best[0] and margin < best[1]):
            return False
    if errors == best[0] and margin == best[1] and (negative, positive) >= (int(best[2]), int(best[3])):
        return False
    best[0], best[1], best[2], best[3] = errors, margin, negative, positive
    return True


@kernel
def search_subtrees(
    best: Floats,
    subtrees: Integers,
    top_level: int,
    reaches: Array,
    matrix: Floats,
    rows: Integers,
    signs: Floats,
    min_width: float,
    codes: Array,
    edges: Floats,
    error_reach: Array,
    highs: Array,
    lows: Array,
    firsts: Integers,
    starts: Integers,
) -> None:
    """Improve `best` over every pair whose positive prototype lies under one of `subtrees` of `top_level`.

    `reaches` is room for the reach of each node of one subtree at each threshold, filled in when needed.
    """
    leaves, items, height = len(codes), len(rows), len(starts) - 2
    slots = 2 << top_level
    filled = np.zeros(THRESHOLDS * slots, np.bool_)
    tie_reach = np.empty((2, items, BUCKETS + 1), np.uint8)
    tie_errors = np.full(2, -1)  # The error count for which each tie table was made.
    tie_margin, wasted = np.zeros(2), np.zeros(2, np.int64)
    flags, borderline = np.empty(codes.shape[1], np.uint8), np.empty(codes.shape[1] + 1, np.int64)
    stack = np.empty((4 * height + 4, 5), np.int64)

    for subtree in subtrees:
        filled[:] = False
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4] = height, 0, top_level, subtree, 0
        depth = 1
        while depth:
            depth -= 1
            negative_level, negative_index = stack[depth, 0], stack[depth, 1]
            positive_level, positive_index, sure_errors = stack[depth, 2], stack[depth, 3], stack[depth, 4]
            negative = starts[negative_level] + negative_index
            positive = starts[positive_level] + positive_index
            limit = int(best[0])
            comes_later = (firsts[negative], firsts[positive]) > (int(best[2]), int(best[3]))
            tie = int(comes_later and tie_errors[1] == limit and tie_margin[1] >= tie_margin[0])
            span = top_level - positive_level
            slot = (1 << span) + positive_index - (subtree << span)

            pruned = sure_errors > limit or (sure_errors == items and comes_later)
            for threshold in (ERRORS, BELOW_BEST + tie):
                if pruned or (threshold == ERRORS) == (sure_errors == limit):
                    continue
                if threshold != ERRORS and tie_errors[tie] != limit:
                    continue
                row = threshold * slots + slot
                if not filled[row]:
                    filled[row] = True
                    low = lows[positive - leaves] if positive_level else codes[firsts[positive]]
                    reach = error_reach if threshold == ERRORS else tie_reach[tie]
                    for item in range(items):
                        reaches[row, item] = reach[item, low[item]]
                if negative_level:
                    count = _count_below(highs, negative - leaves, reaches, row, limit)
                else:
                    count = _count_below(codes, firsts[negative], reaches, row, limit)
                pruned = count > limit
                if threshold == ERRORS:
                    sure_errors = count
            if pruned:
                continue

            if negative_level:
                # The negative side comes down to the subtree's level, and then both are split together.
                split = int(negative_level == positive_level)
                negative_level, positive_level = negative_level - 1, positive_level - split
                negatives = starts[negative_level + 1] - starts[negative_level]
                positives = starts[positive_level + 1] - starts[positive_level]
                for one in range(2 * negative_index, min(2 * negative_index + 2, negatives)):
                    for other in range(
                        positive_index << split, min((positive_index + 1) << split, positives)
                    ):
                        stack[depth, 0], stack[depth, 1] = negative_level, one
                        stack[depth, 2], stack[depth, 3], stack[depth, 4] = positive_level, other, sure_errors
                        depth += 1
            elif negative != positive:
                negative, positive, errors = firsts[negative], firsts[positive], sure_errors
                if errors < limit:  # Most of what a bound misses is borderline, and cheap to look up.
                    for item in borderline[: _borderline(codes[negative], reaches[slot], flags, borderline)]:
                        if item < items:
                            errors += (
                                _margin(matrix, rows[item], signs[item], negative, positive) <= min_width
                            )
                if errors <= limit:
                    recount(matrix, rows, signs, min_width, negative, positive, best)
                tie = int(comes_later)
                wasted[tie] += sure_errors == best[0]
                stale = tie_errors[tie] != best[0] or tie_margin[tie] != best[1]
                if stale and wasted[tie] > WASTE_BEFORE_REFRESH and best[0] < items:
                    wasted[tie], tie_errors[tie], tie_margin[tie] = 0, best[0], best[1]
                    bucket_reach(edges, best[1] if tie else np.nextafter(best[1], -np.inf), tie_reach[tie])
                    filled[(BELOW_BEST + tie) * slots : (BELOW_BEST + tie + 1) * slots] = False


@kernel
def improve_by_turns(
    matrix: Floats, rows: Integers, signs: Floats, min_width: float, codes: Array, reach: Array, best: Floats
) -> None:
    """Find a good pair quickly: hold the positive prototype and scan the other, and so on by turns."""
    held = np.zeros((1, codes.shape[1]), np.uint8)
    for turn in range(6):
        negative, positive = int(best[2]), int(best[3])
        for item in range(len(rows)):
            held[0, item] = codes[negative, item] if turn % 2 else reach[item, codes[positive, item]]
        fewest, chosen = len(rows), negative
        for candidate in range(len(codes)):
            if turn % 2:
                count = _count_below(held, 0, codes, candidate, fewest)
            else:
                count = _count_below(codes, candidate, held, 0, fewest)
            if count < fewest and candidate != (negative if turn % 2 else positive):
                fewest, chosen = count, candidate
        negative, positive = (negative, chosen) if turn % 2 else (chosen, positive)
        if negative != positive:
            recount(matrix, rows, signs, min_width, negative, positive, best)
