"""The examples' balls, and the graph of the examples that no labelling satisfies together."""

import numpy as np
from numpy.typing import NDArray

from widthwise._kernel import kernel
from widthwise._memory import require_memory
from widthwise._parallel import row_blocks
from widthwise._types import Array, Floats
from widthwise.geometry.bits import ONE, Bits, pack, transpose, words_for
from widthwise.learn.width_search.examples import Examples

CACHED_CELLS = 1 << 18
STRIP_WORDS = 32  # Narrow strips keep the product's tables and unions in the cache.
WORDS_IN_A_CALL = 1 << 29


def open_balls(matrix: Array, examples: Examples, widths: Floats) -> Bits:
    """For each width and example, its own item and those nearer than the width. One read serves all."""
    count, size = len(examples.items), len(matrix)
    require_memory(
        count * ((len(widths) + 1) * size + 10 * count) / 8,
        f"Finding the conflicts of {count:,} labelled items among {size:,}",
    )
    balls = np.zeros((len(widths), count, words_for(size)), np.uint64)
    octets = balls.view(np.uint8)[..., : -(-size // 8)]
    limits = _rounded_up(widths, np.float32 if np.can_cast(matrix.dtype, np.float32) else np.float64)
    for rows in row_blocks(count, size, CACHED_CELLS):
        block = matrix[examples.items[rows]]
        for index, limit in enumerate(limits):
            octets[index, rows] = np.packbits(block < limit, axis=1, bitorder="little")
    words, bits = np.divmod(examples.items, 64)
    balls[:, np.arange(count), words] |= ONE << bits.astype(np.uint64)
    return balls


def conflict_graph(balls: Bits, examples: Examples) -> Bits:
    """For each example, the examples of other classes whose balls meet its own."""
    count, runs = len(balls), examples.class_runs
    graph = np.zeros((count, words_for(count)), np.uint64)
    # Each edge is found from its earlier class, so the last class needs no row and the first no column.
    first_word = runs[0].stop // 64
    for strip in row_blocks(graph.shape[1] - first_word, 1, STRIP_WORDS):
        start, stop = first_word + strip.start, first_word + strip.stop
        holders = transpose(balls[64 * start : 64 * stop], 64 * balls.shape[1])
        earlier = runs[examples.labels[min(64 * stop, count) - 1]].start
        tables = np.zeros((8, 256, stop - start), np.uint64)
        for rows in row_blocks(earlier, holders.size // 8, WORDS_IN_A_CALL):
            unions = np.zeros((rows.stop - rows.start, stop - start), np.uint64)
            _multiply(balls[rows].view(np.uint8), holders, tables, unions)
            graph[rows, start:stop] = unions
    for label, run in enumerate(runs[:-1]):
        graph[run] &= pack(examples.labels > label)
    graph |= transpose(graph, count)
    return graph


def _rounded_up(widths: Floats, precision: type[np.floating]) -> Floats:
    """The widths in the precision of the distances, such that the same distances fall below them."""
    with np.errstate(under="ignore", over="ignore"):
        nearest = widths.astype(precision)
        return np.where(nearest < widths, np.nextafter(nearest, precision(np.inf)), nearest)


@kernel
def _multiply(left: NDArray[np.uint8], right: Bits, tables: Bits, unions: Bits) -> None:
    """The Boolean product, by the Four Russians: given the 256 unions of eight rows, a byte is a look-up.

    Eight tables serve a whole word of `left` at once, so that `unions` is written an eighth as often.
    """
    words = right.shape[1]
    for first in range(0, left.shape[1], 8):
        for octet in range(len(tables)):
            bit = 0
            while 1 << bit < tables.shape[1]:  # Constant bounds would be unrolled, and slow to compile.
                added = right[8 * (first + octet) + bit]
                for subset in range(1 << bit):
                    without, joined = tables[octet, subset], tables[octet, subset + (1 << bit)]
                    for word in range(words):
                        joined[word] = without[word] | added[word]
                bit += 1
        for row in range(len(left)):
            a, b, c, d, e, f, g, h = left[row, first : first + 8]
            if a | b | c | d | e | f | g | h:
                for word in range(words):
                    low = tables[0, a, word] | tables[1, b, word] | tables[2, c, word] | tables[3, d, word]
                    high = tables[4, e, word] | tables[5, f, word] | tables[6, g, word] | tables[7, h, word]
                    unions[row, word] |= low | high
