"""The half-spaces that vote, and the vote that each casts for an item.

Arrays here have a row for each prototype or voter and a column for each item, so that picking the two ends
of many pairs copies whole rows.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from widthwise._types import Floats, Integers

FADES = 3
NEIGHBOURS = 20
FARTHEST = 64  # In units. A stand-in for "unrelated", such as 1e9, must not set a pair's scale.
GAUGE_ITEMS = 256  # Enough to place the voters' means and scales.


@dataclass(frozen=True)
class Ruler:
    """Distances with the least at 0 and the median at 1, so that their origin and unit change nothing."""

    floor: float
    unit: float

    @classmethod
    def for_distances(cls, distances: Floats) -> Self:
        floor = float(distances.min())
        some = np.subtract(distances[:: 1 + distances.size // 50_000], floor, dtype=np.float64)
        return cls(floor, float(np.median(some[some > 0])) if some.any() else 1.0)

    def measure(self, distances: Floats) -> Floats:
        """A block of items' distances, transposed."""
        shifted = np.subtract(distances, self.floor, dtype=np.float64) if self.floor else distances
        units = np.empty(distances.shape[::-1], dtype=np.float32)
        with np.errstate(over="ignore"):
            np.divide(shifted.T, self.unit, out=units, dtype=np.float64)
        return np.clip(units, 0, FARTHEST, out=units)


@dataclass(frozen=True, eq=False)
class Voters:
    """Two kinds of half-space among the prototypes.

    Each of `pairs` votes its signed width less a threshold, clipped at a scale. And every two prototypes vote
    the difference of their nearness, which fades with distance and so levels off too. A weighted sum of all
    those is a sum over single prototypes with weights that add up to zero, so a row for each prototype, less
    the mean of those rows, stands for them all. Nearness fades in three ways, each with rows of its own
    unless they are `blended`. The last row is constant.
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
        """Each voter's vote for each item, centred. Each fade, and the pairs together, have variance 1."""
        votes = np.empty((len(self), units.shape[1]), dtype=np.float32)
        faded = votes[: self.first_pair].reshape(-1, *units.shape)
        nearness = np.empty((FADES, *units.shape), dtype=np.float32) if self.blended else faded
        _fade(units, self.reaches, nearness)
        nearness *= self.strengths[:FADES, None, None]
        if self.blended:
            nearness.sum(axis=0, out=faded[0])
        faded -= faded.mean(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)

        clipped = votes[self.first_pair : -1]
        np.subtract(units[self.pairs[0]], units[self.pairs[1]], out=clipped)
        clipped -= self.thresholds
        clipped *= self.strengths[-1] / self.scales
        np.clip(clipped, -self.strengths[-1], self.strengths[-1], out=clipped)
        votes[-1] = 1
        votes -= self.means
        return votes


def _fade(units: Floats, reaches: Floats, out: Floats) -> None:
    """Slowly; as a bell of half the median distance; and as a bell of each prototype's own neighbourhood."""
    np.negative(units, out=out[0])
    squares = np.square(units, out=out[2])
    np.multiply(squares, -4, out=out[1])
    squares *= -1 / np.square(reaches)
    np.maximum(out, -30, out=out)  # Numbers too small to be normal are slow.
    np.exp(out, out=out)


def choose_voters(
    units: Floats,
    prototype_labels: Integers,
    pair_count: int,
    neighbours: int,
    blended: bool,
    random: np.random.Generator,
) -> Voters:
    """`units` are from a random sample of items, of which `neighbours` make a prototype's neighbourhood."""
    rank = min(neighbours, units.shape[1] // 2)
    reaches = np.maximum(np.partition(units, rank, axis=1)[:, [rank]], 1e-6)
    pairs = _near_pairs(units, prototype_labels, pair_count, random)
    gauge = units.take(random.permutation(units.shape[1])[:GAUGE_ITEMS], axis=1)
    widths = gauge[pairs[0]] - gauge[pairs[1]]
    scales = np.maximum(widths.std(axis=1, keepdims=True), 1e-6)
    thresholds = widths.mean(axis=1, keepdims=True) + scales * random.standard_normal(
        scales.shape, np.float32
    )

    plain = Voters(reaches, pairs, thresholds, scales, False, np.ones(FADES + 1, np.float32), np.float32([0]))
    variances = np.add.reduceat(plain.votes(gauge).var(axis=1), np.arange(FADES + 1) * len(units))
    voters = replace(plain, blended=blended, strengths=1 / np.sqrt(np.maximum(variances, 1e-6)))
    means = voters.votes(gauge).mean(axis=1, keepdims=True)
    means[-1] = 0
    return replace(voters, means=means)


def _near_pairs(units: Floats, labels: Integers, count: int, random: np.random.Generator) -> Integers:
    """A random item's nearest prototype, against one of its nearest of another class."""
    items, of_pair = np.unique(random.integers(units.shape[1], size=count), return_inverse=True)
    to_prototypes = np.ascontiguousarray(units.T[items])
    nearest = to_prototypes.argmin(axis=1)
    is_alike = labels[nearest, None] == labels
    to_prototypes += is_alike * np.float32(2 * FARTHEST)
    to_prototypes[np.arange(len(items)), nearest] = np.inf
    most = min(NEIGHBOURS, len(labels) - 1)
    near = np.argpartition(to_prototypes, most - 1, axis=1)[:, :most]
    near = np.take_along_axis(near, np.take_along_axis(to_prototypes, near, 1).argsort(axis=1), 1)
    choices = np.clip(len(labels) - is_alike.sum(axis=1), 1, most)
    return np.stack([nearest[of_pair], near[of_pair, random.integers(choices[of_pair])]])
