"""The half-spaces that vote, and the vote that each casts for an item.

Arrays here have a row for each prototype or voter and a column for each item, so that picking the two ends
of many pairs copies whole rows.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from widthwise._parallel import row_blocks
from widthwise._types import Floats, Integers

FADES = 3
# Of each fade's voters together, and of the pairs. In a blend, the widest would drown the others.
VARIANCES, BLENDED_VARIANCES = np.array([[1, 1, 0.25, 1], [1, 0.1, 1, 0.25]], dtype=np.float32)
RIVALS = 32
FARTHEST = 64  # In units. A stand-in for "unrelated", such as 1e9, must not set a pair's scale.
FINEST = 1e-6
CACHED_CELLS = 1 << 15  # Several passes over so many find them in the cache.
GAUGE_ITEMS = 200  # Enough to place the voters' means and scales.


@dataclass(frozen=True)
class Ruler:
    """Distances with the least at 0 and the median at 1, so that their origin and unit change nothing."""

    floor: float
    unit: float

    @classmethod
    def for_distances(cls, distances: Floats) -> Self:
        floor = float(distances.min())
        some = np.subtract(distances[:: 1 + distances.size // 50_000], floor, dtype=np.float64)
        # Where most distances are the greatest, it is a stand-in, and says nothing of the others' scale.
        telling = some[(some > 0) & (some < some.max())]
        return cls(floor, float(np.median(telling)) if len(telling) else float(some.max()) or 1.0)

    def measure(self, distances: Floats) -> Floats:
        """A block of items' distances, transposed."""
        shifted = np.subtract(distances, self.floor, dtype=np.float64) if self.floor else distances
        units = np.empty(distances.shape[::-1], dtype=np.float32)
        with np.errstate(over="ignore"):
            np.divide(shifted.T, self.unit, out=units, dtype=np.float64)
        return units.clip(0, FARTHEST, out=units)


@dataclass(frozen=True, eq=False)
class Voters:
    """Two kinds of half-space among the prototypes.

    Each of `pairs` votes its signed width less a threshold, clipped at a scale. And any two prototypes vote
    the difference of their nearness, which fades with distance and so levels off too. A weighted sum of those
    differences is a weighted sum of nearnesses, so a row for each prototype stands for them all. Nearness
    fades in three ways, each with rows of its own unless they are `blended`. The last row is constant.
    """

    reaches: Floats
    pairs: Integers
    thresholds: Floats
    scales: Floats
    blended: bool
    strengths: Floats
    means: Floats

    def __len__(self) -> int:
        return self.first_pair + len(self.thresholds) + 1

    @property
    def first_pair(self) -> int:
        return len(self.reaches) * (1 if self.blended else FADES)

    def votes(self, units: Floats) -> Floats:
        """Each voter's vote for each item, less its mean."""
        votes = np.empty((len(self), units.shape[1]), dtype=np.float32)
        faded = votes[: self.first_pair].reshape(-1, *units.shape)
        for rows in row_blocks(len(units), units.shape[1], CACHED_CELLS):
            nearness = _fades(units[rows], self.reaches[rows]) * self.strengths[:FADES, None, None]
            faded[:, rows] = nearness.sum(axis=0) if self.blended else nearness
        clipped, strength = votes[self.first_pair : -1], self.strengths[-1]
        for rows in row_blocks(len(clipped), units.shape[1], CACHED_CELLS):
            widths = units[self.pairs[0, rows]] - units[self.pairs[1, rows]]
            widths -= self.thresholds[rows]
            widths *= strength / self.scales[rows]
            widths.clip(-strength, strength, out=clipped[rows])
        votes[-1] = 1
        votes -= self.means
        return votes


def _fades(units: Floats, reaches: Floats) -> Floats:
    """Steadily over a third of the median distance; as a bell over all of it; as a bell over the reach."""
    exponents = np.empty((FADES, *units.shape), dtype=np.float32)
    np.multiply(units, -3, out=exponents[0])
    np.multiply(units, -units, out=exponents[1])
    np.multiply(exponents[1], 1 / np.square(reaches), out=exponents[2])
    exponents.clip(-25, 0, out=exponents)  # Numbers too small to be normal are slow.
    return np.exp(exponents, out=exponents)


def choose_voters(
    units: Floats, pair_count: int, neighbours: int, blended: bool, random: np.random.Generator
) -> Voters:
    """`units` are from a random sample of items, of which so many `neighbours` are in a prototype's reach."""
    rank = min(neighbours, units.shape[1] // 2)
    reaches = np.maximum(np.partition(units, rank, axis=1)[:, [rank]], FINEST)
    pairs = _draw_pairs(units, pair_count, random)
    gauge = units.take(random.permutation(units.shape[1])[:GAUGE_ITEMS], axis=1)
    widths = gauge[pairs[0]] - gauge[pairs[1]]
    scales = np.maximum(widths.std(axis=1, keepdims=True), FINEST)
    thresholds = widths.mean(axis=1, keepdims=True)
    thresholds += scales * random.standard_normal(scales.shape, np.float32)

    plain = Voters(
        reaches, pairs, thresholds, scales, False, np.ones_like(VARIANCES), np.zeros_like(scales[0])
    )
    votes, kinds = plain.votes(gauge)[:-1], np.minimum(np.arange(len(plain) - 1) // len(units), FADES)
    variances = np.maximum(np.bincount(kinds, votes.var(axis=1)), FINEST)
    strengths = np.sqrt((BLENDED_VARIANCES if blended else VARIANCES) / variances, dtype=np.float32)
    faded, clipped = np.split(votes.mean(axis=1) * strengths[kinds], [plain.first_pair])
    means = np.concatenate([faded.reshape(FADES, -1).sum(axis=0) if blended else faded, clipped, [0]])
    return replace(plain, blended=blended, strengths=strengths, means=means.astype(np.float32)[:, None])


def _draw_pairs(units: Floats, count: int, random: np.random.Generator) -> Integers:
    """A random item's nearest prototype, against one of its next nearest, or half the time any other."""
    items, of_pair = np.unique(random.integers(units.shape[1], size=count), return_inverse=True)
    to_prototypes = units.T[items]
    nearest = to_prototypes.argmin(axis=1)
    to_prototypes[np.arange(len(items)), nearest] = np.inf
    rivals = min(RIVALS, len(units) - 1)
    near = np.sort(np.argpartition(to_prototypes, rivals - 1, axis=1)[:, :rivals], axis=1)
    pairs = np.stack([nearest[of_pair], near[of_pair, random.integers(rivals, size=count)]])
    pairs[1, ::2] = (pairs[0, ::2] + random.integers(1, len(units), size=pairs[0, ::2].shape)) % len(units)
    return pairs
