"""Boolean matrices stored as rows of 64-bit words, a thirty-second of the size of the distances."""

from typing import Any, TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

from widthwise._kernel import kernel
from widthwise._memory import require_memory
from widthwise._parallel import row_blocks
from widthwise._types import Integers, Mask

Bits: TypeAlias = NDArray[np.uint64]  # Column j is bit j % 64 of word j // 64, and spare bits are zero.

ONE = np.uint64(1)
WORDS_IN_A_CALL = 1 << 23  # At worst every bit is set, and a kernel still returns within a second.


def words_for(columns: int) -> int:
    return -(-columns // 64)


def pack(mask: Mask) -> Bits:
    """The last axis of `mask` as bits."""
    packed = np.packbits(mask, axis=-1, bitorder="little")
    padded = np.zeros((*mask.shape[:-1], 8 * words_for(mask.shape[-1])), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def unpack(bits: Bits, columns: int) -> Mask:
    return np.unpackbits(bits.view(np.uint8), axis=-1, count=columns, bitorder="little").view(np.bool_)


def row_counts(bits: Bits) -> Integers:
    counts: Integers = np.bitwise_count(bits).sum(axis=1, dtype=np.uint32).astype(np.int64)
    return counts


def set_diagonal(bits: Bits, values: Mask) -> None:
    """Overwrite the diagonal of a square matrix."""
    rows = np.arange(len(bits))
    own = ONE << (rows % 64).astype(np.uint64)
    bits[rows, rows // 64] = bits[rows, rows // 64] & ~own | own * values


def to_sparse(bits: Bits, columns: int, dtype: DTypeLike = np.bool_) -> Any:
    """The same matrix as a SciPy CSR array."""
    ends = np.concatenate([[0], np.cumsum(row_counts(bits))])
    index_type = np.dtype(np.int32 if ends[-1] < 2**31 else np.int64)
    entry_bytes = index_type.itemsize + np.dtype(dtype).itemsize
    require_memory(entry_bytes * ends[-1], f"A sparse matrix of {ends[-1]:,} entries")
    indices = np.empty(ends[-1], index_type)
    for rows in row_blocks(len(bits), bits.shape[1], WORDS_IN_A_CALL):
        _list_columns(bits[rows], indices[ends[rows.start] :])
    parts = np.ones(len(indices), dtype), indices, ends.astype(index_type)
    return sparse.csr_array(parts, shape=(len(bits), columns))


def column_totals(bits: Bits, weights: Integers, columns: int) -> Integers:
    """For each column, the total weight of the rows that have it. A row of weight zero costs nothing."""
    totals = np.zeros(columns, np.int64)
    for rows in row_blocks(len(bits), bits.shape[1], WORDS_IN_A_CALL):
        _add_rows(bits[rows], weights[rows], totals)
    return totals


def transpose(bits: Bits, columns: int) -> Bits:
    flipped = np.empty((64 * bits.shape[1], words_for(len(bits))), np.uint64)
    band = np.empty((64, bits.shape[1]), np.uint64)  # Allocating inside a kernel doubles its compile time.
    for words in row_blocks(flipped.shape[1], len(flipped), WORDS_IN_A_CALL):
        _transpose_words(bits, flipped, band, words.start, words.stop)
    return flipped[:columns]


@kernel
def _list_columns(bits: Bits, indices: Integers) -> None:
    listed = np.uint64(0)
    for row in range(len(bits)):
        for word in range(bits.shape[1]):
            left = bits[row, word]
            while left:
                indices[listed] = np.uint64(64 * word) + trailing_zeros(left)
                listed += ONE
                left &= left - ONE


@kernel
def _add_rows(bits: Bits, weights: Integers, totals: Integers) -> None:
    for row in range(len(bits)):
        weight = weights[row]
        if weight:
            for word in range(bits.shape[1]):
                left = bits[row, word]
                while left:
                    totals[np.uint64(64 * word) + trailing_zeros(left)] += weight
                    left &= left - ONE


@kernel
def _transpose_words(bits: Bits, flipped: Bits, band: Bits, start: int, stop: int) -> None:
    """Flip every 64 x 64 square of a band at once, by swapping its quarters, then theirs, and so on."""
    for index in range(start, stop):
        for row in range(64):
            present = 64 * index + row < len(bits)
            for word in range(bits.shape[1]):
                band[row, word] = bits[64 * index + row, word] if present else np.uint64(0)
        half, mask = 32, np.uint64(0xFFFFFFFF)
        while half:
            shift = np.uint64(half)
            for row in range(64):
                if not row & half:
                    for word in range(bits.shape[1]):
                        swapped = ((band[row, word] >> shift) ^ band[row + half, word]) & mask
                        band[row, word] ^= swapped << shift
                        band[row + half, word] ^= swapped
            half //= 2
            mask ^= mask << np.uint64(half)
        for word in range(bits.shape[1]):
            for row in range(64):
                flipped[64 * word + row, index] = band[row, word]
