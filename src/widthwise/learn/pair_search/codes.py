"""One byte for each distance, in the order of the distances, and the tree of candidates built on them."""

import numpy as np

from widthwise._kernel import kernel
from widthwise._types import Array, Floats, Integers

BUCKETS = 255  # One short of a byte, so that a count of buckets fits in a byte too.
LANES = 64  # Codes are transposed a cache line at a time.
SKETCH_ITEMS = 48


def aligned_bytes(rows: int, columns: int) -> Array:
    """A table of zeros that starts on a cache line. A vector load that straddles two costs double."""
    spare = np.zeros(rows * columns + LANES, np.uint8)
    return spare[-spare.ctypes.data % LANES :][: rows * columns].reshape(rows, columns)


def encode(distances: Floats, signs: Floats) -> tuple[Array, Floats]:
    """The codes of a block of items, with a row for each candidate, and each item's bucket edges.

    Bucket b of an item holds the signed distances from edges[b] up to, not including, edges[b + 1]. The
    edges are quantiles, so outliers cost no resolution.
    """
    signs_like = signs[:, None].astype(distances.dtype)
    probes = np.arange(2 * BUCKETS - 6) * distances.shape[1] // (2 * BUCKETS - 6)
    ends = np.sort(np.column_stack([distances.min(axis=1), distances.max(axis=1)]) * signs_like)
    quantiles = np.sort(distances.take(probes, axis=1) * signs_like)[:, 1::2]
    edges = np.column_stack([ends[:, [0, 0]], quantiles, ends[:, [1, 1]]]).astype(np.float64)
    # A repeated edge moves up by one double, which leaves its value a bucket to itself. Otherwise ties,
    # which are errors, could not be counted.
    repeats = edges[:, 1:] == edges[:, :-1]
    edges[:, 1:][repeats] = np.nextafter(edges[:, 1:][repeats], np.inf)
    codes = np.empty(distances.shape[::-1], np.uint8)
    _find_buckets(distances, signs, edges, codes)
    return codes, edges


@kernel
def _find_buckets(distances: Floats, signs: Floats, edges: Floats, codes: Array) -> None:
    items, candidates = distances.shape
    strip = np.empty((LANES, candidates), np.uint8)
    for start in range(0, items, LANES):
        count = min(LANES, items - start)
        for lane in range(count):
            row, edge, sign, out = (
                distances[start + lane],
                edges[start + lane],
                signs[start + lane],
                strip[lane],
            )
            for candidate in range(candidates):
                value = row[candidate] * sign
                bucket = np.uint64(0)
                for shift in range(7, -1, -1):  # A binary search with no branch to mispredict.
                    middle = bucket + np.uint64(1 << shift)
                    bucket += np.uint64(edge[middle] <= value) << np.uint64(shift)
                out[candidate] = bucket
        for candidate in range(candidates):
            column = codes[candidate, start : start + count]
            for lane in range(count):
                column[lane] = strip[lane, candidate]


def level_starts(candidates: int) -> Integers:
    """Where each level of the tree starts among the nodes, from the leaves up, and the number of nodes.

    Node i of level l lies above the leaves from i * 2**l up to (i + 1) * 2**l.
    """
    height = (candidates - 1).bit_length()
    return np.cumsum([0, *(-(-candidates >> level) for level in range(height + 1))])


def leaf_order(codes: Array, items: int) -> Integers:
    """The candidates, arranged so that those under one node have like codes."""
    sketch = codes[:, np.linspace(0, items - 1, SKETCH_ITEMS).astype(np.intp)].astype(np.float32, order="C")
    order = np.arange(len(codes))
    for level in range((len(codes) - 1).bit_length(), 1, -1):
        order = order[np.argsort(_place_along_main_axis(sketch, order, 1 << level))]
    return order


@kernel
def _place_along_main_axis(sketch: Floats, order: Integers, run: int) -> Floats:
    """Sort keys that keep each run together, and order it along the direction in which it spreads most."""
    keys = np.empty(len(order))
    centre, axis, pull = (
        np.empty(SKETCH_ITEMS, np.float32),
        np.empty(SKETCH_ITEMS, np.float32),
        np.empty(SKETCH_ITEMS, np.float32),
    )
    for start in range(0, len(order), run):
        stop = min(start + run, len(order))
        centre[:] = 0
        for leaf in range(start, stop):
            for item in range(SKETCH_ITEMS):
                centre[item] += sketch[order[leaf], item]
        for item in range(SKETCH_ITEMS):
            centre[item] /= stop - start
            pull[item] = sketch[order[start], item] - centre[item]
        for _ in range(3):  # Power iteration.
            length = np.float32(1e-9)
            for item in range(SKETCH_ITEMS):
                length += abs(pull[item])
            for item in range(SKETCH_ITEMS):
                axis[item], pull[item] = pull[item] / length, 0
            for leaf in range(start, stop):
                point = sketch[order[leaf]]
                along = np.float32(0)
                for item in range(SKETCH_ITEMS):
                    along += (point[item] - centre[item]) * axis[item]
                for item in range(SKETCH_ITEMS):
                    pull[item] += along * (point[item] - centre[item])
                keys[leaf] = 1024.0 * start + along  # |along| is below 256.
    return keys


def node_envelopes(codes: Array, order: Integers, starts: Integers) -> tuple[Array, Array, Integers]:
    """For each node above the leaves, its greatest and least codes; for every node, its first candidate."""
    highs, lows = (aligned_bytes(starts[-1] - len(codes), codes.shape[1]) for _ in range(2))
    firsts = np.resize(order, starts[-1])
    _fill_envelopes(codes, starts, highs, lows, firsts)
    return highs, lows, firsts


@kernel
def _fill_envelopes(codes: Array, starts: Integers, highs: Array, lows: Array, firsts: Integers) -> None:
    leaves = len(codes)
    for level in range(1, len(starts) - 1):
        for node in range(starts[level], starts[level + 1]):
            left = starts[level - 1] + 2 * (node - starts[level])
            right = min(left + 1, starts[level] - 1)
            firsts[node] = min(firsts[left], firsts[right])
            high, low = highs[node - leaves], lows[node - leaves]
            one = codes[firsts[left]] if level == 1 else highs[left - leaves]
            other = codes[firsts[right]] if level == 1 else highs[right - leaves]
            for item in range(len(high)):
                high[item] = max(one[item], other[item])
            if level > 1:
                one, other = lows[left - leaves], lows[right - leaves]
            for item in range(len(low)):
                low[item] = min(one[item], other[item])
