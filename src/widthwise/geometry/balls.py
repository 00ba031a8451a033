"""The closed balls of a space: the matrix A_gamma of the sample-width paper's section VII."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np

from widthwise._kernel import kernel
from widthwise._memory import require_memory
from widthwise._parallel import row_blocks, run_blocks
from widthwise._types import Array, Floats, Integers, Mask
from widthwise.geometry.bits import Bits, row_counts, set_diagonal, transpose, unpack, words_for
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.matrix import as_floats

CELLS_CONVERTED = 1 << 19
CELLS_IN_A_BLOCK = 1 << 26  # Comparing is so quick that threads only repay their start on this many.
RADII_IN_A_PASS = 8


@dataclass(frozen=True, eq=False)
class Balls:
    """Which centres cover which items, both ways round.

    `holders` has a row for each item and a bit for each centre, and `members` is its transpose.
    """

    holders: Bits
    members: Bits

    @classmethod
    def from_holders(cls, holders: Bits, centres: int) -> Self:
        return cls(holders, transpose(holders, centres))

    @property
    def items(self) -> int:
        return len(self.holders)

    @property
    def centres(self) -> int:
        return len(self.members)

    @cached_property
    def holder_counts(self) -> Integers:
        """How many balls each item lies in."""
        return row_counts(self.holders)

    @cached_property
    def sizes(self) -> Integers:
        """How many items each ball holds."""
        return row_counts(self.members)

    @property
    def pairs(self) -> int:
        """How many items the balls hold in all."""
        return int(self.sizes.sum())

    def of_items(self, kept: Mask) -> Self:
        return self.from_holders(self.holders[kept], self.centres)

    def of_centres(self, kept: Mask) -> Self:
        members = self.members[kept]
        return type(self)(transpose(members, self.items), members)

    def covered_by(self, centres: Integers) -> Mask:
        return unpack(np.bitwise_or.reduce(self.members[centres], axis=0), self.items)


def checked_radius(space: DistanceSpace, radius: Any) -> float:
    """`radius` as a float, once it and the space are known to be what they should."""
    if not isinstance(space, DistanceSpace):
        raise TypeError(f"Expected a DistanceSpace; got {type(space).__name__}. Pass DistanceSpace(matrix).")
    if not isinstance(radius, Real) or math.isnan(radius):
        raise ValueError(f"A radius must be a number; got {radius!r}.")
    value = float(radius)
    if value < 0 and space.audit("none").sign:
        raise ValueError(f"A radius cannot be negative where no distance is; got {value:g}.")
    return value


def holders_at(space: DistanceSpace, radii: Sequence[float], n_jobs: int | None) -> Iterator[Bits]:
    """For each radius, the bits of `matrix <= radius`. Round-off on the diagonal counts as zero."""
    size = len(space)
    for start in range(0, len(radii), RADII_IN_A_PASS):
        group = radii[start : start + RADII_IN_A_PASS]
        require_memory((len(group) + 3) * size * size / 8, f"Listing the balls of {size:,} items")
        packed = np.empty((len(group), size, words_for(size)), np.uint64)
        blocks = row_blocks(size, size * len(group), CELLS_IN_A_BLOCK)
        arguments = ((space.matrix[rows], group) for rows in blocks)
        parts = run_blocks(_pack_within, arguments, count=len(blocks), title="Finding balls", n_jobs=n_jobs)
        for rows, part in zip(blocks, parts, strict=True):
            packed[:, rows] = part
        for radius, holders in zip(group, packed, strict=True):
            set_diagonal(holders, in_own_ball(space, radius))
            yield holders


def in_own_ball(space: DistanceSpace, radius: float) -> Mask:
    """Whether d(x, x) <= radius, or is only round-off."""
    diagonal = space.matrix.diagonal().astype(np.float64)
    inside = diagonal <= radius
    if radius >= 0 and not inside.all():
        inside |= diagonal <= space.audit("none").tolerance
    return inside


def _pack_within(distances: Array, radii: Sequence[float]) -> Bits:
    packed = np.empty((len(radii), len(distances), words_for(distances.shape[1])), np.uint64)
    for rows in row_blocks(len(distances), distances.shape[1], CELLS_CONVERTED):
        block = as_floats(distances[rows])
        for index, radius in enumerate(radii):
            _mark_within(block, radius, packed[index, rows])
    return packed


@kernel
def _mark_within(distances: Floats, radius: float, bits: Bits) -> None:
    """Compare in double precision: a radius rounded to single would let in distances that exceed it."""
    columns = distances.shape[1]
    for row in range(len(distances)):
        for index in range(bits.shape[1]):
            first, word = np.uint64(64 * index), np.uint64(0)
            if 64 * index + 64 <= columns:  # A fixed count compiles to straight vector code.
                for bit in range(64):
                    word |= np.uint64(distances[row, first + np.uint64(bit)] <= radius) << np.uint64(bit)
            else:
                for bit in range(columns % 64):
                    word |= np.uint64(distances[row, first + np.uint64(bit)] <= radius) << np.uint64(bit)
            bits[row, index] = word
