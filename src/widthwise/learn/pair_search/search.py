"""Prepare the search, and share it out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from widthwise._parallel import run_blocks
from widthwise._types import Array, Floats, Integers
from widthwise.learn.pair_search.branch import (
    STRIDE,
    THRESHOLDS,
    bucket_reach,
    improve_by_turns,
    recount,
    search_subtrees,
)
from widthwise.learn.pair_search.codes import (
    BUCKETS,
    aligned_bytes,
    encode,
    leaf_order,
    level_starts,
    node_envelopes,
)
from widthwise.space.blocks import StoredDistances

SUBTREE_LEVEL = 5  # The codes of 2**5 candidates and the nodes above them stay in the cache.
BLOCK_COMPARISONS = 2e10  # Under a second, even where nothing can be pruned.
SMALL_SEARCH = 1e9  # Fewer comparisons than this are not worth a second thread.


class BestPair(NamedTuple):
    """`margin` is the least one above `min_width`, and infinite if there is none."""

    errors: int
    margin: float
    negative: int
    positive: int


def best_pair(
    matrix: Floats, rows: Integers, signs: Floats, min_width: float, n_jobs: int | None
) -> BestPair:
    """The best ordered pair of columns of `matrix` for the items at `rows`, whose labels are `signs`.

    Best is fewest margins <= `min_width`, then the greatest margin above it, then the lowest positions.
    """
    best = np.array([len(rows) + 1, -np.inf, 0, 0])
    negative, positive = _first_guess(matrix, rows, signs)
    # A count stops at its limit, so items that tend to be misclassified go first.
    hardest = np.argsort((matrix[rows, negative] - matrix[rows, positive]) * signs)
    sample = (matrix, rows[hardest], signs[hardest], min_width)
    recount(*sample, 0, 1, best)
    recount(*sample, negative, positive, best)

    codes, edges, reach = _encode_all(*sample, n_jobs)
    improve_by_turns(*sample, codes, reach, best)
    starts = level_starts(len(codes))
    tree = (codes, edges, reach, *node_envelopes(codes, leaf_order(codes, len(rows)), starts), starts)

    level = min(SUBTREE_LEVEL, len(starts) - 2)
    subtrees = np.arange(starts[level + 1] - starts[level])
    comparisons = len(codes) * codes.size
    count = min(
        len(subtrees), 1 if comparisons < SMALL_SEARCH else 4 * int(1 + comparisons / BLOCK_COMPARISONS / 4)
    )

    def blocks() -> Iterator[tuple[Any, ...]]:
        for block in range(count):  # Each starts from the best pair known by then, which only saves time.
            yield (best, subtrees[block::count].copy(), level, codes.shape[1], *sample, *tree)

    for found in run_blocks(_search, blocks(), count=count, title="Searching all pairs", n_jobs=n_jobs):
        best[:] = min(best, found, key=lambda pair: (pair[0], -pair[1], pair[2], pair[3]))
    return BestPair(int(best[0]), float(best[1]), int(best[2]), int(best[3]))


def _first_guess(matrix: Floats, rows: Integers, signs: Floats) -> tuple[int, int]:
    """The two candidates that most favour one class, on a few of the items."""
    few = slice(None, None, 1 + len(rows) // 256)
    share = np.clip(np.mean(signs[few] > 0), 0.01, 0.99)
    leaning = np.einsum("k,kp->p", np.where(signs[few] > 0, 1 / share, -1 / (1 - share)), matrix[rows[few]])
    negative, positive = int(leaning.argmax()), int(leaning.argmin())
    return (negative, positive) if negative != positive else (0, 1)


def _encode_all(
    matrix: Floats, rows: Integers, signs: Floats, min_width: float, n_jobs: int | None
) -> tuple[Array, Floats, Array]:
    # The padding never counts: no code is below a reach of zero.
    codes = aligned_bytes(matrix.shape[1], -(-len(rows) // STRIDE) * STRIDE)
    edges = np.empty((len(rows), BUCKETS + 1))
    reach = np.empty(edges.shape, np.uint8)
    distances, done = StoredDistances.whole(matrix).select(rows), 0
    for part in distances.map_rows(
        _encode_block, min_width, by_row=[signs], title="Preparing", n_jobs=n_jobs
    ):
        block = slice(done, done + len(part[1]))
        codes[:, block], edges[block], reach[block] = part
        done = block.stop
    return codes, edges, reach


def _encode_block(distances: Floats, signs: Floats, min_width: float) -> tuple[Array, Floats, Array]:
    codes, edges = encode(distances, signs)
    reach = np.zeros(edges.shape, np.uint8)
    bucket_reach(edges, min_width, reach)
    return codes, edges, reach


def _search(known: Floats, subtrees: Integers, level: int, row_bytes: int, *problem: Any) -> Floats:
    best = known.copy()
    search_subtrees(best, subtrees, level, aligned_bytes(THRESHOLDS * (2 << level), row_bytes), *problem)
    return best
